// Package placementgroup reconciles LinodePlacementGroups.
package placementgroup

import (
	"context"
	"fmt"

	"github.com/linode/linodego"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/internal/controller/provider"
	"github.com/quintet-operators/quintet/operators/linode/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
)

type reconciler struct{ *provider.Provider }

// New returns the controller.
func New(p *provider.Provider) *driver.Controller {
	r := reconciler{p}
	return provider.Register(p, driver.Kind[*v1alpha2.LinodePlacementGroup]{
		Sync: r.sync, Finalize: r.finalize, Watches: p.MemberWatches(&v1alpha2.LinodePlacementGroupList{}),
	})
}

func resourceOf(s *provider.Session, group *v1alpha2.LinodePlacementGroup) provider.Resource[linodego.PlacementGroup] {
	return provider.Resource[linodego.PlacementGroup]{
		Session: s, Kind: "placement group", List: s.PlacementGroups(), Marking: provider.Untagged,
		Region: group.Spec.Region, ID: provider.ID(group.Spec.PGID), IDField: "spec.pgID",
	}
}

func (r reconciler) sync(ctx context.Context, group *v1alpha2.LinodePlacementGroup) error {
	if err := r.Belong(ctx, group); err != nil {
		return err
	}
	s, err := r.Open(ctx, group)
	if err != nil {
		return err
	}
	got, planned, err := resourceOf(s, group).Ensure(ctx, func(ctx context.Context) (draft, error) { return newDraft(ctx, s, group) })
	if err != nil || planned {
		group.Status.Ready = group.Status.Ready && !provider.IsGone(ctx, err)
		return err
	}
	group.Spec.PGID, group.Status.Ready = &got.ID, true
	return nil
}

type draft = provider.Draft[linodego.PlacementGroup]

func newDraft(ctx context.Context, s *provider.Session, group *v1alpha2.LinodePlacementGroup) (draft, error) {
	if err := desired.PlacementGroupLabel.Check("metadata.name", group.Name); err != nil {
		return draft{}, provider.Invalid(err)
	}
	create := linodego.PlacementGroupCreateOptions{
		Label:                group.Name,
		Region:               group.Spec.Region,
		PlacementGroupType:   linodego.PlacementGroupType(group.Spec.PlacementGroupType),
		PlacementGroupPolicy: linodego.PlacementGroupPolicy(group.Spec.PlacementGroupPolicy),
	}
	send := func(ctx context.Context, _ string, _ []string) (linodego.PlacementGroup, error) {
		return s.CreatePlacementGroup(ctx, create)
	}
	return draft{Request: create, Send: send}, s.RequireRegion(ctx, group.Spec.Region, linodego.CapabilityPlacementGroup)
}

func (r reconciler) finalize(ctx context.Context, group *v1alpha2.LinodePlacementGroup) error {
	s, err := r.Open(ctx, group)
	if err != nil {
		return err
	}
	return resourceOf(s, group).Remove(ctx, func(live linodego.PlacementGroup) error {
		var members []string
		for _, member := range live.Members {
			members = append(members, fmt.Sprintf("instance %d", member.LinodeID))
		}
		return provider.InUse(fmt.Sprintf("placement group %d", live.ID), members)
	})
}
