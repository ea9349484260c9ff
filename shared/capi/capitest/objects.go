package capitest

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Role says what a Machine is for.
type Role bool

// The roles of a Machine.
const (
	ControlPlane Role = true
	Worker       Role = false
)

// NewCluster creates a Cluster of that name that owns infra, an InfraCluster.
// It creates infra too, unless infra was read from the API server.
func NewCluster(ctx context.Context, c client.Client, name string, infra client.Object) (*clusterv1.Cluster, error) {
	ref, err := referenceTo(c, infra)
	if err != nil {
		return nil, err
	}
	cluster := &clusterv1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: infra.GetNamespace(), Name: name, Finalizers: []string{clusterv1.ClusterFinalizer}},
		Spec:       clusterv1.ClusterSpec{InfrastructureRef: ref},
	}
	if err := c.Create(ctx, cluster); err != nil {
		return nil, fmt.Errorf("create Cluster %s: %w", name, err)
	}
	return cluster, adopt(ctx, c, cluster, infra, map[string]string{clusterv1.ClusterNameLabel: name})
}

// NewMachine creates a Machine in the Cluster of that name that owns infra, an InfraMachine, and a Secret with
// BootstrapData. Both are named like infra. It creates infra too, unless infra was read from the API server.
func NewMachine(ctx context.Context, c client.Client, cluster string, role Role, infra client.Object) (*clusterv1.Machine, error) {
	ref, err := referenceTo(c, infra)
	if err != nil {
		return nil, err
	}
	name := infra.GetName()
	meta := metav1.ObjectMeta{Namespace: infra.GetNamespace(), Name: name, Labels: machineLabels(cluster, role)}
	secret := &corev1.Secret{
		ObjectMeta: *meta.DeepCopy(),
		Type:       clusterv1.ClusterSecretType,
		StringData: map[string]string{"value": BootstrapData(name), "format": "cloud-config"},
	}
	if err := c.Create(ctx, secret); err != nil {
		return nil, fmt.Errorf("create bootstrap Secret %s: %w", name, err)
	}
	meta.Finalizers = []string{clusterv1.MachineFinalizer}
	machine := &clusterv1.Machine{
		ObjectMeta: meta,
		Spec: clusterv1.MachineSpec{
			ClusterName:       cluster,
			Bootstrap:         clusterv1.Bootstrap{DataSecretName: &name},
			InfrastructureRef: ref,
		},
	}
	if err := c.Create(ctx, machine); err != nil {
		return nil, fmt.Errorf("create Machine %s: %w", name, err)
	}
	return machine, adopt(ctx, c, machine, infra, machine.Labels)
}

// BootstrapData is what NewMachine stores for the Machine of that name.
func BootstrapData(machine string) string {
	return "#cloud-config\nhostname: " + machine + "\n"
}

// SetPaused sets a Cluster's spec.paused.
func SetPaused(ctx context.Context, c client.Client, cluster *clusterv1.Cluster, paused bool) error {
	return c.Patch(ctx, cluster, mergePatch(`{"spec":{"paused":%t}}`, paused))
}

func machineLabels(cluster string, role Role) map[string]string {
	labels := map[string]string{clusterv1.ClusterNameLabel: cluster}
	if role == ControlPlane {
		labels[clusterv1.MachineControlPlaneLabel] = ""
	}
	return labels
}

func referenceTo(c client.Client, obj client.Object) (clusterv1.ContractVersionedObjectReference, error) {
	kind, err := c.GroupVersionKindFor(obj)
	return clusterv1.ContractVersionedObjectReference{APIGroup: kind.Group, Kind: kind.Kind, Name: obj.GetName()}, err
}

// adopt gives infra its owner and labels, and stores it if that changes anything.
func adopt(ctx context.Context, c client.Client, owner, infra client.Object, labels map[string]string) error {
	if metav1.IsControlledBy(infra, owner) {
		return nil
	}
	before := infra.DeepCopyObject().(client.Object)
	if err := controllerutil.SetControllerReference(owner, infra, c.Scheme()); err != nil {
		return err
	}
	all := maps.Clone(labels)
	maps.Copy(all, infra.GetLabels())
	infra.SetLabels(all)
	if infra.GetResourceVersion() == "" {
		return c.Create(ctx, infra)
	}
	return c.Patch(ctx, infra, client.MergeFrom(before))
}
