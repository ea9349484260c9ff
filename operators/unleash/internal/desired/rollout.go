package desired

import (
	appsv1 "k8s.io/api/apps/v1"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
)

// RolloutState says how far a Deployment has come.
type RolloutState int

// The states of a rollout.
const (
	RollingOut RolloutState = iota
	RolledOut
	RolloutFailed
)

// Rollout judges the live Deployment of an instance, which may be nil.
func Rollout(d *appsv1.Deployment) RolloutState {
	// An older status, and its conditions, describe an older rollout.
	if d == nil || d.Status.ObservedGeneration < d.Generation {
		return RollingOut
	}
	want, s := *d.Spec.Replicas, d.Status
	if s.Replicas == want && s.UpdatedReplicas == want && s.AvailableReplicas == want {
		return RolledOut
	}
	for _, condition := range s.Conditions {
		if condition.Type == appsv1.DeploymentProgressing && condition.Reason == "ProgressDeadlineExceeded" {
			return RolloutFailed
		}
	}
	return RollingOut
}

// RolloutHint names the likeliest cause of an unfinished rollout, or is empty. It continues a sentence.
func RolloutHint(u *unleashv1.Unleash) string {
	if policy := u.Spec.NetworkPolicy; isOn(policy.Enabled) && len(policy.ExtraEgressRules) == 0 {
		return "; the NetworkPolicy has no rule for the database: add one to spec.networkPolicy.extraEgressRules"
	}
	return ""
}
