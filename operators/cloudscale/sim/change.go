package sim

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

func (p *Project) patch(r *Resource, body []byte) *refusal {
	req, refused := decode(body, patchable(r.Kind))
	if refused == nil && req.Port != 0 {
		refused = p.freePort(r, req.Port)
	}
	if refused == nil {
		refused = p.assign(r, req)
	}
	if refused != nil {
		return refused
	}
	r.Name, r.Gateway, r.Port = cmp.Or(req.Name, r.Name), cmp.Or(req.Gateway, r.Gateway), cmp.Or(req.Port, r.Port)
	setCheck(r, req)
	if req.Tags != nil {
		r.Tags = req.Tags
	}
	if req.AllowedCIDRs != nil {
		r.AllowedCIDRs = req.AllowedCIDRs
	}
	if req.Enabled != nil {
		r.Disabled = !*req.Enabled
	}
	return nil
}

func setCheck(r *Resource, req request) {
	r.DelayS, r.TimeoutS = cmp.Or(req.DelayS, r.DelayS), cmp.Or(req.TimeoutS, r.TimeoutS)
	r.UpThreshold, r.DownThreshold = cmp.Or(req.UpThreshold, r.UpThreshold), cmp.Or(req.DownThreshold, r.DownThreshold)
}

// assign points a floating IP at the request's target, if it has one.
func (p *Project) assign(ip *Resource, req request) *refusal {
	field, target := "server", p.find(Servers, req.Server)
	if req.LoadBalancer != "" {
		field, target = "load_balancer", p.find(LoadBalancers, req.LoadBalancer)
	}
	switch {
	case req.Server == "" && req.LoadBalancer == "":
		return nil
	case req.Server != "" && req.LoadBalancer != "":
		return invalid("detail", "Give a server or a load balancer, not both.")
	case target == nil || !strings.HasPrefix(target.Zone, ip.Zone):
		return invalid(field, "No such target exists in the floating IP's region.")
	case !slices.ContainsFunc(target.Addresses, func(a Address) bool { return a.Subnet == "" && ipVersion(a.IP) == 4 }):
		return invalid(field, "%s does not have a public interface with an IPv4 address.", target.Name)
	}
	ip.Target = target.ID
	return nil
}

func (p *Project) delete(r *Resource) *refusal {
	switch r.Kind {
	case Networks:
		for _, subnet := range p.children(Subnets, r.ID) {
			if refused := p.unused(subnet.ID); refused != nil {
				return refused
			}
		}
	case Subnets:
		if refused := p.unused(r.ID); refused != nil {
			return refused
		}
	case ServerGroups:
		if len(p.groupServers(r.ID)) > 0 {
			return invalid("detail", "Cannot delete non-empty server group")
		}
	case Servers:
		if p.now().Before(r.busyUntil) {
			return invalid("detail", "The server is still being created.")
		}
	case LoadBalancers:
		p.linger(r)
	}
	p.remove(r.ID)
	return nil
}

func (p *Project) unused(subnet string) *refusal {
	holds := func(kind Kind) bool {
		return len(p.where(kind, func(r *Resource) bool {
			return slices.ContainsFunc(r.Addresses, func(a Address) bool { return a.Subnet == subnet })
		})) > 0
	}
	switch {
	case holds(Members) || p.now().Before(p.lingering[subnet]):
		return invalid("detail", "There are still one or more load balancer pool members in this network.")
	case holds(Servers) || holds(LoadBalancers):
		return invalid("detail", "There are still servers or load balancers in this network.")
	}
	return nil
}

func (p *Project) linger(balancer *Resource) {
	if p.lingering == nil {
		p.lingering = map[string]time.Time{}
	}
	for _, member := range p.membersOf(balancer) {
		p.lingering[member.Addresses[0].Subnet] = p.now().Add(p.cloud.options.Linger)
	}
}
