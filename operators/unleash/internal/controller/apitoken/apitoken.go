// Package apitoken reconciles ApiToken objects. A token is created, proven and written to
// the Secret before any older one is revoked, so the Secret never holds a token that does not work.
package apitoken

import (
	"context"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/servers"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
)

// Options are the operator's settings for this kind.
type Options struct {
	// Suffix and Cluster go into the names of tokens. Without Cluster, a UID of this cluster does.
	Suffix, Cluster string
	// Update allows a token to be replaced when its spec changes.
	Update bool
}

type reconciler struct {
	Options
	env       driver.Env
	directory *servers.Directory
	clusterID atomic.Pointer[string]
}

// New returns the controller.
func New(env driver.Env, directory *servers.Directory, options Options) *driver.Controller {
	r := &reconciler{Options: options, env: env, directory: directory}
	gauge := servers.NewGauge(env, "apitoken", []string{unleashv1.ConditionCreated, unleashv1.ConditionFailed})
	return driver.New(env, driver.Kind[*unleashv1.ApiToken]{
		Sync:       r.sync,
		Finalize:   r.finalize,
		Finalizer:  unleashv1.Finalizer,
		Resync:     env.ResyncOr(servers.Resync),
		MaxBackoff: servers.MaxBackoff,
		Watches: []driver.Watch{
			{Object: kube.SecretMetadata()},
			watchServers(&unleashv1.Unleash{}, unleashv1.KindUnleash),
			watchServers(&unleashv1.RemoteUnleash{}, unleashv1.KindRemoteUnleash),
		},
		Mirror: func(t *unleashv1.ApiToken, outcome driver.Outcome) {
			mirror(t, outcome)
			gauge.Set(t)
		},
		Gone: gauge.Drop,
	})
}

// watchServers wakes a server's tokens when it comes, goes, connects, disconnects or moves to another URL.
func watchServers(empty servers.Server, kind string) driver.Watch {
	changed := func(e event.UpdateEvent) bool {
		before, after := e.ObjectOld.(servers.Server), e.ObjectNew.(servers.Server)
		return servers.IsConnected(before) != servers.IsConnected(after) ||
			kind == unleashv1.KindRemoteUnleash && before.GetGeneration() != after.GetGeneration()
	}
	return driver.Watch{
		Object:     empty,
		Optional:   true,
		Predicates: []predicate.Predicate{predicate.Funcs{UpdateFunc: changed}},
		Refs: func(object client.Object) (names []types.NamespacedName) {
			t := object.(*unleashv1.ApiToken)
			for _, instance := range append(desired.Issuers(t), desired.InstanceIn(t)) {
				if instance.Kind() == kind {
					names = append(names, types.NamespacedName{Namespace: t.Namespace, Name: instance.Name()})
				}
			}
			return names
		},
	}
}

func mirror(t *unleashv1.ApiToken, outcome driver.Outcome) {
	switch {
	case outcome.Planning:
	case outcome.State == driver.StateSynced:
		driver.RemoveCondition(t, unleashv1.ConditionFailed)
	default:
		driver.SetCondition(t, unleashv1.ConditionFailed, metav1.ConditionTrue, outcome.Reason, outcome.Message)
	}
	t.Status.Created = meta.IsStatusConditionTrue(t.Status.Conditions, unleashv1.ConditionCreated)
	t.Status.Failed = meta.IsStatusConditionTrue(t.Status.Conditions, unleashv1.ConditionFailed)
}

func (r *reconciler) tokenName(ctx context.Context, t *unleashv1.ApiToken) (string, error) {
	if r.Cluster != "" {
		return desired.TokenName(t, r.Suffix, r.Cluster), nil
	}
	if r.clusterID.Load() == nil {
		id, err := kube.ClusterID(ctx, r.env)
		if err != nil {
			return "", err
		}
		r.clusterID.Store(&id)
	}
	return desired.TokenName(t, r.Suffix, *r.clusterID.Load()), nil
}
