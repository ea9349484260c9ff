package kube

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// FieldManager is our name in server-side apply.
const FieldManager = "quintet"

// Child is a Kubernetes object that a reconciled object keeps.
type Child struct {
	// Object is what we want, typed or unstructured, with its name and namespace. Give a Secret Data, not StringData.
	Object client.Object
	// Exact lists the dotted paths of lists that must equal ours, such as spec.egress. Other
	// values need only contain ours, since servers add defaults. So write defaults out in these.
	Exact []string
	// TakeFrom names the field managers, upstream's, whose fields become ours. Otherwise
	// a field that we stop setting would stay for ever.
	TakeFrom []string
	// SoleSpec removes what others add to the spec, such as a variable or a port. Their labels and annotations stay.
	SoleSpec bool
	// IsOurs is for a child that cannot have an owner reference, as in another namespace.
	IsOurs func(live client.Object) bool
	// Live, if the pass has just read the child from the API server, saves Apply a read.
	Live client.Object
}

// applied remembers, per child, the version that our last apply left. While the child stays
// at it, applying the same again would change nothing, whatever the server made of it.
type applied map[string]string

// absent is the version of a child that a live read did not find.
const absent = "absent"

// noneExpected marks a pass that called ExpectNone.
type noneExpected bool

// ExpectNone says that the owner is new and has no children yet, so that this pass need not look for each.
// If something is in a child's place after all, Apply fails with a conflict and the next pass sees it.
func ExpectNone(ctx context.Context) {
	*driver.Scratch[noneExpected](ctx) = noneExpected(!plan.Planning(ctx))
}

// NoneExpected reports whether ExpectNone holds for the pass.
func NoneExpected(ctx context.Context) bool { return bool(*driver.Scratch[noneExpected](ctx)) }

func appliedTo(ctx context.Context) applied {
	last := driver.Memory[applied](ctx)
	if *last == nil {
		*last = applied{}
	}
	return *last
}

// uncached reports whether the cache lacks the child. That alone proves nothing: the cache may lag, and holds only ours.
func uncached(ctx context.Context, env driver.Env, child Child, gvk schema.GroupVersionKind) bool {
	cached, err := read(ctx, env.Cache, child.Object, gvk)
	return cached == nil && err == nil
}

// Apply makes the child match, by server-side apply, and returns it as stored. It sends nothing
// if it matches already. An object in its place that is not the owner's is a Conflict.
// When planning it returns the child unchanged, or nil if there is none.
func Apply(ctx context.Context, env driver.Env, owner client.Object, child Child) (client.Object, error) {
	want, err := newWanted(env, owner, child)
	if err != nil {
		return nil, err
	}
	last := appliedTo(ctx)
	version := func(obj client.Object) string { return want.fingerprint + obj.GetResourceVersion() }
	known := func(obj client.Object) bool { return obj != nil && last[want.id] == version(obj) }
	matches := func(obj client.Object) bool {
		return known(obj) || obj != nil && len(want.differences(obj)) == 0 && !child.hasStrays(obj)
	}

	// The cache may prove that there is nothing to do, but not that there is something.
	// It holds no managed fields, so it cannot show what others have added.
	live, err := read(ctx, env.Cache, child.Object, want.gvk)
	if err == nil && (known(live) || !child.SoleSpec && matches(live)) {
		return live, nil
	}
	if live != nil || child.Live == nil && !NoneExpected(ctx) {
		live, err = read(ctx, env.Client, child.Object, want.gvk)
	} else {
		live, err = child.Live, nil
	}
	switch {
	case err != nil:
		return nil, err
	case live != nil && !child.belongsTo(env, owner, live):
		return nil, driver.Terminal(status.Conflict, fmt.Errorf(
			"%s %s exists and belongs to something else; delete or rename it", want.gvk.Kind, client.ObjectKeyFromObject(live)))
	case matches(live):
		last[want.id] = version(live)
		return live, nil
	}

	change := plan.Change{Verb: plan.Create, Kind: want.gvk.Kind, Name: child.Object.GetName(), Drift: driver.Settled(ctx)}
	if live != nil {
		change.Verb, change.Fields = plan.Update, want.differences(live)
		change.Drift = change.Drift && live.GetAnnotations()[hashAnnotation] == want.hash
	}
	err = plan.Do(ctx, change, func(ctx context.Context) error {
		delete(last, want.id)
		if live, err = child.send(ctx, env, want, live); err == nil {
			last[want.id] = version(live)
		}
		return err
	})
	if err != nil {
		return nil, classifyWrite(fmt.Errorf("%s %s %q: %w", change.Verb, change.Kind, change.Name, err))
	}
	return live, nil
}

func classifyWrite(err error) error {
	if apierrors.IsInvalid(err) {
		return driver.Terminal(status.InvalidSpec, err)
	}
	return err
}

func (c Child) send(ctx context.Context, env driver.Env, want *wanted, live client.Object) (client.Object, error) {
	// No object has this version. An apply ignores it when it creates, and otherwise fails, so
	// an object that appeared since our read is not overwritten.
	resourceVersion := "1"
	if live != nil {
		if err := c.takeOver(ctx, env, want, live); err != nil {
			return nil, err
		}
		resourceVersion = live.GetResourceVersion()
	}
	body, err := want.body(resourceVersion)
	if err != nil {
		return nil, err
	}
	stored := emptyLike(c.Object, want.gvk)
	return stored, env.Client.Patch(ctx, stored, client.RawPatch(types.ApplyPatchType, body), client.FieldOwner(FieldManager), client.ForceOwnership)
}

// takeOver clears the way for an apply, in one patch and only if something is in it: upstream's
// claims on fields, and a controller reference with the owner's UID from before a restore.
func (c Child) takeOver(ctx context.Context, env driver.Env, want *wanted, live client.Object) error {
	before := live.DeepCopyObject().(client.Object)
	// Only once: upstream's manager has a name that other controllers use too.
	if _, appliedBefore := live.GetAnnotations()[hashAnnotation]; !appliedBefore {
		if err := csaupgrade.UpgradeManagedFields(live, sets.New(c.TakeFrom...), FieldManager); err != nil {
			return err
		}
	}
	if c.SoleSpec {
		entries, err := takeSpec(live.GetManagedFields(), want.gvk.GroupVersion().String())
		if err != nil {
			return err
		}
		live.SetManagedFields(entries)
	}
	if ours, ref := metav1.GetControllerOf(want.object), metav1.GetControllerOf(live); ours != nil && ref != nil && ref.UID != ours.UID {
		refs := slices.DeleteFunc(live.GetOwnerReferences(), func(other metav1.OwnerReference) bool { return other.UID == ref.UID })
		live.SetOwnerReferences(append(refs, *ours))
	}
	if equality.Semantic.DeepEqual(before, live) {
		return nil
	}
	return env.Client.Patch(ctx, live, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// Delete deletes the child if it exists and is the owner's. Of Object it needs only the name and namespace.
func Delete(ctx context.Context, env driver.Env, owner client.Object, child Child) error {
	gvk, err := env.Client.GroupVersionKindFor(child.Object)
	if err != nil {
		return err
	}
	last, id := appliedTo(ctx), idOf(gvk, child.Object)
	if (last[id] == absent || NoneExpected(ctx)) && uncached(ctx, env, child, gvk) {
		last[id] = absent
		return nil
	}
	live, err := read(ctx, env.Client, child.Object, gvk)
	if err == nil && live == nil {
		last[id] = absent
	}
	if err != nil || live == nil || live.GetDeletionTimestamp() != nil || !child.belongsTo(env, owner, live) {
		return err
	}
	return plan.Do(ctx, plan.Change{Verb: plan.Delete, Kind: gvk.Kind, Name: live.GetName()}, func(ctx context.Context) error {
		if err := env.Client.Delete(ctx, live, client.Preconditions{UID: new(live.GetUID())}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("delete %s %q: %w", gvk.Kind, live.GetName(), err)
		}
		return nil
	})
}

func (c Child) belongsTo(env driver.Env, owner, live client.Object) bool {
	if c.IsOurs != nil {
		return c.IsOurs(live)
	}
	return Controls(env, owner, live)
}

// Controls reports whether the object's controller has the owner's kind and name.
// The UID is left out, since a restore changes it.
func Controls(env driver.Env, owner, obj client.Object) bool {
	ref := metav1.GetControllerOfNoCopy(obj)
	gvk, err := env.Client.GroupVersionKindFor(owner)
	return err == nil && ref != nil && ref.Name == owner.GetName() &&
		schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() == gvk.GroupKind()
}

// read returns the object with the same kind and name, or nil.
func read(ctx context.Context, reader client.Reader, like client.Object, gvk schema.GroupVersionKind) (client.Object, error) {
	obj := emptyLike(like, gvk)
	switch err := reader.Get(ctx, client.ObjectKeyFromObject(like), obj); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read %s %q: %w", gvk.Kind, like.GetName(), err)
	}
	return obj, nil
}
