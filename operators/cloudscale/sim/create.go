package sim

import (
	"cmp"
	"maps"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

const (
	defaultZone   = "rma1"
	smallestDisk  = 10
	serversAGroup = 4
)

var hostName = regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?)*$`)

func (p *Project) create(kind Kind, req request) (*Resource, *refusal) {
	fill := map[Kind]func(*Resource, request) *refusal{
		Networks: p.newNetwork, Subnets: p.newSubnet,
		LoadBalancers: p.newBalancer, Pools: p.newPool, Members: p.newMember, Listeners: p.newListener, Monitors: p.newMonitor,
		FloatingIPs: p.newFloatingIP, ServerGroups: p.newGroup, Servers: p.newServer,
	}[kind]
	if fill == nil {
		return nil, notFound()
	}
	r := &Resource{Kind: kind, ID: req.UUID, Name: req.Name, Tags: map[string]string{}}
	maps.Copy(r.Tags, req.Tags)
	if refused := fill(r, req); refused != nil {
		return nil, refused
	}
	p.store(r)
	if kind == Networks && (req.AutoSubnet == nil || *req.AutoSubnet) {
		p.store(&Resource{Kind: Subnets, Parent: r.ID, CIDR: "172.16.0.0/24", Tags: map[string]string{}})
	}
	return r, nil
}

func (p *Project) newNetwork(r *Resource, req request) *refusal {
	r.Zone = cmp.Or(req.Zone, defaultZone)
	return cmp.Or(required("name", r.Name != ""), validZone(r.Zone))
}

func (p *Project) newSubnet(r *Resource, req request) *refusal {
	r.Parent, r.CIDR, r.Gateway = req.Network, req.CIDR, req.Gateway
	prefix, err := netip.ParsePrefix(req.CIDR)
	if err != nil || !prefix.Addr().Is4() || prefix != prefix.Masked() || prefix.Bits() > 24 {
		return invalid("cidr", "Give an IPv4 range that is /24 or larger.")
	}
	if r.Gateway != "" && !within(r.CIDR, r.Gateway) {
		return invalid("gateway_address", "The gateway must be in the subnet.")
	}
	return cmp.Or(p.exists("network", Networks, r.Parent), p.unique(r, "The network already has a subnet.", always))
}

func (p *Project) newBalancer(r *Resource, req request) *refusal {
	r.Zone, r.Flavor, r.busyUntil = cmp.Or(req.Zone, defaultZone), req.Flavor, p.now().Add(p.cloud.options.Startup)
	if refused := cmp.Or(required("name", r.Name != ""), validZone(r.Zone), oneOf("flavor", r.Flavor, "lb-standard")); refused != nil {
		return refused
	}
	if len(req.VIPs) == 0 {
		r.Addresses = []Address{p.publicAddress(6), p.publicAddress(4)}
		return nil
	}
	if len(req.VIPs) > 1 {
		return invalid("vip_addresses", "Give one address.")
	}
	address, refused := p.lease("vip_addresses", req.VIPs[0].Subnet, r.Zone, req.VIPs[0].Address)
	r.Addresses = []Address{address}
	return refused
}

func (p *Project) newPool(r *Resource, req request) *refusal {
	r.Parent, r.Algorithm = req.LoadBalancer, req.Algorithm
	return cmp.Or(
		required("name", r.Name != ""),
		p.exists("load_balancer", LoadBalancers, r.Parent),
		oneOf("algorithm", r.Algorithm, "round_robin", "least_connections", "source_ip"),
		oneOf("protocol", req.Protocol, "tcp"),
	)
}

func (p *Project) newMember(r *Resource, req request) *refusal {
	r.Parent, r.Port, r.Disabled = req.Pool, req.Port, req.Enabled != nil && !*req.Enabled
	r.Addresses = []Address{{req.Address, req.Subnet}}
	if refused := cmp.Or(required("name", r.Name != ""), p.exists("pool", Pools, r.Parent), p.exists("subnet", Subnets, req.Subnet), validPort(r.Port)); refused != nil {
		return refused
	}
	if !within(p.resources[req.Subnet].CIDR, req.Address) {
		return invalid("address", "The address must be in the subnet.")
	}
	return p.unique(r, "The pool already has a member with this address and port.", func(other *Resource) bool {
		return other.Addresses[0].IP == req.Address && other.Port == r.Port
	})
}

func (p *Project) newListener(r *Resource, req request) *refusal {
	r.Parent, r.Port, r.AllowedCIDRs = req.Pool, req.Port, req.AllowedCIDRs
	return cmp.Or(required("name", r.Name != ""), p.exists("pool", Pools, r.Parent), oneOf("protocol", req.Protocol, "tcp"), p.freePort(r, r.Port))
}

func (p *Project) freePort(listener *Resource, port int) *refusal {
	taken := p.where(Listeners, func(other *Resource) bool {
		return other != listener && other.Port == port && p.balancerOf(other) == p.balancerOf(listener)
	})
	if len(taken) > 0 && !p.cloud.options.Contrary {
		return invalid("protocol_port", "The load balancer already listens on this port.")
	}
	return validPort(port)
}

func (p *Project) newMonitor(r *Resource, req request) *refusal {
	r.Parent, r.DelayS, r.TimeoutS, r.UpThreshold, r.DownThreshold = req.Pool, 2, 1, 2, 3
	setCheck(r, req)
	return cmp.Or(
		p.exists("pool", Pools, r.Parent),
		oneOf("type", req.Type, "tcp", "ping", "http", "https", "tls-hello"),
		p.unique(r, "The pool already has a health monitor.", always),
	)
}

func (p *Project) newFloatingIP(r *Resource, req request) *refusal {
	if req.IPVersion != 4 && req.IPVersion != 6 {
		return invalid("ip_version", "Give 4 or 6.")
	}
	if req.Type != "global" {
		r.Zone = cmp.Or(req.Region, "rma")
		if refused := oneOf("region", r.Zone, "rma", "lpg"); refused != nil {
			return refused
		}
	}
	r.ID = cmp.Or(r.ID, p.publicAddress(req.IPVersion).IP)
	return p.assign(r, req)
}

func (p *Project) newGroup(r *Resource, req request) *refusal {
	r.Zone = cmp.Or(req.Zone, defaultZone)
	return cmp.Or(required("name", r.Name != ""), validZone(r.Zone), oneOf("type", req.Type, "anti-affinity"))
}

func (p *Project) newServer(r *Resource, req request) *refusal {
	r.Zone, r.Flavor, r.Image, r.UserData = cmp.Or(req.Zone, defaultZone), req.Flavor, req.Image, req.UserData
	r.VolumeSizeGB, r.busyUntil = *cmp.Or(req.VolumeSizeGB, new(smallestDisk)), p.now().Add(p.cloud.options.Startup)
	switch {
	case !hostName.MatchString(r.Name):
		return invalid("name", "Give a valid host name or FQDN.")
	case r.VolumeSizeGB < smallestDisk:
		return invalid("volume_size_gb", "The root volume needs at least %d GB.", smallestDisk)
	case !slices.ContainsFunc(catalogue(), func(f flavor) bool { return f.slug == r.Flavor }):
		return invalid("flavor", "Unknown flavor %q.", r.Flavor)
	}
	if refused := cmp.Or(required("ssh_keys", req.SSHKeys != nil), validZone(r.Zone), p.knownImage(r.Image), p.join(r, req.Groups)); refused != nil {
		return refused
	}
	return p.connect(r, req)
}

func (p *Project) knownImage(image string) *refusal {
	switch {
	case p.images[image], slices.Contains([]string{"debian-13", "ubuntu-24.04", "flatcar-stable"}, image):
		return nil
	case p.cloud.options.Contrary:
		return &refusal{http.StatusNotFound, "detail", "Not found."}
	}
	return invalid("image", "Unknown image %q.", image)
}

func (p *Project) join(server *Resource, groups []string) *refusal {
	if len(groups) == 0 {
		return nil
	}
	server.Group = groups[0]
	switch group := p.find(ServerGroups, server.Group); {
	case len(groups) > 1 || group == nil || group.Zone != server.Zone:
		return invalid("server_groups", "Give one group in the server's zone.")
	case len(p.groupServers(group.ID)) >= serversAGroup:
		return invalid("server_groups", "The group already holds %d servers.", serversAGroup)
	}
	return nil
}

// connect gives a server its addresses. Without interfaces it gets a public one.
func (p *Project) connect(server *Resource, req request) *refusal {
	networks := []string{"public"}
	if req.Interfaces != nil {
		networks = nil
	}
	for _, wanted := range req.Interfaces {
		networks = append(networks, wanted.Network)
	}
	for _, network := range networks {
		if network == "public" {
			server.Addresses = append(server.Addresses, p.publicAddress(4))
			if req.UseIPv6 == nil || *req.UseIPv6 {
				server.Addresses = append(server.Addresses, p.publicAddress(6))
			}
			continue
		}
		subnets := p.children(Subnets, network)
		if len(subnets) == 0 {
			return invalid("interfaces", "Network %s does not exist, or has no subnet.", network)
		}
		address, refused := p.lease("interfaces", subnets[0].ID, server.Zone, "")
		if refused != nil {
			return refused
		}
		server.Addresses = append(server.Addresses, address)
	}
	return nil
}

// lease hands out the wanted address of a subnet, or else the lowest free one from .101.
func (p *Project) lease(field, subnetID, zone, wanted string) (Address, *refusal) {
	subnet := p.find(Subnets, subnetID)
	if subnet == nil || p.resources[subnet.Parent].Zone != zone {
		return Address{}, invalid(field, "Subnet %s does not exist in zone %s.", subnetID, zone)
	}
	choices := []string{wanted}
	if wanted == "" {
		choices = nil
		octets := netip.MustParsePrefix(subnet.CIDR).Addr().As4()
		for octets[3] = 101; octets[3] <= 254; octets[3]++ {
			choices = append(choices, netip.AddrFrom4(octets).String())
		}
	}
	for _, ip := range choices {
		address := Address{ip, subnetID}
		if within(subnet.CIDR, ip) && len(p.holders(Servers, address))+len(p.holders(LoadBalancers, address)) == 0 {
			return address, nil
		}
	}
	return Address{}, invalid(field, "No such address is free in the subnet.")
}

func (p *Project) holders(kind Kind, address Address) []*Resource {
	return p.where(kind, func(r *Resource) bool { return slices.Contains(r.Addresses, address) })
}

// publicAddress never gives the same address twice. Its ranges are reserved for benchmarks and documentation.
func (p *Project) publicAddress(version int) Address {
	n := p.cloud.next()
	if version == 6 {
		return Address{IP: netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 13: byte(n >> 16), 14: byte(n >> 8), 15: byte(n)}).String()}
	}
	return Address{IP: netip.AddrFrom4([4]byte{198, 18 + byte(n>>16&1), byte(n >> 8), byte(n)}).String()}
}

func within(cidr, ip string) bool {
	address, err := netip.ParseAddr(ip)
	return err == nil && netip.MustParsePrefix(cidr).Contains(address)
}

func ipVersion(ip string) int {
	if strings.Contains(ip, ":") {
		return 6
	}
	return 4
}
