package bootc

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/sim"
)

const poolLabel = "example.com/pool"

// Loads are the Nodes that join one pool for each batch. They run its image already.
func (p *part) Loads() (main, sharing rig.Load) {
	kind := v1alpha1.GroupVersion.WithKind("BootcNode")
	nodes := rig.Load{
		Kind: kind, Writes: 2, Calls: 0,
		StandIn: func(ctx context.Context) error { return p.env.Answer(ctx, kind, p.reportIdle) },
		Open: func(_ context.Context, tenant string) error {
			p.route(registryHost)
			p.registry.Push(tenant+"/os", goodVersion, sim.Image{Version: goodVersion})
			return nil
		},
		Prepare: p.preparePool, SetNodeReady: p.setNodeReady,
		Edit: func(round int) string { return fmt.Sprintf(`{"spec":{"rollout":{"maxUnavailable":%d}}}`, round+2) },
		Tidy: func(ctx context.Context, batch rig.Batch) error {
			return p.env.Live.DeleteAllOf(ctx, &corev1.Node{}, client.MatchingLabels{poolLabel: poolOf(batch)})
		},
	}
	return nodes, nodes
}

func poolOf(batch rig.Batch) string { return fmt.Sprintf("%s-from%d", batch.Tenant, batch.First) }

func (p *part) preparePool(ctx context.Context, batch rig.Batch) ([]client.Object, error) {
	pool := &v1alpha1.BootcNodePool{ObjectMeta: metav1.ObjectMeta{Name: poolOf(batch)}, Spec: v1alpha1.BootcNodePoolSpec{
		NodeSelector: metav1.LabelSelector{MatchLabels: map[string]string{poolLabel: poolOf(batch)}},
		Image:        v1alpha1.ImageSpec{Ref: registryHost + "/" + batch.Tenant + "/os:" + goodVersion},
	}}
	return []client.Object{pool}, p.env.CreateAll(ctx, batch.Objects(func(meta metav1.ObjectMeta) client.Object {
		return busyNode(meta.Name, pool.Name)
	})...)
}

// busyNode is 9 KB of JSON, mostly the 50 images that a kubelet lists.
func busyNode(name, pool string) *corev1.Node {
	node := newNode(name, map[string]string{
		poolLabel: pool, corev1.LabelHostname: name, corev1.LabelArchStable: "amd64", corev1.LabelOSStable: "linux",
		corev1.LabelTopologyZone: "zone-a", corev1.LabelInstanceTypeStable: "large",
	})
	node.Status.NodeInfo.Architecture = "amd64"
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	for _, pressure := range []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure} {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{Type: pressure, Status: corev1.ConditionFalse})
	}
	for i := range 50 {
		image := fmt.Sprintf("%s/shop/app-%d", registryHost, i)
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{
			Names: []string{fmt.Sprintf("%s@sha256:%064x", image, i), image + ":1.0"}, SizeBytes: 1 << 27,
		})
	}
	return node
}

func (p *part) setNodeReady(ctx context.Context, name string, ready corev1.ConditionStatus) error {
	patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":"Ready","status":%q}]}}`, ready)
	return p.env.Live.Status().Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}, client.RawPatch(types.StrategicMergePatchType, patch))
}

// reportIdle stands in for an agent, since a thousand processes would not fit.
func (p *part) reportIdle(ctx context.Context, os *unstructured.Unstructured) error {
	const condition = `{"type":%q,"status":%q,"reason":%q,"message":"","observedGeneration":%d,"lastTransitionTime":"2026-01-01T00:00:00Z"}`
	image, generation := manifest.Text(os, "spec", "desiredImage"), os.GetGeneration()
	_, digest, _ := strings.Cut(image, "@")
	conditions := []string{
		fmt.Sprintf(condition, "Ready", "True", "Synced", generation),
		fmt.Sprintf(condition, v1alpha1.ConditionIdle, "True", v1alpha1.ReasonIdle, generation),
		fmt.Sprintf(condition, v1alpha1.ConditionDegraded, "False", "Healthy", generation),
	}
	return p.env.Live.Status().Patch(ctx, os, rig.MergePatch(fmt.Sprintf(
		`{"status":{"observedGeneration":%d,"booted":{"image":%q,"imageDigest":%q,"architecture":"amd64"},"conditions":[%s]}}`,
		generation, image, digest, strings.Join(conditions, ","))))
}
