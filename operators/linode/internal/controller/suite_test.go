package controller_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/internal/app"
	"github.com/quintet-operators/quintet/operators/linode/internal/remote"
	"github.com/quintet-operators/quintet/operators/linode/sim"
	"github.com/quintet-operators/quintet/shared/capi/capitest"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/testkit"
)

const (
	token  = "token-of-the-team"
	region = "us-ord"
	// The Cluster and its LinodeCluster have different names, as they often do.
	clusterName = "shop"
	infraName   = "shop-infra"
	ownerID     = "quintet.dev/owner-id"
)

var suite = &testkit.Suite{Operator: app.Operator, CRDs: capitest.CRDs}

func TestMain(m *testing.M) { os.Exit(suite.Main(m)) }

// site is a world with a simulated Linode and a stand-in for Cluster API core.
type site struct {
	*testkit.World
	cloud   *sim.Cloud
	account *sim.Account
	// fail, if set, may answer a call in place of the cloud.
	fail    func(http.ResponseWriter, *http.Request) bool
	cluster *clusterv1.Cluster
	lc      *v1alpha2.LinodeCluster
}

// slowCloud makes an instance's jobs take time.
var slowCloud = sim.Options{Provision: 3 * time.Second, Boot: 3 * time.Second, Disk: 2 * time.Second}

func newSite(t *testing.T, options sim.Options) *site {
	t.Parallel()
	return siteIn(suite.World(t), options)
}

func siteIn(w *testkit.World, options sim.Options) *site {
	s := bareSite(w, options)
	w.StandIn(func() { require.NoError(w.T, capitest.Step(w.Context(), w.Client, w.Namespace)) })
	return s
}

// bareSite has no stand-in for core.
func bareSite(w *testkit.World, options sim.Options) *site {
	s := &site{World: w, cloud: sim.New(w.Clock, options)}
	s.account, w.Patience = s.cloud.Account(token), 45*time.Second
	w.Serve("api.linode.com", http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if s.fail == nil || !s.fail(rw, r) {
			s.cloud.ServeHTTP(rw, r)
		}
	}))
	w.Create(secret("linode", "apiToken", token+"\n"))
	return s
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

func secret(name string, pairs ...string) *corev1.Secret {
	s := &corev1.Secret{ObjectMeta: named(name), StringData: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		s.StringData[pair[0]] = pair[1]
	}
	return s
}

func credentials() *v1alpha2.SecretReference { return &v1alpha2.SecretReference{Name: "linode"} }

func ref(name string) *v1alpha2.ObjectReference { return &v1alpha2.ObjectReference{Name: name} }

func linodeCluster() *v1alpha2.LinodeCluster {
	return &v1alpha2.LinodeCluster{ObjectMeta: named(infraName), Spec: v1alpha2.LinodeClusterSpec{Region: region, CredentialsRef: credentials()}}
}

func externalCluster() *v1alpha2.LinodeCluster {
	lc := linodeCluster()
	lc.Spec.Network.LoadBalancerType = "external"
	lc.Spec.ControlPlaneEndpoint = v1alpha2.APIEndpoint{Host: "api.example", Port: 6443}
	return lc
}

func linodeMachine(name string) *v1alpha2.LinodeMachine {
	return &v1alpha2.LinodeMachine{ObjectMeta: named(name), Spec: v1alpha2.LinodeMachineSpec{Region: region, Type: "g6-standard-2"}}
}

func linodeVPC(name string) *v1alpha2.LinodeVPC {
	return &v1alpha2.LinodeVPC{ObjectMeta: named(name), Spec: v1alpha2.LinodeVPCSpec{
		Region: region, CredentialsRef: credentials(), Subnets: []v1alpha2.VPCSubnet{{Label: "nodes", IPv4: "10.1.0.0/16"}},
	}}
}

func linodeFirewall(name string) *v1alpha2.LinodeFirewall {
	return &v1alpha2.LinodeFirewall{ObjectMeta: named(name), Spec: v1alpha2.LinodeFirewallSpec{
		CredentialsRef: credentials(), Enabled: true, InboundPolicy: "DROP",
		InboundRules: []v1alpha2.FirewallRule{{
			Action: "ACCEPT", Label: "ssh", Protocol: "TCP", Ports: "22", Addresses: &v1alpha2.NetworkAddresses{IPv4: []string{"192.0.2.7"}},
		}},
	}}
}

func linodeGroup(name string) *v1alpha2.LinodePlacementGroup {
	return &v1alpha2.LinodePlacementGroup{ObjectMeta: named(name), Spec: v1alpha2.LinodePlacementGroupSpec{Region: region, CredentialsRef: credentials()}}
}

func disk(label, size string) *v1alpha2.InstanceDisk {
	return &v1alpha2.InstanceDisk{Label: label, Size: resource.MustParse(size)}
}

// addCluster creates the Cluster and its LinodeCluster.
func (s *site) addCluster(lc *v1alpha2.LinodeCluster) {
	s.T.Helper()
	lc.Namespace, s.lc = s.Namespace, lc
	var err error
	s.cluster, err = capitest.NewCluster(s.Context(), s.Client, clusterName, lc)
	require.NoError(s.T, err)
}

// withCluster also waits for it to be Ready.
func (s *site) withCluster(lc *v1alpha2.LinodeCluster) *site {
	s.T.Helper()
	s.addCluster(lc)
	s.Settle()
	s.RequireReady(lc)
	return s
}

// addMachine creates a LinodeMachine with its Machine and bootstrap Secret.
func (s *site) addMachine(role capitest.Role, m *v1alpha2.LinodeMachine) *clusterv1.Machine {
	s.T.Helper()
	m.Namespace = s.Namespace
	machine, err := capitest.NewMachine(s.Context(), s.Client, clusterName, role, m)
	require.NoError(s.T, err)
	return machine
}

// run adds a worker and waits for it to be Ready.
func (s *site) run(m *v1alpha2.LinodeMachine) *v1alpha2.LinodeMachine {
	s.T.Helper()
	s.addMachine(capitest.Worker, m)
	s.Settle()
	s.RequireReady(m)
	return m
}

// apply creates objects that need no owner, and waits for them to be Ready.
func (s *site) apply(objects ...driver.Object) {
	s.T.Helper()
	for _, obj := range objects {
		s.Create(obj)
	}
	s.Settle()
	s.RequireReady(objects...)
}

// remove deletes objects and waits for them to go.
func (s *site) remove(objects ...client.Object) {
	s.T.Helper()
	s.Delete(objects...)
	s.Settle()
	for _, obj := range objects {
		require.False(s.T, s.Refresh(obj), "%s is still there: %+v", obj.GetName(), obj)
	}
}

// forceOut deletes an object without its finalizers.
func (s *site) forceOut(obj client.Object) {
	s.T.Helper()
	s.Edit(obj, func() { obj.SetFinalizers(nil) })
	s.Delete(obj)
}

func (s *site) setBootstrapData(machine, data string) {
	s.T.Helper()
	bootstrap := secret(machine)
	s.Edit(bootstrap, func() { bootstrap.Data["value"] = []byte(data) })
}

// byHand changes the cloud behind the operator's back, and returns the ID in the reply.
func (s *site) byHand(method, path, body string, pathArgs ...any) int {
	s.T.Helper()
	id, err := s.account.ByHand(method, fmt.Sprintf(path, pathArgs...), body)
	require.NoError(s.T, err)
	return id
}

// foreignInstance makes an instance that is not the operator's. extra is more of the request's JSON, with a leading comma.
func (s *site) foreignInstance(label, extra string) int {
	s.T.Helper()
	return s.byHand("POST", "linode/instances", fmt.Sprintf(
		`{"label":%q,"region":%q,"type":"g6-standard-2","image":"linode/debian12","root_pass":"a-long-password","private_ip":true%s}`, label, region, extra))
}

func (s *site) foreignFirewall(label string) int {
	s.T.Helper()
	return s.byHand("POST", "networking/firewalls", fmt.Sprintf(`{"label":%q,"rules":{"inbound_policy":"DROP","outbound_policy":"DROP"}}`, label))
}

func (s *site) foreignVPC(label, subnets string) int {
	s.T.Helper()
	return s.byHand("POST", "vpcs", fmt.Sprintf(`{"label":%q,"region":%q,"description":"by hand","subnets":[%s]}`, label, region, subnets))
}

func (s *site) foreignBalancer(label string, tags ...string) int {
	s.T.Helper()
	encoded, err := json.Marshal(tags)
	require.NoError(s.T, err)
	return s.byHand("POST", "nodebalancers", fmt.Sprintf(`{"label":%q,"region":%q,"tags":%s}`, label, region, encoded))
}

func (s *site) instance(label string) sim.Instance {
	s.T.Helper()
	all := s.account.Instances()
	at := slices.IndexFunc(all, func(i sim.Instance) bool { return i.Label == label })
	require.GreaterOrEqual(s.T, at, 0, "no instance %s", label)
	return all[at]
}

// firewallOf returns the label of the firewall that protects something, or "".
func (s *site) firewallOf(id int) string {
	for _, f := range s.account.Firewalls() {
		if slices.ContainsFunc(f.Entities, func(e sim.Entity) bool { return e.ID == id }) {
			return f.Label
		}
	}
	return ""
}

// backends gives, for each port of the newest NodeBalancer, the labels of the instances behind it.
func (s *site) backends() map[int][]string {
	all, labels := s.account.NodeBalancers(), map[string]string{}
	if len(all) == 0 {
		return nil
	}
	for _, i := range s.account.Instances() {
		labels[i.IPv4[len(i.IPv4)-1]] = i.Label
	}
	ports := map[int][]string{}
	for _, port := range all[len(all)-1].Ports {
		ports[port.Port] = []string{}
		for _, node := range port.Nodes {
			label := labels[strings.TrimSuffix(node.Address, fmt.Sprintf(":%d", port.Port))]
			ports[port.Port] = append(ports[port.Port], cmp.Or(label, node.Address))
		}
		slices.Sort(ports[port.Port])
	}
	return ports
}

func (s *site) secretFinalizers(name string) []string {
	held := secret(name)
	s.Refresh(held)
	return slices.Sorted(slices.Values(held.Finalizers))
}

// count tells how often the cloud has had a route, such as "POST vpcs".
func (s *site) count(route string) int {
	return len(slices.DeleteFunc(s.account.Calls(), func(c sim.Call) bool { return c.Route != route }))
}

// refuse has the cloud answer a route with an error, until s.fail is cleared. It returns a count of those answers.
func (s *site) refuse(route string, code int, field, reason string) *int {
	count := new(int)
	s.fail = func(w http.ResponseWriter, r *http.Request) bool {
		if remote.Operation(r) != route {
			return false
		}
		*count++
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(map[string]any{"errors": []any{map[string]string{"field": field, "reason": reason}}})
		return true
	}
	return count
}

func (s *site) eventMessages(reason string) string {
	var messages []string
	for _, e := range s.Events() {
		if e.Reason == reason {
			messages = append(messages, e.Message)
		}
	}
	return strings.Join(messages, "\n")
}
