package sim

import (
	"cmp"
	"net/netip"
	"slices"
)

// NodeBalancer is a load balancer.
type NodeBalancer struct {
	ID     int      `json:"id"`
	Label  string   `json:"label"`
	Region string   `json:"region"`
	IPv4   string   `json:"ipv4"`
	Tags   []string `json:"tags"`

	Ports []*Port `json:"-"`
}

// Port is what the API calls a NodeBalancer config.
type Port struct {
	ID        int    `json:"id"`
	Port      int    `json:"port"`
	Protocol  string `json:"protocol"`
	Algorithm string `json:"algorithm"`
	Check     string `json:"check"`

	Nodes []Node `json:"-"`
}

// Node is a backend of a port.
type Node struct {
	ID      int    `json:"id"`
	Label   string `json:"label"`
	Address string `json:"address"`
	Mode    string `json:"mode"`
}

// NodeBalancers returns the account's NodeBalancers, oldest first.
func (a *Account) NodeBalancers() []NodeBalancer {
	defer a.lock()()
	var all []NodeBalancer
	for _, n := range a.nodeBalancers.sorted() {
		c := copyAs[NodeBalancer](n)
		for _, p := range n.Ports {
			port := *p
			port.Nodes = slices.Clone(p.Nodes)
			c.Ports = append(c.Ports, &port)
		}
		all = append(all, c)
	}
	return all
}

func (a *Account) listNodeBalancers(r *request) (any, error) {
	return page(r, a.nodeBalancers.sorted(), "id", "label", "region", "tags")
}

func (a *Account) getNodeBalancer(n *NodeBalancer, _ *request) (any, error) { return n, nil }

func (a *Account) createNodeBalancer(r *request) (any, error) {
	var in struct {
		NodeBalancer
		FirewallID int `json:"firewall_id"`
	}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	taken := a.nodeBalancers.has(func(n *NodeBalancer) bool { return n.Label == in.Label })
	if err := cmp.Or(checkRegion(in.Region, "NodeBalancers"), checkLabel(in.Label, plainLabel, 3, 32, taken), checkTags(in.Tags)); err != nil {
		return nil, err
	}
	if in.FirewallID != 0 && a.firewalls[in.FirewallID] == nil {
		return nil, invalid("firewall_id", "Firewall not found")
	}
	id := a.newID()
	n := &NodeBalancer{ID: id, Label: in.Label, Region: in.Region, IPv4: publicIPv4(id), Tags: sortedSet(in.Tags)}
	a.nodeBalancers[id] = n
	if in.FirewallID != 0 {
		a.attach(a.firewalls[in.FirewallID], Entity{ID: id, Type: "nodebalancer", Label: n.Label})
	}
	return n, nil
}

func (a *Account) deleteNodeBalancer(n *NodeBalancer, _ *request) (any, error) {
	delete(a.nodeBalancers, n.ID)
	a.detach("nodebalancer", n.ID)
	return nil, nil
}

func onPort(handle func(*Account, *NodeBalancer, *Port, *request) (any, error)) handler {
	return onNodeBalancer(func(a *Account, n *NodeBalancer, r *request) (any, error) {
		at := slices.IndexFunc(n.Ports, func(p *Port) bool { return p.ID == r.id("child") })
		if at < 0 {
			return nil, notFound()
		}
		return handle(a, n, n.Ports[at], r)
	})
}

func (a *Account) listPorts(n *NodeBalancer, r *request) (any, error) { return page(r, n.Ports) }

func (a *Account) createPort(n *NodeBalancer, r *request) (any, error) {
	p := &Port{ID: a.newID(), Port: 80, Protocol: "http", Algorithm: "roundrobin", Check: "none"}
	if _, err := a.updatePort(n, p, r); err != nil {
		return nil, err
	}
	n.Ports = append(n.Ports, p)
	return p, nil
}

func (a *Account) updatePort(n *NodeBalancer, p *Port, r *request) (any, error) {
	in := *p
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if in.Port < 1 || in.Port > 65535 {
		return nil, invalid("port", "Must be 1-65535")
	}
	if slices.ContainsFunc(n.Ports, func(other *Port) bool { return other != p && other.Port == in.Port }) {
		return nil, invalid("port", "Port is already in use on this NodeBalancer")
	}
	p.Port, p.Protocol, p.Algorithm, p.Check = in.Port, in.Protocol, in.Algorithm, in.Check
	return p, nil
}

func (a *Account) deletePort(n *NodeBalancer, p *Port, _ *request) (any, error) {
	n.Ports = slices.DeleteFunc(n.Ports, func(other *Port) bool { return other == p })
	return nil, nil
}

func (a *Account) listNodes(_ *NodeBalancer, p *Port, r *request) (any, error) {
	return page(r, p.Nodes)
}

// read applies a request to a node. Linode does not refuse a repeated address.
func (node Node) read(r *request) (Node, error) {
	id := node.ID
	if err := r.decode(&node); err != nil {
		return node, err
	}
	node.ID = id
	if address, err := netip.ParseAddrPort(node.Address); err != nil || !privateRange.Contains(address.Addr()) {
		return node, invalid("address", "Must be a private IPv4 address and a port")
	}
	if len(node.Label) < 3 || len(node.Label) > 32 {
		return node, invalid("label", "Length must be 3-32 characters")
	}
	return node, nil
}

func (a *Account) createNode(_ *NodeBalancer, p *Port, r *request) (any, error) {
	node, err := Node{ID: a.newID(), Mode: "accept"}.read(r)
	if err != nil {
		return nil, err
	}
	p.Nodes = append(p.Nodes, node)
	return node, nil
}

func (a *Account) updateNode(_ *NodeBalancer, p *Port, r *request) (any, error) {
	at := slices.IndexFunc(p.Nodes, func(node Node) bool { return node.ID == r.id("node") })
	if at < 0 {
		return nil, notFound()
	}
	node, err := p.Nodes[at].read(r)
	if err != nil {
		return nil, err
	}
	p.Nodes[at] = node
	return node, nil
}

func (a *Account) deleteNode(_ *NodeBalancer, p *Port, r *request) (any, error) {
	at := slices.IndexFunc(p.Nodes, func(node Node) bool { return node.ID == r.id("node") })
	if at < 0 {
		return nil, notFound()
	}
	p.Nodes = slices.Delete(p.Nodes, at, at+1)
	return nil, nil
}
