package cluster

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/cloud"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
)

const finalizerIndex = "metadata.finalizers"

// secretsByFinalizer finds the Secret that a cluster held before its credentialsRef changed.
func secretsByFinalizer() driver.Index {
	return driver.Index{Object: kube.SecretMetadata(), Field: finalizerIndex, Extract: client.Object.GetFinalizers}
}

// holdSecret claims the cluster and keeps its token, so that a manifest can be deleted all at once.
func (r *reconciler) holdSecret(ctx context.Context, obj *infrav1.CloudscaleCluster) error {
	if err := driver.Claim(ctx); err != nil {
		return err
	}
	if err := capi.HoldSecret(ctx, r.env, cloud.SecretOf(obj), capi.SecretFinalizer(finalizer, obj)); err != nil {
		return err
	}
	return r.releaseFormerSecrets(ctx, obj)
}

func (r *reconciler) releaseSecrets(ctx context.Context, obj *infrav1.CloudscaleCluster) error {
	if err := r.releaseFormerSecrets(ctx, obj); err != nil {
		return err
	}
	return r.release(ctx, obj, cloud.SecretOf(obj))
}

func (r *reconciler) releaseFormerSecrets(ctx context.Context, obj *infrav1.CloudscaleCluster) error {
	var held metav1.PartialObjectMetadataList
	held.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := r.env.Cache.List(ctx, &held, client.MatchingFields{finalizerIndex: capi.SecretFinalizer(finalizer, obj)}); err != nil {
		return fmt.Errorf("list the Secrets that the cluster holds: %w", err)
	}
	for _, secret := range held.Items {
		if name := client.ObjectKeyFromObject(&secret); name != cloud.SecretOf(obj) {
			if err := r.release(ctx, obj, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reconciler) release(ctx context.Context, obj *infrav1.CloudscaleCluster, secret types.NamespacedName) error {
	if secret.Name == "" || !r.env.Watches(secret.Namespace) && secret.Namespace != r.env.Namespace {
		return nil // out of reach, so it was never held
	}
	return capi.ReleaseSecret(ctx, r.env, secret, capi.SecretFinalizer(finalizer, obj))
}
