package soak

import "fmt"

// Bootstrap is the Secret that Machine's manifests name.
const Bootstrap = `{apiVersion: v1, kind: Secret, metadata: {name: bootstrap}, stringData: {value: "#cloud-config\n# ` + Secret + `\n"}}`

// ControlPlane names the family whose machines are labelled as the control plane.
const ControlPlane = "control"

// Cluster gives the manifest of the Cluster that an item's InfraCluster belongs to.
func Cluster(kind string, i *Item) string {
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: %[1]s}
spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %[2]s, name: %[1]s}}
---
`, i.Name, kind)
}

// Machine gives the manifest of the Machine that an item's InfraMachine belongs to.
func Machine(kind string, i *Item) string {
	role := ""
	if i.Family.Name == ControlPlane {
		role = `, cluster.x-k8s.io/control-plane: ""`
	}
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: %[1]s, labels: {cluster.x-k8s.io/cluster-name: %[3]s%[4]s}}
spec:
  clusterName: %[3]s
  bootstrap: {dataSecretName: bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %[2]s, name: %[1]s}
---
`, i.Name, kind, i.Parent.Name, role)
}
