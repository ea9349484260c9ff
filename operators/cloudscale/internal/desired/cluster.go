// Package desired turns specs into requests, and what was observed into the next steps. It does no I/O.
package desired

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/remote"
)

const (
	defaultCIDR           = "172.18.0.0/24"
	defaultBalancerFlavor = "lb-standard"
	smallestSubnetBits    = 24
	tcp                   = "tcp"
)

// Cluster is a CloudscaleCluster's spec with every default applied.
type Cluster struct {
	infrav1.CloudscaleClusterSpec
	Namespace string
	// Name is the CloudscaleCluster's and Owner is the Cluster's. They differ under a ClusterClass.
	Name, Owner string
}

// ClusterOf applies the defaults that the CRD cannot. It leaves obj as it is.
func ClusterOf(obj *infrav1.CloudscaleCluster, owner string) Cluster {
	c := Cluster{CloudscaleClusterSpec: *obj.Spec.DeepCopy(), Namespace: obj.Namespace, Name: obj.Name, Owner: owner}
	c.Zone = cmp.Or(c.Zone, c.Region+"1")
	if len(c.Networks) == 0 {
		c.Networks = []infrav1.Network{{Name: obj.Name, CIDR: defaultCIDR}}
	}
	// Upstream's CRD, which may still be installed during a takeover, leaves these to a webhook.
	lb, check := &c.ControlPlaneLoadBalancer, &c.ControlPlaneLoadBalancer.HealthMonitor
	lb.Flavor, lb.Algorithm, lb.APIServerPort = cmp.Or(lb.Flavor, defaultBalancerFlavor), cmp.Or(lb.Algorithm, "round_robin"), cmp.Or(lb.APIServerPort, 6443)
	check.DelayS, check.TimeoutS = cmp.Or(check.DelayS, 5), cmp.Or(check.TimeoutS, 3)
	check.UpThreshold, check.DownThreshold = cmp.Or(check.UpThreshold, 2), cmp.Or(check.DownThreshold, 3)
	return c
}

// Validate checks what the schema cannot. Its error names the field.
func (c Cluster) Validate() error {
	for i, network := range c.Networks {
		if err := validateRange(network); err != nil {
			return fmt.Errorf("spec.networks[%d].%w", i, err)
		}
	}
	if address := c.ExistingFloatingIP(); address != "" {
		if parsed, err := netip.ParseAddr(address); err != nil || parsed.Zone() != "" {
			return fmt.Errorf("spec.floatingIP.address: %q is not an IP address; give it without a prefix length", address)
		}
	}
	return cmp.Or(
		c.hasNetwork("spec.controlPlaneLoadBalancer.network", c.ControlPlaneLoadBalancer.Network),
		c.hasNetwork("spec.controlPlaneLoadBalancer.poolMemberNetwork", c.ControlPlaneLoadBalancer.PoolMemberNetwork),
	)
}

func validateRange(network infrav1.Network) error {
	if network.UUID != "" {
		return nil
	}
	prefix, err := netip.ParsePrefix(network.CIDR)
	switch {
	case err != nil || !prefix.Addr().Is4():
		return fmt.Errorf("cidr: %q is not an IPv4 range such as 10.0.0.0/24", network.CIDR)
	case prefix != prefix.Masked():
		return fmt.Errorf("cidr: %s does not start at the first address of its range, as %s does", prefix, prefix.Masked())
	case prefix.Bits() > smallestSubnetBits:
		return fmt.Errorf("cidr: %s is too small; a subnet is /%d or larger", prefix, smallestSubnetBits)
	case network.GatewayAddress != "" && !contains(network.CIDR, network.GatewayAddress):
		return fmt.Errorf("gatewayAddress: %q is not an address in %s", network.GatewayAddress, prefix)
	}
	return nil
}

func (c Cluster) hasNetwork(field, name string) error {
	var names []string
	for _, network := range c.Networks {
		names = append(names, network.Name)
	}
	if name == "" || slices.Contains(names, name) {
		return nil
	}
	return fmt.Errorf("%s: CloudscaleCluster %s has no network %q, only %q", field, c.Name, name, names)
}

// Balanced reports whether the cluster has a load balancer.
func (c Cluster) Balanced() bool {
	return c.ControlPlaneLoadBalancer.Enabled == nil || *c.ControlPlaneLoadBalancer.Enabled
}

// ExistingFloatingIP is the address of the user's own floating IP, as the API writes it, or "".
func (c Cluster) ExistingFloatingIP() string {
	if c.FloatingIP == nil {
		return ""
	}
	return Canonical(c.FloatingIP.Address)
}

// NetworkRequest creates a managed network, without the automatic subnet.
func (c Cluster) NetworkRequest(name string) remote.NetworkRequest {
	return remote.NetworkRequest{Name: name, Zone: c.Zone, Tags: c.tags(c.NetworkTag(name))}
}

// SubnetRequest creates the one subnet of a managed network.
func (c Cluster) SubnetRequest(network infrav1.Network, networkID string) remote.SubnetRequest {
	return remote.SubnetRequest{Network: networkID, CIDR: network.CIDR, Gateway: network.GatewayAddress, Tags: c.tags(c.NetworkTag(network.Name))}
}

// BalancerRequest creates the load balancer. A private one asks for the endpoint's address, so that a lost one comes back there.
func (c Cluster) BalancerRequest(networks []infrav1.NetworkStatus) remote.LoadBalancerRequest {
	request := remote.LoadBalancerRequest{Name: c.Name + "-cp-lb", Zone: c.Zone, Flavor: c.ControlPlaneLoadBalancer.Flavor, Tags: c.tags(c.Tag())}
	if name := c.ControlPlaneLoadBalancer.Network; name != "" {
		network := RecordedNetwork(networks, name)
		request.VIPs = []remote.VIPRequest{{Subnet: network.SubnetID}}
		if contains(network.CIDR, c.ControlPlaneEndpoint.Host) {
			request.VIPs[0].Address = c.ControlPlaneEndpoint.Host
		}
	}
	return request
}

// PoolRequest creates the pool.
func (c Cluster) PoolRequest(balancer string) remote.PoolRequest {
	return remote.PoolRequest{
		Name: c.Name + "-cp-pool", LoadBalancer: balancer, Algorithm: c.ControlPlaneLoadBalancer.Algorithm, Protocol: tcp, Tags: c.tags(c.Tag()),
	}
}

// ListenerRequest creates the listener.
func (c Cluster) ListenerRequest(pool string) remote.ListenerRequest {
	return remote.ListenerRequest{
		Name: c.Name + "-cp-listener", Pool: pool, Protocol: tcp, Port: c.ControlPlaneLoadBalancer.APIServerPort, Tags: c.tags(c.Tag()),
	}
}

// MonitorRequest creates the health monitor.
func (c Cluster) MonitorRequest(pool string) remote.MonitorRequest {
	return remote.MonitorRequest{Pool: pool, Type: tcp, Check: remote.Check(c.ControlPlaneLoadBalancer.HealthMonitor), Tags: c.tags(c.Tag())}
}

// CheckChanges returns the wanted values that differ, and their names in the spec.
func CheckChanges(have, want remote.Check) (changes remote.Check, fields []string) {
	differing := func(field string, have, want int) int {
		if have == want {
			return 0
		}
		fields = append(fields, field)
		return want
	}
	changes.DelayS = differing("delayS", have.DelayS, want.DelayS)
	changes.TimeoutS = differing("timeoutS", have.TimeoutS, want.TimeoutS)
	changes.UpThreshold = differing("upThreshold", have.UpThreshold, want.UpThreshold)
	changes.DownThreshold = differing("downThreshold", have.DownThreshold, want.DownThreshold)
	return changes, fields
}

// FloatingIPRequest creates the managed floating IP, pointing at the load balancer.
func (c Cluster) FloatingIPRequest(balancer string) remote.FloatingIPRequest {
	request := remote.FloatingIPRequest{Version: 4, Region: c.Region, LoadBalancer: balancer, Tags: c.tags(c.Tag())}
	if c.FloatingIP.IPFamily == "IPv6" {
		request.Version = 6
	}
	return request
}

// GroupRequest creates a server group.
func (c Cluster) GroupRequest(name string) remote.ServerGroupRequest {
	return remote.ServerGroupRequest{Name: name, Type: "anti-affinity", Zone: c.Zone, Tags: c.tags(c.Tag())}
}

// RecordedNetwork returns the entry of that name, or for "" the first. One that is missing has only its name.
func RecordedNetwork(networks []infrav1.NetworkStatus, name string) infrav1.NetworkStatus {
	for _, network := range networks {
		if name == "" || network.Name == name {
			return network
		}
	}
	return infrav1.NetworkStatus{Name: name}
}

// Canonical writes an IP address in its shortest form, and leaves other text as it is.
func Canonical(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String()
	}
	return host
}

func contains(cidr, ip string) bool {
	prefix, prefixErr := netip.ParsePrefix(cidr)
	address, addressErr := netip.ParseAddr(ip)
	return prefixErr == nil && addressErr == nil && prefix.Contains(address)
}
