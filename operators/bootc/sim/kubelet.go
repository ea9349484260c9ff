package sim

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Ready says whether the host's kubelet would report its Node as Ready.
func (h Host) Ready() bool { return h.Up && (h.Booted == nil || h.Booted.Fault != BreaksNetwork) }

// SyncKubelets does once what the hosts' kubelets do all the time: it reports each Node's
// readiness, and finishes the deletion of pods on hosts that are up.
func (s *Hosts) SyncKubelets(ctx context.Context, c client.Client) error {
	var nodes corev1.NodeList
	var pods corev1.PodList
	if err := errors.Join(c.List(ctx, &nodes), c.List(ctx, &pods)); err != nil {
		return fmt.Errorf("simulated kubelets: %w", err)
	}
	var errs []error
	for i := range nodes.Items {
		if h := s.Get(nodes.Items[i].Name); h.Architecture != "" {
			errs = append(errs, client.IgnoreNotFound(report(ctx, c, &nodes.Items[i], h)))
		}
	}
	for i := range pods.Items {
		if pod := &pods.Items[i]; pod.DeletionTimestamp != nil && s.Get(pod.Spec.NodeName).Up {
			errs = append(errs, client.IgnoreNotFound(c.Delete(ctx, pod, client.GracePeriodSeconds(0))))
		}
	}
	return errors.Join(errs...)
}

func report(ctx context.Context, c client.Client, node *corev1.Node, h Host) error {
	ready := corev1.ConditionTrue
	if !h.Up {
		ready = corev1.ConditionUnknown
	} else if !h.Ready() {
		ready = corev1.ConditionFalse
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status == ready {
			return nil
		}
	}
	patch := encode(object{"status": object{
		"nodeInfo":   object{"architecture": h.Architecture},
		"conditions": []object{{"type": corev1.NodeReady, "status": ready}},
	}})
	return c.Status().Patch(ctx, node, client.RawPatch("application/strategic-merge-patch+json", patch))
}
