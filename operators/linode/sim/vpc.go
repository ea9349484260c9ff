package sim

import (
	"cmp"
	"net/netip"
	"slices"
	"time"
)

// VPC is a private network.
type VPC struct {
	ID          int       `json:"id"`
	Label       string    `json:"label"`
	Region      string    `json:"region"`
	Description string    `json:"description"`
	Subnets     []*Subnet `json:"subnets"`
}

// Subnet is a range of a VPC.
type Subnet struct {
	ID      int          `json:"id"`
	Label   string       `json:"label"`
	IPv4    string       `json:"ipv4"`
	Linodes []Attachment `json:"linodes"`

	allocated int
}

// Attachment is an instance in a subnet.
type Attachment struct {
	ID int `json:"id"`

	ends time.Time // set once the instance has left
}

// VPCs returns the account's VPCs, oldest first.
func (a *Account) VPCs() []VPC {
	defer a.lock()()
	return copyAs[[]VPC](a.vpcs.sorted())
}

func (a *Account) subnet(id int) (*VPC, *Subnet) {
	for _, v := range a.vpcs {
		for _, s := range v.Subnets {
			if s.ID == id {
				return v, s
			}
		}
	}
	return nil, nil
}

// allocate returns the next address. The network's own and the gateway's are reserved.
func (s *Subnet) allocate() string {
	s.allocated++
	address := netip.MustParsePrefix(s.IPv4).Addr()
	for range s.allocated + 1 {
		address = address.Next()
	}
	return address.String()
}

func (a *Account) leaveSubnets(instanceID int) {
	for _, v := range a.vpcs {
		for _, s := range v.Subnets {
			for n := range s.Linodes {
				if s.Linodes[n].ID == instanceID {
					s.Linodes[n].ends = a.now().Add(a.cloud.options.Detach)
				}
			}
		}
	}
}

func (a *Account) dropLingering() {
	for _, v := range a.vpcs {
		for _, s := range v.Subnets {
			s.Linodes = slices.DeleteFunc(s.Linodes, func(l Attachment) bool { return !l.ends.IsZero() && !a.now().Before(l.ends) })
		}
	}
}

func (a *Account) listVPCs(r *request) (any, error) {
	return page(r, a.vpcs.sorted(), "id", "label", "region")
}

func (a *Account) getVPC(v *VPC, _ *request) (any, error) { return v, nil }

func (a *Account) createVPC(r *request) (any, error) {
	var in VPC
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	taken := a.vpcs.has(func(v *VPC) bool { return v.Label == in.Label })
	if err := cmp.Or(checkRegion(in.Region, "VPCs"), checkLabel(in.Label, networkLabel, 1, 64, taken)); err != nil {
		return nil, err
	}
	v := &VPC{ID: a.newID(), Label: in.Label, Region: in.Region, Description: in.Description, Subnets: []*Subnet{}}
	for _, s := range in.Subnets {
		if s == nil {
			return nil, invalid("subnets", "A subnet must be an object")
		}
		if _, err := a.addSubnet(v, *s); err != nil {
			return nil, err
		}
	}
	a.vpcs[v.ID] = v
	return v, nil
}

func (a *Account) updateVPC(v *VPC, r *request) (any, error) {
	in := VPC{Label: v.Label, Description: v.Description}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	taken := a.vpcs.has(func(other *VPC) bool { return other != v && other.Label == in.Label })
	if err := checkLabel(in.Label, networkLabel, 1, 64, taken); err != nil {
		return nil, err
	}
	v.Label, v.Description = in.Label, in.Description
	return v, nil
}

func (a *Account) deleteVPC(v *VPC, _ *request) (any, error) {
	if slices.ContainsFunc(v.Subnets, func(s *Subnet) bool { return len(s.Linodes) > 0 }) {
		return nil, invalid("", "Cannot delete a VPC with active resources")
	}
	delete(a.vpcs, v.ID)
	return nil, nil
}

func (a *Account) createSubnet(v *VPC, r *request) (any, error) {
	var in Subnet
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	return a.addSubnet(v, in)
}

func (v *VPC) checkSubnetLabel(label string) error {
	return checkLabel(label, networkLabel, 1, 64, slices.ContainsFunc(v.Subnets, func(s *Subnet) bool { return s.Label == label }))
}

func (a *Account) addSubnet(v *VPC, in Subnet) (*Subnet, error) {
	if err := v.checkSubnetLabel(in.Label); err != nil {
		return nil, err
	}
	prefix, err := netip.ParsePrefix(in.IPv4)
	if err != nil || prefix != prefix.Masked() || !prefix.Addr().IsPrivate() || prefix.Bits() > 29 || prefix.Overlaps(privateRange) {
		return nil, invalid("ipv4", "Must be a private range of /29 or larger, outside %s", privateRange)
	}
	if slices.ContainsFunc(v.Subnets, func(s *Subnet) bool { return netip.MustParsePrefix(s.IPv4).Overlaps(prefix) }) {
		return nil, invalid("ipv4", "Overlaps another subnet of this VPC")
	}
	s := &Subnet{ID: a.newID(), Label: in.Label, IPv4: in.IPv4, Linodes: []Attachment{}}
	v.Subnets = append(v.Subnets, s)
	return s, nil
}

func (a *Account) renameSubnet(v *VPC, r *request) (any, error) {
	owner, s := a.subnet(r.id("child"))
	if owner != v {
		return nil, notFound()
	}
	var in Subnet
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if err := v.checkSubnetLabel(in.Label); err != nil && in.Label != s.Label {
		return nil, err
	}
	s.Label = in.Label
	return s, nil
}

func (a *Account) deleteSubnet(v *VPC, r *request) (any, error) {
	owner, s := a.subnet(r.id("child"))
	if owner != v {
		return nil, notFound()
	}
	if len(s.Linodes) > 0 {
		return nil, invalid("", "Cannot delete a subnet with active resources")
	}
	v.Subnets = slices.DeleteFunc(v.Subnets, func(other *Subnet) bool { return other == s })
	return nil, nil
}
