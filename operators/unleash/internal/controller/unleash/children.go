package unleash

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/servers"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// deploy keeps the children, and returns nil once the pods run as the spec says.
func (r *reconciler) deploy(ctx context.Context, u *unleashv1.Unleash) error {
	// No pod may start without its policy.
	policy, wanted := desired.NetworkPolicy(u, r.env.Namespace)
	if err := r.keep(ctx, u, policy, wanted, "spec.ingress", "spec.egress"); err != nil {
		return err
	}
	deployment, deploymentErr := r.applyDeployment(ctx, u)
	if err := r.keep(ctx, u, desired.Service(u), true); err != nil {
		return cmp.Or(deploymentErr, err)
	}
	// One child's trouble must not keep another from being repaired, or from being closed.
	web, wantWeb := desired.WebIngress(u)
	api, wantAPI := desired.APIIngress(u)
	if err := cmp.Or(deploymentErr, r.keep(ctx, u, web, wantWeb), r.keep(ctx, u, api, wantAPI), r.keepMonitor(ctx, u)); err != nil {
		return err
	}
	return rolloutResult(u, deployment)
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

// applyDeployment returns the Deployment as stored, which is nil when its creation is only planned.
func (r *reconciler) applyDeployment(ctx context.Context, u *unleashv1.Unleash) (*appsv1.Deployment, error) {
	live, err := servers.Get[appsv1.Deployment](ctx, r.env.Client, client.ObjectKeyFromObject(u))
	if err != nil {
		return nil, err
	}
	if live != nil && !kube.Controls(r.env, u, live) {
		live = nil // Apply reports the conflict.
	}
	image := desired.ChooseImage(u, r.Image, live)
	if image == "" {
		return nil, driver.Terminal(status.Unsupported, desired.Unsupported(u))
	}
	want, hold := desired.Deployment(u, image, live)
	if hold {
		return live, r.adoptInPlace(ctx, u, live, want.Annotations)
	}
	stored, err := kube.Apply(ctx, r.env, u, servers.Child(want))
	deployment, _ := stored.(*appsv1.Deployment)
	return deployment, err
}

// adoptInPlace gives a Deployment our annotations and its owner's present UID, and leaves its spec alone.
func (r *reconciler) adoptInPlace(ctx context.Context, u *unleashv1.Unleash, live *appsv1.Deployment, annotations map[string]string) error {
	before := live.DeepCopy()
	for key, value := range annotations {
		metav1.SetMetaDataAnnotation(&live.ObjectMeta, key, value)
	}
	metav1.GetControllerOfNoCopy(live).UID = u.UID
	if equality.Semantic.DeepEqual(before.ObjectMeta, live.ObjectMeta) {
		return nil
	}
	return plan.Do(ctx, plan.Change{Verb: plan.Adopt, Kind: "Deployment", Name: live.Name}, func(ctx context.Context) error {
		if err := r.env.Client.Patch(ctx, live, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return fmt.Errorf("adopt Deployment %q: %w", live.Name, err)
		}
		return nil
	})
}

// rolloutResult gives no counts of pods: each new count would be another write.
func rolloutResult(u *unleashv1.Unleash, deployment *appsv1.Deployment) error {
	switch desired.Rollout(u, deployment) {
	case desired.RolledOut:
		return nil
	case desired.RolloutFailed:
		return driver.Terminal(unleashv1.ReasonRolloutFailed,
			errors.New("the Deployment passed its progress deadline: see its pods"+desired.RolloutHint(u)))
	default:
		return driver.Waiting(unleashv1.ReasonRollingOut, "waiting for the Deployment's pods"+desired.RolloutHint(u))
	}
}
