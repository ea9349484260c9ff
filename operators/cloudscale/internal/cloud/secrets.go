package cloud

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/shared/driver"
)

const secretIndex = "spec.credentialsRef"

// SecretOf names the Secret that holds a cluster's token.
func SecretOf(cluster *infrav1.CloudscaleCluster) types.NamespacedName {
	ref := cluster.Spec.CredentialsRef
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, cluster.Namespace), Name: ref.Name}
}

// ClustersBySecret is the index that ClustersUsing needs.
func ClustersBySecret() driver.Index {
	return driver.Index{Object: &infrav1.CloudscaleCluster{}, Field: secretIndex, Extract: func(obj client.Object) []string {
		return []string{SecretOf(obj.(*infrav1.CloudscaleCluster)).String()}
	}}
}

// ClustersUsing lists the cached clusters whose token is in the Secret. It is for watch maps.
func ClustersUsing(ctx context.Context, env driver.Env, secret client.Object) []infrav1.CloudscaleCluster {
	var clusters infrav1.CloudscaleClusterList
	// The cache fails only while stopping, when there is nothing to wake.
	_ = env.Cache.List(ctx, &clusters, client.MatchingFields{secretIndex: client.ObjectKeyFromObject(secret).String()})
	return clusters.Items
}
