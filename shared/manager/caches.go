package manager

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/internal/caches"
)

func declareCaches(specs caches.Specs, env driver.Env, parts Parts) error {
	var namespaces []string
	if len(env.WatchNamespaces) > 0 {
		namespaces = slices.Compact(slices.Sorted(slices.Values(append([]string{env.Namespace}, env.WatchNamespaces...))))
	}
	declare := func(c Cache) (*caches.Spec, error) {
		key, err := caches.KeyOf(c.Object, env.Client.Scheme())
		if err == nil && specs[key] == nil {
			spec := &caches.Spec{Object: c.Object, Namespaces: namespaces}
			spec.Config.LabelSelector, spec.Config.FieldSelector, spec.Config.Transform = c.Label, c.Field, slim(key, c.Trim)
			if len(c.Namespaces) > 0 {
				spec.Namespaces = c.Namespaces
			}
			specs[key] = spec
		}
		return specs[key], err
	}
	// The narrowed ones go first, since the first declaration of a kind counts.
	wanted := slices.Clone(parts.Caches)
	var indexes []driver.Index
	for _, controller := range parts.Controllers {
		objects, more := controller.Cached()
		indexes = append(indexes, more...)
		for _, obj := range objects {
			wanted = append(wanted, Cache{Object: obj})
		}
	}
	for _, c := range wanted {
		if _, err := declare(c); err != nil {
			return err
		}
	}
	for _, controller := range parts.Controllers {
		spec, _ := declare(Cache{Object: controller.Object()}) // It was declared above.
		spec.Config.Transform = bounded(spec.Config.Transform)
	}
	for _, index := range indexes {
		spec, err := declare(Cache{Object: index.Object})
		if err != nil {
			return err
		}
		// Two controllers may ask for the same index.
		if !slices.ContainsFunc(spec.Indexes, func(other driver.Index) bool { return other.Field == index.Field }) {
			spec.Indexes = append(spec.Indexes, index)
		}
	}
	return nil
}

// bounded adds the limit on the size of our own kinds' objects.
func bounded(transform func(any) (any, error)) func(any) (any, error) {
	return func(item any) (any, error) {
		item, err := transform(item)
		if obj, ok := item.(client.Object); ok {
			driver.TrimOversized(obj)
		}
		return item, err
	}
}

// All caches share this one, since their objects repeat each other's namespaces and conditions.
var interner caches.Interner

func slim(key caches.Key, trim func(client.Object)) func(any) (any, error) {
	return func(item any) (any, error) {
		obj, ok := item.(client.Object)
		if !ok {
			return item, nil
		}
		obj.SetManagedFields(nil)
		annotations := obj.GetAnnotations()
		delete(annotations, corev1.LastAppliedConfigAnnotation)
		if key.MetadataOnly && key.GVK.Kind == "Secret" {
			annotations = nil // deploy tools copy a Secret's data into annotations
		}
		obj.SetAnnotations(annotations)
		if trim != nil {
			trim(obj)
		}
		interner.Intern(obj)
		return obj, nil
	}
}
