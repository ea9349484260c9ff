package driver

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/quintet-operators/quintet/shared/internal/echo"
	"github.com/quintet-operators/quintet/shared/internal/metrics"
)

const (
	readyState = "ready"
	// sharedState has a gauge of its own, since a shared object is in one of the other states too.
	sharedState = "shared"
)

// history is what a process remembers of one object. Only the object's running pass touches it.
type history struct {
	uid types.UID
	// inherited is set if an earlier process had claimed the object.
	inherited  bool
	generation int64
	failures   int
	// version is the last that a pass read or wrote. readLive has the next pass skip the cache.
	version  string
	readLive bool
	// These are nil for most objects. deletingSince is when this process first saw the object being deleted.
	waiting       *waiting
	deletingSince *time.Time
	contest       *contest
	// changedAt is when a pass last made a change, and nextPass when the timer for the next one ends.
	changedAt, nextPass time.Time
	// resync is the wait that the running pass has chosen with ResyncWithin.
	resync time.Duration
	// These keep a repeat from being acted on, reported or written again.
	lastRequest, lastReport, lastInterruption string
	lastEvents                                []string
	lastStatus                                sentStatus

	// state is the kind's own, and cleanups run before the next pass.
	state      any
	cleanups   []func()
	handOvers  map[string]func(context.Context) error
	handedOver bool
}

func (h *history) cleanUp() {
	for _, cleanup := range h.cleanups {
		cleanup()
	}
	h.cleanups = nil
}

type entry struct {
	history
	echoes echo.Filter
	// moved is set when the object's last state showed a move.
	moved atomic.Bool
	// woken is set once anything but the start of the process has asked for a pass.
	woken atomic.Bool
	// The tracker's lock guards the rest.
	gauge   string
	planned int
	shared  bool
}

// tracker holds an entry for each object of a kind, and keeps the gauges in step with them.
type tracker struct {
	kind    string
	metrics *metrics.Set

	mu      sync.Mutex
	entries map[types.NamespacedName]*entry
	counts  map[[2]string]int
}

func newTracker(kind string, set *metrics.Set) *tracker {
	set.PlannedChanges.WithLabelValues(kind)
	set.DriftRepairs.WithLabelValues(kind)
	return &tracker{kind: kind, metrics: set, entries: map[types.NamespacedName]*entry{}, counts: map[[2]string]int{}}
}

func (t *tracker) open(key types.NamespacedName) *entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries[key] == nil {
		t.entries[key] = &entry{}
	}
	return t.entries[key]
}

func (t *tracker) close(key types.NamespacedName) {
	t.setState(key, "", 0)
	t.setShared(key, false)
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.entries, key)
}

// admits reports whether a watch event is news to the object.
func (t *tracker) admits(key types.NamespacedName, version echo.Version) bool {
	// Held throughout, so that close cannot come between the look-up and the filter's End.
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[key]
	return e == nil || e.echoes.Admit(version)
}

func (t *tracker) noteMoved(key types.NamespacedName, moved bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.entries[key]; e != nil {
		e.moved.Store(moved)
	}
}

func (t *tracker) wasWoken(key types.NamespacedName) bool { return t.open(key).woken.Load() }

func (t *tracker) unready() []types.NamespacedName {
	t.mu.Lock()
	defer t.mu.Unlock()
	var keys []types.NamespacedName
	for key, e := range t.entries {
		if e.gauge != readyState {
			keys = append(keys, key)
		}
	}
	return keys
}

func (t *tracker) setState(key types.NamespacedName, state string, planned int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[key]
	if e.gauge != state {
		t.count(key.Namespace, e.gauge, -1)
		t.count(key.Namespace, state, +1)
	}
	if planned != e.planned {
		t.metrics.PlannedChanges.WithLabelValues(t.kind).Add(float64(planned - e.planned))
	}
	e.gauge, e.planned = state, planned
}

// setShared counts an object that holds its resources together with another.
func (t *tracker) setShared(key types.NamespacedName, shared bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := t.entries[key]; {
	case shared && !e.shared:
		t.count(key.Namespace, sharedState, +1)
	case !shared && e.shared:
		t.count(key.Namespace, sharedState, -1)
	}
	t.entries[key].shared = shared
}

func (t *tracker) count(namespace, state string, delta int) {
	if state == "" {
		return
	}
	key, gauge, labels := [2]string{namespace, state}, t.metrics.Objects, []string{t.kind, namespace, state}
	if state == sharedState {
		gauge, labels = t.metrics.SharedObjects, labels[:2]
	}
	if t.counts[key] += delta; t.counts[key] > 0 {
		gauge.WithLabelValues(labels...).Set(float64(t.counts[key]))
		return
	}
	delete(t.counts, key)
	gauge.DeleteLabelValues(labels...)
}
