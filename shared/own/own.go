// Package own creates and deletes outside resources so that no crash leaks or doubles one.
// Status is a hint and the outside world is the record: every create carries an owner mark,
// and every create and delete starts by looking for that mark.
package own

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// How often to look for the result of a create that got no clear answer.
const lookAgain = 5 * time.Second

// Resource is one outside resource of the object that is being reconciled.
type Resource[R any] struct {
	// Kind and Name appear in plans and Events, and tell one object's resources apart.
	Kind, Name string
	// Find returns what is ours, the one to keep first. A failed look-up is an error, never "absent".
	Find func(context.Context) ([]R, error)
	// Create sends the owner mark in the same request. Its error is taken as "may still
	// land", unless it is Terminal or has a method Refused() bool that returns true.
	Create func(context.Context) (R, error)
	// Delete treats "not found" as success.
	Delete func(context.Context, R) error
	// Settle is how long a create may take to show. It is 0 where Find sees every create at once.
	Settle time.Duration
	// Prompt says that Find sees a create once it was answered, so that only an unanswered one has to settle.
	Prompt bool

	// ID, if set, names a resource in logs and Events.
	ID func(R) string
	// Recorded says that the object holds the resource's ID. So no earlier process left a
	// first create in flight, and creating it again repairs drift.
	Recorded bool
	// Spare, if set, marks surplus copies that Ensure must leave alone.
	Spare func(R) bool
	// Fields lists what a create sets, for plans.
	Fields []string
	// CreatedEvent and DeletedEvent replace the usual Event reasons.
	CreatedEvent, DeletedEvent string
}

// creates is what this process knows of an object's creates, by kind and name.
type creates struct {
	// unseen holds each create whose result Find has not shown yet.
	unseen map[[2]string]sent
	// seen marks resources that Find has shown, so no older create is on its way.
	seen map[[2]string]bool
}

type sent struct {
	at              time.Time
	answered, first bool
	// repeated is the error, if the create before this one got no answer either.
	repeated *driver.Outcome
}

// Ensure returns the resource, creating it if there is none, and deletes surplus copies.
// It claims the object first. When planning a create it returns planned and no resource.
func Ensure[R any](ctx context.Context, r Resource[R]) (got R, planned bool, err error) {
	found, err := r.find(ctx)
	if err != nil {
		return got, false, err
	}
	if err := driver.Claim(ctx); err != nil {
		return got, false, err
	}
	if len(found) > 0 {
		r.deleteSurplus(ctx, found[1:])
		return found[0], false, nil
	}
	if wait := r.unsettled(ctx); wait > 0 {
		driver.Again(ctx, min(wait, lookAgain)) // in case the caller reports another error
		// While creates keep failing, one message must stand, or each retry would be two writes.
		if failure := memory(ctx).unseen[r.key()].repeated; failure != nil {
			return got, false, driver.RetryAfter(min(wait, lookAgain), failure.Reason, failure.Message)
		}
		return got, false, r.lookAgain(wait, status.Progressing)
	}
	got, err = r.create(ctx)
	return got, err == nil && plan.Planning(ctx), err
}

// deleteSurplus keeps trying, but a copy that cannot go yet must not hold up the one that we keep.
func (r Resource[R]) deleteSurplus(ctx context.Context, copies []R) {
	for _, surplus := range copies {
		if r.Spare != nil && r.Spare(surplus) {
			continue
		}
		if err := r.delete(ctx, surplus); err != nil && !apierrors.IsConflict(err) {
			driver.Event(ctx, corev1.EventTypeWarning, "SurplusNotDeleted", err.Error())
			driver.Again(ctx, lookAgain)
		}
	}
}

// Remove deletes every copy of the resource, recorded or not. It waits while a create may still land.
func Remove[R any](ctx context.Context, r Resource[R]) error {
	found, err := r.find(ctx)
	if err != nil {
		return err
	}
	for _, resource := range found {
		if err := r.delete(ctx, resource); err != nil {
			return err
		}
	}
	wait := r.unsettled(ctx)
	if !r.Recorded && !memory(ctx).seen[r.key()] {
		// The process before this one may have died with a create in flight.
		wait = max(wait, r.Settle-driver.KnownFor(ctx))
	}
	if wait > 0 && !plan.Planning(ctx) {
		return r.lookAgain(wait, status.Deleting)
	}
	return nil
}

func memory(ctx context.Context) *creates {
	m := driver.Memory[creates](ctx)
	if m.unseen == nil {
		m.unseen, m.seen = map[[2]string]sent{}, map[[2]string]bool{}
	}
	return m
}

func (r Resource[R]) key() [2]string { return [2]string{r.Kind, r.Name} }

func (r Resource[R]) find(ctx context.Context) ([]R, error) {
	found, err := r.Find(ctx)
	if err != nil {
		return nil, fmt.Errorf("look up %s %q: %w", r.Kind, r.Name, err)
	}
	if len(found) > 0 && r.Settle > 0 {
		delete(memory(ctx).unseen, r.key())
		memory(ctx).seen[r.key()] = true
	}
	return found, nil
}

// unsettled tells how much longer "absent" cannot be trusted.
func (r Resource[R]) unsettled(ctx context.Context) time.Duration {
	create, ok := memory(ctx).unseen[r.key()]
	// Once an answered first create is recorded, Find asks by ID, and its "absent" is certain.
	if !ok || create.answered && (r.Prompt || create.first && r.Recorded) {
		return 0
	}
	return r.Settle - driver.Now(ctx).Sub(create.at)
}

func (r Resource[R]) lookAgain(wait time.Duration, reason string) error {
	return driver.RetryAfter(min(wait, lookAgain), reason,
		fmt.Sprintf("a create of %s %q may still take effect; looking for it before going on", r.Kind, r.Name))
}

func (r Resource[R]) create(ctx context.Context) (got R, err error) {
	change := plan.Change{
		Verb: plan.Create, Kind: r.Kind, Name: r.Name, Fields: r.Fields, Event: r.CreatedEvent,
		Drift: r.Recorded && driver.Settled(ctx),
	}
	err = plan.Do(ctx, change, func(ctx context.Context) error {
		got, err = r.Create(ctx)
		if r.Settle > 0 && (err == nil || !isRefusal(ctx, err)) {
			r.noteSent(ctx, err)
		}
		if err == nil && r.ID != nil {
			plan.Identify(ctx, r.ID(got))
		}
		return err
	})
	if err != nil {
		return got, r.createFailed(err)
	}
	return got, nil
}

func (r Resource[R]) createFailed(err error) error {
	return fmt.Errorf("create %s %q: %w", r.Kind, r.Name, err)
}

func (r Resource[R]) noteSent(ctx context.Context, err error) {
	create := sent{at: driver.Now(ctx), answered: err == nil, first: !r.Recorded}
	if before, ok := memory(ctx).unseen[r.key()]; ok && !before.answered && err != nil {
		// A later pass does not know this one's secrets, so only the cleaned text is kept.
		outcome := driver.Classify(ctx, r.createFailed(err))
		create.repeated = &driver.Outcome{Reason: outcome.Reason, Message: outcome.Message}
	}
	memory(ctx).unseen[r.key()] = create
}

func (r Resource[R]) delete(ctx context.Context, resource R) error {
	change := plan.Change{Verb: plan.Delete, Kind: r.Kind, Name: r.Name, Event: r.DeletedEvent}
	if r.ID != nil {
		change.ID = r.ID(resource)
	}
	if err := plan.Do(ctx, change, func(ctx context.Context) error { return r.Delete(ctx, resource) }); err != nil {
		return fmt.Errorf("delete %s %q: %w", r.Kind, r.Name, err)
	}
	return nil
}

type refusal interface {
	error
	Refused() bool
}

func isRefusal(ctx context.Context, err error) bool {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.Refused()
	}
	return driver.Classify(ctx, err).State == driver.StateStalled
}
