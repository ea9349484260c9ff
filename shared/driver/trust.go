package driver

import (
	"context"
	"errors"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/internal/echo"
	"github.com/quintet-operators/quintet/shared/status"
)

// A read costs the API server about a third of a write, and most passes change nothing. So a pass starts
// from the cache, and the driver confirms what it rests on just before its first mutation.

// errStale is a conflict, so that everything on its way treats it as a lost race.
var errStale error = apierrors.NewConflict(schema.GroupResource{Resource: "cache"}, "", errors.New("what the pass read is not confirmed"))

// trust is what a pass has taken from the cache.
type trust struct {
	// cached is set if the pass started from the cache, and confirmed once its own object was checked.
	cached, confirmed bool
	// others holds what Rely named. The first checked of them are confirmed.
	others  []client.Object
	checked int
	failure error
}

// Trusting reports whether the pass may read from the cache. It may not when it deletes, when it
// was asked for, or when the pass before lost a race. Outside a pass it is false.
func Trusting(ctx context.Context) bool {
	p, ok := ctx.Value(passKey{}).(*pass)
	return ok && p.trust.cached
}

// Rely has the driver confirm, before the pass next changes anything but its status, that a cached object has the same
// spec and that no deletion has begun. If not, the pass ends there and the next reads live.
func Rely(ctx context.Context, obj client.Object) {
	if !Trusting(ctx) {
		return
	}
	p := running(ctx)
	p.trustMu.Lock()
	defer p.trustMu.Unlock()
	if !slices.ContainsFunc(p.trust.others, func(other client.Object) bool { return other.GetUID() == obj.GetUID() }) {
		p.trust.others = append(p.trust.others, obj)
	}
}

func (p *pass) read(ctx context.Context) (client.Object, error) {
	if obj := p.empty(); !p.kind.ReadLive && !p.record.doubt && p.env.Cache.Get(ctx, p.key, obj) == nil && p.record.trusts(obj) {
		p.trust.cached = true
		return obj, nil
	}
	obj := p.empty()
	return obj, p.env.Client.Get(ctx, p.key, obj)
}

// trusts reports whether a cached object shows all that this process has seen of it, and calls for no special care.
func (r *record) trusts(obj client.Object) bool {
	order, err := resourceversion.CompareResourceVersion(obj.GetResourceVersion(), r.version)
	request := obj.GetAnnotations()[status.ReconcileNowAnnotation]
	return (r.version == "" || err == nil && order >= 0) && obj.GetDeletionTimestamp() == nil && (request == "" || request == r.lastRequest)
}

// confirm checks that the cache told the truth, once for each object.
func (p *pass) confirm(ctx context.Context) error {
	if err := p.confirmOthers(ctx); err != nil {
		return err
	}
	p.trustMu.Lock()
	defer p.trustMu.Unlock()
	// A write of the object succeeds only on its latest version, so it has confirmed that already.
	if p.trust.cached && !p.trust.confirmed && !p.store.wrote {
		p.trust.confirmed = true
		p.requireLive(ctx, p.obj, func(live client.Object) bool { return live.GetResourceVersion() == p.record.version })
	}
	return p.trust.failure
}

func (p *pass) confirmOthers(ctx context.Context) error {
	p.trustMu.Lock()
	defer p.trustMu.Unlock()
	for ; p.trust.failure == nil && p.trust.checked < len(p.trust.others); p.trust.checked++ {
		cached := p.trust.others[p.trust.checked]
		version := echo.Of(cached)
		if last, ok := p.confirmations.Get(version); ok && last.(int64) > p.turn {
			continue // Another pass has read it live since this one left the queue.
		}
		turn := p.turns.Add(1)
		p.requireLive(ctx, cached, func(live client.Object) bool {
			// A Secret has no generation.
			sameSpec := live.GetGeneration() == cached.GetGeneration() && live.GetGeneration() > 0
			return live.GetUID() == cached.GetUID() && (sameSpec || live.GetResourceVersion() == cached.GetResourceVersion())
		})
		if p.trust.failure == nil {
			p.confirmations.Add(version, turn)
		}
	}
	return p.trust.failure
}

// requireLive takes a failed read for a lost race too: the next pass reads live, and reports the error if it lasts.
func (p *pass) requireLive(ctx context.Context, cached client.Object, holds func(live client.Object) bool) {
	live := reflect.New(reflect.TypeOf(cached).Elem()).Interface().(client.Object)
	live.GetObjectKind().SetGroupVersionKind(cached.GetObjectKind().GroupVersionKind())
	if p.env.Client.Get(ctx, client.ObjectKeyFromObject(cached), live) != nil || !holds(live) {
		p.trust.failure = errStale
	}
}
