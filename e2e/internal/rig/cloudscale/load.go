package cloudscale

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
)

// Loads are the workers of one cluster for each tenant.
func (p *part) Loads() (main, sharing rig.Load) {
	machines := rig.Load{
		Kind: infrav1.GroupVersion.WithKind(machineKind), Writes: 4, Calls: 2,
		Open: p.openCluster,
		Prepare: func(ctx context.Context, batch rig.Batch) ([]client.Object, error) {
			return p.env.PrepareMachines(ctx, batch.Objects(func(meta metav1.ObjectMeta) client.Object {
				return &infrav1.CloudscaleMachine{ObjectMeta: meta, Spec: infrav1.CloudscaleMachineSpec{
					Flavor: "flex-4-2", Image: "ubuntu-24.04",
					Interfaces: []infrav1.Interface{{Type: "public"}}, // a private subnet leases only 154 addresses
				}}
			}))
		},
		Edit: func(round int) string { return fmt.Sprintf(`{"spec":{"tags":{"round":"%d"}}}`, round) },
		Tidy: p.env.TidyMachines,
	}
	return machines, machines
}

func (p *part) openCluster(ctx context.Context, tenant string) error {
	token, meta := "token-of-"+tenant, metav1.ObjectMeta{Namespace: tenant, Name: tenant}
	p.cloud.Project(token)
	if err := p.env.Live.Create(ctx, &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"token": token}}); err != nil {
		return err
	}
	cluster := &infrav1.CloudscaleCluster{ObjectMeta: meta}
	cluster.Spec.Region, cluster.Spec.CredentialsRef.Name = "rma", tenant
	return p.env.OpenCluster(ctx, cluster)
}
