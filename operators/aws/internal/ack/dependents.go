package ack

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	core "github.com/quintet-operators/quintet/operators/aws/api/core/v1alpha1"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/external"
	"github.com/quintet-operators/quintet/shared/status"
)

// needsIndex finds an object by what it depends on: an ARN, or Kind/namespace/name.
const needsIndex = "needs"

// dependencies takes each reference to name every kind in Refers. A wrong guess costs only a needless pass.
func (k Kind[T]) dependencies(obj client.Object) (names []string) {
	if k.Needs != nil {
		names = k.Needs(obj.(T))
	}
	spec := reflect.ValueOf(obj).Elem().FieldByName("Spec")
	names = append(names, objectsIn(JSON(spec.Interface()), obj.GetNamespace())...)
	for _, to := range referencesIn(spec) {
		for _, kind := range k.Refers {
			names = append(names, kind+"/"+cmp.Or(to.Namespace, obj.GetNamespace())+"/"+to.Name)
		}
	}
	return names
}

func referencesIn(value reflect.Value) (names []core.ObjectName) {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			names = append(names, referencesIn(value.Index(i))...)
		}
	case reflect.Struct:
		if to, ok := reflect.TypeAssert[core.ObjectName](value); ok {
			return []core.ObjectName{to}
		}
		for i := range value.NumField() {
			if member := value.Field(i); member.CanInterface() {
				names = append(names, referencesIn(member)...)
			}
		}
	}
	return names
}

// watchForDependents wakes the objects of all kinds that depend on one of this kind. A watch for each pair of kinds would cost megabytes.
func (r *reconciler) watchForDependents(own Object) driver.Watch {
	changed := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false }, // A new object is of no use until it has a status.
		UpdateFunc: func(e event.UpdateEvent) bool {
			return usability(e.ObjectOld) != usability(e.ObjectNew) || standingOf(e.ObjectOld) != standingOf(e.ObjectNew)
		},
	}
	wake := func(ctx context.Context, obj client.Object) []reconcile.Request {
		for _, name := range append(recordedARN(obj), r.gvk.Kind+"/"+client.ObjectKeyFromObject(obj).String()) {
			for _, other := range r.reconcilers {
				if !other.hasDependents.Load() {
					continue
				}
				for _, dependent := range other.requests(ctx, client.MatchingFields{needsIndex: name}) {
					if other != r || dependent.NamespacedName != client.ObjectKeyFromObject(obj) {
						other.controller.Wake(dependent.NamespacedName)
					}
				}
			}
		}
		return nil
	}
	return driver.Watch{Object: own, Predicates: []predicate.Predicate{changed}, Map: wake}
}

// usability changes when a resource becomes usable to others, or stops being so.
// It holds the generation, since a policyRef takes its value from the spec.
func usability(changed client.Object) [4]any {
	obj := changed.(Object)
	return [4]any{
		meta.IsStatusConditionTrue(obj.GetConditions(), core.ConditionResourceSynced),
		meta.IsStatusConditionTrue(obj.GetConditions(), core.ConditionTerminal),
		strings.Join(recordedARN(obj), ""), obj.GetGeneration(),
	}
}

func standingOf(obj client.Object) status.Standing {
	record, _ := external.RecordOf(obj.(Object))
	return record.Standing
}
