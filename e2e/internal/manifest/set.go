// Package manifest reads users' manifests and records what is added to make them run.
package manifest

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// Set is a list of objects to apply. Before parts see it, every namespaced object has a namespace.
type Set struct {
	Objects []*unstructured.Unstructured

	// Supplied lists what was added, for the user to read.
	Supplied []Supplied

	// Skipped lists what was left out without harm. Refused lists what is wrong.
	Skipped, Refused []Refusal

	// Scheme gives the kind of a typed object.
	Scheme *runtime.Scheme

	read map[string]*unstructured.Unstructured // by group and name
	err  error
}

// Supplied is one thing that the manifests lacked.
type Supplied struct{ What, Why string }

// OfKind returns the objects of a kind. Edits to them are applied.
func (s *Set) OfKind(group, kind string) []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for _, object := range s.Objects {
		if gvk := object.GroupVersionKind(); gvk.Group == group && gvk.Kind == kind {
			found = append(found, object)
		}
	}
	return found
}

// Find returns one object, or nil.
func (s *Set) Find(group, kind, namespace, name string) *unstructured.Unstructured {
	for _, object := range s.OfKind(group, kind) {
		if object.GetNamespace() == namespace && object.GetName() == name {
			return object
		}
	}
	return nil
}

// Add adds an object without listing it as supplied, unless the set has one of that kind and name.
func (s *Set) Add(object client.Object) (added *unstructured.Unstructured) {
	gvk, err := apiutil.GVKForObject(object, s.Scheme)
	if err != nil {
		s.err = err
		return nil
	}
	if s.Find(gvk.Group, gvk.Kind, object.GetNamespace(), object.GetName()) != nil {
		return nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		s.err = err
		return nil
	}
	added = &unstructured.Unstructured{Object: content}
	added.SetGroupVersionKind(gvk)
	s.Objects = append(s.Objects, added)
	return added
}

// Supply adds and lists an object, unless the set has one of that kind and name.
func (s *Set) Supply(object client.Object, why string) {
	if added := s.Add(object); added != nil {
		s.Note(Name(added), why)
	}
}

// SupplySecret supplies an Opaque Secret.
func (s *Set) SupplySecret(namespace, name string, data map[string]string, why string) {
	if name != "" {
		s.Supply(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: data}, why)
	}
}

// Note lists something that is no object, such as a resource put in a simulated cloud.
func (s *Set) Note(what, why string) {
	if note := (Supplied{what, why}); !slices.Contains(s.Supplied, note) {
		s.Supplied = append(s.Supplied, note)
	}
}

// Refuse records what is wrong.
func (s *Set) Refuse(what, why string) { s.Refused = append(s.Refused, Refusal{what, why}) }

// Err reports an object that could not be added.
func (s *Set) Err() error { return s.err }

// Name gives an object's kind, namespace and name as the demo prints them.
func Name(object *unstructured.Unstructured) string {
	if object.GetNamespace() == "" {
		return fmt.Sprintf("%s %s", object.GetKind(), object.GetName())
	}
	return fmt.Sprintf("%s %s/%s", object.GetKind(), object.GetNamespace(), object.GetName())
}

// Text returns the string at a path, or "" if there is none.
func Text(object *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(object.Object, path...)
	return text
}

// Decode fills a typed object. It reports false for one that does not fit, which the API server will refuse.
func Decode(object *unstructured.Unstructured, into any) bool {
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into) == nil
}
