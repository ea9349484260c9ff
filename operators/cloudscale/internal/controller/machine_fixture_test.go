package controller_test

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/sim"
	"github.com/quintet-operators/quintet/shared/capi/capitest"
)

const groupName = "control-plane"

// machine is a CloudscaleMachine and, once created, its Machine.
type machine struct {
	*infrav1.CloudscaleMachine
	owner *clusterv1.Machine
}

// newMachine describes a machine in a group. It creates nothing.
func (f *fixture) newMachine(name string) *machine {
	return &machine{CloudscaleMachine: &infrav1.CloudscaleMachine{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.infra.Namespace, Name: name},
		Spec:       infrav1.CloudscaleMachineSpec{Flavor: "flex-4-2", Image: image, ServerGroup: &infrav1.ServerGroup{Name: groupName}},
	}}
}

// obj is what the test kit takes, which tells kinds apart by their Go type.
func (m *machine) obj() *infrav1.CloudscaleMachine { return m.CloudscaleMachine }

func (f *fixture) createMachine(m *machine, role capitest.Role) *machine {
	f.T.Helper()
	var err error
	m.owner, err = capitest.NewMachine(f.Context(), f.Client, clusterName, role, m.obj())
	require.NoError(f.T, err)
	return m
}

// run creates the machines and waits until they are Ready.
func (f *fixture) run(role capitest.Role, machines ...*machine) {
	f.T.Helper()
	for _, m := range machines {
		f.createMachine(m, role)
	}
	f.Settle()
	for _, m := range machines {
		f.RequireReady(m.obj())
	}
}

// runWorker brings up the cluster with one worker.
func (f *fixture) runWorker() *machine {
	f.T.Helper()
	f.bringUp()
	m := f.newMachine("worker")
	f.run(capitest.Worker, m)
	return m
}

// runControlPlane brings up the cluster with machines cp-0, cp-1 and so on, and initializes it.
func (f *fixture) runControlPlane(size int) []*machine {
	f.T.Helper()
	f.bringUp()
	var machines []*machine
	for i := range size {
		machines = append(machines, f.newMachine(fmt.Sprint("cp-", i)))
	}
	f.initializeControlPlane()
	f.run(capitest.ControlPlane, machines...)
	f.RequireReady(f.infra)
	return machines
}

// playCore lets the stand-in for core run between passes.
func (f *fixture) playCore() {
	f.StandIn(func() { require.NoError(f.T, capitest.Step(f.Context(), f.Client, f.infra.Namespace)) })
}

// members names the pool's members, sorted.
func (f *fixture) members() []string {
	names := []string{}
	for _, member := range f.project.List(sim.Members) {
		names = append(names, member.Name)
	}
	slices.Sort(names)
	return names
}

func (f *fixture) named(kind sim.Kind, name string) sim.Resource {
	f.T.Helper()
	found := slices.DeleteFunc(f.project.List(kind), func(r sim.Resource) bool { return r.Name != name })
	require.Len(f.T, found, 1, "%s named %s", kind, name)
	return found[0]
}
