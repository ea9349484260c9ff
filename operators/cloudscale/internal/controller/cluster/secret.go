package cluster

import (
	"context"
	"fmt"
	"strings"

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

// secretsByFinalizer indexes a Secret by each cluster's finalizer on it, and by the kind's if it has any.
func secretsByFinalizer() driver.Index {
	return driver.Index{Object: kube.SecretMetadata(), Field: finalizerIndex, Extract: func(secret client.Object) []string {
		var keys []string
		for _, hold := range secret.GetFinalizers() {
			if strings.HasPrefix(hold, finalizer+"/") {
				keys = append(keys, hold, finalizer)
			}
		}
		return keys
	}}
}

func heldSecrets(ctx context.Context, env driver.Env, key string) ([]metav1.PartialObjectMetadata, error) {
	var held metav1.PartialObjectMetadataList
	held.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := env.Cache.List(ctx, &held, client.MatchingFields{finalizerIndex: key}); err != nil {
		return nil, fmt.Errorf("list the Secrets that clusters hold: %w", err)
	}
	return held.Items, nil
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

// releaseFormerSecrets frees what the cluster held before its credentialsRef changed.
func (r *reconciler) releaseFormerSecrets(ctx context.Context, obj *infrav1.CloudscaleCluster) error {
	held, err := heldSecrets(ctx, r.env, capi.SecretFinalizer(finalizer, obj))
	if err != nil {
		return err
	}
	for _, secret := range held {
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
