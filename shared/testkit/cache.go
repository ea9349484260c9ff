package testkit

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/internal/caches"
)

// Lag makes the caches trail the API server by up to a few rounds, from now on.
func (w *World) Lag() {
	for _, p := range w.processes {
		if p.life != nil {
			p.life.cache.dropStale()
		}
	}
	w.lagging = true
}

// snapshotCache stands in for informers while the kit drives the passes. It holds what the
// real caches would, with their selectors, trimming and indexes, and it can lag on purpose.
type snapshotCache struct {
	world *World
	specs caches.Specs

	mu    sync.Mutex
	taken map[caches.Key]*snapshot
}

type snapshot struct {
	epoch   int64
	objects []client.Object
}

func (c *snapshotCache) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if _, spec, err := c.specs.For(into, c.world.Client.Scheme()); err == nil && !c.world.lagging && holdsAll(spec, key.Namespace) {
		// One read is cheaper than a new snapshot.
		if err := c.world.Client.Get(ctx, key, into); err != nil {
			return err
		}
		_, err = spec.Config.Transform(into)
		return err
	}
	spec, objects, err := c.read(ctx, into)
	if err != nil {
		return err
	}
	if reflect.TypeOf(into) != reflect.TypeOf(spec.Object) {
		return fmt.Errorf("%T is cached as %T", into, spec.Object)
	}
	for _, obj := range objects {
		if client.ObjectKeyFromObject(obj) == key {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(obj.DeepCopyObject()).Elem())
			return nil
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: fmt.Sprintf("%T", into)}, key.Name)
}

func holdsAll(spec *caches.Spec, namespace string) bool {
	return spec.Config.LabelSelector == nil && spec.Config.FieldSelector == nil && (namespace == "" || slices.Contains(spec.Namespaces, namespace))
}

func (c *snapshotCache) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	spec, objects, err := c.read(ctx, into)
	if err != nil {
		return err
	}
	options := (&client.ListOptions{}).ApplyOptions(opts)
	if options.Namespace != "" {
		objects = slices.DeleteFunc(objects, func(obj client.Object) bool { return obj.GetNamespace() != options.Namespace })
	}
	if options.LabelSelector != nil {
		objects = slices.DeleteFunc(objects, func(obj client.Object) bool { return !options.LabelSelector.Matches(labels.Set(obj.GetLabels())) })
	}
	if options.FieldSelector != nil {
		for _, wanted := range options.FieldSelector.Requirements() {
			i := slices.IndexFunc(spec.Indexes, func(index driver.Index) bool { return index.Field == wanted.Field })
			if i < 0 {
				return fmt.Errorf("there is no index %q", wanted.Field)
			}
			objects = slices.DeleteFunc(objects, func(obj client.Object) bool { return !slices.Contains(spec.Indexes[i].Extract(obj), wanted.Value) })
		}
	}
	items := make([]runtime.Object, len(objects))
	for i, obj := range objects {
		items[i] = obj.DeepCopyObject()
	}
	return meta.SetList(into, items)
}

func (c *snapshotCache) read(ctx context.Context, like runtime.Object) (*caches.Spec, []client.Object, error) {
	w := c.world
	key, spec, err := c.specs.For(like, w.Client.Scheme())
	if err != nil {
		return nil, nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if taken := c.taken[key]; taken == nil || taken.epoch != w.epoch.Load() && !w.lagging {
		if c.taken[key], err = c.take(ctx, spec); err != nil {
			return nil, nil, err
		}
	}
	return spec, slices.Clone(c.taken[key].objects), nil
}

func (c *snapshotCache) take(ctx context.Context, spec *caches.Spec) (*snapshot, error) {
	taken := &snapshot{epoch: c.world.epoch.Load()}
	objects, err := c.world.list(ctx, spec.Object, &client.ListOptions{LabelSelector: spec.Config.LabelSelector, FieldSelector: spec.Config.FieldSelector})
	if err != nil {
		return nil, err
	}
	for _, obj := range objects {
		if obj.GetNamespace() != "" && len(spec.Namespaces) > 0 && !slices.Contains(spec.Namespaces, obj.GetNamespace()) {
			continue
		}
		if _, err := spec.Config.Transform(obj); err != nil {
			return nil, err
		}
		taken.objects = append(taken.objects, obj)
	}
	return taken, nil
}

// dropStale forgets the snapshots that lag, and reports whether there were any.
func (c *snapshotCache) dropStale() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	stale := false
	for _, taken := range c.taken {
		stale = stale || taken != nil && taken.epoch != c.world.epoch.Load()
	}
	if stale {
		clear(c.taken)
	}
	return stale
}
