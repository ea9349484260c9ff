// Package lane keeps one slow credential or server from taking every worker.
package lane

import (
	"context"
	"errors"
	"sync"
	"time"
)

// A read that has taken this long makes its lane overdue.
const overdueAfter = 2 * time.Second

var (
	// ErrSlow means that a read is overdue and another pass is waiting for it.
	ErrSlow = errors.New("calls are slow")
	// ErrTimingOut means that the last call timed out and another pass is trying again.
	ErrTimingOut = errors.New("calls are timing out")
)

// Lanes holds one controller's lanes. Its zero value is ready.
type Lanes struct {
	mu    sync.Mutex
	byKey map[string]*lane
}

type lane struct {
	passes, overdue int
	timedOut        bool
}

type ticket struct {
	lanes *Lanes
	key   string
	lane  *lane
}

type contextKey struct{}

// Begin starts a pass. Call leave when it ends.
func (l *Lanes) Begin(ctx context.Context) (_ context.Context, leave func()) {
	t := &ticket{lanes: l}
	return context.WithValue(ctx, contextKey{}, t), func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		t.leave()
	}
}

func (t *ticket) leave() {
	if t.lane == nil {
		return
	}
	if t.lane.passes--; t.lane.passes == 0 && !t.lane.timedOut {
		delete(t.lanes.byKey, t.key)
	}
	t.lane = nil
}

// Enter moves the pass into the lane of key. An overdue lane admits one pass.
func Enter(ctx context.Context, key string) error {
	t, ok := ctx.Value(contextKey{}).(*ticket)
	if !ok {
		return nil
	}
	t.lanes.mu.Lock()
	defer t.lanes.mu.Unlock()
	if t.lane != nil && t.key == key {
		return nil
	}
	t.leave()
	l := t.lanes.byKey[key]
	switch {
	case l == nil:
		if t.lanes.byKey == nil {
			t.lanes.byKey = map[string]*lane{}
		}
		l = &lane{}
		t.lanes.byKey[key] = l
	case l.passes > 0 && l.timedOut:
		return ErrTimingOut
	case l.passes > 0 && l.overdue > 0:
		return ErrSlow
	}
	l.passes++
	t.key, t.lane = key, l
	return nil
}

// Call notes an outside call of the pass. Only reads can be overdue: a create may rightly take minutes.
func Call(ctx context.Context, read bool) (done func(timedOut bool)) {
	t, ok := ctx.Value(contextKey{}).(*ticket)
	if !ok {
		return func(bool) {}
	}
	locked := func(change func()) {
		t.lanes.mu.Lock()
		defer t.lanes.mu.Unlock()
		change()
	}
	var l *lane
	if locked(func() { l = t.lane }); l == nil {
		return func(bool) {}
	}
	var timer *time.Timer
	if read {
		timer = time.AfterFunc(overdueAfter, func() { locked(func() { l.overdue++ }) })
	}
	return func(timedOut bool) {
		locked(func() {
			if timer != nil && !timer.Stop() {
				l.overdue--
			}
			l.timedOut = timedOut
		})
	}
}
