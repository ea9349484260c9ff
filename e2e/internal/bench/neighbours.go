package bench

import (
	"context"
	"errors"
	"net/http"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// NeighboursResult is one tenant's time to Ready: alone, and behind another whose credential is in trouble.
type NeighboursResult struct {
	Operator, Kind            string
	Size                      int
	Alone, Throttled, Hanging time.Duration
}

func measureNeighbours(ctx context.Context, s *stage) (r NeighboursResult, err error) {
	r = NeighboursResult{Operator: s.operator, Kind: s.load.Kind.Kind, Size: s.size}
	if r.Alone, err = s.timeBeside(ctx, "qfirst", "", nil); err != nil {
		return r, err
	}
	if r.Throttled, err = s.timeBeside(ctx, "qsecond", "qthrottled", throttle); err != nil {
		return r, err
	}
	// The throttled tenant stays throttled.
	r.Hanging, err = s.timeBeside(ctx, "qthird", "qhanging", hang)
	return r, err
}

// timeBeside creates a tenant's objects right after those of a neighbour, whose calls meet the fault.
// The neighbour has a fifth as many.
func (s *stage) timeBeside(ctx context.Context, tenant, neighbour string, fault http.HandlerFunc) (time.Duration, error) {
	batch := rig.Batch{Tenant: tenant, Size: s.size}
	objects, err := s.open(ctx, batch)
	if err != nil {
		return 0, err
	}
	var troubled []client.Object
	if fault != nil {
		if troubled, err = s.open(ctx, rig.Batch{Tenant: neighbour, Size: max(1, s.size/5)}); err != nil {
			return 0, err
		}
	}
	// A new tenant is work of its own: aws checks every object when the map of roles changes.
	if err := s.awaitQuiet(ctx); err != nil {
		return 0, err
	}
	if fault == nil {
		return s.converge(ctx, batch, objects)
	}
	s.cloud.faults.Store(neighbour, fault)
	struck := s.cloud.struck.Load()
	if err := s.env.CreateAll(ctx, troubled...); err != nil {
		return 0, err
	}
	took, err := s.converge(ctx, batch, objects)
	if err == nil && (s.cloud.struck.Load() == struck || s.states.count(neighbour).ready > 0) {
		err = errors.New("the fault missed " + neighbour)
	}
	return took, err
}
