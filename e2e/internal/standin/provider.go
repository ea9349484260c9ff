// Package standin does the work of the controllers that a bare API server lacks: the garbage
// collector, the Deployment controller and Cluster API core.
package standin

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Provider describes a Cluster API infrastructure provider.
type Provider struct {
	// Version is the version of its kinds in infrastructure.cluster.x-k8s.io.
	Version string

	// ClusterKind and MachineKind are its kinds. Their templates have the suffix Template.
	ClusterKind, MachineKind string

	// ClusterSpec gives the spec of a cluster for machines that come without one.
	ClusterSpec func(machineSpec map[string]any) map[string]any
}

// InfrastructureGroup is the API group of every provider.
const InfrastructureGroup = "infrastructure.cluster.x-k8s.io"

// Cluster and Machine are the two kinds of Cluster API core that providers read.
var (
	Cluster = schema.GroupVersionKind{Group: "cluster.x-k8s.io", Version: "v1beta2", Kind: "Cluster"}
	Machine = schema.GroupVersionKind{Group: "cluster.x-k8s.io", Version: "v1beta2", Kind: "Machine"}
)
