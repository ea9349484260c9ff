package standin

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
)

const (
	clusterNameLabel  = "cluster.x-k8s.io/cluster-name"
	controlPlaneLabel = "cluster.x-k8s.io/control-plane"
	coreFinalizer     = "cluster.x-k8s.io/stand-in"
)

// ClusterAPIDefinitions returns CRDs for Cluster and Machine that accept any field.
func ClusterAPIDefinitions() []*apiextensionsv1.CustomResourceDefinition {
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, kind := range []schema.GroupVersionKind{Cluster, Machine} {
		plural := strings.ToLower(kind.Kind) + "s"
		crds = append(crds, &apiextensionsv1.CustomResourceDefinition{
			ObjectMeta: metav1.ObjectMeta{Name: plural + "." + kind.Group},
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: kind.Group, Scope: apiextensionsv1.NamespaceScoped,
				Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural, Categories: []string{"cluster-api"}},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
					Name: kind.Version, Served: true, Storage: true,
					Schema: &apiextensionsv1.CustomResourceValidation{
						OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
					},
					Subresources:             &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
					AdditionalPrinterColumns: []apiextensionsv1.CustomResourceColumnDefinition{{Name: "Phase", Type: "string", JSONPath: ".status.phase"}},
				}},
			},
		})
	}
	return crds
}

// ClusterAPI does core's side of the provider contract: it owns the providers' objects, copies
// what they report to Clusters and Machines, and deletes machines before their cluster.
type ClusterAPI struct{ Client client.Client }

// Tick does one round.
func (c ClusterAPI) Tick(ctx context.Context) error {
	clusters, clustersErr := List(ctx, c.Client, Cluster)
	machines, machinesErr := List(ctx, c.Client, Machine)
	if err := errors.Join(clustersErr, machinesErr); err != nil {
		return err
	}
	var errs []error
	for _, cluster := range clusters {
		if isTrue(cluster, "spec", "paused") {
			continue
		}
		members := slices.DeleteFunc(slices.Clone(machines), func(machine *unstructured.Unstructured) bool {
			return machine.GetNamespace() != cluster.GetNamespace() || manifest.Text(machine, "spec", "clusterName") != cluster.GetName()
		})
		errs = append(errs, c.syncCluster(ctx, cluster, members))
		for _, machine := range members {
			errs = append(errs, c.syncMachine(ctx, cluster, machine))
		}
	}
	return errors.Join(errs...)
}

func (c ClusterAPI) syncCluster(ctx context.Context, cluster *unstructured.Unstructured, machines []*unstructured.Unstructured) error {
	if cluster.GetDeletionTimestamp() != nil && len(machines) > 0 {
		return nil // syncMachine deletes them.
	}
	return c.sync(ctx, cluster, map[string]string{clusterNameLabel: cluster.GetName()}, func(infra *unstructured.Unstructured) {
		if !isTrue(infra, "status", "initialization", "provisioned") {
			return
		}
		if manifest.Text(cluster, "spec", "controlPlaneEndpoint", "host") == "" {
			copyField(infra, cluster, "spec", "controlPlaneEndpoint")
		}
		set(cluster, true, "status", "initialization", "infrastructureProvisioned")
		set(cluster, "Provisioned", "status", "phase")
		for _, machine := range machines {
			if _, ok := machine.GetLabels()[controlPlaneLabel]; ok && manifest.Text(machine, "status", "phase") == "Running" {
				set(cluster, true, "status", "initialization", "controlPlaneInitialized")
			}
		}
	})
}

func (c ClusterAPI) syncMachine(ctx context.Context, cluster, machine *unstructured.Unstructured) error {
	if cluster.GetDeletionTimestamp() != nil && machine.GetDeletionTimestamp() == nil {
		return client.IgnoreNotFound(c.Client.Delete(ctx, machine))
	}
	labels := map[string]string{clusterNameLabel: cluster.GetName()}
	if value, ok := machine.GetLabels()[controlPlaneLabel]; ok {
		labels[controlPlaneLabel] = value
	}
	return c.sync(ctx, machine, labels, func(infra *unstructured.Unstructured) {
		addLabels(machine, labels)
		if isTrue(infra, "status", "initialization", "provisioned") {
			copyField(infra, machine, "spec", "providerID")
			copyField(infra, machine, "status", "addresses")
			set(machine, true, "status", "initialization", "infrastructureProvisioned")
			set(machine, "Running", "status", "phase")
		}
	})
}

// sync is what a Cluster and a Machine have in common. Mirror edits the owner.
func (c ClusterAPI) sync(ctx context.Context, owner *unstructured.Unstructured, labels map[string]string, mirror func(infra *unstructured.Unstructured)) error {
	infra, err := c.infrastructure(ctx, owner)
	switch deleting := owner.GetDeletionTimestamp() != nil; {
	case deleting && apierrors.IsNotFound(err):
		return c.edit(ctx, owner, func() { controllerutil.RemoveFinalizer(owner, coreFinalizer) })
	case err != nil:
		return client.IgnoreNotFound(err)
	case deleting && infra.GetDeletionTimestamp() == nil:
		return client.IgnoreNotFound(c.Client.Delete(ctx, infra))
	case deleting:
		return nil
	}
	if err := c.edit(ctx, owner, func() { controllerutil.AddFinalizer(owner, coreFinalizer); mirror(infra) }); err != nil {
		return err
	}
	return c.edit(ctx, infra, func() {
		addLabels(infra, labels)
		if metav1.GetControllerOf(infra) == nil {
			infra.SetOwnerReferences(append(infra.GetOwnerReferences(), *metav1.NewControllerRef(owner, owner.GroupVersionKind())))
		}
	})
}

func (c ClusterAPI) infrastructure(ctx context.Context, owner *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	kind, name := infrastructureRef(owner)
	mapping, err := c.Client.RESTMapper().RESTMapping(schema.GroupKind{Group: InfrastructureGroup, Kind: kind})
	if err != nil {
		return nil, err
	}
	infra := &unstructured.Unstructured{}
	infra.SetGroupVersionKind(mapping.GroupVersionKind)
	return infra, c.Client.Get(ctx, client.ObjectKey{Namespace: owner.GetNamespace(), Name: name}, infra)
}

// edit stores what change does to an object: the main resource first, then the status.
func (c ClusterAPI) edit(ctx context.Context, object *unstructured.Unstructured, change func()) error {
	before := object.DeepCopy()
	change()
	status := object.Object["status"]
	same := func(field string) bool { return reflect.DeepEqual(before.Object[field], object.Object[field]) }
	statusChanged := !same("status")
	if !same("metadata") || !same("spec") {
		if err := c.Client.Update(ctx, object); err != nil {
			return ignoreStale(err)
		}
	}
	if !statusChanged {
		return nil
	}
	object.Object["status"] = status
	return ignoreStale(c.Client.Status().Update(ctx, object))
}

// ignoreStale passes over a write made from an old copy, which the next round makes again.
func ignoreStale(err error) error {
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

func infrastructureRef(owner *unstructured.Unstructured) (kind, name string) {
	return manifest.Text(owner, "spec", "infrastructureRef", "kind"), manifest.Text(owner, "spec", "infrastructureRef", "name")
}

func addLabels(object *unstructured.Unstructured, labels map[string]string) {
	all := map[string]string{}
	maps.Copy(all, object.GetLabels())
	maps.Copy(all, labels)
	object.SetLabels(all)
}

func isTrue(object *unstructured.Unstructured, path ...string) bool {
	value, _, _ := unstructured.NestedBool(object.Object, path...)
	return value
}

func copyField(from, to *unstructured.Unstructured, path ...string) {
	if value, found, _ := unstructured.NestedFieldNoCopy(from.Object, path...); found {
		set(to, value, path...)
	}
}

// set does nothing to a manifest that has no map on the way to the field.
func set(object *unstructured.Unstructured, value any, path ...string) {
	_ = unstructured.SetNestedField(object.Object, value, path...)
}
