package bootc

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
)

// In a cluster with nodes, the chart's own DaemonSet runs the agent on one of them. Its host is
// simulated and already runs the pool's image, so the node is never drained.

const (
	// hostImage holds the fake host program. `make e2e` builds it.
	hostImage = "quintet.test/fake-host:e2e"
	// hostDir is where the node keeps that program for the agent.
	hostDir = "/var/lib/quintet-e2e"
)

var (
	hostVolume = corev1.Volume{Name: "fake-host", VolumeSource: corev1.VolumeSource{
		HostPath: &corev1.HostPathVolumeSource{Path: hostDir, Type: new(corev1.HostPathDirectoryOrCreate)},
	}}
	hostMount = corev1.VolumeMount{Name: hostVolume.Name, MountPath: hostDir}
)

func (p *part) agentNamespace() string { return p.env.Namespace() + "-agent" }

// agentOnRealNode gives the chart's values for the agent.
func (p *part) agentOnRealNode(hostsURL string) map[string]any {
	return map[string]any{
		"namespace": p.agentNamespace(), "hostExec": hostDir + "/fake-host " + hostsURL + "/$(NODE_NAME)", "hostRoot": "",
		"extraVolumes": []corev1.Volume{hostVolume}, "extraVolumeMounts": []corev1.VolumeMount{hostMount},
	}
}

// supplyRealNode lends the pool a node of the cluster until the rig stops.
func (p *part) supplyRealNode(ctx context.Context, set *manifest.Set, pool *v1alpha1.BootcNodePool, image string) error {
	var nodes corev1.NodeList
	if err := p.env.Live.List(ctx, &nodes, client.Limit(1)); err != nil || len(nodes.Items) == 0 {
		return errors.Join(errors.New("find a node for the pool"), err)
	}
	node, labels := &nodes.Items[0], labelsFor(pool.Spec.NodeSelector)
	if err := errors.Join(p.addHost(node.Name, image), p.installHostProgram(ctx, set, node.Name)); err != nil {
		return err
	}
	before := node.DeepCopy()
	p.env.OnStop(func() {
		for label := range labels {
			_ = p.patch(context.Background(), before, `{"metadata":{"labels":{%q:null,%q:null}}}`, label, v1alpha1.ManagedLabel)
		}
	})
	maps.Copy(node.Labels, labels)
	return p.env.Live.Patch(ctx, node, client.MergeFrom(before))
}

// installHostProgram runs a Pod that copies the program from its image to the node.
func (p *part) installHostProgram(ctx context.Context, set *manifest.Set, node string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.agentNamespace(), Labels: map[string]string{rig.PodSecurityLabel: "privileged"}}}
	set.Supply(namespace, "the agent is privileged")
	if err := p.env.Live.Create(ctx, namespace); err != nil {
		return err
	}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: "install-fake-host"}, Spec: corev1.PodSpec{
		NodeName: node, RestartPolicy: corev1.RestartPolicyNever, Volumes: []corev1.Volume{hostVolume},
		Containers: []corev1.Container{{
			Name: "install", Image: hostImage, ImagePullPolicy: corev1.PullNever, Args: []string{"--copy-to", hostDir + "/fake-host"},
			VolumeMounts: []corev1.VolumeMount{hostMount}, SecurityContext: &corev1.SecurityContext{RunAsUser: new(int64(0))},
		}},
	}}
	return rig.Await(ctx, "a Pod of "+hostImage+" to succeed", func(ctx context.Context) (bool, error) {
		// A new namespace refuses Pods until it has its ServiceAccount.
		if pod.UID == "" {
			return false, p.env.Live.Create(ctx, pod)
		}
		if err := p.env.Live.Get(ctx, client.ObjectKeyFromObject(pod), pod); err != nil || pod.Status.Phase == corev1.PodSucceeded {
			return true, err
		}
		return false, fmt.Errorf("it is %s: %v", pod.Status.Phase, pod.Status.ContainerStatuses)
	})
}
