package remote

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/linode/linodego"
)

// factLife is how long the answer about a region, type, image or account setting is kept.
const factLife = time.Hour

// fact is one remembered answer. Its lock makes concurrent askers share one call.
type fact struct {
	mu      sync.Mutex
	value   any
	err     error
	expires time.Time
}

func lookUp[T any](ctx context.Context, a *account, name string, sdk func(context.Context) (*T, error), complete func(T) bool) (T, error) {
	a.mu.Lock()
	if a.catalog[name] == nil {
		a.catalog[name] = &fact{}
	}
	f := a.catalog[name]
	a.mu.Unlock()

	f.mu.Lock()
	defer f.mu.Unlock()
	if now := a.clock.Now(); !now.Before(f.expires) {
		value, err := call(ctx, sdk)
		if err == nil && !complete(*value) {
			err = nonsense()
		}
		switch f.err = err; {
		case err == nil:
			f.value, f.expires = *value, now.Add(factLife)
		case IsNotFound(err), isDenied(err):
			f.expires = now.Add(HoldRefusal)
		}
	}
	if f.err != nil {
		var none T
		return none, fmt.Errorf("read %s: %w", name, f.err)
	}
	return f.value.(T), nil
}

// Region describes a region.
func (c *Client) Region(ctx context.Context, id string) (linodego.Region, error) {
	return lookUp(ctx, c.account, "region "+id,
		func(ctx context.Context) (*linodego.Region, error) { return c.api.GetRegion(ctx, id) },
		func(region linodego.Region) bool { return region.ID != "" })
}

// Type describes a plan.
func (c *Client) Type(ctx context.Context, id string) (linodego.LinodeType, error) {
	return lookUp(ctx, c.account, "type "+id,
		func(ctx context.Context) (*linodego.LinodeType, error) { return c.api.GetType(ctx, id) },
		func(plan linodego.LinodeType) bool { return plan.ID != "" })
}

// Image describes an image.
func (c *Client) Image(ctx context.Context, id string) (linodego.Image, error) {
	return lookUp(ctx, c.account, "image "+id,
		func(ctx context.Context) (*linodego.Image, error) { return c.api.GetImage(ctx, id) },
		func(image linodego.Image) bool { return image.ID != "" })
}

// NetworkHelper tells the setting that new instances get from the account.
func (c *Client) NetworkHelper(ctx context.Context) (bool, error) {
	settings, err := lookUp(ctx, c.account, "the account's settings", c.api.GetAccountSettings,
		func(linodego.AccountSettings) bool { return true })
	return settings.NetworkHelper, err
}
