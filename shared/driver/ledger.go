package driver

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/quintet-operators/quintet/shared/internal/echo"
	"github.com/quintet-operators/quintet/shared/internal/metrics"
)

const readyState = "ready"

// record is what a process remembers of one object. Only the object's running pass touches it.
type record struct {
	uid types.UID
	// inherited is set if an earlier process had claimed the object.
	inherited  bool
	generation int64
	failures   int
	// version is the last that a pass read or wrote. doubt has the next pass read live.
	version string
	doubt   bool
	// These keep a repeat from being acted on, reported or written again.
	lastRequest, lastReport, lastInterruption string
	lastEvents                                []string
	lastStatus                                sentStatus
	memory                                    []any
}

type entry struct {
	record
	echoes echo.Filter
	// The ledger's lock guards these two.
	state   string
	planned int
}

// ledger holds an entry for each object of a kind, and keeps the gauges in step with them.
type ledger struct {
	kind    string
	metrics *metrics.Set

	mu      sync.Mutex
	entries map[types.NamespacedName]*entry
	counts  map[[2]string]int
}

func newLedger(kind string, set *metrics.Set) *ledger {
	set.PlannedChanges.WithLabelValues(kind)
	set.DriftRepairs.WithLabelValues(kind)
	return &ledger{kind: kind, metrics: set, entries: map[types.NamespacedName]*entry{}, counts: map[[2]string]int{}}
}

func (l *ledger) open(key types.NamespacedName) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.entries[key] == nil {
		l.entries[key] = &entry{}
	}
	return l.entries[key]
}

func (l *ledger) close(key types.NamespacedName) {
	l.setState(key, "", 0)
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.entries, key)
}

// admits reports whether a watch event is news to the object.
func (l *ledger) admits(key types.NamespacedName, version echo.Version) bool {
	// Held throughout, so that close cannot come between the look-up and the filter's End.
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.entries[key]
	return e == nil || e.echoes.Admit(version)
}

func (l *ledger) unready() []types.NamespacedName {
	l.mu.Lock()
	defer l.mu.Unlock()
	var keys []types.NamespacedName
	for key, e := range l.entries {
		if e.state != readyState {
			keys = append(keys, key)
		}
	}
	return keys
}

func (l *ledger) setState(key types.NamespacedName, state string, planned int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.entries[key]
	if e.state != state {
		l.count(key.Namespace, e.state, -1)
		l.count(key.Namespace, state, +1)
	}
	if planned != e.planned {
		l.metrics.PlannedChanges.WithLabelValues(l.kind).Add(float64(planned - e.planned))
	}
	e.state, e.planned = state, planned
}

func (l *ledger) count(namespace, state string, delta int) {
	if state == "" {
		return
	}
	key := [2]string{namespace, state}
	if l.counts[key] += delta; l.counts[key] > 0 {
		l.metrics.Objects.WithLabelValues(l.kind, namespace, state).Set(float64(l.counts[key]))
		return
	}
	delete(l.counts, key)
	l.metrics.Objects.DeleteLabelValues(l.kind, namespace, state)
}
