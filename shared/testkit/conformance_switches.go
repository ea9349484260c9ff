package testkit

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/shared/status"
)

// This file checks pause, plan and reconcile-now.

func (w *World) isPaused(st Story) bool {
	w.T.Helper()
	return w.Condition(st.Object, status.Paused).Status == metav1.ConditionTrue
}

// requireOnlyStatus fails if the object's passes changed anything but its status.
func (w *World) requireOnlyStatus(st Story, cost Cost) {
	w.T.Helper()
	own := cost.By(st.Object)
	require.Empty(w.T, own.Mutations)
	for _, write := range own.Writes {
		require.True(w.T, strings.HasSuffix(write.Path, "/"+st.Object.GetName()+"/status"), "%s", write)
	}
}

func checkPause(w *World, st Story) {
	annotate(st.Object, status.PauseAnnotation, "True")
	annotate(st.Object, status.PlanAnnotation, "true")
	st.create(w)
	cost := w.Measure(w.Settle)
	w.requireOnlyStatus(st, cost)
	assert.Len(w.T, cost.By(st.Object).Writes, 1)
	assert.Empty(w.T, cost.By(st.Object).Calls)
	require.True(w.T, w.isPaused(st))
	assert.Nil(w.T, meta.FindStatusCondition(st.Object.GetConditions(), status.Ready))
	assert.Empty(w.T, st.Object.Common().Plan, "pause outranks plan")
	assert.LessOrEqual(w.T, st.Object.Common().ObservedGeneration, int64(0))

	w.Annotate(st.Object, status.PlanAnnotation, "")
	w.Annotate(st.Object, status.PauseAnnotation, "FALSE")
	w.Settle()
	w.RequireReady(st.Object)
	require.False(w.T, w.isPaused(st))

	w.Annotate(st.Object, status.PauseAnnotation, "true")
	w.Settle()
	w.RequireReady(st.Object)
	if len(st.Object.GetFinalizers()) == 0 {
		return
	}
	st.delete(w)
	held := w.Measure(w.Settle).By(st.Object)
	assert.Empty(w.T, slices.Concat(held.Writes, held.Calls), "a paused deletion")
	w.Annotate(st.Object, status.PauseAnnotation, "")
	w.Settle()
	assert.False(w.T, w.Refresh(st.Object), "the object outlived its deletion")
}

func checkPlanAnnotation(w *World, st Story) {
	requirePlanned := func() {
		w.T.Helper()
		ready := w.Condition(st.Object, status.Ready)
		require.NotEmpty(w.T, st.Object.Common().Plan, "%+v", ready)
		assert.Equal(w.T, metav1.ConditionFalse, ready.Status)
		assert.Equal(w.T, status.ChangesPlanned, ready.Reason)
		assert.Nil(w.T, meta.FindStatusCondition(st.Object.GetConditions(), status.Reconciling))
		assert.Nil(w.T, meta.FindStatusCondition(st.Object.GetConditions(), status.Stalled))
		planned, _ := w.Metric("quintet_planned_changes", "kind", w.kindOf(st.Object))
		assert.GreaterOrEqual(w.T, int(planned), len(st.Object.Common().Plan))
		assert.Empty(w.T, w.Measure(w.Settle).By(st.Object).Writes, "a repeated plan")
		w.requireNoSecret(st)
	}
	annotate(st.Object, status.PlanAnnotation, "true")
	st.create(w)
	planning := w.Measure(w.Settle)
	w.requireOnlyStatus(st, planning)
	assert.Empty(w.T, planning.By(st.Object).Events)
	// A kind that only observes has nothing to plan.
	if !w.IsReady(st.Object) {
		requirePlanned()
	}
	planned := len(st.Object.Common().Plan) > 0

	w.Annotate(st.Object, status.PlanAnnotation, "")
	applied := w.Measure(w.Settle).By(st.Object)
	w.RequireReady(st.Object)
	assert.Empty(w.T, st.Object.Common().Plan)
	assert.True(w.T, planned || len(applied.Mutations) == 0, "not in the plan: %v", applied.Mutations)

	w.Annotate(st.Object, status.PlanAnnotation, "true")
	w.requireOnlyStatus(st, w.Measure(w.Settle))
	w.RequireReady(st.Object)
	if len(st.Object.GetFinalizers()) == 0 {
		return
	}
	st.delete(w)
	w.requireOnlyStatus(st, w.Measure(w.Settle))
	requirePlanned()
	w.Annotate(st.Object, status.PlanAnnotation, "")
	w.Settle()
	assert.False(w.T, w.Refresh(st.Object), "the object outlived its deletion")
}

func checkPlanMode(w *World, st Story) {
	w.Args = append(w.Args, "--mode=plan")
	w.Restart()
	st.create(w)
	plans := func() []logLine {
		var found []logLine
		cost := w.Measure(w.Settle)
		own := cost.By(st.Object)
		assert.Empty(w.T, slices.Concat(own.Writes, own.Mutations))
		assert.Empty(w.T, own.Events)
		for _, line := range w.parseLogs(cost.Logs) {
			if line.Msg == "plan" && line.Kind == w.kindOf(st.Object) && line.Name == st.Object.GetName() {
				found = append(found, line)
			}
		}
		return found
	}
	first := plans()
	require.NotEmpty(w.T, first)
	assert.NotNil(w.T, first[0].Changes)
	assert.Empty(w.T, plans(), "the same plan was logged again")
	w.requireNoSecret(st)
}

func checkBadAnnotation(w *World, st Story) {
	annotate(st.Object, status.PauseAnnotation, "yes")
	st.create(w)
	w.requireOnlyStatus(st, w.Measure(w.Settle))
	w.RequireStalled(st.Object, status.InvalidSpec, status.PauseAnnotation, "yes")

	w.Edit(st.Object, func() {
		annotate(st.Object, status.PauseAnnotation, "")
		annotate(st.Object, status.PlanAnnotation, "1")
	})
	w.requireOnlyStatus(st, w.Measure(w.Settle))
	w.RequireStalled(st.Object, status.InvalidSpec, status.PlanAnnotation)
}

func checkReconcileNow(w *World, st Story) {
	st.bringUp(w)
	w.Annotate(st.Object, status.ReconcileNowAnnotation, "now")
	cost := w.Measure(w.Settle).By(st.Object)
	w.RequireReady(st.Object)
	assert.Equal(w.T, "now", st.Object.Common().LastHandledReconcileAt)
	assert.Len(w.T, cost.Writes, 1)
	assert.True(w.T, st.Offline || len(cost.Calls) > 0, "a full pass looks at the outside again")
	w.Restart()
	w.RequireQuiet(w.Settle)
}
