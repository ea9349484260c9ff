package engine

import (
	"context"
	"time"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/own"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// finalize deletes the resource if it is ours. It needs neither references nor a valid spec.
func (p *pass) finalize(ctx context.Context) error {
	if keep, err := p.keeps(ctx); keep || err != nil {
		return err
	}
	if err := p.checkRoleSelection(); err != nil {
		return err
	}
	if err := p.readCluster(ctx); err != nil {
		return err
	}
	spec := p.resource.Spec()
	// Whatever is invalid here played no part in a create, so the rest says where to look.
	_, _ = p.identify(spec), p.takePlainValues(spec)
	p.adopted, _ = p.flag(adoptedAnnotation)
	if err := p.connect(ctx); err != nil {
		return err
	}
	found, err := p.findOurs(ctx, spec)
	if err != nil {
		return err
	}
	return p.remove(ctx, found)
}

// keeps reports whether the resource is to outlive the object.
func (p *pass) keeps(ctx context.Context) (bool, error) {
	if readOnly, err := p.flag(readOnlyAnnotation); readOnly || err != nil {
		return readOnly, err
	}
	if err := p.readNamespace(ctx); err != nil {
		return false, err
	}
	policy, err := p.deletionPolicy()
	return policy == retainResource, err
}

func (p *pass) findOurs(ctx context.Context, spec Spec) ([]*Found, error) {
	if p.ID.Name == "" && !spec.Untaggable {
		return nil, nil
	}
	found, err := p.resource.Find(ctx)
	switch {
	case err != nil && !p.recorded && isTerminal(ctx, err):
		return nil, nil // AWS refuses the very name, so nothing was made under it
	case err != nil, found == nil, found.InBin, !p.owns(found):
		return nil, err
	case p.hasOurTag(found), p.isRecorded(found):
		return []*Found{found}, nil
	}
	if rival, err := p.rival(ctx, found.ARN); rival != "" || err != nil {
		return nil, err
	}
	return []*Found{found}, nil
}

func (p *pass) remove(ctx context.Context, found []*Found) error {
	if len(found) == 0 && driver.Now(ctx).Sub(p.memory.sent) < settleTime && !plan.Planning(ctx) {
		return driver.RetryAfter(time.Second, status.Deleting, "a create of "+p.describe()+" may still take effect; looking for it")
	}
	return own.Remove(ctx, own.Resource[*Found]{
		Kind: p.kind, Name: p.name(), Recorded: p.recorded, Settle: settleTime,
		ID:     func(found *Found) string { return found.ARN },
		Find:   func(context.Context) ([]*Found, error) { return found, nil },
		Delete: func(ctx context.Context, _ *Found) error { return p.resource.Delete(ctx) },
	})
}
