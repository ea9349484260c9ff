package machine

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/linode/linodego"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/internal/controller/provider"
	"github.com/quintet-operators/quintet/operators/linode/internal/desired"
	"github.com/quintet-operators/quintet/operators/linode/internal/remote"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/redact"
)

type draft = provider.Draft[linodego.Instance]

// draft passes the gates and the checks that come before a create, and builds the call.
func (p *pass) draft(ctx context.Context) (draft, error) {
	if err := p.mayCreate(); err != nil {
		return draft{}, err
	}
	bootstrap, err := capi.BootstrapData(ctx, p.Env, p.cluster, p.machine)
	if provider.BootstrapDataReady.Mark(ctx, p.m, err) != nil {
		return draft{}, err
	}
	around, err := p.surroundings(ctx)
	if err != nil {
		return draft{}, err
	}
	create, err := desired.Instance(p.m, around)
	if err != nil {
		return draft{}, provider.Invalid(err)
	}
	userData, tooLarge := desired.UserData(bootstrap, p.Compress)
	if tooLarge != nil && p.linodeCluster.Spec.ObjectStore == nil {
		return draft{}, provider.Invalid(fmt.Errorf("%w: shorten it, or set spec.objectStore of LinodeCluster %s", tooLarge, p.linodeCluster.Name))
	}
	create.Tags, create.Booted = p.wantedTags(), new(p.bootsAtOnce(ctx))
	rememberFirstTags(p.m)

	d := draft{Request: []any{create, bootstrap}, Send: func(ctx context.Context, _ string, tags []string) (linodego.Instance, error) {
		return p.send(ctx, create, tags, userData)
	}}
	if tooLarge != nil {
		d.Prepare = func(ctx context.Context) (err error) {
			userData, err = p.storeBootstrapData(ctx, bootstrap)
			return err
		}
	}
	return d, nil
}

func (p *pass) mayCreate() error {
	switch {
	case p.m.Status.Initialization.Provisioned:
		return driver.Terminal(provider.NotFound, errors.New("spec.providerID: is empty, but the machine has had an instance, which is never replaced"))
	case p.machine == nil:
		return capi.NoOwner("Machine")
	case p.cluster == nil || p.linodeCluster == nil:
		return errNoCluster()
	case p.linodeCluster.Spec.Network.UseVLAN:
		return provider.Unsupported(fmt.Errorf("not supported: spec.network.useVlan of LinodeCluster %s", p.linodeCluster.Name))
	}
	return cmp.Or(
		provider.Unsupported(desired.MachineSupport(p.m.Spec)),
		provider.Invalid(desired.CheckMachine(p.m)),
		provider.Invalid(desired.CheckTags("the name of the LinodeCluster", p.linodeCluster.Name)),
	)
}

// bootsAtOnce reports whether the create call alone can leave the instance ready to boot.
func (p *pass) bootsAtOnce(ctx context.Context) bool {
	if desired.NeedsDiskWork(p.m.Spec) {
		return false
	}
	// A token without the account scope cannot read this. The slow way needs no answer.
	helper, err := p.NetworkHelper(ctx)
	return err == nil && helper == desired.NetworkHelper(p.m.Spec)
}

func (p *pass) send(ctx context.Context, create linodego.InstanceCreateOptions, ownerTags []string, userData []byte) (linodego.Instance, error) {
	create.Tags, _ = desired.Tags(create.Tags, ownerTags, nil)
	create.Metadata = &linodego.InstanceMetadataOptions{UserData: base64.StdEncoding.EncodeToString(userData)}
	if desired.NeedsPassword(p.m.Spec) {
		create.RootPass = rand.Text() + "-" + strings.ToLower(rand.Text()) + "7"
	}
	redact.Add(ctx, create.RootPass, create.Metadata.UserData)

	instance, err := p.CreateInstance(ctx, create)
	if *create.Booted && !remote.IsRefused(err) {
		driver.Memory[bootRequest](ctx).at = driver.Now(ctx)
	}
	return instance, err
}

// surroundings waits for what the machine refers to, and checks its region, type and image.
func (p *pass) surroundings(ctx context.Context) (around desired.Surroundings, err error) {
	spec := p.m.Spec
	if around.FirewallID, err = p.AwaitFirewall(ctx, provider.MachineFirewall(p.m)); provider.FirewallReady.Mark(ctx, p.m, err) != nil {
		return around, err
	}
	if around.SubnetID, err = p.awaitSubnet(ctx); provider.VPCReady.Mark(ctx, p.m, err) != nil {
		return around, err
	}
	capabilities := []string{linodego.CapabilityMetadata}
	if around.SubnetID != 0 {
		capabilities = append(capabilities, linodego.CapabilityVPCs)
	}
	if spec.PlacementGroupRef != nil {
		var group v1alpha2.LinodePlacementGroup
		if err := p.Await(ctx, provider.Ref{Holder: p.m, Object: spec.PlacementGroupRef, RefField: "spec.placementGroupRef"}, &group); err != nil {
			return around, err
		}
		around.PlacementGroupID, capabilities = provider.ID(group.Spec.PGID), append(capabilities, linodego.CapabilityPlacementGroup)
	}
	if err := provider.MetadataSupported.Mark(ctx, p.m, p.RequireRegion(ctx, spec.Region, capabilities...)); err != nil {
		return around, err
	}
	size, err := p.Type(ctx, spec.Type)
	if err != nil {
		return around, provider.Unknown(err, "spec.type", "type", spec.Type)
	}
	image, err := p.Image(ctx, desired.Image(spec))
	around.PlanDisk, around.ImageSize = size.Disk, image.Size
	return around, provider.Unknown(err, "spec.image", "image", desired.Image(spec))
}

// vpcRef is the first that is set of: the machine's ID, the cluster's ID, the machine's reference, the cluster's.
func (p *pass) vpcRef() provider.Ref {
	lc := p.linodeCluster
	ofCluster := " of LinodeCluster " + lc.Name
	for _, ref := range []provider.Ref{
		{Holder: p.m, ID: provider.ID(p.m.Spec.VPCID), IDField: "spec.vpcID"},
		{Holder: lc, ID: provider.ID(lc.Spec.VPCID), IDField: "spec.vpcID" + ofCluster},
		{Holder: p.m, Object: p.m.Spec.VPCRef, RefField: "spec.vpcRef"},
		{Holder: lc, Object: lc.Spec.VPCRef, RefField: "spec.vpcRef" + ofCluster},
	} {
		if ref.IsSet() {
			return ref
		}
	}
	return provider.Ref{}
}

// awaitSubnet returns the ID of the machine's subnet, or 0 if it has no VPC.
func (p *pass) awaitSubnet(ctx context.Context) (int, error) {
	ref := p.vpcRef()
	if !ref.IsSet() {
		return 0, nil
	}
	vpc, spec, err := p.AwaitVPC(ctx, ref)
	if err != nil {
		return 0, err
	}
	want := v1alpha2.VPCSubnet{Label: p.linodeCluster.Spec.Network.SubnetName}
	switch {
	case want.Label != "":
	case spec != nil && len(spec.Subnets) > 0:
		want = spec.Subnets[0]
	case len(vpc.Subnets) > 0:
		return vpc.Subnets[0].ID, nil
	default:
		return 0, provider.WaitFor("VPC %d has no subnet", vpc.ID)
	}
	if subnet, found := desired.FindSubnet(vpc.Subnets, want); found {
		return subnet.ID, nil
	}
	return 0, provider.WaitFor("VPC %d has no subnet %q; see spec.network.subnetName of LinodeCluster %s", vpc.ID, want.Label, p.linodeCluster.Name)
}
