package pool

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// followUp is when the pass after a write comes. Our own writes start none.
const followUp = 50 * time.Millisecond

// errStale means that a step was decided on a view that no longer holds.
var errStale = driver.Waiting(status.Progressing, "a node changed meanwhile; looking again")

// carryOut takes the steps in order. A host's error ends only that host's steps.
func (r *reconciler) carryOut(ctx context.Context, pool *v1alpha1.BootcNodePool, decision desired.Decision, drift bool) error {
	if plan.Planning(ctx) {
		return preview(ctx, pool, decision)
	}
	var (
		w      writer
		failed bool
		stale  error
		errs   []error
	)
	for _, step := range decision.Steps {
		if step.Host.Name != w.host.Name {
			w, failed = writer{env: r.env, pool: pool, host: step.Host, unseen: driver.Memory[unseen](ctx)}, false
		}
		if failed || ctx.Err() != nil {
			continue
		}
		err := r.take(ctx, &w, step, changeOf(pool, step, drift))
		switch failed = err != nil; {
		case errors.Is(err, errStale) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err):
			stale = errStale
			driver.Again(ctx, followUp)
		case err != nil:
			errs = append(errs, fmt.Errorf("%s %s: %w", step.Action, step.Host.Name, err))
		case step.Action != desired.Evict:
			driver.Again(ctx, followUp)
		}
	}
	if errs = append(errs, ctx.Err()); errs[0] != nil {
		return errors.Join(errs[:min(len(errs), 10)]...)
	}
	return stale
}

func (r *reconciler) take(ctx context.Context, w *writer, step desired.Step, change plan.Change) error {
	switch {
	case step.Action == desired.Evict:
		r.evict(ctx, step.Host.Name)
		return nil
	case step.Action == desired.Approve:
		if err := r.confirmCordon(ctx, w); err != nil {
			return err
		}
	case step.Action == desired.TakeSlot && step.Host.ControlPlane():
		r.controlPlane.Lock()
		defer r.controlPlane.Unlock()
		if err := r.confirmControlPlane(ctx, w); err != nil {
			return err
		}
	}
	return plan.Do(ctx, change, func(ctx context.Context) error { return w.write(ctx, step) })
}

// confirmCordon reads live, since an approval cannot be made conditional on the Node.
func (r *reconciler) confirmCordon(ctx context.Context, w *writer) error {
	var node corev1.Node
	if err := r.env.Client.Get(ctx, client.ObjectKey{Name: w.host.Name}, &node); err != nil {
		return err
	}
	if !node.Spec.Unschedulable || node.Annotations[v1alpha1.SlotAnnotation] != w.host.Node.Annotations[v1alpha1.SlotAnnotation] {
		w.unseen.nodes.await(node.Name, node.ResourceVersion)
		return errStale
	}
	return nil
}

// confirmControlPlane reads live, since the cache may not show another pool's slot yet.
func (r *reconciler) confirmControlPlane(ctx context.Context, w *writer) error {
	for _, label := range desired.ControlPlaneLabels() {
		var nodes corev1.NodeList
		if err := r.env.Client.List(ctx, &nodes, client.HasLabels{label}); err != nil {
			return err
		}
		for i := range nodes.Items {
			if node := &nodes.Items[i]; (desired.Host{Node: node}).BlocksControlPlane() {
				w.unseen.nodes.await(node.Name, node.ResourceVersion)
				return errStale
			}
		}
	}
	return nil
}
