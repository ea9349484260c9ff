package provider

import (
	"cmp"
	"context"
	"slices"

	"github.com/linode/linodego"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
)

// RefName resolves a reference that holder makes.
func RefName(holder client.Object, ref *v1alpha2.ObjectReference) []types.NamespacedName {
	if ref == nil {
		return nil
	}
	return []types.NamespacedName{{Namespace: cmp.Or(ref.Namespace, holder.GetNamespace()), Name: ref.Name}}
}

func (p *Provider) checkReference(holder client.Object, field string, name types.NamespacedName) error {
	if len(validation.IsDNS1123Subdomain(name.Name))+len(validation.IsDNS1123Label(name.Namespace)) > 0 {
		return driver.Invalid(field, "%q is not the name of an object", name.String())
	}
	return p.Reach(field, holder.GetNamespace(), name.Namespace)
}

// Ref is a field that names a resource, by ID or through the object that stands for it. The ID wins.
type Ref struct {
	Holder            client.Object
	ID                int
	Object            *v1alpha2.ObjectReference
	IDField, RefField string
}

// MachineFirewall is the firewall of a machine's instance.
func MachineFirewall(m *v1alpha2.LinodeMachine) Ref {
	return Ref{m, m.Spec.FirewallID, m.Spec.FirewallRef, "spec.firewallID", "spec.firewallRef"}
}

// ClusterFirewall is the firewall of a cluster's NodeBalancer.
func ClusterFirewall(c *v1alpha2.LinodeCluster) Ref {
	return Ref{c, ID(c.Spec.Network.NodeBalancerFirewallID), c.Spec.NodeBalancerFirewallRef, "spec.network.nodeBalancerFirewallID", "spec.nodeBalancerFirewallRef"}
}

// IsSet reports whether the field names anything.
func (r Ref) IsSet() bool { return r.ID != 0 || r.Object != nil }

// read reads the referenced object, and reports whether it exists.
func (p *Provider) read(ctx context.Context, ref Ref, into client.Object) (bool, error) {
	name := RefName(ref.Holder, ref.Object)[0]
	if err := p.checkReference(ref.Holder, ref.RefField, name); err != nil {
		return false, err
	}
	err := p.Client.Get(ctx, name, into)
	return err == nil, client.IgnoreNotFound(err)
}

// Await reads the referenced object, and waits unless it is ready with an ID.
func (p *Provider) Await(ctx context.Context, ref Ref, into client.Object) error {
	found, err := p.read(ctx, ref, into)
	problem := "is not ready"
	switch facts := factsOf(into); {
	case err != nil:
		return err
	case !found:
		problem = "does not exist"
	case into.GetDeletionTimestamp() != nil:
		problem = "is being deleted"
	case facts.status.Ready && facts.hasID:
		return nil
	}
	return WaitFor("%s: %s %s %s", ref.RefField, kindOf(into), ref.Object.Name, problem)
}

// UsabilityChanged passes the changes of a VPC, firewall or placement group that matter to what refers to it.
func UsabilityChanged() []predicate.Predicate {
	return []predicate.Predicate{predicate.Or(driver.Edited(), predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return factsOf(e.ObjectOld).status.Ready != factsOf(e.ObjectNew).status.Ready
	}})}
}

// borrow waits unless a resource that the object only uses exists in its account.
func borrow[R any](ctx context.Context, list remote.List[R], kind string, id int, ref Ref) (R, error) {
	item, found, err := list.Get(ctx, id)
	if err != nil || found {
		return item, err
	}
	field := ref.RefField
	if ref.ID != 0 {
		field = ref.IDField
	}
	return item, WaitFor("%s: this token's account has no %s %d", field, kind, id)
}

// AwaitVPC returns the VPC that a field names, once it can be used. spec is nil for a direct ID.
func (s *Session) AwaitVPC(ctx context.Context, ref Ref) (vpc linodego.VPC, spec *v1alpha2.LinodeVPCSpec, err error) {
	id := ref.ID
	if id == 0 {
		var obj v1alpha2.LinodeVPC
		if err := s.provider.Await(ctx, ref, &obj); err != nil {
			return vpc, nil, err
		}
		id, spec = ID(obj.Spec.VPCID), &obj.Spec
	}
	vpc, err = borrow(ctx, s.VPCs(), "VPC", id, ref)
	return vpc, spec, err
}

// AwaitFirewall returns the ID of the firewall that a field names, once it can be used. With none named it is 0.
func (s *Session) AwaitFirewall(ctx context.Context, ref Ref) (int, error) {
	if !ref.IsSet() {
		return 0, nil
	}
	id := ref.ID
	if id == 0 {
		var obj v1alpha2.LinodeFirewall
		if err := s.provider.Await(ctx, ref, &obj); err != nil {
			return 0, err
		}
		id = ID(obj.Spec.FirewallID)
	}
	_, err := borrow(ctx, s.Firewalls(), "firewall", id, ref)
	return id, err
}

// KeepFirewall keeps the firewall that a field names attached, in place of any other.
// A LinodeFirewall that is missing or not ready holds nothing up: the attachment stays as it is.
func (s *Session) KeepFirewall(ctx context.Context, ref Ref, kind string, target remote.Protected) error {
	id := ref.ID
	if id == 0 && ref.Object != nil {
		var obj v1alpha2.LinodeFirewall
		if _, err := s.provider.read(ctx, ref, &obj); err != nil || !obj.Status.Ready {
			return err
		}
		id = ID(obj.Spec.FirewallID)
	}
	if id == 0 {
		return nil
	}
	return s.SetFirewallIf(ctx, kind, target, id, func(attached []int) (bool, error) {
		if slices.Equal(attached, []int{id}) {
			return false, nil
		}
		_, err := borrow(ctx, s.Firewalls(), "firewall", id, ref)
		return err == nil, err
	})
}

// SetFirewallIf makes id the only firewall of target, if a recent list of those attached calls for it.
func (s *Session) SetFirewallIf(ctx context.Context, kind string, target remote.Protected, id int, needed func(attached []int) (bool, error)) error {
	calledFor := func(list remote.List[linodego.Firewall]) (bool, error) {
		attached, err := remote.AttachedTo(ctx, list, target)
		if err != nil {
			return false, err
		}
		return needed(attached)
	}
	if needed, err := calledFor(s.Firewalls()); !needed {
		return err
	}
	if target.Type == linodego.FirewallDeviceNodeBalancer {
		// Linode refuses to attach one twice. Instances take it, so many of them can share a list.
		s.Firewalls().Expire()
	}
	if needed, err := calledFor(s.Firewalls().Recent()); !needed {
		return err
	}
	return s.Do(ctx, Update(ctx, kind, s.obj.GetName(), target.ID, "firewall"), id, func(ctx context.Context) error {
		return s.SetFirewall(ctx, target, id)
	})
}
