package driver

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quintet-operators/quintet/shared/internal/echo"
	"github.com/quintet-operators/quintet/shared/internal/lane"
)

type workQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// AwaitCache returns the cache of an object's kind once that kind is served, or the context's error.
type AwaitCache func(context.Context, client.Object) (cache.Cache, error)

// Cached lists the kinds that the controller needs cached, and their indexes.
func (c *Controller) Cached() ([]client.Object, []Index) {
	objects, indexes := []client.Object{c.empty()}, slices.Clone(c.kind.Indexes)
	for i, watch := range c.kind.Watches {
		objects = append(objects, watch.Object)
		if watch.Refs == nil {
			continue
		}
		indexes = append(indexes, Index{Object: c.empty(), Field: refsField(i), Extract: func(obj client.Object) []string {
			var keys []string
			for _, ref := range watch.Refs(obj) {
				keys = append(keys, ref.String())
			}
			return keys
		}})
	}
	return objects, indexes
}

func refsField(watch int) string { return fmt.Sprintf("quintet.dev/refs-%d", watch) }

// Run watches and reconciles until ctx ends. It first waits for the CRDs that the kind needs.
func (c *Controller) Run(ctx context.Context, await AwaitCache) error {
	log := logr.FromContextOrDiscard(ctx)
	runner, err := controller.NewUnmanaged(strings.ToLower(c.gvk.Kind), controller.Options{
		Reconciler:              c,
		MaxConcurrentReconciles: c.env.Concurrency * lane.WorkersPerSeat,
		SkipNameValidation:      new(true),
		// A kind that cannot be listed makes the process unready; a restart would not help.
		CacheSyncTimeout: 365 * 24 * time.Hour,
		LogConstructor: func(req *reconcile.Request) logr.Logger {
			if req == nil {
				return log.V(1).WithValues("kind", c.gvk.Kind)
			}
			return log
		},
		NewQueue: func(name string, _ workqueue.TypedRateLimiter[reconcile.Request]) workQueue {
			c.queueMu.Lock()
			defer c.queueMu.Unlock()
			c.queue = priorityqueue.New[reconcile.Request](name)
			return c.queue
		},
	})
	if err != nil {
		return err
	}
	add := func(watch Watch, targets handler.MapFunc) error {
		informers, err := await(ctx, watch.Object)
		if err != nil {
			return err
		}
		return runner.Watch(source.Kind(informers, watch.Object, c.enqueue(targets), watch.Predicates...))
	}
	if err := add(Watch{Object: c.empty(), Predicates: []predicate.Predicate{Edited()}}, itself); err != nil {
		return err
	}
	for i, watch := range c.kind.Watches {
		if !watch.Optional {
			if err := add(watch, c.targets(i)); err != nil {
				return err
			}
			continue
		}
		go func() {
			if err := add(watch, c.targets(i)); err != nil && ctx.Err() == nil {
				log.Error(err, "cannot watch", "kind", c.gvk.Kind)
			}
		}()
	}
	c.actingSince = c.env.Clock.Now()
	return runner.Start(ctx)
}

// Edited passes changes of spec, annotations, labels, owners and deletion, and ignores status.
func Edited() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		before, after := e.ObjectOld, e.ObjectNew
		return before.GetUID() != after.GetUID() ||
			before.GetGeneration() != after.GetGeneration() ||
			!before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()) ||
			!maps.Equal(before.GetAnnotations(), after.GetAnnotations()) ||
			!maps.Equal(before.GetLabels(), after.GetLabels()) ||
			!reflect.DeepEqual(before.GetOwnerReferences(), after.GetOwnerReferences())
	}}
}

func itself(_ context.Context, obj client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(obj)}}
}

func (c *Controller) targets(i int) handler.MapFunc {
	switch watch := c.kind.Watches[i]; {
	case watch.Map != nil:
		return watch.Map
	case watch.Refs != nil:
		return func(ctx context.Context, changed client.Object) []reconcile.Request {
			return c.referrers(ctx, refsField(i), changed)
		}
	}
	return c.controllerOwner
}

func (c *Controller) referrers(ctx context.Context, field string, changed client.Object) []reconcile.Request {
	list, err := c.env.Client.Scheme().New(c.gvk.GroupVersion().WithKind(c.gvk.Kind + "List"))
	if err != nil {
		return nil
	}
	match := client.MatchingFields{field: client.ObjectKeyFromObject(changed).String()}
	return Requests(ctx, c.env, list.(client.ObjectList), match)
}

// Requests lists cached objects as the answer of a Watch's Map.
func Requests(ctx context.Context, env Env, list client.ObjectList, opts ...client.ListOption) []reconcile.Request {
	// The cache fails only while stopping or without the CRD, when there is nothing to wake.
	if err := env.Cache.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil
	}
	var requests []reconcile.Request
	_ = meta.EachListItem(list, func(item runtime.Object) error {
		requests = append(requests, itself(ctx, item.(client.Object))...)
		return nil
	})
	return requests
}

func (c *Controller) controllerOwner(_ context.Context, child client.Object) []reconcile.Request {
	owner := metav1.GetControllerOfNoCopy(child)
	if owner == nil || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != c.gvk.GroupKind() {
		return nil
	}
	return []reconcile.Request{{NamespacedName: types.NamespacedName{Namespace: child.GetNamespace(), Name: owner.Name}}}
}

// enqueue starts a pass for each target, unless the event only echoes that target's own write.
func (c *Controller) enqueue(targets handler.MapFunc) handler.EventHandler {
	wake := func(ctx context.Context, priority int, version echo.Version, objects ...client.Object) {
		for _, obj := range objects {
			requests := slices.DeleteFunc(targets(ctx, obj), func(req reconcile.Request) bool { return !c.ledger.admits(req.NamespacedName, version) })
			if len(requests) > c.env.Concurrency {
				priority = min(priority, behindPriority) // a shared Secret, say: no edit should wait for all its users
			}
			c.queue.AddWithOpts(priorityqueue.AddOpts{Priority: new(priority)}, requests...)
		}
	}
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, _ workQueue) {
			wake(ctx, c.priorityOf(e), echo.Of(e.Object), e.Object)
		},
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, _ workQueue) {
			// After a broken watch, the new list repeats what has not changed.
			if e.ObjectOld.GetResourceVersion() != e.ObjectNew.GetResourceVersion() {
				wake(ctx, 0, echo.Of(e.ObjectNew), e.ObjectOld, e.ObjectNew)
			}
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, _ workQueue) {
			wake(ctx, 0, echo.Deleted(e.Object), e.Object)
		},
	}
}

// priorityOf puts a restart's first list last, but for what changed while no process watched.
func (c *Controller) priorityOf(e event.CreateEvent) int {
	ours := reflect.TypeOf(e.Object) == reflect.TypeOf(c.empty())
	switch {
	case !e.IsInInitialList:
		return 0
	case ours && (!isSettled(e.Object) || e.Object.GetDeletionTimestamp() != nil):
		return behindPriority
	}
	return handler.LowPriority
}
