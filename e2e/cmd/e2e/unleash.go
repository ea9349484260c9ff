package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// checkUnleashChildren is all that can be asked of an Unleash where its image cannot be pulled.
func checkUnleashChildren(ctx context.Context, r *rig.Rig, set *manifest.Set) error {
	for _, instance := range set.OfKind("unleash.nais.io", "Unleash") {
		owner, err := r.Current(ctx, instance)
		if err != nil {
			return err
		}
		name := owner.GetName()
		for child, childName := range map[client.Object]string{
			&appsv1.Deployment{}: name, &corev1.Service{}: name, &networkingv1.NetworkPolicy{}: name,
			&corev1.Secret{}: "unleasherator-" + name + "-admin-key",
		} {
			if err := r.Live.Get(ctx, client.ObjectKey{Namespace: owner.GetNamespace(), Name: childName}, child); err != nil {
				return fmt.Errorf("a child of %s: %w", manifest.Name(owner), err)
			}
			if !metav1.IsControlledBy(child, owner) {
				return fmt.Errorf("%s does not control its %T", manifest.Name(owner), child)
			}
		}
	}
	return nil
}
