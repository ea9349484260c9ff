// Package unleash reconciles Unleash objects: admin keys, children, the connection test and announcements.
package unleash

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/servers"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

// How long a server outlives ApiTokens that are deleted with it, whose tokens would stay in its database.
const tokenPatience = 10 * time.Second

// Options are the operator's settings for this kind.
type Options struct {
	// Image, if set, runs on every instance that has no customImage.
	Image string
	// Publish sends a federation message, and is nil unless the operator publishes.
	Publish func(ctx context.Context, orderingKey string, data []byte) error
}

type reconciler struct {
	Options
	env       driver.Env
	directory *servers.Directory
	published *prometheus.CounterVec
}

// New returns the controller.
func New(env driver.Env, directory *servers.Directory, options Options) *driver.Controller {
	r := &reconciler{Options: options, env: env, directory: directory, published: newPublishedCounter(env)}
	gauge := servers.NewGauge(env, "unleash",
		[]string{unleashv1.ConditionReconciled, unleashv1.ConditionConnected, unleashv1.ConditionDegraded}, "version")
	return driver.New(env, driver.Kind[*unleashv1.Unleash]{
		Sync:       r.sync,
		Finalize:   r.finalize,
		Finalizer:  unleashv1.Finalizer,
		Resync:     env.ResyncOr(servers.Resync),
		MaxBackoff: servers.MaxBackoff,
		Watches:    r.watches(),
		Mirror: func(u *unleashv1.Unleash, outcome driver.Outcome) {
			servers.Mirror(u, outcome)
			gauge.Set(u, u.Status.Version)
		},
		Gone: gauge.Drop,
	})
}

func (r *reconciler) sync(ctx context.Context, u *unleashv1.Unleash) error {
	key, err := r.prepare(ctx, u)
	if err != nil {
		servers.Report(ctx, u, unleashv1.ConditionReconciled, err)
		return servers.WatchObstacle(ctx, err)
	}
	err = r.deploy(ctx, u)
	servers.Report(ctx, u, unleashv1.ConditionReconciled, err)
	if err == nil {
		err = r.connect(ctx, u, key)
	}
	// A server that is down can still be withdrawn.
	federationErr := r.federate(ctx, u, key)
	if federationErr != nil && err != nil {
		driver.Again(ctx, servers.LookAgain)
	}
	return servers.WatchObstacle(ctx, preferUnsupported(ctx, u, cmp.Or(err, federationErr)))
}

// prepare checks the spec, claims the object and stores the admin key.
func (r *reconciler) prepare(ctx context.Context, u *unleashv1.Unleash) (servers.AdminKey, error) {
	if err := desired.Validate(u); err != nil {
		return servers.AdminKey{}, driver.Terminal(status.InvalidSpec, err)
	}
	key, err := r.directory.AdminKey(ctx, u)
	if err = cmp.Or(err, key.Conflict); err != nil {
		return key, err
	}
	if err := driver.Claim(ctx); err != nil {
		return key, err
	}
	return r.storeKey(ctx, u, key)
}

func (r *reconciler) connect(ctx context.Context, u *unleashv1.Unleash, key servers.AdminKey) error {
	if desired.Size(u) > 0 {
		return servers.Probe(ctx, u, r.directory.Local(u, key))
	}
	const message = "spec.size is 0"
	driver.SetCondition(u, unleashv1.ConditionConnected, metav1.ConditionFalse, unleashv1.ReasonScaledToZero, message)
	driver.Succeed(ctx, unleashv1.ReasonScaledToZero, message)
	return nil
}

// preferUnsupported puts a setting that has no effect ahead of any trouble that may pass by itself.
func preferUnsupported(ctx context.Context, u *unleashv1.Unleash, err error) error {
	unsupported, state := desired.Unsupported(u), driver.Classify(ctx, err).State
	if unsupported == nil || state == driver.StateStalled || apierrors.IsConflict(err) {
		return err
	}
	if state == driver.StateFailed {
		driver.Again(ctx, servers.LookAgain)
	}
	return driver.Terminal(status.Unsupported, unsupported)
}

// finalize removes what no owner reference reaches: the announcement and the operator's copy of the key.
func (r *reconciler) finalize(ctx context.Context, u *unleashv1.Unleash) error {
	key, err := r.directory.AdminKey(ctx, u)
	if err != nil {
		return err
	}
	if err := r.withdrawForGood(ctx, u, key); err != nil {
		return err
	}
	if err := r.directory.AwaitTokens(ctx, u, unleashv1.KindUnleash, tokenPatience); err != nil {
		return err
	}
	if err := r.deleteKey(ctx, u, key); err != nil {
		return err
	}
	driver.Event(ctx, corev1.EventTypeNormal, status.Deleting, "the server goes; its database stays")
	return nil
}
