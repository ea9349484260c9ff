package controller_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/sim"
	"github.com/quintet-operators/quintet/shared/capi/capitest"
	"github.com/quintet-operators/quintet/shared/status"
)

func subnetLabels(vpc sim.VPC) (labels []string) {
	for _, subnet := range vpc.Subnets {
		labels = append(labels, subnet.Label)
	}
	return labels
}

func TestReappliedVPCKeepsItsSubnets(t *testing.T) {
	s := newSite(t, sim.Options{})
	vpc := linodeVPC("net")
	assert.Len(t, s.Measure(func() { s.apply(vpc) }).Mutations, 1)
	made := vpc.Spec.DeepCopy()
	assert.Equal(t, s.account.VPCs()[0].Subnets[0].ID, made.Subnets[0].SubnetID)

	s.Edit(vpc, func() { vpc.Spec = linodeVPC("net").Spec })
	assert.Empty(t, s.Measure(s.Settle).Mutations)
	s.RequireReady(vpc)
	assert.Equal(t, *made, vpc.Spec)
}

func TestVPCChangesAreAppliedAndUnlistedSubnetsLeftAlone(t *testing.T) {
	s := newSite(t, sim.Options{})
	vpc := linodeVPC("net")
	s.apply(vpc)
	id := *vpc.Spec.VPCID
	s.byHand("POST", "vpcs/%d/subnets", `{"label":"theirs","ipv4":"10.9.0.0/24"}`, id)
	s.byHand("DELETE", "vpcs/%d/subnets/%d", "", id, vpc.Spec.Subnets[0].SubnetID)
	s.byHand("PUT", "vpcs/%d", `{"description":"scribbled"}`, id)

	s.Advance(driftLimit)
	s.RequireReady(vpc)
	live := s.account.VPCs()[0]
	assert.Equal(t, []string{"theirs", "nodes"}, subnetLabels(live))
	assert.Equal(t, []any{live.Subnets[1].ID, ""}, []any{vpc.Spec.Subnets[0].SubnetID, live.Description})

	s.Edit(vpc, func() { vpc.Spec.Subnets[0].Label = "renamed" })
	s.Settle()
	assert.Equal(t, []string{"theirs", "renamed"}, subnetLabels(s.account.VPCs()[0]))

	s.Edit(vpc, func() { vpc.Spec.Subnets[0].IPv4 = "10.2.0.0/16" })
	assert.Empty(t, s.Measure(s.Settle).Mutations)
	s.RequireStalled(vpc, status.InvalidSpec, "spec.subnets[0].ipv4", "cannot change")
}

func TestRetainedVPCKeepsOnlyRetainedAndUnlistedSubnets(t *testing.T) {
	s := newSite(t, sim.Options{})
	vpc := linodeVPC("net")
	vpc.Spec.Retain, vpc.Spec.Subnets = true, append(vpc.Spec.Subnets, v1alpha2.VPCSubnet{Label: "kept", IPv4: "10.2.0.0/16", Retain: true})
	s.apply(vpc)
	s.byHand("POST", "vpcs/%d/subnets", `{"label":"theirs","ipv4":"10.9.0.0/24"}`, *vpc.Spec.VPCID)
	s.remove(vpc)
	assert.Equal(t, []string{"kept", "theirs"}, subnetLabels(s.account.VPCs()[0]))
}

func TestDeletionWaitsForUsersAndNamesThem(t *testing.T) {
	s := newSite(t, sim.Options{Detach: 20 * time.Second}).withCluster(externalCluster())
	vpc, fw, group, m := linodeVPC("net"), linodeFirewall("wall"), linodeGroup("spread"), linodeMachine("worker")
	s.apply(vpc, fw, group)
	m.Spec.VPCRef, m.Spec.FirewallRef, m.Spec.PlacementGroupRef = ref("net"), ref("wall"), ref("spread")
	user := fmt.Sprintf("instance %d", s.instance(s.run(m).Name).ID)
	s.foreignInstance("bystander", fmt.Sprintf(`,"firewall_id":%d`, *fw.Spec.FirewallID))

	s.Delete(vpc, fw, group)
	assert.Empty(t, s.Measure(s.Settle).Mutations)
	s.RequireReconciling(vpc, status.Deleting, user)
	s.RequireReconciling(group, status.Deleting, user)
	s.RequireReconciling(fw, status.Deleting, "LinodeMachine worker")

	s.remove(m, vpc, fw, group)
	assert.Equal(t, []string{"instance bystander"}, s.account.Resources())
	assert.Equal(t, 1, s.count("DELETE vpcs/{id}"), "not while the instance lingers")
}

func TestFirewallIsDisabledUnlessEnabledAndNotReadyBefore(t *testing.T) {
	s := newSite(t, sim.Options{})
	fw := linodeFirewall("wall")
	fw.Spec.Enabled = false
	s.refuse("PUT networking/firewalls/{id}", 500, "", "try later")
	s.Create(fw)
	s.Reconcile(fw)
	s.RequireReconciling(fw, status.RemoteError)
	assert.False(t, fw.Status.Ready)

	s.fail = nil
	s.Settle()
	s.RequireReady(fw)
	assert.Equal(t, "disabled", s.account.Firewalls()[0].Status)
}

func TestFirewallChangedOrDeletedByHandIsPutBack(t *testing.T) {
	s := newSite(t, sim.Options{}).withCluster(externalCluster())
	fw, m := linodeFirewall("wall"), linodeMachine("worker")
	s.apply(fw)
	m.Spec.FirewallRef = ref("wall")
	s.run(m)
	made := s.account.Firewalls()[0]
	assert.Equal(t, []string{"192.0.2.7/32"}, made.Rules.Inbound[0].Addresses.IPv4)

	s.byHand("PUT", "networking/firewalls/%d/rules", `{"inbound_policy":"ACCEPT","outbound_policy":"DROP"}`, made.ID)
	s.byHand("PUT", "networking/firewalls/%d", `{"status":"disabled"}`, made.ID)
	s.Advance(driftLimit)
	assert.Equal(t, made, s.account.Firewalls()[0])

	s.byHand("DELETE", "networking/firewalls/%d", "", made.ID)
	s.Advance(driftLimit)
	s.RequireReady(fw, m)
	remade := s.account.Firewalls()[0]
	assert.Equal(t, []any{remade.ID, made.Rules, "wall"}, []any{*fw.Spec.FirewallID, remade.Rules, s.firewallOf(s.instance("worker").ID)})
}

func TestFirewallThatCannotBeServedKeepsItsRules(t *testing.T) {
	s := newSite(t, sim.Options{})
	fw := linodeFirewall("wall")
	s.apply(fw)

	s.Edit(fw, func() { fw.Spec.InboundRules = slices.Repeat(fw.Spec.InboundRules, 26) })
	assert.Empty(t, s.Measure(s.Settle).Mutations)
	s.RequireStalled(fw, status.InvalidSpec, "26 Linode rules")

	s.Edit(fw, func() {
		fw.Spec.InboundRules, fw.Spec.InboundRuleRefs = nil, []v1alpha2.ObjectReference{{Name: "shared"}}
	})
	assert.Empty(t, s.Measure(s.Settle).Mutations)
	s.RequireStalled(fw, status.Unsupported, "spec.inboundRuleRefs")
	assert.True(t, fw.Status.Ready)
	s.remove(fw)
	assert.Empty(t, s.account.Resources())
}

func TestPlacementGroupHasItsPolicyAndAFullOneStallsTheNextMachine(t *testing.T) {
	s := newSite(t, sim.Options{}).withCluster(externalCluster())
	group := linodeGroup("spread")
	group.Spec.PlacementGroupPolicy = "flexible"
	s.apply(group)
	live := s.account.PlacementGroups()[0]
	assert.Equal(t, []any{*group.Spec.PGID, region, "anti_affinity:local", "flexible"}, []any{live.ID, live.Region, live.Type, live.Policy})

	for n := range 5 {
		s.foreignInstance(fmt.Sprint("member-", n), fmt.Sprintf(`,"placement_group":{"id":%d}`, live.ID))
	}
	m := linodeMachine("worker")
	m.Spec.PlacementGroupRef = ref("spread")
	s.addMachine(capitest.Worker, m)
	s.Settle()
	s.RequireStalled(m, "Rejected", "placement_group.id", "full")
}
