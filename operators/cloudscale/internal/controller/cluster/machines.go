package cluster

import (
	"context"
	"fmt"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/desired"
	"github.com/quintet-operators/quintet/shared/capi"
)

func machinesOf(ctx context.Context, reader client.Reader, cluster desired.Cluster) ([]infrav1.CloudscaleMachine, error) {
	var machines infrav1.CloudscaleMachineList
	if err := reader.List(ctx, &machines, client.InNamespace(cluster.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: cluster.Owner}); err != nil {
		return nil, fmt.Errorf("list the cluster's CloudscaleMachines: %w", err)
	}
	return machines.Items, nil
}

// controlPlane returns the cluster's control-plane machines. The label counts on the Machine too:
// core does not copy it down from a Machine that no control-plane provider made.
func controlPlane(ctx context.Context, reader client.Reader, cluster desired.Cluster) ([]desired.Machine, error) {
	machines, err := machinesOf(ctx, reader, cluster)
	if err != nil {
		return nil, err
	}
	owners, err := controlPlaneOwners(ctx, reader, cluster.Namespace)
	if err != nil {
		return nil, err
	}
	var found []desired.Machine
	for _, obj := range machines {
		owner := ownerOf(&obj, owners)
		if owner == nil && !capi.IsControlPlane(&obj) {
			continue
		}
		machine := desired.MachineOf(&obj)
		machine.Draining = owner != nil && owner.DeletionTimestamp != nil
		found = append(found, machine)
	}
	return found, nil
}

func controlPlaneOwners(ctx context.Context, reader client.Reader, namespace string) ([]clusterv1.Machine, error) {
	var owners clusterv1.MachineList
	if err := reader.List(ctx, &owners, client.InNamespace(namespace), client.HasLabels{clusterv1.MachineControlPlaneLabel}); err != nil {
		return nil, fmt.Errorf("list the control plane's Machines: %w", err)
	}
	return owners.Items, nil
}

func ownerOf(machine client.Object, owners []clusterv1.Machine) *clusterv1.Machine {
	i := slices.IndexFunc(owners, func(owner clusterv1.Machine) bool {
		ref := owner.Spec.InfrastructureRef
		return ref.Kind == "CloudscaleMachine" && ref.Name == machine.GetName()
	})
	if i < 0 {
		return nil
	}
	return &owners[i]
}
