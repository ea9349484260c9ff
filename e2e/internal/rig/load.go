package rig

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Concurrency is the operators' default, and so that of every client which the benchmark sets beside them.
const Concurrency = 10

// Loader is a Part that the benchmark can load.
type Loader interface {
	// Loads returns the operator's main kind, and the kind of which many objects share one credential.
	Loads() (main, sharing Load)
}

// Load makes many objects of one kind. Its optional functions may be nil.
type Load struct {
	// Kind is what is counted. Each of a batch's names must turn Ready as this kind.
	Kind schema.GroupVersionKind

	// Writes and Calls are what one object should cost. Events count as writes.
	Writes, Calls float64

	// StandIn starts what reacts to the operator, until ctx ends. It is optional.
	StandIn func(ctx context.Context) error

	// Open gives a tenant's namespace a credential, and all else that its objects share.
	// Every call made with that credential must mention the tenant's name.
	Open func(ctx context.Context, tenant string) error

	// Prepare makes what each object needs, and returns the objects whose creation starts the work.
	Prepare func(context.Context, Batch) ([]client.Object, error)

	// Edit returns a merge patch of such an object's spec, a new one for each round.
	Edit func(round int) string

	// SetNodeReady changes the readiness of the Node of that name, as its kubelet would. It is optional.
	SetNodeReady func(ctx context.Context, name string, ready corev1.ConditionStatus) error

	// Tidy removes what stays behind when those objects are gone. It is optional.
	Tidy func(context.Context, Batch) error
}

// Batch is some objects of one tenant.
type Batch struct {
	// Tenant is their namespace, and the start of their names.
	Tenant      string
	First, Size int
}

// Meta returns the name of the batch's i-th object.
func (b Batch) Meta(i int) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: b.Tenant, Name: fmt.Sprintf("%s-%d", b.Tenant, b.First+i)}
}

// Objects builds one object for each of the batch's names.
func (b Batch) Objects(build func(metav1.ObjectMeta) client.Object) []client.Object {
	objects := make([]client.Object, b.Size)
	for i := range objects {
		objects[i] = build(b.Meta(i))
	}
	return objects
}

// Each calls do for all items, Concurrency at a time, until one fails.
func Each[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Concurrency)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}

// CreateAll creates the objects, Concurrency at a time.
func (e *Env) CreateAll(ctx context.Context, objects ...client.Object) error {
	return Each(ctx, objects, func(ctx context.Context, object client.Object) error { return e.Live.Create(ctx, object) })
}

// Follow tells of every object of a kind and of each change, until ctx ends. Unlike a Tick, it costs nothing between changes.
func (e *Env) Follow(ctx context.Context, kind schema.GroupVersionKind, changed func(object *unstructured.Unstructured, gone bool)) error {
	mapping, err := e.Live.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return err
	}
	api, err := dynamic.NewForConfig(e.rig.Config)
	if err != nil {
		return err
	}
	tell := func(item any, gone bool) {
		if missed, ok := item.(cache.DeletedFinalStateUnknown); ok {
			item = missed.Obj
		}
		changed(item.(*unstructured.Unstructured), gone)
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(api, mapping.Resource, metav1.NamespaceAll, 0, nil, nil).Informer()
	if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(item any) { tell(item, false) },
		UpdateFunc: func(_, item any) { tell(item, false) },
		DeleteFunc: func(item any) { tell(item, true) },
	}); err != nil {
		return err
	}
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return context.Cause(ctx)
	}
	return nil
}

// Answer is Follow for a stand-in: it answers each object that is behind its generation, Concurrency at a time.
func (e *Env) Answer(ctx context.Context, kind schema.GroupVersionKind, answer func(context.Context, *unstructured.Unstructured) error) error {
	var answers errgroup.Group
	answers.SetLimit(Concurrency)
	return e.Follow(ctx, kind, func(object *unstructured.Unstructured, gone bool) {
		if observed, _, _ := unstructured.NestedInt64(object.Object, "status", "observedGeneration"); gone || observed >= object.GetGeneration() {
			return
		}
		answers.Go(func() error {
			if err := answer(ctx, object.DeepCopy()); client.IgnoreNotFound(err) != nil && ctx.Err() == nil {
				e.rig.log.Error("a stand-in failed", "kind", kind.Kind, "name", object.GetName(), "error", err)
			}
			return nil
		})
	})
}

// MergePatch is a JSON merge patch with the given text.
func MergePatch(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }
