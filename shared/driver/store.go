package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/plan"
)

// store writes the reconciled object: only what differs from the stored one, and only
// if nobody else wrote in between.
type store struct {
	client  client.Client
	gvk     schema.GroupVersionKind
	empty   func() client.Object
	history *history
	// confirm checks what a change of spec or metadata may rest on.
	confirm func(context.Context) error
	// object and status are what the API server has, as encodeObject and encodeStatus give it.
	object, status  []byte
	resourceVersion string
	generation      int64
	finalizers      []string
	// wrote is set once a write has succeeded.
	wrote bool
}

// open takes obj to be what the API server has.
func (s *store) open(obj client.Object) (err error) {
	s.resourceVersion, s.generation, s.finalizers = obj.GetResourceVersion(), obj.GetGeneration(), slices.Clone(obj.GetFinalizers())
	if s.object, err = s.encodeObject(obj); err != nil {
		return err
	}
	s.status, err = encodeStatus(obj)
	return err
}

// load returns a copy of the stored object.
func (s *store) load() (client.Object, error) {
	obj := s.empty()
	err := kubejson.Unmarshal(s.object, obj)
	if err == nil && s.status != nil {
		err = kubejson.Unmarshal(s.status, statusOf(obj).Addr().Interface())
	}
	obj.SetResourceVersion(s.resourceVersion)
	obj.SetGeneration(s.generation)
	return obj, err
}

func (s *store) hasFinalizer(name string) bool { return slices.Contains(s.finalizers, name) }

// encodeObject leaves out the status, and the two numbers that our own writes move.
func (s *store) encodeObject(obj client.Object) ([]byte, error) {
	rest := s.empty()
	reflect.ValueOf(rest).Elem().Set(reflect.ValueOf(obj).Elem())
	if field := statusOf(rest); field.IsValid() {
		field.SetZero()
	}
	rest.SetResourceVersion("")
	rest.SetGeneration(0)
	return json.Marshal(rest)
}

// encodeStatus returns nil for a zero status, which is how an absent one is read.
func encodeStatus(obj client.Object) ([]byte, error) {
	if field := statusOf(obj); field.IsValid() && !field.IsZero() {
		return json.Marshal(field.Addr().Interface())
	}
	return nil, nil
}

func statusOf(obj client.Object) reflect.Value {
	return reflect.ValueOf(obj).Elem().FieldByName("Status")
}

// saveObject stores everything but status.
func (s *store) saveObject(ctx context.Context, obj client.Object) error {
	wanted, err := s.encodeObject(obj)
	if err != nil {
		return err
	}
	patch, err := mergePatch(s.object, wanted)
	if err != nil || len(patch) == 0 {
		return err
	}
	if err := s.spareHiddenAnnotations(patch); err != nil {
		return err
	}
	if err := s.confirm(ctx); err != nil {
		return err
	}
	if err := s.send(ctx, obj, patch, func(ctx context.Context, reply client.Object, patch client.Patch) error {
		return s.client.Patch(ctx, reply, patch)
	}); err != nil {
		return fmt.Errorf("store the object: %w", err)
	}
	s.object, s.finalizers = wanted, slices.Clone(obj.GetFinalizers())
	return nil
}

// spareHiddenAnnotations has a patch remove the last annotations by name. A null would also delete those that the cache hides.
func (s *store) spareHiddenAnnotations(patch map[string]any) error {
	metadata, _ := patch["metadata"].(map[string]any)
	if change, changed := metadata["annotations"]; !changed || change != nil {
		return nil
	}
	stored, err := s.load()
	removals := map[string]any{}
	for key := range stored.GetAnnotations() {
		removals[key] = nil
	}
	metadata["annotations"] = removals
	return err
}

func (s *store) saveStatus(ctx context.Context, obj client.Object) error {
	wanted, err := encodeStatus(obj)
	if err != nil {
		return err
	}
	patch := map[string]any{}
	if err := patchMember(patch, "status", s.status, wanted); err != nil || len(patch) == 0 {
		return err
	}
	// An older CRD prunes fields that it lacks. Sending the same status again would change nothing.
	sent := sentStatus{sha256.Sum256(wanted), obj.GetResourceVersion()}
	if sent == s.history.lastStatus {
		return nil
	}
	if err := s.send(ctx, obj, patch, func(ctx context.Context, reply client.Object, patch client.Patch) error {
		return s.client.Status().Patch(ctx, reply, patch)
	}); err != nil {
		return fmt.Errorf("store the status: %w", err)
	}
	s.status, s.history.lastStatus = wanted, sentStatus{sent.hash, obj.GetResourceVersion()}
	return nil
}

type sentStatus struct {
	hash            [sha256.Size]byte
	resourceVersion string
}

func (s *store) send(ctx context.Context, obj client.Object, patch map[string]any, call func(context.Context, client.Object, client.Patch) error) error {
	metadata, _ := patch["metadata"].(map[string]any)
	if metadata == nil {
		metadata = map[string]any{}
	}
	metadata["resourceVersion"] = obj.GetResourceVersion()
	patch["metadata"] = metadata
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	// Only the new version is needed, and the whole object would be most of the cost.
	reply := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName()}}
	reply.SetGroupVersionKind(s.gvk)
	// A scope of its own: this is bookkeeping, not one of the pass's changes.
	if err := call(plan.Start(ctx, plan.Scope{}), reply, client.RawPatch(types.MergePatchType, body)); err != nil {
		s.history.readLive = true // it may have landed
		return err
	}
	s.wrote, s.history.version = true, reply.GetResourceVersion()
	s.resourceVersion, s.generation = reply.GetResourceVersion(), reply.GetGeneration()
	obj.SetResourceVersion(s.resourceVersion)
	obj.SetGeneration(s.generation)
	return nil
}
