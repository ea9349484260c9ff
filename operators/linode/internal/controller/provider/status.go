package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

// facts are the fields that each kind has under a name of its own.
type facts struct {
	// status is nil for a template.
	status      *v1alpha2.ResourceStatus
	credentials *v1alpha2.SecretReference
	hasID       bool
}

func factsOf(obj client.Object) facts {
	var f facts
	switch obj := obj.(type) {
	case *v1alpha2.LinodeMachine:
		f = facts{&obj.Status.ResourceStatus, obj.Spec.CredentialsRef, obj.Spec.ProviderID != ""}
	case *v1alpha2.LinodeCluster:
		f = facts{&obj.Status.ResourceStatus, obj.Spec.CredentialsRef, ID(obj.Spec.Network.NodeBalancerID) != 0}
	case *v1alpha2.LinodeVPC:
		f = facts{&obj.Status, obj.Spec.CredentialsRef, ID(obj.Spec.VPCID) != 0}
	case *v1alpha2.LinodeFirewall:
		f = facts{&obj.Status, obj.Spec.CredentialsRef, ID(obj.Spec.FirewallID) != 0}
	case *v1alpha2.LinodePlacementGroup:
		f = facts{&obj.Status, obj.Spec.CredentialsRef, ID(obj.Spec.PGID) != 0}
	case *v1alpha2.LinodeMachineTemplate:
		f = facts{credentials: obj.Spec.Template.Spec.CredentialsRef}
	}
	return f
}

// ID reads an optional ID. No resource has the ID 0.
func ID(id *int) int { return ptr.Deref(id, 0) }

// mirror keeps upstream's failure fields in step with Stalled.
func mirror(obj driver.Object, outcome driver.Outcome) {
	f := factsOf(obj)
	f.status.FailureReason, f.status.FailureMessage = "", nil
	if outcome.State == driver.StateStalled {
		f.status.FailureReason, f.status.FailureMessage = "CreateError", &outcome.Message
		if outcome.Deleting {
			f.status.FailureReason = "DeleteError"
		} else if f.hasID || f.status.Ready {
			f.status.FailureReason = "UpdateError"
		}
	}
	_, isMachine := obj.(*v1alpha2.LinodeMachine)
	obj.SetConditions(slices.DeleteFunc(obj.GetConditions(), func(c metav1.Condition) bool {
		step, preflight := strings.CutPrefix(c.Type, preflightPrefix)
		kept := isMachine && slices.Contains(Steps(), Step(step))
		return preflight && !kept
	}))
}

const preflightPrefix = "Preflight"

// Step is one stage of making a machine. Each has a condition, which is for
// people to read: progress is always taken from the cloud.
type Step string

// The steps of a machine.
const (
	BootstrapDataReady Step = "BootstrapDataSecretReady"
	FirewallReady      Step = "LinodeFirewallReady"
	VPCReady           Step = "LinodeVPCReady"
	MetadataSupported  Step = "MetadataSupportConfigured"
	Created            Step = "Created"
	RootDiskResized    Step = "RootDiskResized"
	DisksCreated       Step = "AdditionalDisksCreated"
	Configured         Step = "Configured"
	BootTriggered      Step = "BootTriggered"
	Finished           Step = "Ready"
)

// Steps returns the steps in order.
func Steps() []Step {
	return []Step{BootstrapDataReady, FirewallReady, VPCReady, MetadataSupported, Created, RootDiskResized, DisksCreated, Configured, BootTriggered, Finished}
}

// Mark sets the step's condition from its result, and returns that result.
func (s Step) Mark(ctx context.Context, m *v1alpha2.LinodeMachine, result error) error {
	if result == nil {
		driver.SetCondition(m, preflightPrefix+string(s), metav1.ConditionTrue, string(s), "")
	} else {
		outcome := driver.Classify(ctx, result)
		driver.SetCondition(m, preflightPrefix+string(s), metav1.ConditionFalse, outcome.Reason, outcome.Message)
	}
	return result
}

// Invalid stalls an object on an error that names a field. It passes nil on.
func Invalid(err error) error { return stall(status.InvalidSpec, err) }

// Unsupported stalls an object on an error that names unsupported fields. It passes nil on.
func Unsupported(err error) error { return stall(status.Unsupported, err) }

func stall(reason string, err error) error {
	if err == nil {
		return nil
	}
	return driver.Terminal(reason, err)
}

// NotFound is Ready's reason when the resource that a spec names no longer exists.
const NotFound = "NotFound"

// WaitFor ends a pass that lacks something.
func WaitFor(format string, args ...any) error {
	return driver.Waiting(status.DependencyNotReady, fmt.Sprintf(format, args...))
}

// Some joins the first few names, so that a message stays short.
func Some(names []string) string {
	const most = 10
	names = slices.Sorted(slices.Values(names))
	if len(names) > most {
		names = append(names[:most], "more")
	}
	return strings.Join(names, ", ")
}

// InUse holds up a deletion while a resource has users.
func InUse(resource string, users []string) error {
	if len(users) == 0 {
		return nil
	}
	return driver.Waiting(status.Deleting, fmt.Sprintf("%s is still used by %s", resource, Some(users)))
}

// IsGone reports whether err is the stall of an object whose resource no longer exists.
func IsGone(ctx context.Context, err error) bool { return driver.Classify(ctx, err).Reason == NotFound }
