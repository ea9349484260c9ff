package testkit

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/redact"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	// More rounds than this mean a write loop.
	maxRounds = 2000
	// A lagging cache catches up at least this often.
	lagRounds = 3
)

type target struct {
	controller *driver.Controller
	key        client.ObjectKey
}

// scheduled is an object as a work queue would hold it.
type scheduled struct {
	target
	// epoch is the world's when its last pass ended.
	epoch int64
	// due is when that pass asked to come back, and resync whether only as a resync.
	due    time.Time
	resync bool
	// reconciling and gone are from the last list.
	reconciling, gone bool
}

// Settle gives every object a pass, then runs passes, pollers and stand-ins, moving the clock
// as they ask, until nothing is pending or nothing has changed for w.Patience.
// As in a real process, an object's own writes start no pass of it.
func (w *World) Settle() {
	w.T.Helper()
	w.epoch.Add(1)
	lastChange := w.Clock.Now()
	w.rounds(func(changed bool) bool {
		if changed {
			lastChange = w.Clock.Now()
			return true
		}
		quiet := w.Clock.Since(lastChange)
		wait, pending := w.nextDue(false)
		if !pending || quiet+wait > w.Patience {
			return false
		}
		// Ever longer steps keep a wait that never ends cheap.
		w.Clock.Step(max(wait, quiet/4))
		return true
	})
}

// Advance lets d pass, with the passes, resyncs and polls that fall due. To skip them, use w.Clock.Step.
func (w *World) Advance(d time.Duration) {
	w.T.Helper()
	end := w.Clock.Now().Add(d)
	w.rounds(func(changed bool) bool {
		left := end.Sub(w.Clock.Now())
		if changed || left <= 0 {
			return changed
		}
		if wait, pending := w.nextDue(true); pending {
			left = min(left, wait)
		}
		w.Clock.Step(left)
		return true
	})
}

// Reconcile runs exactly one pass of the object.
func (p *Process) Reconcile(obj client.Object) reconcile.Result {
	w := p.world
	w.T.Helper()
	p.boot()
	w.place(obj)
	w.track(p.life)
	for _, s := range p.life.objects {
		if s.key == client.ObjectKeyFromObject(obj) && reflect.TypeOf(s.controller.Object()) == reflect.TypeOf(obj) {
			return w.pass(p.life, s)
		}
	}
	w.T.Fatalf("no controller has %T %s", obj, obj.GetName())
	return reconcile.Result{}
}

func (w *World) rounds(goOn func(changed bool) bool) {
	w.T.Helper()
	for round := range maxRounds {
		changed := w.round()
		if w.killedToStayDown() {
			return
		}
		if w.lagging && (!changed || round%lagRounds == lagRounds-1) && w.catchUp() {
			changed = true
		}
		if !goOn(changed) {
			return
		}
	}
	w.T.Fatalf("still busy after %d rounds; the last changes were %v", maxRounds, w.lastMutations())
}

// round runs all that is due now, and reports whether anything changed.
func (w *World) round() bool {
	w.T.Helper()
	epoch, changed := w.epoch.Load(), w.landLateCalls()
	for _, p := range w.processes {
		p.boot()
		l := p.life
		for i, periodic := range l.Periodic {
			if w.Clock.Since(l.polled[i]) >= periodic.Every {
				l.polled[i] = w.Clock.Now()
				periodic.Run(redact.Start(l.ctx))
			}
		}
		w.track(l)
		for _, s := range l.objects {
			due := !s.due.IsZero() && !s.due.After(w.Clock.Now())
			if woken := l.takeWake(s.target); !l.dead.Load() && (woken || due || s.epoch < w.epoch.Load()) {
				w.pass(l, s)
			}
		}
		changed = changed || l.dead.Load() || l.hasWakes()
	}
	for _, standIn := range w.standIns {
		standIn()
	}
	for _, p := range w.processes {
		if p.life == nil { // a stand-in restarted it, as a reboot does to an agent
			p.boot()
			changed = true
		}
	}
	return changed || w.epoch.Load() != epoch
}

func (w *World) pass(l *life, s *scheduled) reconcile.Result {
	w.T.Helper()
	w.setPassing(identity(s.controller.Object(), s.key))
	defer w.setPassing("")
	result, err := s.controller.Reconcile(l.ctx, reconcile.Request{NamespacedName: s.key})
	require.NoError(w.T, err)
	s.epoch, s.due, s.resync = w.epoch.Load(), time.Time{}, result.Priority != nil && *result.Priority == handler.LowPriority
	if result.RequeueAfter > 0 {
		s.due = w.Clock.Now().Add(result.RequeueAfter)
	}
	return result
}

func identity(kind client.Object, key client.ObjectKey) string {
	return fmt.Sprintf("%s %s", reflect.TypeOf(kind).Elem().Name(), key)
}

// track brings the process's objects up to date. One that is gone gets a last pass, as its delete event would give it.
func (w *World) track(l *life) {
	w.T.Helper()
	if l.listed == w.epoch.Load() {
		return
	}
	l.listed = w.epoch.Load()
	known := map[target]*scheduled{}
	l.objects = slices.DeleteFunc(l.objects, func(s *scheduled) bool { return s.gone && s.epoch >= 0 })
	for _, s := range l.objects {
		known[s.target] = s
	}
	for _, controller := range l.Controllers {
		objects, err := w.list(w.Context(), controller.Object())
		if !meta.IsNoMatchError(err) {
			require.NoError(w.T, err)
		}
		for _, obj := range objects {
			t := target{controller, client.ObjectKeyFromObject(obj)}
			s := known[t]
			if s == nil {
				s = &scheduled{target: t, epoch: -1}
				l.objects = append(l.objects, s)
			}
			delete(known, t)
			speaker, speaks := obj.(driver.Object)
			s.gone, s.reconciling = false, speaks && meta.IsStatusConditionTrue(speaker.GetConditions(), status.Reconciling)
		}
	}
	for _, s := range known {
		s.gone, s.reconciling, s.epoch = true, false, -1
	}
}

// nextDue tells how long it is until something wants to run. At rest, resyncs and polls count only if asked for.
func (w *World) nextDue(atRest bool) (wait time.Duration, pending bool) {
	now := w.Clock.Now()
	due := w.lateDueTimes()
	waiting := false
	for _, p := range w.processes {
		for _, s := range p.life.objects {
			waiting = waiting || s.reconciling
			if !s.due.IsZero() && (atRest || !s.resync) {
				due = append(due, s.due)
			}
		}
	}
	for _, p := range w.processes {
		for i, periodic := range p.life.Periodic {
			if atRest || waiting {
				due = append(due, p.life.polled[i].Add(periodic.Every))
			}
		}
	}
	if waiting && len(w.standIns) > 0 {
		due = append(due, now.Add(time.Second)) // a stand-in may act on the clock
	}
	if len(due) == 0 {
		return 0, false
	}
	return max(slices.MinFunc(due, time.Time.Compare).Sub(now), time.Millisecond), true
}

// catchUp ends the lag of the caches, and reports whether there was any.
func (w *World) catchUp() bool {
	lagged := false
	for _, p := range w.processes {
		lagged = p.life.cache.dropStale() || lagged
	}
	if lagged {
		w.epoch.Add(1) // the events arrive with the data
	}
	return lagged
}

func (l *life) takeWake(t target) bool {
	l.wakesMu.Lock()
	defer l.wakesMu.Unlock()
	woken := l.wakes[t]
	delete(l.wakes, t)
	return woken
}

func (l *life) hasWakes() bool {
	l.wakesMu.Lock()
	defer l.wakesMu.Unlock()
	return slices.ContainsFunc(l.objects, func(s *scheduled) bool { return l.wakes[s.target] })
}
