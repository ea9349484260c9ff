package capitest

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// RunNodes does one round of what the machines of a namespace would do once booted, so that they reach
// the phase Running: each Machine with a providerID gets a Ready Node of its name. The management
// cluster's API server stands in for the workload clusters'.
func (core *Core) RunNodes(ctx context.Context, c client.Client, namespace string) error {
	var clusters clusterv1.ClusterList
	var machines clusterv1.MachineList
	if err := errors.Join(c.List(ctx, &clusters, client.InNamespace(namespace)), c.List(ctx, &machines, client.InNamespace(namespace))); err != nil {
		return err
	}
	var errs []error
	for _, cluster := range clusters.Items {
		// This comes early: core connects once the infrastructure is provisioned, and after a failure waits 30 s.
		errs = append(errs, core.publishKubeconfig(ctx, c, &cluster))
	}
	for _, machine := range machines.Items {
		if machine.Spec.ProviderID != "" && machine.DeletionTimestamp == nil && !machine.Status.NodeRef.IsDefined() {
			errs = append(errs, join(ctx, c, &machine))
		}
	}
	return errors.Join(errs...)
}

func (core *Core) publishKubeconfig(ctx context.Context, c client.Client, cluster *clusterv1.Cluster) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace: cluster.Namespace, Name: cluster.Name + "-kubeconfig", Labels: map[string]string{clusterv1.ClusterNameLabel: cluster.Name},
	}}
	if err := c.Get(ctx, client.ObjectKeyFromObject(secret), secret); !apierrors.IsNotFound(err) {
		return err
	}
	secret.Data = map[string][]byte{"value": core.kubeconfig}
	return c.Create(ctx, secret)
}

func join(ctx context.Context, c client.Client, machine *clusterv1.Machine) error {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: machine.Name},
		Spec:       corev1.NodeSpec{ProviderID: machine.Spec.ProviderID},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady"}}},
	}
	// Without these, core never counts the Machine as available, and a rollout keeps the old ones.
	for _, pressure := range []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure} {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{Type: pressure, Status: corev1.ConditionFalse, Reason: "KubeletHasEnough"})
	}
	if err := c.Create(ctx, node); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	// Core watches Nodes only once it has seen one of the control plane, so the Machine is touched, once a second.
	touch := mergePatch(`{"metadata":{"annotations":{"quintet.dev/node-seen":%q}}}`, time.Now().Format(time.TimeOnly))
	return client.IgnoreNotFound(c.Patch(ctx, machine, touch))
}
