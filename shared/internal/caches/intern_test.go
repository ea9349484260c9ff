package caches

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestEqualStringsShareTheirBytes(t *testing.T) {
	t.Parallel()
	for text, shared := range map[string]bool{"platform": true, strings.Repeat("x", maxInternedBytes+1): false} {
		var in Interner
		places := map[*byte]bool{}
		for range 2 {
			own := func() string { return strings.Clone(text) }
			pod := &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: own(), Finalizers: []string{own()}, Labels: map[string]string{own(): own()}},
				Spec:       corev1.PodSpec{RuntimeClassName: new(own())},
			}
			in.Intern(pod)
			for _, s := range slices.AppendSeq([]string{pod.Namespace, pod.Finalizers[0], pod.Labels[text], *pod.Spec.RuntimeClassName}, maps.Keys(pod.Labels)) {
				places[unsafe.StringData(s)] = true
			}
		}
		assert.Len(t, places, map[bool]int{true: 1, false: 10}[shared], "%d bytes", len(text))
	}
}

func TestInterningChangesNoValue(t *testing.T) {
	t.Parallel()
	var in Interner
	// There are more strings than places for them, so many collide.
	labels := map[string]string{}
	for i := range 3 * len(in.strings) {
		labels["key"+strconv.Itoa(i)] = strconv.Itoa(i)
	}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "worker", Labels: labels, CreationTimestamp: metav1.Now()},
		Status:     corev1.NodeStatus{Capacity: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}},
	}
	loose := &unstructured.Unstructured{Object: map[string]any{"kind": "Widget"}}
	wantNode, wantLoose := node.DeepCopy(), loose.DeepCopy()

	in.Intern(node)
	in.Intern(loose)

	require.Equal(t, wantNode, node)
	require.Equal(t, wantLoose, loose)
}
