package remote

import (
	"fmt"
	"strings"
)

// The states that load balancers and servers share.
const (
	Changing = "changing"
	Running  = "running"
)

// Ref is how a reply names another resource. A null one is the zero Ref.
type Ref struct {
	UUID string `json:"uuid"`
}

// Slug is how a reply names a zone or a region.
type Slug struct {
	Slug string `json:"slug"`
}

// Address is an IP address of a server or a load balancer.
type Address struct {
	Version int    `json:"version"`
	Address string `json:"address"`
}

// Network is a private network.
type Network struct {
	Meta
	Zone    Slug `json:"zone"`
	Subnets []struct {
		UUID string `json:"uuid"`
		CIDR string `json:"cidr"`
	} `json:"subnets"`
}

// Subnet is the address range of a network.
type Subnet struct {
	Meta
	Network Ref    `json:"network"`
	CIDR    string `json:"cidr"`
}

// LoadBalancer is a load balancer without its parts.
type LoadBalancer struct {
	Meta
	Status string    `json:"status"`
	VIPs   []Address `json:"vip_addresses"`
}

// State is the status and the addresses.
func (l LoadBalancer) State() string { return fmt.Sprint(l.Status, l.VIPs) }

// Pool is a load balancer's set of members.
type Pool struct {
	Meta
	LoadBalancer Ref `json:"load_balancer"`
}

// Listener sends one port of a load balancer to a pool.
type Listener struct {
	Meta
	LoadBalancer Ref `json:"load_balancer"`
	// Pool is empty if the listener outlived it.
	Pool Ref   `json:"pool"`
	Port int32 `json:"protocol_port"`
}

// State is the pool and the port.
func (l Listener) State() string { return fmt.Sprint(l.Pool, l.Port) }

// Member is an address in a pool. It outlives the server that had the address.
type Member struct {
	Meta
	Address       string `json:"address"`
	Subnet        Ref    `json:"subnet"`
	Port          int32  `json:"protocol_port"`
	Enabled       bool   `json:"enabled"`
	MonitorStatus string `json:"monitor_status"`
}

// Down reports whether the member fails its health check.
func (m Member) Down() bool { return m.MonitorStatus == "down" }

// State is the name, and whether the member gets traffic.
func (m Member) State() string { return fmt.Sprint(m.Name, m.Enabled, m.Down()) }

// Monitor is the health check of a pool.
type Monitor struct {
	Meta
	Pool Ref `json:"pool"`
	Check
}

// Check holds the values of a health check.
type Check struct {
	DelayS        int `json:"delay_s,omitempty"`
	TimeoutS      int `json:"timeout_s,omitempty"`
	UpThreshold   int `json:"up_threshold,omitempty"`
	DownThreshold int `json:"down_threshold,omitempty"`
}

// State is the check's values.
func (m Monitor) State() string { return fmt.Sprint(m.Check) }

// FloatingIP is a public address that can move between servers and load balancers.
type FloatingIP struct {
	Meta
	// Network is the address with a prefix length, such as 192.0.2.7/32.
	Network string `json:"network"`
	// Region is empty for a global address.
	Region       Slug `json:"region"`
	LoadBalancer Ref  `json:"load_balancer"`
	Server       Ref  `json:"server"`
}

// ID is the bare address.
func (f FloatingIP) ID() string {
	address, _, _ := strings.Cut(f.Network, "/")
	return address
}

// State is the target.
func (f FloatingIP) State() string { return fmt.Sprint(f.LoadBalancer, f.Server) }

// ServerGroup keeps its servers on different hosts.
type ServerGroup struct {
	Meta
	Zone    Slug  `json:"zone"`
	Servers []Ref `json:"servers"`
}

// Full reports whether the group holds the four servers that the API allows.
func (g ServerGroup) Full() bool { return len(g.Servers) >= 4 }

// Server is a virtual machine.
type Server struct {
	Meta
	Status     string      `json:"status"`
	Groups     []Ref       `json:"server_groups"`
	Interfaces []Interface `json:"interfaces"`
}

// Interface is a server's network interface. Its type is public or private.
type Interface struct {
	Type      string    `json:"type"`
	Addresses []Address `json:"addresses"`
}

// State is the status, the addresses and the tags.
func (s Server) State() string { return fmt.Sprintf("%s %v %q", s.Status, s.Interfaces, s.Tags) }

// Flavor is a size of server.
type Flavor struct {
	Meta
	Slug     string `json:"slug"`
	VCPUs    int64  `json:"vcpu_count"`
	MemoryGB int64  `json:"memory_gb"`
	GPU      struct {
		Count int64 `json:"count"`
	} `json:"gpu"`
}

// ID is the slug.
func (f Flavor) ID() string { return f.Slug }
