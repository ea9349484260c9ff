package unleash

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/servers"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// deploy keeps every child, whatever the trouble with another. It returns the Deployment
// if that is rolled out behind our own Service, so that the admin key may be sent there.
func (r *reconciler) deploy(ctx context.Context, u *unleashv1.Unleash) (serving *appsv1.Deployment, err error) {
	policy, wantPolicy := desired.NetworkPolicy(u, r.env.Namespace)
	web, wantWeb := desired.WebIngress(u)
	api, wantAPI := desired.APIIngress(u)

	policyErr := r.keep(ctx, u, policy, wantPolicy, "spec.ingress", "spec.egress")
	deployment, deploymentErr := r.readDeployment(ctx, u)
	// No pod may start without its policy.
	if policyErr == nil && deploymentErr == nil {
		deployment, deploymentErr = r.applyDeployment(ctx, u, deployment)
	}
	serviceErr := r.keep(ctx, u, desired.Service(u), true)
	rolloutErr := rolloutResult(u, deployment)
	if serviceErr == nil && rolloutErr == nil {
		serving = deployment
	}
	return serving, worst(ctx, policyErr, deploymentErr, serviceErr,
		r.keepIngress(ctx, u, web, wantWeb, serviceErr), r.keepIngress(ctx, u, api, wantAPI, serviceErr), r.keepMonitor(ctx, u), rolloutErr)
}

// keep applies a child, or deletes it if it is not wanted. The lists at the exact paths must equal ours.
func (r *reconciler) keep(ctx context.Context, u *unleashv1.Unleash, object client.Object, wanted bool, exact ...string) error {
	child := servers.Child(object)
	child.Exact = exact
	if !wanted {
		return kube.Delete(ctx, r.env, u, child)
	}
	_, err := kube.Apply(ctx, r.env, u, child)
	return err
}

// keepIngress exposes no Service that may be someone else's.
func (r *reconciler) keepIngress(ctx context.Context, u *unleashv1.Unleash, ingress client.Object, wanted bool, serviceErr error) error {
	if wanted && serviceErr != nil {
		return nil
	}
	return r.keep(ctx, u, ingress, wanted)
}

// readDeployment returns the instance's Deployment, or nil if there is none or it is someone else's.
func (r *reconciler) readDeployment(ctx context.Context, u *unleashv1.Unleash) (*appsv1.Deployment, error) {
	if kube.NoneExpected(ctx) {
		return nil, nil
	}
	live, err := servers.Get[appsv1.Deployment](ctx, r.env.Client, client.ObjectKeyFromObject(u))
	if live == nil || !kube.Controls(r.env, u, live) {
		return nil, err
	}
	return live, nil
}

// applyDeployment returns the Deployment as it is afterwards, which after a failure or in a plan is the live one.
func (r *reconciler) applyDeployment(ctx context.Context, u *unleashv1.Unleash, live *appsv1.Deployment) (*appsv1.Deployment, error) {
	if err := validate(u); err != nil {
		return live, err
	}
	image := desired.ChooseImage(u, r.Image, live)
	if image == "" {
		return live, unsupported(u)
	}
	want, appliable := desired.Deployment(u, image, live)
	if !appliable {
		return r.patchDeployment(ctx, live, desired.Patched(u, live, want))
	}
	stored, err := kube.Apply(ctx, r.env, u, servers.Child(want))
	if stored == nil {
		return live, err
	}
	return stored.(*appsv1.Deployment), nil
}

func (r *reconciler) patchDeployment(ctx context.Context, live, patched *appsv1.Deployment) (*appsv1.Deployment, error) {
	if equality.Semantic.DeepEqual(live, patched) {
		return live, nil
	}
	err := plan.Do(ctx, plan.Change{Verb: plan.Update, Kind: "Deployment", Name: live.Name}, func(ctx context.Context) error {
		return r.env.Client.Patch(ctx, patched, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
	})
	if err != nil {
		return live, fmt.Errorf("update Deployment %q: %w", live.Name, err)
	}
	return patched, nil
}

// rolloutResult gives no counts of pods: each new count would be another write.
func rolloutResult(u *unleashv1.Unleash, deployment *appsv1.Deployment) error {
	switch desired.Rollout(deployment) {
	case desired.RolledOut:
		return nil
	case desired.RolloutFailed:
		return driver.Terminal(unleashv1.ReasonRolloutFailed,
			errors.New("the Deployment passed its progress deadline: see its pods"+desired.RolloutHint(u)))
	default:
		return driver.Waiting(unleashv1.ReasonRollingOut, "waiting for the Deployment's pods"+desired.RolloutHint(u))
	}
}

func validate(u *unleashv1.Unleash) error { return stall(status.InvalidSpec, desired.Validate(u)) }

func unsupported(u *unleashv1.Unleash) error {
	return stall(status.Unsupported, desired.Unsupported(u))
}

func stall(reason string, err error) error {
	if err == nil {
		return nil
	}
	return driver.Terminal(reason, err)
}
