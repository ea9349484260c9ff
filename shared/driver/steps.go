package driver

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// This file holds the steps that the driver takes around Sync and Finalize.

func (p *AnyPass) run(ctx context.Context, obj client.Object) (next reconcile.Result, exists bool) {
	if err := p.open(obj); err != nil {
		return p.interrupted(err), true
	}
	deleting := obj.GetDeletionTimestamp() != nil
	if deleting && !p.Claimed() {
		return reconcile.Result{}, false
	}

	paused, err := p.readSwitches(ctx)
	if paused {
		return p.pause(ctx), true
	}
	if next, standing := p.standBy(ctx); standing {
		return next, true
	}
	if wait := p.untilCRDDeletionShows(); wait > 0 {
		return reconcile.Result{RequeueAfter: wait, Priority: new(0)}, true
	}
	if err == nil && deleting {
		err = p.retainIfCRDDeleted(ctx)
	}
	if err == nil {
		err = p.act(ctx, deleting)
	}
	if p.cached.failure != nil {
		// Whatever Sync made of the refusal, its view was not to be acted on.
		return p.interrupted(p.cached.failure), true
	}
	if deleting && err == nil && !p.planning {
		if err = p.release(ctx); err == nil {
			p.measure(Outcome{State: StateSynced})
			return reconcile.Result{}, false
		}
	}
	if isRace(err) {
		return p.interrupted(err), true
	}
	return p.conclude(ctx, err, deleting), true
}

func (p *AnyPass) open(obj client.Object) error {
	p.store = &store{client: p.Env.Client, gvk: p.controller.gvk, confirm: p.confirmOthers, empty: p.controller.empty, history: p.history}
	if err := p.store.open(obj); err != nil {
		return err
	}
	p.Object, p.planning = obj, p.Env.PlanOnly
	p.success = Outcome{State: StateSynced, Reason: status.Synced}
	if p.history.uid != obj.GetUID() {
		*p.history = history{uid: obj.GetUID(), inherited: p.Claimed()}
		p.history.lastReport, p.history.lastRequest = storedReport(obj)
	}
	p.history.version, p.history.readLive = obj.GetResourceVersion(), false
	request := obj.GetAnnotations()[status.ReconcileNowAnnotation]
	p.requested = request != "" && request != p.history.lastRequest
	p.settled, p.serving = isSettled(obj), p.controller.kind.KeepsReady && isReady(obj)
	if p.requested || p.history.generation != obj.GetGeneration() {
		p.history.failures, p.history.generation = 0, obj.GetGeneration()
	}
	return nil
}

// Claimed reports whether the stored object has the kind's finalizer, or an old one.
func (p *AnyPass) Claimed() bool {
	return slices.ContainsFunc(p.controller.Finalizers(), p.store.hasFinalizer)
}

// act calls Sync or Finalize.
func (p *AnyPass) act(ctx context.Context, deleting bool) error {
	if deleting {
		return p.call(ctx, p.controller.kind.finalize)
	}
	return p.call(ctx, p.controller.kind.sync)
}

// call runs one of the kind's functions, under the pass's deadline and plan scope.
func (p *AnyPass) call(ctx context.Context, step func(context.Context, *AnyPass) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %s", p.tidy(fmt.Sprint(cause)))
			p.Log().Error(err, "panic", "stack", string(debug.Stack()))
		}
		for _, deferred := range p.deferred {
			err = deferred(err)
		}
	}()
	bounded, cancel := context.WithTimeout(ctx, p.Env.Timeout)
	defer cancel()
	return step(plan.Start(bounded, plan.Scope{
		Planning: p.planning,
		Gate:     func() error { return p.gate(bounded) },
		Report: func(change plan.Change) {
			p.noteChange(change)
			p.notePreview(func(preview *Preview) { preview.Changes = append(preview.Changes, change) })
		},
	}), p)
}

func (p *AnyPass) gate(ctx context.Context) error {
	if p.controller.kind.Finalizer != "" && !p.Claimed() {
		return errors.New("refused a change before the finalizer was stored with Claim")
	}
	if err := p.confirm(ctx); err != nil {
		return err
	}
	return p.Env.Leading()
}

func (p *AnyPass) release(ctx context.Context) error {
	for _, finalizer := range p.controller.Finalizers() {
		controllerutil.RemoveFinalizer(p.Object, finalizer)
	}
	return client.IgnoreNotFound(p.store.saveObject(ctx, p.Object))
}

// handOver releases the resources of an object that has moved. It does so twice, since the moved object may
// have overwritten the first release with its own mark. If both fail, that object says that it is a copy.
func (p *AnyPass) handOver(ctx context.Context) (next reconcile.Result, again bool) {
	const secondTry = 10 * time.Second
	ctx = plan.Start(ctx, plan.Scope{Planning: p.Env.PlanOnly})
	for name, handOver := range p.history.handOvers {
		if err := handOver(ctx); err != nil {
			p.Log().Error(nil, "cannot hand over to the moved object", "resource", name, "message", p.tidy(err.Error()))
		}
	}
	if p.history.handedOver || len(p.history.handOvers) == 0 {
		return reconcile.Result{}, false
	}
	p.history.handedOver = true
	p.controller.tracker.setState(p.key, "", 0)
	return reconcile.Result{RequeueAfter: secondTry, Priority: new(0)}, true
}

// vanished ends the pass of an object that does not exist. One that we released has no history any more.
func (p *AnyPass) vanished(ctx context.Context) (next reconcile.Result, again bool) {
	if p.controller.kind.Vanished == nil || p.history.uid == "" {
		return reconcile.Result{}, false
	}
	if err := p.controller.kind.Vanished(plan.Start(ctx, plan.Scope{Planning: p.Env.PlanOnly}), p.key); err != nil {
		return p.interrupted(err), true
	}
	return reconcile.Result{}, false
}

// conclude stores what the pass did and how it ended.
func (p *AnyPass) conclude(ctx context.Context, err error, deleting bool) reconcile.Result {
	outcome := p.success
	if err != nil {
		outcome = p.Classify(err)
	}
	discard := p.planning
	if p.planning {
		outcome = p.planOutcome(outcome, deleting)
	} else if err := p.store.saveObject(ctx, p.Object); isRace(err) || apierrors.IsNotFound(err) {
		return p.interrupted(err)
	} else if err != nil {
		// Status must not run ahead of a spec that could not be stored.
		outcome, discard = p.Classify(err), true
	}
	if discard {
		if p.Object, err = p.store.load(); err != nil {
			return p.interrupted(err)
		}
	}
	outcome.Deleting, outcome.Planning = deleting, p.planning
	outcome.Degraded = p.serving && !deleting && outcome.State != StateSynced && outcome.State != StatePlanned
	if deleting && outcome.Reason == status.Progressing {
		outcome.Reason = status.Deleting
	}

	if !p.Env.PlanOnly {
		p.setStatus(outcome)
		if err := p.store.saveStatus(ctx, p.Object); err != nil {
			return p.interrupted(err)
		}
	}
	p.history.lastRequest = p.Object.GetAnnotations()[status.ReconcileNowAnnotation]
	p.history.lastEvents, p.history.lastInterruption = p.events, ""
	p.report(outcome)
	p.measure(outcome)
	return p.schedule(outcome)
}
