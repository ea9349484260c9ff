// Package template reconciles CloudscaleMachineTemplates. It only reads: it tells the cluster
// autoscaler what a node would offer, so that a group can scale up from zero.
package template

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/cloud"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/desired"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/remote"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/status"
)

// keepFlavors is how long a list of flavors is believed.
const keepFlavors = time.Hour

type reconciler struct {
	env    driver.Env
	access *cloud.Access

	mu sync.Mutex
	// catalogues is by account, since projects may be offered different flavors.
	catalogues map[string]catalogue
}

type catalogue struct {
	flavors []remote.Flavor
	expires time.Time
}

// New returns the controller.
func New(env driver.Env, access *cloud.Access) *driver.Controller {
	r := &reconciler{env: env, access: access, catalogues: map[string]catalogue{}}
	return driver.New(env, driver.Kind[*infrav1.CloudscaleMachineTemplate]{
		Sync:    r.sync,
		Resync:  keepFlavors,
		Indexes: []driver.Index{cloud.ClustersBySecret()},
		Watches: []driver.Watch{
			{Object: &infrav1.CloudscaleCluster{}, Map: r.templatesBeside, Predicates: []predicate.Predicate{lenderChanged()}},
			{Object: kube.SecretMetadata(), Map: r.templatesUsing},
		},
	})
}

func (r *reconciler) sync(ctx context.Context, obj *infrav1.CloudscaleMachineTemplate) error {
	flavors, err := r.flavorsFor(ctx, obj)
	if flavors == nil {
		return cloud.Explain(ctx, err, status.RemoteError)
	}
	slug := obj.Spec.Template.Spec.Flavor
	i := slices.IndexFunc(flavors, func(flavor remote.Flavor) bool { return flavor.Slug == slug })
	if i < 0 {
		obj.Status.Capacity = nil
		driver.Event(ctx, corev1.EventTypeWarning, "UnknownFlavor", fmt.Sprintf("spec.template.spec.flavor: cloudscale.ch has no flavor %q", slug))
		return nil
	}
	obj.Status.Capacity = desired.Capacity(flavors[i])
	return nil
}

// flavorsFor borrows the token of a cluster in the template's namespace. Without one it returns nothing.
func (r *reconciler) flavorsFor(ctx context.Context, obj *infrav1.CloudscaleMachineTemplate) ([]remote.Flavor, error) {
	var clusters infrav1.CloudscaleClusterList
	if err := r.env.Cache.List(ctx, &clusters, client.InNamespace(obj.Namespace)); err != nil {
		return nil, fmt.Errorf("list CloudscaleClusters: %w", err)
	}
	slices.SortFunc(clusters.Items, func(a, b infrav1.CloudscaleCluster) int { return cmp.Compare(a.Name, b.Name) })
	var failure error
	for _, cluster := range clusters.Items {
		if !lendsToken(&cluster) {
			continue
		}
		flavors, err := r.flavorsOf(ctx, &cluster, obj)
		if err == nil {
			return flavors, nil
		}
		// A failed call outranks a missing Secret, since only it needs a retry.
		if failure == nil || driver.Classify(ctx, err).State == driver.StateFailed {
			failure = err
		}
	}
	return nil, failure
}

func (r *reconciler) flavorsOf(ctx context.Context, cluster *infrav1.CloudscaleCluster, obj client.Object) ([]remote.Flavor, error) {
	session, err := r.access.Open(ctx, cluster, obj)
	if err != nil {
		return nil, err
	}
	now := driver.Now(ctx)
	r.mu.Lock()
	maps.DeleteFunc(r.catalogues, func(_ string, c catalogue) bool { return !c.expires.After(now) })
	known, fresh := r.catalogues[session.Account]
	r.mu.Unlock()
	if fresh && !driver.Requested(ctx) {
		return known.flavors, nil
	}
	flavors, err := session.Flavors.List(ctx, remote.Tag{})
	if err != nil {
		return nil, fmt.Errorf("list flavors: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.catalogues[session.Account] = catalogue{flavors, now.Add(keepFlavors)}
	return flavors, nil
}

// lendsToken is false for a paused cluster, whose token is to make no call.
func lendsToken(cluster *infrav1.CloudscaleCluster) bool {
	return capi.IsExternallyManaged(cluster) || !meta.IsStatusConditionTrue(cluster.Status.Conditions, status.Paused)
}

func lenderChanged() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		before, after := e.ObjectOld.(*infrav1.CloudscaleCluster), e.ObjectNew.(*infrav1.CloudscaleCluster)
		return before.Spec.CredentialsRef != after.Spec.CredentialsRef || lendsToken(before) != lendsToken(after)
	}}
}

// templatesBeside lists the templates in a cluster's namespace.
func (r *reconciler) templatesBeside(ctx context.Context, cluster client.Object) []reconcile.Request {
	return driver.Requests(ctx, r.env, &infrav1.CloudscaleMachineTemplateList{}, client.InNamespace(cluster.GetNamespace()))
}

func (r *reconciler) templatesUsing(ctx context.Context, secret client.Object) []reconcile.Request {
	var requests []reconcile.Request
	for _, cluster := range cloud.ClustersUsing(ctx, r.env, secret) {
		requests = append(requests, r.templatesBeside(ctx, &cluster)...)
	}
	return requests
}
