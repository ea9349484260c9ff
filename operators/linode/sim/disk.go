package sim

import (
	"cmp"
	"slices"
)

// Disk is a disk of an instance. Its size is in megabytes.
type Disk struct {
	ID         int    `json:"id"`
	Label      string `json:"label"`
	Size       int    `json:"size"`
	Filesystem string `json:"filesystem"`
	Status     string `json:"status"`
}

// Config is the configuration profile that an instance boots with.
type Config struct {
	ID          int                `json:"id"`
	Comments    string             `json:"comments"`
	Kernel      string             `json:"kernel"`
	MemoryLimit int                `json:"memory_limit"`
	Devices     map[string]*Device `json:"devices"`
	Helpers     map[string]bool    `json:"helpers"`
	Interfaces  []Interface        `json:"interfaces"`
}

// Device maps a disk into a config.
type Device struct {
	DiskID int `json:"disk_id"`
}

// deploy makes the root disk, the swap disk and the config of a new instance.
func (a *Account) deploy(i *Instance, in instanceRequest) {
	plan, _ := findPlan(i.Type)
	i.Disks = []Disk{{a.newID(), i.Image + " Disk", cmp.Or(in.BootSize, plan.Disk-in.SwapSize), "ext4", "ready"}}
	i.Config = Config{
		ID: a.newID(), Kernel: in.Kernel,
		Devices: map[string]*Device{"sda": {i.Disks[0].ID}},
		Helpers: map[string]bool{
			"network": a.networkHelper, "distro": true, "modules_dep": true, "updatedb_disabled": true, "devtmpfs_automount": true,
		},
		Interfaces: a.connect(i, in.Interfaces),
	}
	if in.SwapSize > 0 {
		i.Disks = append(i.Disks, Disk{a.newID(), "Swap Image", in.SwapSize, "swap", "ready"})
		i.Config.Devices["sdb"] = &Device{i.Disks[1].ID}
	}
}

func (i *Instance) disk(id int) *Disk {
	if n := slices.IndexFunc(i.Disks, func(d Disk) bool { return d.ID == id }); n >= 0 {
		return &i.Disks[n]
	}
	return nil
}

func checkDiskLabel(label string) error {
	if label == "" || len(label) > 48 {
		return invalid("label", "Length must be 1-48 characters")
	}
	return nil
}

func (a *Account) listDisks(i *Instance, r *request) (any, error) { return page(r, i.Disks, "label") }

func (a *Account) createDisk(i *Instance, r *request) (any, error) {
	disk := Disk{Filesystem: "ext4"}
	if err := r.decode(&disk); err != nil {
		return nil, err
	}
	if err := cmp.Or(i.checkIdle(), checkDiskLabel(disk.Label)); err != nil {
		return nil, err
	}
	plan, _ := findPlan(i.Type)
	free := plan.Disk
	for _, d := range i.Disks {
		free -= d.Size
	}
	if disk.Size < 1 || disk.Size > free {
		return nil, invalid("size", "Not enough unallocated storage")
	}
	disk.ID, disk.Status = a.newID(), "not ready"
	i.Disks = append(i.Disks, disk)
	a.queue(i, a.cloud.options.Disk, func() { i.disk(disk.ID).Status = "ready" })
	return disk, nil
}

func (a *Account) renameDisk(i *Instance, r *request) (any, error) {
	disk := i.disk(r.id("child"))
	if disk == nil {
		return nil, notFound()
	}
	var in Disk
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if err := cmp.Or(i.checkIdle(), checkDiskLabel(in.Label)); err != nil {
		return nil, err
	}
	disk.Label = in.Label
	return disk, nil
}

func (a *Account) deleteDisk(i *Instance, r *request) (any, error) {
	if i.disk(r.id("child")) == nil {
		return nil, notFound()
	}
	if err := i.checkIdle(); err != nil {
		return nil, err
	}
	i.Disks = slices.DeleteFunc(i.Disks, func(d Disk) bool { return d.ID == r.id("child") })
	return nil, nil
}

func (a *Account) listConfigs(i *Instance, r *request) (any, error) {
	return page(r, []Config{i.Config})
}

// updateConfig replaces each part that the request has. An empty list of interfaces removes them all.
func (a *Account) updateConfig(i *Instance, r *request) (any, error) {
	if r.id("child") != i.Config.ID {
		return nil, notFound()
	}
	in := Config{Kernel: i.Config.Kernel, Comments: i.Config.Comments, MemoryLimit: i.Config.MemoryLimit}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	for name, device := range in.Devices {
		if device != nil && i.disk(device.DiskID) == nil {
			return nil, invalid("devices."+name, "Disk not found")
		}
	}
	if err := a.checkInterfaces(i.Region, in.Interfaces); err != nil {
		return nil, err
	}
	i.Config.Kernel, i.Config.Comments, i.Config.MemoryLimit = in.Kernel, in.Comments, in.MemoryLimit
	if in.Devices != nil {
		i.Config.Devices = in.Devices
	}
	if in.Helpers != nil {
		i.Config.Helpers = in.Helpers
	}
	if in.Interfaces != nil {
		a.leaveSubnets(i.ID)
		i.Config.Interfaces = a.connect(i, in.Interfaces)
	}
	return i.Config, nil
}
