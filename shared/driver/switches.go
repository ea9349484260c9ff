package driver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared/input"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// readSwitches reads pause, plan and the deletion policy, from the object and its Namespace.
// Pause outranks plan, and a mistyped value of any stops all work.
func (p *AnyPass) readSwitches(ctx context.Context) (paused bool, err error) {
	namespaceErr := p.readNamespace(ctx)
	paused, pauseErr := p.switchedOn(status.PauseAnnotation)
	if !paused && p.controller.kind.Paused != nil {
		if paused, err = p.controller.kind.Paused(ctx, p); err != nil {
			return false, err
		}
	}
	if paused {
		return true, nil
	}
	planning, planErr := p.switchedOn(status.PlanAnnotation)
	p.planning = p.planning || planning
	p.warnOfMisspelt()
	return false, errors.Join(namespaceErr, pauseErr, planErr, p.readDeletionPolicy(), p.checkSize())
}

// switchedOn reports whether the object or its Namespace turns a switch on. The object cannot turn off what its Namespace turns on.
func (p *AnyPass) switchedOn(annotation string) (bool, error) {
	own, ownErr := parseSwitch("annotation ", annotation, p.Object.GetAnnotations())
	inherited, inheritedErr := parseSwitch("the Namespace's annotation ", annotation, p.namespace)
	if inherited || inheritedErr != nil {
		p.WatchNamespace()
	}
	return own || inherited, errors.Join(ownErr, inheritedErr)
}

func parseSwitch(source, annotation string, annotations map[string]string) (bool, error) {
	value, ok := annotations[annotation]
	if !ok {
		return false, nil
	}
	on, err := input.Bool(value)
	if err != nil {
		return false, Invalid(source+annotation, "%w, or remove the annotation", err)
	}
	return on, nil
}

// readDeletionPolicy prefers the object's annotation to its Namespace's.
func (p *AnyPass) readDeletionPolicy() error {
	source, value := "annotation ", input.Text(p.Object.GetAnnotations()[status.DeletionPolicyAnnotation])
	if value == "" {
		source, value = "the Namespace's annotation ", input.Text(p.namespace[status.DeletionPolicyAnnotation])
	}
	p.retains = strings.EqualFold(value, "retain")
	if value == "" || p.retains || strings.EqualFold(value, "delete") {
		return nil
	}
	p.WatchNamespace()
	return Invalid(source+status.DeletionPolicyAnnotation, "%.40q is neither retain nor delete", value)
}

// untilCRDDeletionShows tells how long a deletion must still wait before Env.CRDDeleted can be believed.
func (p *AnyPass) untilCRDDeletionShows() time.Duration {
	if !p.Deleting() {
		return 0
	}
	if p.history.deletingSince == nil {
		p.history.deletingSince = new(p.Now())
	}
	return p.Env.CRDDeletedLag - p.Now().Sub(*p.history.deletingSince)
}

// retainIfCRDDeleted keeps the resources of an object that goes only because its CRD does. Nobody asked to destroy those.
func (p *AnyPass) retainIfCRDDeleted(ctx context.Context) error {
	deleted, err := p.Env.CRDDeleted(ctx, p.controller.gvk)
	if deleted {
		p.retains = true
		p.Event(corev1.EventTypeWarning, "Retained", "the CRD of "+p.Kind()+" is being deleted, so this object goes and its outside resources stay")
	}
	return err
}

// warnOfMisspelt tells of an annotation that only looks like one of ours, such as quintet.dev/paused.
func (p *AnyPass) warnOfMisspelt() {
	for key := range p.Object.GetAnnotations() {
		domain, name, _ := strings.Cut(strings.ToLower(key), "/")
		if !strings.HasPrefix(domain, "quintet.") {
			continue
		}
		for stem, meant := range map[string]string{
			"paus": status.PauseAnnotation, "plan": status.PlanAnnotation, "reconcile": status.ReconcileNowAnnotation,
			"claim": status.ClaimAnnotation, "delet": status.DeletionPolicyAnnotation, "retain": status.DeletionPolicyAnnotation,
		} {
			if key != meant && strings.HasPrefix(name, stem) {
				p.Event(corev1.EventTypeWarning, "UnknownAnnotation", fmt.Sprintf("the annotation %s has no effect; did you mean %s?", key, meant))
			}
		}
	}
}

func (p *AnyPass) pause(ctx context.Context) reconcile.Result {
	if obj, ok := p.Object.(Object); ok && !p.Env.PlanOnly {
		setPaused(obj)
		if err := p.store.saveStatus(ctx, obj); err != nil {
			return p.interrupted(err)
		}
	}
	p.report(Outcome{State: statePaused, Reason: status.Paused})
	return reconcile.Result{}
}

func (p *AnyPass) planOutcome(outcome Outcome, deleting bool) Outcome {
	if deleting && outcome.State == StateSynced {
		p.planned = append(p.planned, status.PlannedChange{Verb: plan.Delete, Kind: p.controller.gvk.Kind, Name: p.key.Name})
	}
	if len(p.planned) == 0 {
		return outcome
	}
	count := fmt.Sprintf("%d changes are", len(p.planned))
	if len(p.planned) == 1 {
		count = "1 change is"
	}
	message := fmt.Sprintf("%s held in status.plan; remove the annotation %s to apply", count, status.PlanAnnotation)
	if _, inherited := p.namespace[status.PlanAnnotation]; inherited {
		message += ", from the Namespace too"
	}
	if outcome.State != StateSynced {
		message += fmt.Sprintf("; more may follow, the plan ends at %s: %s", outcome.Reason, outcome.Message)
	}
	p.planEnd = outcome
	return Outcome{State: StatePlanned, Reason: status.ChangesPlanned, Message: shorten(message, maxMessageBytes), Err: outcome.Err}
}
