package linode

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
)

// Loads are the workers of one cluster for each tenant.
func (p *part) Loads() (main, sharing rig.Load) {
	machines := rig.Load{
		Kind: v1alpha2.GroupVersion.WithKind("LinodeMachine"), Writes: 5, Calls: 2,
		Open: func(ctx context.Context, tenant string) error {
			meta := metav1.ObjectMeta{Namespace: tenant, Name: tenant}
			if err := p.env.Live.Create(ctx, &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"apiToken": "token-of-" + tenant}}); err != nil {
				return err
			}
			return p.env.OpenCluster(ctx, &v1alpha2.LinodeCluster{ObjectMeta: meta, Spec: v1alpha2.LinodeClusterSpec{
				Region: "us-ord", CredentialsRef: &v1alpha2.SecretReference{Name: tenant},
			}})
		},
		Prepare: func(ctx context.Context, batch rig.Batch) ([]client.Object, error) {
			return p.env.PrepareMachines(ctx, batch.Objects(func(meta metav1.ObjectMeta) client.Object {
				return &v1alpha2.LinodeMachine{ObjectMeta: meta, Spec: v1alpha2.LinodeMachineSpec{Region: "us-ord", Type: "g6-standard-2"}}
			}))
		},
		Edit: func(round int) string { return fmt.Sprintf(`{"spec":{"tags":["round-%d"]}}`, round) },
		Tidy: p.env.TidyMachines,
	}
	return machines, machines
}
