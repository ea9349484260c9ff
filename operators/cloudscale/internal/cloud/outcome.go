package cloud

import (
	"context"
	"errors"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/quintet-operators/quintet/operators/cloudscale/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/redact"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	// RetryRefused is how long a request that the API found invalid is not sent again.
	RetryRefused = time.Minute

	// lookAgain is when a step that could not finish is tried again, if nothing says otherwise.
	lookAgain = 5 * time.Second

	firstPoll = time.Second
	lastPoll  = 10 * time.Second
)

var errStillListed = errors.New("is being deleted")

// NotSent marks an error after which the API has certainly not acted.
func NotSent(err error) error { return notSent{err} }

type notSent struct{ error }

func (notSent) Refused() bool   { return true }
func (n notSent) Unwrap() error { return n.error }

// refusal is the API's no to a request, remembered so that watches do not cause a flood of the same.
type refusal struct {
	text       string
	until      time.Time
	generation int64
}

func (r refusal) Error() string { return r.text }
func (refusal) Refused() bool   { return true }

func (s *Session) unlessJustRefused(ctx context.Context, request string, send func() error) error {
	refusals, now := driver.Memory[map[string]refusal](ctx), driver.Now(ctx)
	maps.DeleteFunc(*refusals, func(_ string, r refusal) bool { return !r.until.After(now) || r.generation != s.generation })
	if last, ok := (*refusals)[request]; ok && !driver.Requested(ctx) {
		return last
	}
	err := send()
	if !remote.IsInvalid(err) {
		return err
	}
	if *refusals == nil {
		*refusals = map[string]refusal{}
	}
	(*refusals)[request] = refusal{redact.Text(ctx, err.Error()), driver.Now(ctx).Add(RetryRefused), s.generation}
	return (*refusals)[request]
}

// Explain gives an error its reason and its retry. A failed call gets the given reason, unless the token is at fault.
func Explain(ctx context.Context, err error, reason string) error {
	outcome := driver.Classify(ctx, err)
	if outcome.State == driver.StateWaiting && outcome.Reason == status.RemoteError {
		return Retry(ctx, lookAgain, reason, outcome.Message) // the wait after creates that keep failing
	}
	if outcome.State != driver.StateFailed || outcome.Reason != status.RemoteError || apierrors.IsConflict(err) {
		return err // nil, explained already, or a race that the driver retries in silence
	}
	retryAfter := remote.RetryAfter(err)
	if remote.IsThrottled(err) {
		reason = status.RateLimited
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		retryAfter = max(refused.until.Sub(driver.Now(ctx)), firstPoll)
	}
	switch {
	case remote.IsDenied(err):
		return driver.Failed(status.CredentialsError, err)
	case remote.IsInUse(err), errors.Is(err, errStillListed):
		return Retry(ctx, driver.Memory[deletion](ctx).next(ctx, outcome.Message), reason, outcome.Message)
	case retryAfter > 0:
		driver.Event(ctx, corev1.EventTypeWarning, reason, outcome.Message)
		return Retry(ctx, retryAfter, reason, outcome.Message)
	}
	return driver.Failed(reason, err)
}

// First returns the error that Ready shows, and makes sure that the ones behind it are retried too.
func First(ctx context.Context, errs ...error) error {
	var shown error
	for _, err := range errs {
		if shown == nil {
			shown = err
		} else if outcome := driver.Classify(ctx, err); outcome.State == driver.StateFailed || outcome.Reason == status.Progressing {
			driver.Again(ctx, lookAgain)
		}
	}
	return shown
}

// Retry is driver.RetryAfter, but the pass comes back in time even if it ends with another part's error.
func Retry(ctx context.Context, d time.Duration, reason, message string) error {
	driver.Again(ctx, d)
	return driver.RetryAfter(d, reason, message)
}

// Spell times a state that is expected to pass, such as "changing". Keep one in driver.Memory.
type Spell struct{ since time.Time }

// Length starts the spell if it has not begun, and tells how long it has lasted.
func (s *Spell) Length(ctx context.Context) time.Duration {
	if s.since.IsZero() {
		s.since = driver.Now(ctx)
	}
	return driver.Now(ctx).Sub(s.since)
}

// NextPoll is one second at first, and grows to ten.
func (s *Spell) NextPoll(ctx context.Context) time.Duration {
	return min(max(s.Length(ctx)/2, firstPoll), lastPoll)
}

// End ends the spell.
func (s *Spell) End() { *s = Spell{} }

// deletion is the spell of a delete that the API answers with "not yet". Each new obstacle starts a new one.
type deletion struct {
	Spell
	obstacle string
}

func (d *deletion) next(ctx context.Context, obstacle string) time.Duration {
	if d.obstacle != obstacle {
		*d = deletion{obstacle: obstacle}
	}
	return d.NextPoll(ctx)
}
