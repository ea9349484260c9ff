package cluster

import (
	"context"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
)

// ReleaseOrphanedSecrets returns periodic work that frees the Secrets of clusters which went without
// a last pass. `clusterctl move` strips a cluster's finalizer, and usually leaves its Secret behind.
func ReleaseOrphanedSecrets(env driver.Env) func(context.Context) {
	return func(ctx context.Context) {
		ctx = plan.Start(ctx, plan.Scope{Planning: env.PlanOnly})
		secrets, err := heldSecrets(ctx, env, finalizer)
		if err != nil {
			return // the cache fails only while stopping
		}
		for _, secret := range secrets {
			for _, hold := range secret.Finalizers {
				if !orphaned(ctx, env, hold) {
					continue
				}
				if err := capi.ReleaseSecret(ctx, env, client.ObjectKeyFromObject(&secret), hold); err != nil {
					logr.FromContextOrDiscard(ctx).Error(err, "cannot release the Secret of a cluster that is gone")
				}
			}
		}
	}
}

// orphaned reports whether a Secret's finalizer is that of a cluster which certainly does not exist.
func orphaned(ctx context.Context, env driver.Env, hold string) bool {
	holder, ours := strings.CutPrefix(hold, finalizer+"/")
	namespace, _, whole := strings.Cut(holder, ".")
	if !ours || !whole || !env.Watches(namespace) {
		return false
	}
	absent := func(reader client.Reader) bool {
		var clusters infrav1.CloudscaleClusterList
		return reader.List(ctx, &clusters, client.InNamespace(namespace)) == nil &&
			!slices.ContainsFunc(clusters.Items, func(c infrav1.CloudscaleCluster) bool { return capi.SecretFinalizer(finalizer, &c) == hold })
	}
	return absent(env.Cache) && absent(env.Client)
}
