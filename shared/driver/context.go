package driver

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quintet-operators/quintet/shared/internal/lane"
	"github.com/quintet-operators/quintet/shared/status"
)

// This file holds what Sync and Finalize may ask of their pass.

type passKey struct{}

func running(ctx context.Context) *pass {
	p, ok := ctx.Value(passKey{}).(*pass)
	if !ok {
		panic("driver: this call needs the context of Sync or Finalize")
	}
	return p
}

// Claim stores the finalizer, with the edits to metadata and spec so far, if any is new.
// Call it once the resource is known to be absent or ours. No mutation is permitted before.
func Claim(ctx context.Context) error {
	p := running(ctx)
	if p.planning {
		return nil
	}
	if p.kind.Finalizer != "" && p.obj.GetDeletionTimestamp() == nil {
		controllerutil.AddFinalizer(p.obj, p.kind.Finalizer)
	}
	return p.store.saveObject(ctx, p.obj)
}

// Checkpoint stores the edits so far, status included, where an act depends on them.
func Checkpoint(ctx context.Context) error {
	p := running(ctx)
	if p.planning {
		return nil
	}
	if err := p.store.saveObject(ctx, p.obj); err != nil {
		return err
	}
	return p.store.saveStatus(ctx, p.obj)
}

// Again asks for the next pass within d, however this one ends.
func Again(ctx context.Context, d time.Duration) {
	p := running(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if d = max(d, time.Millisecond); p.again == 0 || d < p.again {
		p.again = d
	}
}

// Succeed gives Ready=True a reason and message, in case the pass returns nil.
func Succeed(ctx context.Context, reason, message string) {
	p := running(ctx)
	p.success = Outcome{State: StateSynced, Reason: reason, Message: tidy(ctx, message)}
}

// Settled reports whether the object was Ready for its present spec when the pass began.
// A difference found then is drift.
func Settled(ctx context.Context) bool { return running(ctx).settled }

// Requested reports whether the pass answers a new value of the reconcile-now annotation.
// Such a pass should bypass what it remembers of the outside world.
func Requested(ctx context.Context) bool { return running(ctx).requested }

// Now is the time on the process's clock.
func Now(ctx context.Context) time.Time { return running(ctx).env.Clock.Now() }

// KnownFor tells for how long this process has been the only one to act for the object.
// If no earlier process had claimed the object, that is for ever.
func KnownFor(ctx context.Context) time.Duration {
	p := running(ctx)
	if !p.record.inherited {
		return math.MaxInt64
	}
	return p.env.Clock.Since(p.actingSince)
}

// Enter names the credential or server that the pass is about to call. While its calls are
// overdue it gets one pass at a time, and the others must return this error.
func Enter(ctx context.Context, key string) error {
	const timeoutRetry = 5 * time.Second
	err := lane.Enter(ctx, key)
	if errors.Is(err, lane.ErrTimingOut) {
		return RetryAfter(timeoutRetry, status.RemoteError, "calls to the outside service are timing out; waiting for another object's try")
	}
	return err
}

// Describe adds a key and value to the pass's span and to the lines that Log writes from now on.
func Describe(ctx context.Context, key, value string) {
	p := running(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = p.log.WithValues(key, value)
	trace.SpanFromContext(ctx).SetAttributes(attribute.String(key, value))
}

// Log is the pass's logger. Changes and outcomes are logged already; V(1) is debug.
func Log(ctx context.Context) logr.Logger {
	p := running(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log
}

// Event records an Event that is neither a change nor the outcome. It is dropped when
// planning, and when the object's previous pass recorded the same.
func Event(ctx context.Context, eventType, reason, message string) {
	p := running(ctx)
	message = tidy(ctx, message)
	key := reason + ": " + message
	p.mu.Lock()
	repeat := slices.Contains(p.record.lastEvents, key) || slices.Contains(p.events, key)
	p.events = append(p.events, key)
	p.mu.Unlock()
	if !repeat && !p.planning {
		Log(ctx).Info("event", "reason", reason, "message", message)
		p.emit(eventType, reason, message)
	}
}
