package standin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/e2e/internal/standin"
)

const infra = "apiVersion: infrastructure.cluster.x-k8s.io/v1, "

var provider = &standin.Provider{
	Version: "v1", ClusterKind: "TestCluster", MachineKind: "TestMachine",
	ClusterSpec: func(machine map[string]any) map[string]any { return map[string]any{"region": machine["region"]} },
}

func supply(t *testing.T, documents ...string) *manifest.Set {
	path := filepath.Join(t.TempDir(), "fragment.yaml")
	require.NoError(t, os.WriteFile(path, []byte("{"+strings.Join(documents, "}\n---\n{")+"}"), 0o600))
	set, err := manifest.Read(path)
	require.NoError(t, err)
	require.Empty(t, set.Refused)
	set.Scheme = scheme.Scheme
	provider.Supply(set)
	require.NoError(t, set.Err())

	complete := len(set.Objects)
	provider.Supply(set)
	require.Len(t, set.Objects, complete, "a second call must add nothing")
	return set
}

func supplied(set *manifest.Set) []string {
	var all []string
	for _, s := range set.Supplied {
		all = append(all, s.What)
	}
	return all
}

func TestMachineTemplatesAloneBecomeACluster(t *testing.T) {
	set := supply(t,
		infra+"kind: TestMachineTemplate, metadata: {name: a-cp}, spec: {template: {spec: {region: north}}}",
		infra+"kind: TestMachineTemplate, metadata: {name: tcp}, spec: {template: {spec: {region: north}}}")
	assert.ElementsMatch(t, []string{
		"TestMachine a-cp-0", "TestMachine tcp-0", "TestCluster demo", "Cluster demo", "Machine a-cp-0", "Machine tcp-0", "Secret demo-bootstrap",
	}, supplied(set))
	assert.Equal(t, "north", manifest.Text(set.Find(standin.InfrastructureGroup, "TestCluster", "", "demo"), "spec", "region"))
	assert.Contains(t, set.Find(standin.Machine.Group, "Machine", "", "a-cp-0").GetLabels(), "cluster.x-k8s.io/control-plane")
	assert.NotContains(t, set.Find(standin.Machine.Group, "Machine", "", "tcp-0").GetLabels(), "cluster.x-k8s.io/control-plane")
}

func TestClusterClassFragmentKeepsItsClusterName(t *testing.T) {
	set := supply(t,
		infra+"kind: TestClusterTemplate, metadata: {name: class}, spec: {template: {spec: {region: north}}}",
		infra+"kind: TestNetwork, metadata: {name: net, labels: {cluster.x-k8s.io/cluster-name: shop}}")
	assert.Equal(t, []string{"TestCluster shop", "Cluster shop"}, supplied(set))
}

func TestClusterWithATopologyIsUsedNotReplaced(t *testing.T) {
	set := supply(t,
		"apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: shop}, spec: {topology: {version: v1.34.0}}",
		infra+"kind: TestClusterTemplate, metadata: {name: class}, spec: {template: {spec: {region: north}}}")
	assert.Equal(t, []string{"TestCluster shop"}, supplied(set))
	assert.Len(t, provider.Clusters(set), 1)
}

func TestMachinesJoinTheClusterThatTheyAreNamedAfter(t *testing.T) {
	set := supply(t,
		infra+"kind: TestCluster, metadata: {name: shop}",
		infra+"kind: TestCluster, metadata: {name: shop-eu}",
		infra+"kind: TestMachine, metadata: {name: shop-eu-1}")
	assert.Equal(t, "shop-eu", manifest.Text(set.Find(standin.Machine.Group, "Machine", "", "shop-eu-1"), "spec", "clusterName"))
}
