package desired

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/linode/linodego"
	"k8s.io/utils/ptr"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
)

// The load balancer types that make no NodeBalancer.
const (
	LoadBalancerDNS      = "dns"
	LoadBalancerExternal = "external"
)

// External reports whether someone else provides a cluster's endpoint.
func External(spec v1alpha2.LinodeClusterSpec) bool {
	return spec.Network.LoadBalancerType == LoadBalancerExternal ||
		(spec.ControlPlaneEndpoint.Host != "" && ptr.Deref(spec.Network.NodeBalancerID, 0) == 0)
}

// CheckCluster finds the faults of a cluster that need no look at the cloud.
func CheckCluster(spec v1alpha2.LinodeClusterSpec) error {
	if spec.VPCID != nil && spec.VPCRef != nil {
		return errVPCTwice
	}
	for n, extra := range spec.Network.AdditionalPorts {
		if extra.Port == APIPort(spec.Network) {
			return fmt.Errorf("spec.network.additionalPorts[%d]: %d is the port of the API servers", n, extra.Port)
		}
	}
	_, err := URLLifetime(spec.ObjectStore)
	return err
}

// URLLifetime is how long the signed URL of a machine's bootstrap data works.
func URLLifetime(store *v1alpha2.ObjectStore) (time.Duration, error) {
	if store == nil || store.PresignedURLDuration == "" {
		return 15 * time.Minute, nil
	}
	d, err := time.ParseDuration(store.PresignedURLDuration)
	if err != nil || d < time.Second || d > 7*24*time.Hour {
		return 0, fmt.Errorf("spec.objectStore.presignedURLDuration: %q is not a duration from 1s to 168h", store.PresignedURLDuration)
	}
	return d, nil
}

// APIPort is the port of a cluster's API servers.
func APIPort(network v1alpha2.NetworkSpec) int {
	return cmp.Or(network.APIServerLoadBalancerPort, 6443)
}

// Ports returns the ports that a NodeBalancer forwards, that of the API servers first.
func Ports(network v1alpha2.NetworkSpec) []v1alpha2.NodeBalancerPort {
	api := v1alpha2.NodeBalancerPort{Port: APIPort(network), NodeBalancerConfigID: network.APIServerNodeBalancerConfigID}
	return append([]v1alpha2.NodeBalancerPort{api}, network.AdditionalPorts...)
}

// FindConfig returns the NodeBalancer config of one of the ports. Ports are
// unique, so a config that has the port wins. Otherwise the recorded one is
// moved to it, unless that serves another of the ports.
func FindConfig(have []linodego.NodeBalancerConfig, ports []v1alpha2.NodeBalancerPort, port v1alpha2.NodeBalancerPort) (linodego.NodeBalancerConfig, bool) {
	at := slices.IndexFunc(have, func(c linodego.NodeBalancerConfig) bool { return c.Port == port.Port })
	if at < 0 {
		at = slices.IndexFunc(have, func(c linodego.NodeBalancerConfig) bool {
			return c.ID == ptr.Deref(port.NodeBalancerConfigID, 0) &&
				!slices.ContainsFunc(ports, func(other v1alpha2.NodeBalancerPort) bool { return other.Port == c.Port })
		})
	}
	if at < 0 {
		return linodego.NodeBalancerConfig{}, false
	}
	return have[at], true
}

// Config returns the settings of a port.
func Config(port int) linodego.NodeBalancerConfigCreateOptions {
	return linodego.NodeBalancerConfigCreateOptions{
		Port: port, Protocol: linodego.ProtocolTCP, Algorithm: linodego.AlgorithmRoundRobin, Check: linodego.CheckConnection,
	}
}

// ConfigChanges names the settings of a config that differ from those of a port.
func ConfigChanges(have linodego.NodeBalancerConfig, port int) []string {
	want := Config(port)
	var fields []string
	for field, differs := range map[string]bool{
		"port": have.Port != want.Port, "protocol": have.Protocol != want.Protocol,
		"algorithm": have.Algorithm != want.Algorithm, "check": have.Check != want.Check,
	} {
		if differs {
			fields = append(fields, field)
		}
	}
	return set(fields)
}

// Backends are the control-plane machines as a NodeBalancer sees them.
type Backends struct {
	// Addresses are those of the machines that can be reached.
	Addresses []string
	// Unreachable names the machines that have addresses, but no private one.
	Unreachable []string
	// Incomplete is set while a machine has an instance and has yet to report its
	// addresses, as after a move. Any node may then be that machine's.
	Incomplete bool
}

// BackendsOf sorts a cluster's control-plane machines.
func BackendsOf(machines []v1alpha2.LinodeMachine) Backends {
	var b Backends
	for _, m := range machines {
		switch address := PrivateAddress(m.Status.Addresses); {
		case !m.DeletionTimestamp.IsZero():
		case address != "":
			b.Addresses = append(b.Addresses, address)
		case len(m.Status.Addresses) > 0:
			b.Unreachable = append(b.Unreachable, m.Name)
		case m.Spec.ProviderID != "":
			b.Incomplete = true
		}
	}
	b.Addresses, b.Unreachable = set(b.Addresses), set(b.Unreachable)
	return b
}

// NodeChanges are the calls that give a port exactly one accepting node for each backend.
type NodeChanges struct {
	Add            []linodego.NodeBalancerNodeCreateOptions
	Accept, Remove []linodego.NodeBalancerNode
}

// None reports whether the nodes are right already.
func (c NodeChanges) None() bool { return len(c.Add)+len(c.Accept)+len(c.Remove) == 0 }

// Nodes compares the nodes of a port with the backends.
func (b Backends) Nodes(have []linodego.NodeBalancerNode, port int, clusterName string) NodeChanges {
	var changes NodeChanges
	var missing []string
	for _, address := range b.Addresses {
		missing = append(missing, fmt.Sprintf("%s:%d", address, port))
	}
	for _, node := range have {
		at := slices.Index(missing, node.Address)
		if at < 0 {
			if !b.Incomplete {
				changes.Remove = append(changes.Remove, node)
			}
			continue
		}
		missing = slices.Delete(missing, at, at+1)
		if node.Mode != linodego.ModeAccept {
			changes.Accept = append(changes.Accept, node)
		}
	}
	label := cut(clusterName, NodeBalancerLabel.most)
	if len(label) < NodeBalancerLabel.least {
		label += "-cp"
	}
	for _, address := range missing {
		changes.Add = append(changes.Add, linodego.NodeBalancerNodeCreateOptions{Address: address, Label: label, Mode: linodego.ModeAccept})
	}
	return changes
}
