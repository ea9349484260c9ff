// Package lane shares a controller's workers between credentials, so that a slow one cannot take them all.
//
// A pass needs a seat, and there are as many seats as --concurrency. A pass whose outside call
// is overdue gives its seat up, and its credential's lane then admits no further pass.
package lane

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// WorkersPerSeat leaves workers over while others wait for overdue calls.
	WorkersPerSeat = 4
	overdueAfter   = time.Second
)

var (
	// ErrSlow means that a read is overdue and another pass is waiting for it.
	ErrSlow = errors.New("calls are slow")
	// ErrTimingOut means that the last call timed out and another pass is trying again.
	ErrTimingOut = errors.New("calls are timing out")
)

// Lanes holds one controller's seats and lanes.
type Lanes struct {
	seats chan struct{}

	mu    sync.Mutex
	byKey map[string]*lane
}

type lane struct {
	passes       []*ticket
	overdueReads int
	timedOut     bool
}

// ticket is one pass's place. The lock of its Lanes guards it.
type ticket struct {
	*Lanes
	seated bool
	key    string
	lane   *lane
}

type contextKey struct{}

// New returns lanes with the given number of seats.
func New(seats int) *Lanes {
	return &Lanes{seats: make(chan struct{}, seats), byKey: map[string]*lane{}}
}

// Begin waits for a seat. Call end when the pass is over. It fails only when ctx ends.
func (l *Lanes) Begin(ctx context.Context) (_ context.Context, end func(), err error) {
	select {
	case l.seats <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	t := &ticket{Lanes: l, seated: true}
	end = func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		t.standUp()
		t.leaveLane()
	}
	if err := ctx.Err(); err != nil {
		end()
		return nil, nil, err
	}
	return context.WithValue(ctx, contextKey{}, t), end, nil
}

func (t *ticket) standUp() {
	if t.seated {
		t.seated = false
		<-t.seats
	}
}

func (t *ticket) leaveLane() {
	if t.lane == nil {
		return
	}
	t.lane.passes = slices.DeleteFunc(t.lane.passes, func(other *ticket) bool { return other == t })
	if len(t.lane.passes) == 0 && !t.lane.timedOut {
		delete(t.byKey, t.key)
	}
	t.lane = nil
}

// Enter moves the pass into the lane of key. An overdue lane admits one pass.
func Enter(ctx context.Context, key string) error {
	t, ok := ctx.Value(contextKey{}).(*ticket)
	if !ok {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lane != nil && t.key == key {
		return nil
	}
	t.leaveLane()
	l := t.byKey[key]
	switch {
	case l == nil:
		l = &lane{}
		t.byKey[key] = l
	case len(l.passes) > 0 && l.timedOut:
		return ErrTimingOut
	case len(l.passes) > 0 && l.overdueReads > 0:
		return ErrSlow
	}
	l.passes = append(l.passes, t)
	t.key, t.lane = key, l
	return nil
}

// Call notes an outside call of the pass. Only a read closes the lane: a create may rightly take minutes.
func Call(ctx context.Context, read bool) (done func(timedOut bool)) {
	t, ok := ctx.Value(contextKey{}).(*ticket)
	if !ok {
		return func(bool) {}
	}
	stop := t.watch(read)
	return func(timedOut bool) {
		stop()
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.lane != nil {
			t.lane.timedOut = timedOut
		}
	}
}

// Wait notes that the pass waits for a read that is not its own.
func Wait(ctx context.Context) (done func()) {
	if t, ok := ctx.Value(contextKey{}).(*ticket); ok {
		return t.watch(true)
	}
	return func() {}
}

// watch frees the pass's seat if it is not stopped in time.
func (t *ticket) watch(read bool) (stop func()) {
	var closed *lane
	finished := false
	timer := time.AfterFunc(overdueAfter, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if finished {
			return
		}
		t.standUp()
		if read && t.lane != nil {
			closed = t.lane
			closed.overdueReads++
			// The others may be waiting for this read without saying so, as for an SDK's login.
			for _, other := range closed.passes {
				other.standUp()
			}
		}
	})
	return func() {
		timer.Stop()
		t.mu.Lock()
		defer t.mu.Unlock()
		finished = true
		if closed != nil {
			closed.overdueReads--
		}
	}
}
