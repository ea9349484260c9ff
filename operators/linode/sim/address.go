package sim

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Interface is a network interface in a config.
type Interface struct {
	Purpose     string   `json:"purpose"`
	Primary     bool     `json:"primary"`
	Label       string   `json:"label"`
	IPAMAddress string   `json:"ipam_address"`
	SubnetID    int      `json:"subnet_id"`
	IPRanges    []string `json:"ip_ranges"`
	IPv4        struct {
		VPC string `json:"vpc"`
		NAT string `json:"nat_1_1"`
	} `json:"ipv4"`
}

// privateRange is where Linode's private addresses come from, outside any VPC.
var privateRange = netip.MustParsePrefix("192.168.128.0/17")

// publicIPv4 is in a range set aside for tests, so that nothing real is behind it.
func publicIPv4(id int) string  { return fmt.Sprintf("198.18.%d.%d", id/250%256, id%250+1) }
func privateIPv4(id int) string { return fmt.Sprintf("192.168.%d.%d", 128+id/250%127, id%250+1) }

func (a *Account) checkInterfaces(region string, interfaces []Interface) error {
	if len(interfaces) > 3 {
		return invalid("interfaces", "A config has at most 3 interfaces")
	}
	for n, f := range interfaces {
		field := fmt.Sprintf("interfaces[%d]", n)
		switch f.Purpose {
		case "public":
		case "vlan":
			if f.Label == "" {
				return invalid(field+".label", "A VLAN needs a label")
			}
		case "vpc":
			if vpc, _ := a.subnet(f.SubnetID); vpc == nil || vpc.Region != region {
				return invalid(field+".subnet_id", "Subnet not found in this region")
			}
		default:
			return invalid(field+".purpose", "Must be one of public, vlan, vpc")
		}
	}
	return nil
}

// connect joins an instance to the subnets of its interfaces and fills in their addresses.
func (a *Account) connect(i *Instance, interfaces []Interface) []Interface {
	connected := append([]Interface{}, interfaces...)
	for n := range connected {
		f := &connected[n]
		if f.Purpose != "vpc" {
			continue
		}
		_, subnet := a.subnet(f.SubnetID)
		subnet.Linodes = append(subnet.Linodes, Attachment{ID: i.ID})
		if f.IPv4.VPC == "" {
			f.IPv4.VPC = subnet.allocate()
		}
		if f.IPv4.NAT == "any" {
			f.IPv4.NAT = i.IPv4[0]
		}
	}
	return connected
}

func (a *Account) listAddresses(i *Instance, _ *request) (any, error) {
	type entry = map[string]any
	public, private, vpc := []entry{}, []entry{}, []entry{}
	for _, address := range i.IPv4 {
		if privateRange.Contains(netip.MustParseAddr(address)) {
			private = append(private, entry{"address": address, "public": false})
		} else {
			public = append(public, entry{"address": address, "public": true})
		}
	}
	for _, f := range i.Config.Interfaces {
		for _, routed := range f.IPRanges {
			vpc = append(vpc, entry{"address": nil, "address_range": routed, "subnet_id": f.SubnetID})
		}
		if f.Purpose == "vpc" {
			vpc = append(vpc, entry{"address": f.IPv4.VPC, "address_range": nil, "subnet_id": f.SubnetID})
		}
	}
	return entry{
		"ipv4": entry{"public": public, "private": private, "vpc": vpc},
		"ipv6": entry{"slaac": entry{"address": strings.TrimSuffix(i.IPv6, "/128")}},
	}, nil
}

func (a *Account) addAddress(i *Instance, r *request) (any, error) {
	var in struct{ Public bool }
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	address := privateIPv4(i.ID)
	if in.Public {
		address = publicIPv4(a.newID())
	}
	if slices.Contains(i.IPv4, address) {
		return nil, invalid("", "This Linode already has a private address")
	}
	i.IPv4 = append(i.IPv4, address)
	return map[string]any{"address": address, "public": in.Public}, nil
}
