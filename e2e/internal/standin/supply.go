package standin

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
)

const (
	clusterNameLabel  = clusterv1.ClusterNameLabel
	controlPlaneLabel = clusterv1.MachineControlPlaneLabel
)

// Supply turns a fragment into whole clusters, as a ClusterClass and its controllers would.
func (p *Provider) Supply(objects *manifest.Set) {
	for _, template := range objects.OfKind(InfrastructureGroup, p.MachineKind+"Template") {
		objects.Supply(p.fromTemplate(template, p.MachineKind, template.GetName()+"-0"), "one machine of template "+template.GetName())
	}
	for _, template := range objects.OfKind(InfrastructureGroup, p.ClusterKind+"Template") {
		if !p.hasInfraCluster(objects, template.GetNamespace()) {
			name := clusterName(objects, template)
			objects.Supply(p.fromTemplate(template, p.ClusterKind, name), "made from template "+template.GetName())
		}
	}
	for _, machine := range objects.OfKind(InfrastructureGroup, p.MachineKind) {
		if !p.hasInfraCluster(objects, machine.GetNamespace()) && p.ClusterSpec != nil {
			spec, _, _ := unstructured.NestedMap(machine.Object, "spec")
			infra := newObject(p.kind(p.ClusterKind), machine.GetNamespace(), clusterName(objects, machine))
			infra.Object["spec"] = p.ClusterSpec(spec)
			objects.Supply(infra, "machines need a cluster")
		}
	}
	for _, infra := range objects.OfKind(InfrastructureGroup, p.ClusterKind) {
		supplyCluster(objects, infra)
	}
	for _, infra := range objects.OfKind(InfrastructureGroup, p.MachineKind) {
		p.supplyMachine(objects, infra)
	}
}

// Clusters returns the Clusters that run on this provider.
func (p *Provider) Clusters(objects *manifest.Set) []*unstructured.Unstructured {
	return slices.DeleteFunc(objects.OfKind(Cluster.Group, Cluster.Kind), func(cluster *unstructured.Unstructured) bool {
		kind, _ := infrastructureRef(cluster)
		return kind != p.ClusterKind
	})
}

func (p *Provider) kind(name string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: InfrastructureGroup, Version: p.Version, Kind: name}
}

func (p *Provider) hasInfraCluster(objects *manifest.Set, namespace string) bool {
	return slices.ContainsFunc(objects.OfKind(InfrastructureGroup, p.ClusterKind), func(infra *unstructured.Unstructured) bool {
		return infra.GetNamespace() == namespace
	})
}

func (p *Provider) fromTemplate(template *unstructured.Unstructured, kind, name string) *unstructured.Unstructured {
	object := newObject(p.kind(kind), template.GetNamespace(), name)
	for _, path := range [][]string{{"spec"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
		if value, found, _ := unstructured.NestedMap(template.Object, append([]string{"spec", "template"}, path...)...); found {
			set(object, value, path...)
		}
	}
	set(object, template.GetName(), "metadata", "annotations", "cluster.x-k8s.io/cloned-from-name")
	set(object, template.GroupVersionKind().GroupKind().String(), "metadata", "annotations", "cluster.x-k8s.io/cloned-from-groupkind")
	return object
}

// clusterName finds the name that a fragment uses for the Cluster that it leaves out.
func clusterName(objects *manifest.Set, beside *unstructured.Unstructured) string {
	for _, object := range objects.Objects {
		if object.GetNamespace() != beside.GetNamespace() {
			continue
		}
		if kind, _ := infrastructureRef(object); object.GroupVersionKind() == Cluster && kind == "" {
			return object.GetName()
		}
		if name := object.GetLabels()[clusterNameLabel]; name != "" && object.GroupVersionKind().GroupVersion() == beside.GroupVersionKind().GroupVersion() {
			return name
		}
	}
	return "demo"
}

func supplyCluster(objects *manifest.Set, infra *unstructured.Unstructured) {
	if ownerOf(objects, Cluster, infra) != nil {
		return
	}
	name := infra.GetLabels()[clusterNameLabel]
	if name == "" {
		name = infra.GetName()
	}
	// A Cluster with a topology names no infrastructure until core has made it.
	if cluster := objects.Find(Cluster.Group, Cluster.Kind, infra.GetNamespace(), name); cluster != nil {
		if kind, _ := infrastructureRef(cluster); kind == "" {
			refer(cluster, infra)
			return
		}
	}
	objects.Supply(newOwner(objects, Cluster, name, infra), "owns "+infra.GetKind()+" "+infra.GetName())
}

func (p *Provider) supplyMachine(objects *manifest.Set, infra *unstructured.Unstructured) {
	machine := ownerOf(objects, Machine, infra)
	if machine == nil {
		cluster := p.clusterFor(objects, infra)
		if cluster == "" {
			return
		}
		machine = newOwner(objects, Machine, infra.GetName(), infra)
		set(machine, cluster, "spec", "clusterName")
		set(machine, cluster, "metadata", "labels", clusterNameLabel)
		if isControlPlane(infra) {
			set(machine, "", "metadata", "labels", controlPlaneLabel)
		}
		machine = objects.Add(machine)
		objects.Note(manifest.Name(machine), "owns "+infra.GetKind()+" "+infra.GetName())
	}
	secret := manifest.Text(machine, "spec", "bootstrap", "dataSecretName")
	if secret == "" {
		secret = manifest.Text(machine, "spec", "clusterName") + "-bootstrap"
		set(machine, secret, "spec", "bootstrap", "dataSecretName")
	}
	objects.SupplySecret(machine.GetNamespace(), secret, map[string]string{"value": "#cloud-config\n", "format": "cloud-config"}, "the machines' bootstrap data")
}

// clusterFor picks the Cluster that a machine is labelled with, else the one whose name begins the machine's, else the first.
func (p *Provider) clusterFor(objects *manifest.Set, infra *unstructured.Unstructured) string {
	var first, closest string
	for _, cluster := range p.Clusters(objects) {
		switch name := cluster.GetName(); {
		case cluster.GetNamespace() != infra.GetNamespace():
		case name == infra.GetLabels()[clusterNameLabel]:
			return name
		case strings.HasPrefix(infra.GetName(), name) && len(name) > len(closest):
			closest = name
		case first == "":
			first = name
		}
	}
	if closest != "" {
		return closest
	}
	return first
}

func isControlPlane(infra *unstructured.Unstructured) bool {
	_, labelled := infra.GetLabels()[controlPlaneLabel]
	return labelled || strings.Contains(infra.GetName(), "control-plane") || slices.Contains(strings.Split(infra.GetName(), "-"), "cp")
}

func ownerOf(objects *manifest.Set, ownerKind schema.GroupVersionKind, infra *unstructured.Unstructured) *unstructured.Unstructured {
	for _, owner := range objects.OfKind(ownerKind.Group, ownerKind.Kind) {
		if kind, name := infrastructureRef(owner); owner.GetNamespace() == infra.GetNamespace() && kind == infra.GetKind() && name == infra.GetName() {
			return owner
		}
	}
	return nil
}

// newOwner takes a longer name if another provider's object has the given one.
func newOwner(objects *manifest.Set, kind schema.GroupVersionKind, name string, infra *unstructured.Unstructured) *unstructured.Unstructured {
	for objects.Find(kind.Group, kind.Kind, infra.GetNamespace(), name) != nil {
		name += "-2"
	}
	owner := newObject(kind, infra.GetNamespace(), name)
	refer(owner, infra)
	return owner
}

func refer(owner, infra *unstructured.Unstructured) {
	set(owner, map[string]any{"apiGroup": InfrastructureGroup, "kind": infra.GetKind(), "name": infra.GetName()}, "spec", "infrastructureRef")
}

func newObject(kind schema.GroupVersionKind, namespace, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

func infrastructureRef(owner *unstructured.Unstructured) (kind, name string) {
	return manifest.Text(owner, "spec", "infrastructureRef", "kind"), manifest.Text(owner, "spec", "infrastructureRef", "name")
}

// set does nothing to a manifest that has no map on the way to the field.
func set(object *unstructured.Unstructured, value any, path ...string) {
	_ = unstructured.SetNestedField(object.Object, value, path...)
}
