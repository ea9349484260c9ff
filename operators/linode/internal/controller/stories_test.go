package controller_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/sim"
	"github.com/quintet-operators/quintet/shared/capi/capitest"
	"github.com/quintet-operators/quintet/shared/testkit"
)

// Each story is the life of one kind, among look-alikes that belong to someone else.

func stories() map[string]testkit.Scenario {
	return map[string]testkit.Scenario{
		"LinodeMachine": machineStory, "LinodeCluster": clusterStory, "LinodeVPC": vpcStory,
		"LinodeFirewall": firewallStory, "LinodePlacementGroup": groupStory, "LinodeMachineTemplate": templateStory,
	}
}

func TestCrashSweep(t *testing.T) {
	for kind, story := range stories() {
		t.Run(kind, func(t *testing.T) { suite.Sweep(t, story) })
	}
}

func TestConformance(t *testing.T) {
	for kind, story := range stories() {
		t.Run(kind, func(t *testing.T) { suite.Conformance(t, story) })
	}
}

func machineStory(w *testkit.World) testkit.Story {
	s := siteIn(w, sim.Options{}).withCluster(externalCluster())
	s.foreignInstance("worker-2", `,"tags":["`+infraName+`"]`)
	m := linodeMachine("worker")
	m.Spec.RootPass, m.Spec.Tags, m.Spec.FirewallID = "root-password-marker", []string{"old"}, s.foreignFirewall("first")
	m.Spec.NetworkHelper, m.Spec.OSDisk = new(false), disk("", "20G")
	m.Spec.DataDisks = &v1alpha2.InstanceDisks{SDC: disk("etcd", "10Gi")}
	second := s.foreignFirewall("second")
	return testkit.Story{
		Object: m,
		Create: func() { s.addMachine(capitest.Worker, m) },
		Edits:  []func(){func() { w.Edit(m, func() { m.Spec.Tags, m.Spec.FirewallID = []string{"new"}, second }) }},
		Snapshot: func() any {
			return []any{s.snapshot(), w.Refresh(m) && m.Spec.DataDisks.SDC.DiskID != 0}
		},
		Secrets: []string{token, m.Spec.RootPass, "hostname: worker", base64.StdEncoding.EncodeToString([]byte(capitest.BootstrapData("worker")))},
		Spoil:   func() string { m.Spec.Type = "g6-imaginary"; return "spec.type" },
	}
}

func clusterStory(w *testkit.World) testkit.Story {
	s := siteIn(w, sim.Options{})
	s.foreignBalancer(infraName)
	lc := linodeCluster()
	lc.Spec.Network.NodeBalancerFirewallID = new(s.foreignFirewall("front"))
	lc.Spec.Network.AdditionalPorts = []v1alpha2.NodeBalancerPort{{Port: 8132}}

	// The machine is outside the operator's filter, so that only the cluster's calls are swept.
	w.Args = append(w.Args, "--machine-watch-filter=none")
	m := linodeMachine("control")
	m.Spec.ProviderID = "linode://7"
	m.Labels = map[string]string{clusterv1.ClusterNameLabel: clusterName, clusterv1.MachineControlPlaneLabel: ""}
	return testkit.Story{
		Object: lc,
		Create: func() { s.addCluster(lc) },
		Edits: []func(){func() {
			w.Create(m)
			w.EditStatus(m, func() { m.Status.Addresses = []v1alpha2.MachineAddress{{Type: "InternalIP", Address: "192.168.200.1"}} })
		}},
		Delete:   func() { w.Delete(m, lc) },
		Snapshot: s.snapshot,
		Secrets:  []string{token},
		Spoil:    func() string { lc.Spec.Region = "us-west"; return "NodeBalancers" },
	}
}

func vpcStory(w *testkit.World) testkit.Story {
	s := bareSite(w, sim.Options{})
	s.foreignVPC("net-2", "")
	vpc := linodeVPC("net")
	return testkit.Story{
		Object: vpc,
		Edits: []func(){func() {
			w.Edit(vpc, func() {
				vpc.Spec.Description = "edited"
				vpc.Spec.Subnets = append(vpc.Spec.Subnets, v1alpha2.VPCSubnet{Label: "pods", IPv4: "10.2.0.0/16"})
			})
		}},
		Snapshot: s.snapshot,
		Secrets:  []string{token},
		Spoil:    func() string { vpc.Spec.Subnets[0].IPv4 = "8.8.8.0/24"; return "spec.subnets[0].ipv4" },
	}
}

func firewallStory(w *testkit.World) testkit.Story {
	s := bareSite(w, sim.Options{})
	s.foreignFirewall("wall")
	fw := linodeFirewall("wall")
	fw.Spec.Enabled = false
	return testkit.Story{
		Object:   fw,
		Edits:    []func(){func() { w.Edit(fw, func() { fw.Spec.InboundRules[0].Ports = "22, 443" }) }},
		Snapshot: s.snapshot,
		Secrets:  []string{token},
		Spoil:    func() string { fw.Spec.InboundRules[0].Protocol = "ICMP"; return "spec.inboundRules[0].ports" },
	}
}

func groupStory(w *testkit.World) testkit.Story {
	s := bareSite(w, sim.Options{})
	s.foreignGroup("spread-2")
	group := linodeGroup("spread")
	return testkit.Story{
		Object: group, Snapshot: s.snapshot, Secrets: []string{token},
		Spoil: func() string { group.Spec.Region = "atlantis"; return "spec.region" },
	}
}

func templateStory(w *testkit.World) testkit.Story {
	s := bareSite(w, sim.Options{})
	t := machineTemplate("workers")
	t.Spec.Template.Spec.Tags = []string{"old"}
	machines := []*v1alpha2.LinodeMachine{clone(t, "one"), clone(t, "two"), linodeMachine("stranger")}
	w.Args = append(w.Args, "--machine-watch-filter=none")
	for _, m := range machines {
		w.Create(m)
	}
	return testkit.Story{
		Object: t,
		Edits:  []func(){func() { w.Edit(t, func() { t.Spec.Template.Spec.Tags = []string{"new"} }) }},
		Snapshot: func() any {
			tags := map[string][]string{}
			for _, m := range machines {
				w.Refresh(m)
				tags[m.Name] = m.Spec.Tags
			}
			return []any{tags, s.account.Resources()}
		},
		Secrets: []string{token},
		Spoil:   func() string { t.Spec.Template.Spec.Type = "g6-imaginary"; return "spec.template.spec.type" },
	}
}

func machineTemplate(name string) *v1alpha2.LinodeMachineTemplate {
	t := &v1alpha2.LinodeMachineTemplate{ObjectMeta: named(name)}
	t.Spec.Template.Spec = linodeMachine("").Spec
	t.Spec.Template.Spec.CredentialsRef = credentials()
	return t
}

func clone(t *v1alpha2.LinodeMachineTemplate, name string) *v1alpha2.LinodeMachine {
	m := &v1alpha2.LinodeMachine{ObjectMeta: named(name), Spec: *t.Spec.Template.Spec.DeepCopy()}
	m.Annotations = map[string]string{clusterv1.TemplateClonedFromNameAnnotation: t.Name}
	return m
}

func (s *site) foreignGroup(label string) int {
	s.T.Helper()
	return s.byHand("POST", "placement/groups", fmt.Sprintf(
		`{"label":%q,"region":%q,"placement_group_type":"anti_affinity:local","placement_group_policy":"strict"}`, label, region))
}

var ownerIDs = regexp.MustCompile(`-[0-9a-f]{8}(-[0-9a-f-]{27})?\b`)

// snapshot describes the account and the token's Secret, without IDs.
func (s *site) snapshot() any {
	lines := append(s.secretFinalizers("linode"), s.account.Resources()...)
	add := func(values ...any) { lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...))) }
	for _, i := range s.account.Instances() {
		add(i.Label, i.Status, i.Tags, "behind", s.firewallOf(i.ID))
		for _, d := range i.Disks {
			add(i.Label, "disk", d.Label, d.Size)
		}
		for _, boot := range i.Boots {
			add(i.Label, "booted with", slices.Sorted(maps.Keys(boot.Devices)), boot.Helpers)
		}
	}
	for _, f := range s.account.Firewalls() {
		add(f.Label, f.Status, f.Tags, f.Rules)
	}
	for _, n := range s.account.NodeBalancers() {
		add(n.Label, n.Tags, len(n.Ports), "ports, behind", s.firewallOf(n.ID))
	}
	add(s.backends())
	for _, v := range s.account.VPCs() {
		for _, subnet := range v.Subnets {
			add(v.Label, v.Description, subnet.Label, subnet.IPv4)
		}
	}
	for n, line := range lines {
		lines[n] = ownerIDs.ReplaceAllString(line, "-OWNER")
	}
	return lines
}
