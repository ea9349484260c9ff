package remote

// Public stands for the internet where a request takes a network's UUID.
const Public = "public"

// NetworkRequest creates a network.
type NetworkRequest struct {
	Name string `json:"name"`
	Zone string `json:"zone"`
	// AutoSubnet is always sent, because the API's default is true.
	AutoSubnet bool `json:"auto_create_ipv4_subnet"`
	Tags       Tags `json:"tags"`
}

// SubnetRequest creates a subnet.
type SubnetRequest struct {
	Network string `json:"network"`
	CIDR    string `json:"cidr"`
	Gateway string `json:"gateway_address,omitempty"`
	Tags    Tags   `json:"tags"`
}

// LoadBalancerRequest creates a load balancer. Without VIPs it gets public addresses.
type LoadBalancerRequest struct {
	Name   string       `json:"name"`
	Zone   string       `json:"zone"`
	Flavor string       `json:"flavor"`
	VIPs   []VIPRequest `json:"vip_addresses,omitempty"`
	Tags   Tags         `json:"tags"`
}

// VIPRequest asks for a private address.
type VIPRequest struct {
	Subnet  string `json:"subnet"`
	Address string `json:"address,omitempty"`
}

// PoolRequest creates a pool.
type PoolRequest struct {
	Name         string `json:"name"`
	LoadBalancer string `json:"load_balancer"`
	Algorithm    string `json:"algorithm"`
	Protocol     string `json:"protocol"`
	Tags         Tags   `json:"tags"`
}

// ListenerRequest creates a listener.
type ListenerRequest struct {
	Name     string `json:"name"`
	Pool     string `json:"pool"`
	Protocol string `json:"protocol"`
	Port     int32  `json:"protocol_port"`
	Tags     Tags   `json:"tags"`
}

// MemberRequest creates a member. Its address, subnet and port cannot be changed later.
type MemberRequest struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Subnet  string `json:"subnet"`
	Port    int32  `json:"protocol_port"`
	Tags    Tags   `json:"tags"`
}

// MonitorRequest creates a health monitor.
type MonitorRequest struct {
	Pool string `json:"pool"`
	Type string `json:"type"`
	Check
	Tags Tags `json:"tags"`
}

// FloatingIPRequest creates a floating IP that points at a load balancer.
type FloatingIPRequest struct {
	Version      int    `json:"ip_version"`
	Region       string `json:"region"`
	LoadBalancer string `json:"load_balancer"`
	Tags         Tags   `json:"tags"`
}

// ServerGroupRequest creates a server group.
type ServerGroupRequest struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Zone string `json:"zone"`
	Tags Tags   `json:"tags"`
}

// ServerRequest creates a server.
type ServerRequest struct {
	Name         string `json:"name"`
	Flavor       string `json:"flavor"`
	Image        string `json:"image"`
	Zone         string `json:"zone"`
	VolumeSizeGB int    `json:"volume_size_gb,omitempty"`
	// SSHKeys is always []: the API refuses null, and keys come with the user data.
	SSHKeys    [0]string          `json:"ssh_keys"`
	UserData   string             `json:"user_data"`
	UseIPv6    *bool              `json:"use_ipv6,omitempty"`
	Interfaces []InterfaceRequest `json:"interfaces"`
	Groups     []string           `json:"server_groups,omitempty"`
	Tags       Tags               `json:"tags"`
}

// InterfaceRequest asks for an interface on a network, or on Public.
type InterfaceRequest struct {
	Network string `json:"network"`
}

// Patch holds the fields that the operator changes, of any kind. Zero ones are not sent.
type Patch struct {
	Port         int32  `json:"protocol_port,omitempty"`
	Enabled      bool   `json:"enabled,omitempty"`
	LoadBalancer string `json:"load_balancer,omitempty"`
	Server       string `json:"server,omitempty"`
	Check
	// Tags replaces all of a resource's tags. An empty map that is not nil clears them.
	Tags Tags `json:"tags,omitzero"`
}
