// Package cluster reconciles LinodeClusters.
package cluster

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/internal/controller/provider"
	"github.com/quintet-operators/quintet/operators/linode/internal/desired"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

type reconciler struct{ *provider.Provider }

// New returns the controller.
func New(p *provider.Provider) *driver.Controller {
	r := reconciler{p}
	return provider.Register(p, driver.Kind[*v1alpha2.LinodeCluster]{
		Sync: r.sync, Finalize: r.finalize, Watches: watches(p.Env), Ignore: capi.IsExternallyManaged[*v1alpha2.LinodeCluster],
	})
}

func (r reconciler) sync(ctx context.Context, lc *v1alpha2.LinodeCluster) error {
	if lc.Status.Ready {
		provision(lc) // Upstream stored only this.
	}
	cluster, err := capi.OwnerCluster(ctx, r.Env, lc)
	if err != nil {
		return err
	}
	if cluster == nil {
		return capi.NoOwner("Cluster")
	}
	fault := cmp.Or(provider.Unsupported(desired.ClusterSupport(lc.Spec)), provider.Invalid(desired.CheckCluster(lc.Spec)))
	switch {
	case fault != nil:
		return cmp.Or(r.observe(ctx, lc), fault)
	case desired.External(lc.Spec):
		return r.syncExternal(ctx, lc, cluster)
	}
	return r.syncNodeBalancer(ctx, lc, cluster)
}

func provision(lc *v1alpha2.LinodeCluster) {
	lc.Status.Ready, lc.Status.Initialization.Provisioned = true, true
}

// syncExternal serves a cluster whose endpoint someone else provides. It still
// needs its finalizer: its machines use its token to the end.
func (r reconciler) syncExternal(ctx context.Context, lc *v1alpha2.LinodeCluster, cluster *clusterv1.Cluster) error {
	if lc.Spec.CredentialsRef != nil {
		if _, err := r.Open(ctx, lc); err != nil {
			return err
		}
	}
	if err := r.Claim(ctx, lc); err != nil {
		return err
	}
	if lc.Spec.ControlPlaneEndpoint.Host == "" && cluster.Spec.ControlPlaneEndpoint.Host == "" {
		return provider.WaitFor("the load balancer is external: set spec.controlPlaneEndpoint here or in Cluster %s", cluster.Name)
	}
	if err := r.awaitVPC(ctx, lc, nil); err != nil {
		return err
	}
	provision(lc)
	return nil
}

// awaitVPC holds a new cluster back until its machines have somewhere to go. It opens a session if it needs one and s is nil.
func (r reconciler) awaitVPC(ctx context.Context, lc *v1alpha2.LinodeCluster, s *provider.Session) (err error) {
	ref := provider.Ref{Holder: lc, ID: provider.ID(lc.Spec.VPCID), Object: lc.Spec.VPCRef, IDField: "spec.vpcID", RefField: "spec.vpcRef"}
	switch {
	case lc.Status.Initialization.Provisioned || !ref.IsSet():
		return nil
	case ref.ID == 0:
		return r.Await(ctx, ref, &v1alpha2.LinodeVPC{})
	case s == nil:
		if s, err = r.Open(ctx, lc); err != nil {
			return err
		}
	}
	_, _, err = s.AwaitVPC(ctx, ref)
	return err
}

func (r reconciler) finalize(ctx context.Context, lc *v1alpha2.LinodeCluster) error {
	machines, err := machinesOf(ctx, r.Client, lc)
	if err != nil {
		return err
	}
	var names []string
	for _, m := range machines.all {
		names = append(names, "LinodeMachine "+m.Name)
	}
	if err := provider.InUse("the cluster's token", names); err != nil {
		driver.Again(ctx, 5*time.Second) // The watch needs the Cluster, which may be gone.
		return err
	}
	switch network := lc.Spec.Network; {
	case network.LoadBalancerType == desired.LoadBalancerExternal:
		return nil
	case network.LoadBalancerType == desired.LoadBalancerDNS:
		driver.Event(ctx, corev1.EventTypeWarning, status.Unsupported, "the cluster's DNS records remain: delete them by hand")
		if provider.ID(network.NodeBalancerID) == 0 && provider.OwnerID(lc) == "" {
			return nil
		}
	case desired.External(lc.Spec) && provider.OwnerID(lc) == "":
		return nil
	}
	s, err := r.Open(ctx, lc)
	if err != nil {
		return err
	}
	return resourceOf(s, lc).Remove(ctx, nil)
}
