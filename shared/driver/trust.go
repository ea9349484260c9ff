package driver

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
)

// A read costs the API server about a third of a write, and most passes change nothing. So a pass starts
// from the cache, and the driver confirms what it rests on just before its first mutation.

// errStale is a conflict, so that everything on its way treats it as a lost race.
var errStale error = apierrors.NewConflict(schema.GroupResource{Resource: "cache"}, "", errors.New("an object has changed since it was read"))

// trust is what a pass has taken from the cache and not yet confirmed.
type trust struct {
	// cached is set if the pass started from the cache.
	cached bool
	others []client.Object
	// confirmed is set after the check, and failure is its result.
	confirmed bool
	failure   error
}

// Trusting reports whether the pass may read from the cache. It may not when it deletes, when it
// was asked for, or when the pass before lost a race. Outside a pass it is false.
func Trusting(ctx context.Context) bool {
	p, ok := ctx.Value(passKey{}).(*pass)
	return ok && p.trust.cached
}

// Rely has the driver confirm, before the pass's first mutation, that the spec of a cached object still
// holds and that no deletion has begun. If not, the pass ends with nothing done and the next reads live.
func Rely(ctx context.Context, obj client.Object) {
	if !Trusting(ctx) {
		return
	}
	p := running(ctx)
	p.trustMu.Lock()
	defer p.trustMu.Unlock()
	if !slices.ContainsFunc(p.trust.others, func(other client.Object) bool { return other.GetUID() == obj.GetUID() }) {
		p.trust.others = append(p.trust.others, obj)
	}
}

func (p *pass) read(ctx context.Context) (client.Object, error) {
	if obj := p.empty(); !p.record.doubt && p.env.Cache.Get(ctx, p.key, obj) == nil && p.record.trusts(obj) {
		p.trust.cached = true
		return obj, nil
	}
	obj := p.empty()
	return obj, p.env.Client.Get(ctx, p.key, obj)
}

// trusts reports whether a cached object shows all that this process has seen of it, and calls for no special care.
func (r *record) trusts(obj client.Object) bool {
	order, err := resourceversion.CompareResourceVersion(obj.GetResourceVersion(), r.version)
	request := obj.GetAnnotations()[status.ReconcileNowAnnotation]
	return (r.version == "" || err == nil && order >= 0) && obj.GetDeletionTimestamp() == nil && (request == "" || request == r.lastRequest)
}

// confirm checks once that the cache told the truth.
func (p *pass) confirm(ctx context.Context) error {
	p.trustMu.Lock()
	defer p.trustMu.Unlock()
	if p.trust.cached && !p.trust.confirmed {
		p.trust.confirmed, p.trust.failure = true, p.compareWithLive(ctx)
	}
	return p.trust.failure
}

func (p *pass) compareWithLive(ctx context.Context) error {
	// A write of the object succeeds only on its latest version, so it has confirmed that already.
	if !p.store.wrote {
		if err := p.requireLive(ctx, p.obj, func(live client.Object) bool { return live.GetResourceVersion() == p.record.version }); err != nil {
			return err
		}
	}
	for _, cached := range p.trust.others {
		if err := p.requireLive(ctx, cached, func(live client.Object) bool {
			return live.GetUID() == cached.GetUID() && live.GetGeneration() == cached.GetGeneration()
		}); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) requireLive(ctx context.Context, cached client.Object, holds func(live client.Object) bool) error {
	kind := reflect.TypeOf(cached).Elem()
	live := reflect.New(kind).Interface().(client.Object)
	switch err := p.env.Client.Get(ctx, client.ObjectKeyFromObject(cached), live); {
	case client.IgnoreNotFound(err) != nil:
		return fmt.Errorf("read %s %q: %w", kind.Name(), cached.GetName(), err)
	case err != nil || !holds(live):
		return errStale
	}
	return nil
}
