package driver

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
)

const maxPlannedChanges = 50

// SetCondition sets one of the kind's own conditions for the object's present generation.
// Its time moves only when its status does.
func SetCondition(obj Object, conditionType string, state metav1.ConditionStatus, reason, message string) {
	conditions := obj.GetConditions()
	meta.SetStatusCondition(&conditions, metav1.Condition{
		Type: conditionType, Status: state, Reason: reason, Message: shorten(message, maxMessageBytes), ObservedGeneration: obj.GetGeneration(),
	})
	obj.SetConditions(conditions)
}

// SetStepCondition sets the condition of one step from its result: True with the given reason, or False with the error's.
func (p *AnyPass) SetStepCondition(conditionType, whenTrue string, err error) {
	obj := p.Object.(Object)
	if err == nil {
		SetCondition(obj, conditionType, metav1.ConditionTrue, whenTrue, "")
		return
	}
	outcome := p.Classify(err)
	SetCondition(obj, conditionType, metav1.ConditionFalse, outcome.Reason, outcome.Message)
}

// RemoveCondition removes the condition if it is there.
func RemoveCondition(obj Object, conditionType string) {
	// Most calls find nothing, and the removal would copy the list all the same.
	if conditions := obj.GetConditions(); meta.FindStatusCondition(conditions, conditionType) != nil {
		meta.RemoveStatusCondition(&conditions, conditionType)
		obj.SetConditions(conditions)
	}
}

func (p *AnyPass) setStatus(outcome Outcome) {
	obj, speaks := p.Object.(Object)
	if speaks {
		common := obj.Common()
		common.ObservedGeneration, common.ManagedBy = obj.GetGeneration(), cmp.Or(p.Env.Release, common.ManagedBy)
		common.Plan = p.planned[:min(len(p.planned), maxPlannedChanges)]
		if request := obj.GetAnnotations()[status.ReconcileNowAnnotation]; request != "" {
			common.LastHandledReconcileAt = request
		}
		setOutcome(obj, outcome, p.controller.kind.KeepsReady)
		if p.controller.kind.Paused != nil {
			SetCondition(obj, status.Paused, metav1.ConditionFalse, "NotPaused", "")
		} else {
			RemoveCondition(obj, status.Paused)
		}
	}
	if p.controller.kind.Mirror != nil {
		p.controller.kind.Mirror(p.Object, outcome)
	}
	if speaks {
		p.followOwnSpecWrite(obj)
	}
}

// followOwnSpecWrite moves conditions that Sync set on to the generation that our own spec
// write made. Otherwise the next pass would write only to do that.
func (p *AnyPass) followOwnSpecWrite(obj Object) {
	if p.history.generation == obj.GetGeneration() {
		return
	}
	conditions := slices.Clone(obj.GetConditions())
	for i := range conditions {
		if conditions[i].ObservedGeneration >= p.history.generation {
			conditions[i].ObservedGeneration = obj.GetGeneration()
		}
	}
	obj.SetConditions(conditions)
}

func setOutcome(obj Object, outcome Outcome, keepsReady bool) {
	switch {
	case outcome.Degraded:
		SetCondition(obj, status.Ready, metav1.ConditionTrue, status.Degraded, "it is in service, but see the condition Degraded")
	case outcome.State == StateSynced:
		SetCondition(obj, status.Ready, metav1.ConditionTrue, outcome.Reason, outcome.Message)
	default:
		SetCondition(obj, status.Ready, metav1.ConditionFalse, outcome.Reason, outcome.Message)
	}
	setIf := func(holds bool, conditionType string) {
		if holds {
			SetCondition(obj, conditionType, metav1.ConditionTrue, outcome.Reason, outcome.Message)
		} else {
			RemoveCondition(obj, conditionType)
		}
	}
	setIf(!outcome.Degraded && (outcome.State == StateWaiting || outcome.State == StateFailed), status.Reconciling)
	setIf(!outcome.Degraded && outcome.State == StateStalled, status.Stalled)
	if keepsReady { // Other kinds may have a condition of this name from upstream.
		setIf(outcome.Degraded, status.Degraded)
	}
}

// setPaused writes the condition once: an edit while paused must cause no write.
func setPaused(obj Object) {
	if !meta.IsStatusConditionTrue(obj.GetConditions(), status.Paused) {
		SetCondition(obj, status.Paused, metav1.ConditionTrue, status.Paused, "nothing is changed or deleted until the pause is lifted")
	}
}

func isSettled(obj client.Object) bool {
	speaker, ok := obj.(Object)
	return ok && speaker.Common().ObservedGeneration == obj.GetGeneration() && isReady(obj) && lastOutcome(speaker).Type == status.Ready
}

func isReady(obj client.Object) bool {
	speaker, ok := obj.(Object)
	return ok && meta.IsStatusConditionTrue(speaker.GetConditions(), status.Ready)
}

// lastOutcome returns the condition that tells how the last pass ended, or nil.
func lastOutcome(obj Object) *metav1.Condition {
	ready := meta.FindStatusCondition(obj.GetConditions(), status.Ready)
	if ready != nil && ready.Status == metav1.ConditionTrue && ready.Reason == status.Degraded {
		return cmp.Or(meta.FindStatusCondition(obj.GetConditions(), status.Degraded), ready)
	}
	return ready
}

// storedReport recovers what an earlier process last reported and handled, so that a restart repeats neither.
func storedReport(obj client.Object) (report, request string) {
	speaker, ok := obj.(Object)
	if !ok {
		return reportKey(status.Synced, ""), ""
	}
	if meta.IsStatusConditionTrue(speaker.GetConditions(), status.Paused) {
		report = reportKey(status.Paused, "")
	} else if last := lastOutcome(speaker); last != nil {
		report = reportKey(last.Reason, last.Message)
	}
	return report, speaker.Common().LastHandledReconcileAt
}
