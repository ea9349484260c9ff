package engine

import (
	"context"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	core "github.com/quintet-operators/quintet/operators/aws/api/core/v1alpha1"
	"github.com/quintet-operators/quintet/operators/aws/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/input"
	"github.com/quintet-operators/quintet/shared/manager"
)

const (
	arnIndex   = "arn"
	needsIndex = "needs"
	pollPeriod = 5 * time.Second
)

// Metadata is the object with which to watch a core kind without its data.
func Metadata(kind string) client.Object {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
}

// SyncChanged passes the events by which a resource becomes usable to others, or stops being so.
func SyncChanged() predicate.Predicate {
	state := func(obj client.Object) [3]any {
		conditions := obj.(Object).GetConditions()
		return [3]any{
			meta.IsStatusConditionTrue(conditions, core.ConditionResourceSynced),
			meta.IsStatusConditionTrue(conditions, core.ConditionTerminal),
			strings.Join(recordedARN(obj), ""),
		}
	}
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return state(e.ObjectOld) != state(e.ObjectNew) }}
}

func recordedARN(obj client.Object) []string {
	if metadata := obj.(Object).ResourceStatus().ACKResourceMetadata; metadata != nil && metadata.ARN != "" {
		return []string{metadata.ARN}
	}
	return nil
}

// ackAnnotations returns those of a namespace that concern us.
func ackAnnotations(namespace client.Object) map[string]string {
	annotations := maps.Clone(namespace.GetAnnotations())
	maps.DeleteFunc(annotations, func(name, _ string) bool { return !strings.Contains(name, ackPrefix) })
	return annotations
}

func (r *reconciler) requests(ctx context.Context, opts ...client.ListOption) []reconcile.Request {
	return driver.Requests(ctx, r.env, r.newList(), opts...)
}

func (r *reconciler) watches(providers []Object) []driver.Watch {
	watches := []driver.Watch{{
		Object:     Metadata("ConfigMap"),
		Predicates: []predicate.Predicate{predicate.NewPredicateFuncs(func(obj client.Object) bool { return client.ObjectKeyFromObject(obj) == r.roleMap() })},
		Map:        func(ctx context.Context, _ client.Object) []reconcile.Request { return r.requests(ctx) },
	}}
	if len(r.env.WatchNamespaces) == 0 {
		watches = append(watches, driver.Watch{
			Object: Metadata("Namespace"),
			Predicates: []predicate.Predicate{predicate.Funcs{
				CreateFunc: func(event.CreateEvent) bool { return false },
				UpdateFunc: func(e event.UpdateEvent) bool {
					return !maps.Equal(ackAnnotations(e.ObjectOld), ackAnnotations(e.ObjectNew))
				},
			}},
			Map: func(ctx context.Context, namespace client.Object) []reconcile.Request {
				return r.requests(ctx, client.InNamespace(namespace.GetName()))
			},
		})
	}
	for _, provider := range providers {
		watches = append(watches, driver.Watch{
			Object: provider, Optional: true, Predicates: []predicate.Predicate{SyncChanged()},
			Map: func(ctx context.Context, changed client.Object) (requests []reconcile.Request) {
				for _, arn := range recordedARN(changed) {
					requests = r.requests(ctx, client.MatchingFields{needsIndex: arn})
				}
				return requests
			},
		})
	}
	return watches
}

// Parts returns what the engine needs of the process, with the given controllers.
func (e *Engine) Parts(controllers ...*driver.Controller) manager.Parts {
	parts := manager.Parts{
		Controllers: controllers,
		// Deploy tools copy a ConfigMap's data into its annotations.
		Caches: []manager.Cache{{Object: Metadata("ConfigMap"), Trim: func(obj client.Object) { obj.SetAnnotations(nil) }}},
	}
	if file := e.env.Getenv(remote.CredentialsFileVariable); file != "" {
		parts.Periodic = append(parts.Periodic, manager.Periodic{Every: pollPeriod, Run: e.followCredentials(file)})
	}
	if len(e.env.WatchNamespaces) > 0 {
		parts.Periodic = append(parts.Periodic, manager.Periodic{Every: pollPeriod, Run: e.followNamespaces})
	}
	return parts
}

func (e *Engine) followCredentials(file string) func(context.Context) {
	changed := input.FileChanged(file)
	return func(context.Context) {
		if !changed() {
			return
		}
		e.cloud.Forget()
		for _, r := range e.reconcilers {
			r.controller.WakeUnready()
		}
	}
}

// followNamespaces polls, since a Role can allow reading a namespace but not watching it.
func (e *Engine) followNamespaces(ctx context.Context) {
	e.polledNamespaces.Range(func(name, seen any) bool {
		var namespace corev1.Namespace
		err := e.env.Client.Get(ctx, client.ObjectKey{Name: name.(string)}, &namespace)
		if err != nil || maps.Equal(ackAnnotations(&namespace), seen.(map[string]string)) {
			return true // passes report the error
		}
		e.polledNamespaces.Store(name, ackAnnotations(&namespace))
		for _, r := range e.reconcilers {
			for _, request := range r.requests(ctx, client.InNamespace(namespace.Name)) {
				r.controller.Wake(request.NamespacedName)
			}
		}
		return true
	})
}
