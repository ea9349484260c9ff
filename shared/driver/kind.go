// Package driver runs the pass that every kind shares. A controller gives it two plain
// functions, Sync and Finalize. The driver reads the object, honours pause and plan, turns
// the result into conditions, and writes the object only where it changed.
package driver

import (
	"context"
	"reflect"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/quintet-operators/quintet/shared/status"
)

// Object is a kind that speaks the operating language. A kind without these methods,
// such as a template, gets the same pass but no conditions.
type Object interface {
	client.Object
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
	Common() *status.Common
}

// Kind describes one controller. Only Sync is required.
type Kind[T client.Object] struct {
	// Sync makes the world match the object. Its edits to the object are stored, so
	// defaults go in a copy. It calls Claim before its first mutation.
	Sync func(context.Context, T) error
	// Finalize cleans up. When it returns nil the finalizer is dropped.
	Finalize func(context.Context, T) error
	// Finalizer is upstream's. It is empty if there is nothing to clean up.
	Finalizer string
	// OldFinalizers are never added, but are honoured and dropped with Finalizer.
	OldFinalizers []string

	// Resync is the period of full passes; 0 means none. See Settings.ResyncOr.
	Resync time.Duration
	// MaxBackoff caps the wait after repeated errors. The default is 5 minutes.
	MaxBackoff time.Duration
	// ReadLive starts no pass from the cache. It is for a kind that cannot take a refused change for a lost race.
	ReadLive bool
	// Watches lists what else starts a pass.
	Watches []Watch
	// Indexes are added to the cache, for client.MatchingFields.
	Indexes []Index

	// Ignore marks objects that are not ours. They get no write at all.
	Ignore func(T) bool
	// Paused adds a pause of the kind's own. Such a kind also shows Paused=False.
	Paused func(context.Context, T) (bool, error)
	// Mirror sets upstream's conditions and fields, after the shared ones were set.
	Mirror func(T, Outcome)
	// Gone hears that an object was deleted or left the shard, to drop what was kept for it.
	Gone func(types.NamespacedName)
	// Vanished tidies up after an object whose finalizer someone else removed, as a move does. It may
	// change Kubernetes objects only, and is not called if the process was down at the time.
	Vanished func(context.Context, types.NamespacedName) error
	// OnPause hears of each pass that finds an object paused, to stop polling for it.
	OnPause func(types.NamespacedName)
}

// Watch starts passes when objects of another kind change. With neither Refs nor Map, the
// pass is for the changed object's controller owner.
type Watch struct {
	// Object is an empty object of the kind: typed, unstructured or metadata only.
	Object client.Object
	// Refs lists the watched objects that one of ours refers to. The driver indexes it.
	Refs func(ours client.Object) []types.NamespacedName
	// Map lists our objects for a changed one.
	Map        handler.MapFunc
	Predicates []predicate.Predicate
	// Optional lets the controller run while the kind's CRD is missing.
	Optional bool
}

// Index makes a field of a cached kind searchable.
type Index struct {
	Object  client.Object
	Field   string
	Extract client.IndexerFunc
}

// erase gives the same kind over client.Object, so that the rest of the driver needs no type parameter.
func (k Kind[T]) erase() Kind[client.Object] {
	erased := Kind[client.Object]{
		Finalizer: k.Finalizer, OldFinalizers: k.OldFinalizers, Resync: k.Resync, MaxBackoff: k.MaxBackoff,
		ReadLive: k.ReadLive, Watches: k.Watches, Indexes: k.Indexes, Gone: k.Gone, Vanished: k.Vanished, OnPause: k.OnPause,
		Sync: func(ctx context.Context, obj client.Object) error { return k.Sync(ctx, obj.(T)) },
	}
	if k.Finalize != nil {
		erased.Finalize = func(ctx context.Context, obj client.Object) error { return k.Finalize(ctx, obj.(T)) }
	}
	if k.Ignore != nil {
		erased.Ignore = func(obj client.Object) bool { return k.Ignore(obj.(T)) }
	}
	if k.Paused != nil {
		erased.Paused = func(ctx context.Context, obj client.Object) (bool, error) { return k.Paused(ctx, obj.(T)) }
	}
	if k.Mirror != nil {
		erased.Mirror = func(obj client.Object, outcome Outcome) { k.Mirror(obj.(T), outcome) }
	}
	return erased
}

func newObject[T client.Object]() client.Object {
	return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(client.Object)
}
