package rig

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/standin"
	"github.com/quintet-operators/quintet/shared/capi/capitest"
)

// OpenCluster creates an infrastructure cluster with its Cluster, and waits until machines may join it.
func (e *Env) OpenCluster(ctx context.Context, infra client.Object) error {
	cluster, err := capitest.NewCluster(ctx, e.Live, infra.GetName(), infra)
	if err != nil {
		return err
	}
	return Await(ctx, "cluster "+cluster.Name+" to be provisioned", func(ctx context.Context) (bool, error) {
		err := capitest.SyncCluster(ctx, e.Live, cluster)
		return cluster.Status.Initialization.InfrastructureProvisioned != nil, err
	})
}

// PrepareMachines makes a worker Machine and its bootstrap Secret for each infrastructure machine, in the
// Cluster that is named like their namespace. It sets their owners and does not create them.
func (e *Env) PrepareMachines(ctx context.Context, machines []client.Object) ([]client.Object, error) {
	return machines, Each(ctx, machines, func(ctx context.Context, infra client.Object) error {
		name, cluster := infra.GetName(), infra.GetNamespace()
		infra.SetLabels(map[string]string{clusterv1.ClusterNameLabel: cluster})
		meta := metav1.ObjectMeta{Namespace: cluster, Name: name, Labels: infra.GetLabels()}
		machine := &clusterv1.Machine{ObjectMeta: *meta.DeepCopy(), Spec: clusterv1.MachineSpec{
			ClusterName: cluster, Bootstrap: clusterv1.Bootstrap{DataSecretName: &name},
			InfrastructureRef: clusterv1.ContractVersionedObjectReference{
				APIGroup: standin.InfrastructureGroup, Kind: e.wiring.ClusterAPI.MachineKind, Name: name,
			},
		}}
		secret := &corev1.Secret{ObjectMeta: *meta.DeepCopy(), StringData: map[string]string{"value": capitest.BootstrapData(name)}}
		err := errors.Join(e.Live.Create(ctx, secret), e.Live.Create(ctx, machine))
		infra.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(machine, standin.Machine)})
		return err
	})
}

// TidyMachines removes what PrepareMachines made.
func (e *Env) TidyMachines(ctx context.Context, batch Batch) error {
	in, labelled := client.InNamespace(batch.Tenant), client.HasLabels{clusterv1.ClusterNameLabel}
	return errors.Join(e.Live.DeleteAllOf(ctx, &clusterv1.Machine{}, in, labelled), e.Live.DeleteAllOf(ctx, &corev1.Secret{}, in, labelled))
}
