package driver

import (
	"cmp"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	firstBackoff   = 500 * time.Millisecond
	raceRetry      = 100 * time.Millisecond
	postponedRetry = 2 * time.Second
	// An object that is not Ready is looked at again even if its kind has no resync.
	unreadyResync = 5 * time.Minute
	jitter        = 0.1
	// behindPriority is for work that is owed and not new. It goes after edits and before resyncs.
	behindPriority    = handler.LowPriority / 2
	postponedPriority = behindPriority + 1
)

// schedule chooses the next pass. Retries and resyncs queue at lower priorities, so an edit never waits behind them.
func (p *AnyPass) schedule(outcome Outcome) (next reconcile.Result) {
	defer func() { p.history.nextPass, p.history.resync = p.Now().Add(next.RequeueAfter), 0 }()
	if outcome.State == StatePlanned && p.planEnd.backOff {
		outcome = p.planEnd
	}
	soon, priority := outcome.after, 0
	if outcome.State == StateFailed || outcome.State == StateStalled || outcome.backOff {
		priority = behindPriority
	}
	if outcome.backOff {
		soon = earliest(soon, p.backoff(firstBackoff))
	} else {
		p.history.failures = 0
	}
	soon = earliest(earliest(soon, p.again), p.pollDelay(outcome))

	resync := p.controller.kind.Resync
	if outcome.State != StateSynced {
		resync = cmp.Or(resync, unreadyResync)
	}
	if soon > 0 && (resync == 0 || soon <= resync || outcome.after > 0) {
		return reconcile.Result{RequeueAfter: soon, Priority: &priority}
	}
	resync = earliest(soon, cmp.Or(p.history.resync, p.Jitter(resync, jitter)))
	return reconcile.Result{RequeueAfter: resync, Priority: new(handler.LowPriority)}
}

// waiting says what an object polls for, and since when.
type waiting struct {
	message string
	since   time.Time
}

// pollDelay is a second at first, and grows to ten while the object waits for the same thing.
func (p *AnyPass) pollDelay(outcome Outcome) time.Duration {
	if !outcome.poll {
		p.history.waiting = nil
		return 0
	}
	if p.history.waiting == nil || p.history.waiting.message != outcome.Message {
		p.history.waiting = &waiting{outcome.Message, p.Now()}
	}
	return min(max(p.Now().Sub(p.history.waiting.since)/2, time.Second), 10*time.Second)
}

// interrupted ends a pass that could not store its outcome.
func (p *AnyPass) interrupted(err error) reconcile.Result {
	p.history.readLive = p.history.readLive || !errors.Is(err, ErrPostponed)
	switch {
	case errors.Is(err, ErrPostponed):
		return reconcile.Result{RequeueAfter: p.Jitter(postponedRetry, 1), Priority: new(postponedPriority)}
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return reconcile.Result{RequeueAfter: p.backoff(raceRetry), Priority: new(0)}
	}
	outcome := p.Classify(err)
	if outcome.Message != p.history.lastInterruption {
		p.history.lastInterruption = outcome.Message
		p.Log().Error(nil, string(StateFailed), "message", outcome.Message)
	}
	p.measure(outcome)
	return reconcile.Result{RequeueAfter: p.backoff(firstBackoff), Priority: new(behindPriority)}
}

func (p *AnyPass) backoff(first time.Duration) time.Duration {
	const maxDoublings = 20
	delay := first << min(p.history.failures, maxDoublings)
	p.history.failures++
	// Jitter only adds, so it starts below the cap.
	return p.Jitter(min(delay, p.controller.kind.MaxBackoff*9/10), jitter)
}

// earliest returns the shorter delay, where 0 means none.
func earliest(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
