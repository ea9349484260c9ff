package remote

import (
	"context"
	"slices"

	"github.com/linode/linodego"
)

// Instances lists the account's instances.
func (c *Client) Instances() List[linodego.Instance] {
	return listOf(c, calls[linodego.Instance]{
		name:      "instances",
		summarize: func(i linodego.Instance) Summary { return Summary{i.ID, i.Label, i.Region, i.Tags} },
		list:      c.api.ListInstances, get: c.api.GetInstance, delete: c.api.DeleteInstance,
		trim:    func(i *linodego.Instance) { i.Updated, i.Alerts, i.Backups = nil, nil, nil },
		deleted: c.noteInstanceGone,
	})
}

// noteInstanceGone wakes the deletions that wait for an instance to leave. They confirm before they act.
func (c *Client) noteInstanceGone(id int) {
	c.noteFirewall(Protected{linodego.FirewallDeviceLinode, id}, 0)
	c.PlacementGroups().amend(func(g *linodego.PlacementGroup) {
		g.Members = without(g.Members, func(m linodego.PlacementGroupMember) bool { return m.LinodeID == id })
	})
	c.VPCs().amend(func(v *linodego.VPC) {
		v.Subnets = slices.Clone(v.Subnets)
		for n, subnet := range v.Subnets {
			v.Subnets[n].Linodes = without(subnet.Linodes, func(l linodego.VPCSubnetLinode) bool { return l.ID == id })
		}
	})
}

// CreateInstance creates an instance.
func (c *Client) CreateInstance(ctx context.Context, create linodego.InstanceCreateOptions) (linodego.Instance, error) {
	instance, err := c.Instances().write(ctx, func(ctx context.Context) (*linodego.Instance, error) {
		return c.api.CreateInstance(ctx, create)
	})
	if err == nil {
		c.noteFirewall(Protected{linodego.FirewallDeviceLinode, instance.ID}, create.FirewallID)
	}
	return instance, err
}

// SetTags replaces an instance's tags.
func (c *Client) SetTags(ctx context.Context, id int, tags []string) error {
	tags = append([]string{}, tags...) // Null would change nothing.
	_, err := c.Instances().write(ctx, func(ctx context.Context) (*linodego.Instance, error) {
		return c.api.UpdateInstance(ctx, id, linodego.InstanceUpdateOptions{Tags: &tags})
	})
	return err
}

// Boot boots an instance with a config. One that has booted already counts as booted.
func (c *Client) Boot(ctx context.Context, id, configID int) error {
	err := send(ctx, func(ctx context.Context) error { return c.api.BootInstance(ctx, id, configID) })
	if isAlreadyBooted(err) {
		return nil
	}
	return c.Instances().doubt(err)
}

// Addresses reads all of an instance's addresses.
func (c *Client) Addresses(ctx context.Context, id int) (*linodego.InstanceIPAddressResponse, error) {
	ips, err := call(ctx, func(ctx context.Context) (*linodego.InstanceIPAddressResponse, error) {
		return c.api.GetInstanceIPAddresses(ctx, id)
	})
	if err == nil && ips.IPv4 == nil {
		return nil, nonsense()
	}
	return ips, err
}

// Disks reads an instance's disks.
func (c *Client) Disks(ctx context.Context, id int) ([]linodego.InstanceDisk, error) {
	return pages(ctx, func(ctx context.Context, options *linodego.ListOptions) ([]linodego.InstanceDisk, error) {
		return c.api.ListInstanceDisks(ctx, id, options)
	})
}

// CreateDisk starts making a disk.
func (c *Client) CreateDisk(ctx context.Context, id int, create linodego.InstanceDiskCreateOptions) (linodego.InstanceDisk, error) {
	disk, err := call(ctx, func(ctx context.Context) (*linodego.InstanceDisk, error) {
		return c.api.CreateInstanceDisk(ctx, id, create)
	})
	switch {
	case err != nil:
		return linodego.InstanceDisk{}, err
	case disk.ID == 0:
		return *disk, nonsense()
	}
	return *disk, nil
}

// RenameDisk changes a disk's label.
func (c *Client) RenameDisk(ctx context.Context, id, diskID int, label string) error {
	_, err := call(ctx, func(ctx context.Context) (*linodego.InstanceDisk, error) {
		return c.api.RenameInstanceDisk(ctx, id, diskID, label)
	})
	return err
}

// DeleteDisk deletes a disk. One that is gone already counts as deleted.
func (c *Client) DeleteDisk(ctx context.Context, id, diskID int) error {
	return ignoreNotFound(send(ctx, func(ctx context.Context) error { return c.api.DeleteInstanceDisk(ctx, id, diskID) }))
}

// Configs reads an instance's configuration profiles.
func (c *Client) Configs(ctx context.Context, id int) ([]linodego.InstanceConfig, error) {
	return pages(ctx, func(ctx context.Context, options *linodego.ListOptions) ([]linodego.InstanceConfig, error) {
		return c.api.ListInstanceConfigs(ctx, id, options)
	})
}

// UpdateConfig changes a configuration profile.
func (c *Client) UpdateConfig(ctx context.Context, id, configID int, update linodego.InstanceConfigUpdateOptions) error {
	_, err := call(ctx, func(ctx context.Context) (*linodego.InstanceConfig, error) {
		return c.api.UpdateInstanceConfig(ctx, id, configID, update)
	})
	return err
}
