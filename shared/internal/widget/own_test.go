package widget_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/shared/testkit"
)

func TestAnUnansweredCreateIsNotSentAgainUntilItHasSettled(t *testing.T) {
	w, c := newWorld(t)
	widget := newWidget("w")
	w.Create(widget)
	w.Inject(testkit.Refused, testkit.Creates("Server"))
	w.Advance(settle - time.Second)
	w.RequireReconciling(widget, status.Progressing, "may still take effect")
	assert.Len(t, c.inventory(), 1)
	w.Advance(2 * time.Second)
	w.RequireReady(widget)
	assert.Len(t, c.inventory(), 2)
}

func TestACreateThatLandsAfterARestartAndADeleteIsRemoved(t *testing.T) {
	w, c := newWorld(t)
	widget := newWidget("w")
	w.Create(widget)
	w.Inject(testkit.LandsLate, testkit.Creates("Server"))
	w.Reconcile(widget)
	w.Restart()
	w.Delete(widget)
	w.Settle()
	assert.False(t, w.Refresh(widget))
	assert.Equal(t, 1, c.made)
	assert.Equal(t, []server{{Owner: "someone else"}}, c.inventory())
}

func TestASurplusCopyFromBeforeARestartIsDeleted(t *testing.T) {
	w, c := newWorld(t)
	widget := newWidget("w")
	w.Create(widget)
	w.Inject(testkit.LandsLate, testkit.Creates("Server"))
	w.Reconcile(widget)
	w.Restart()
	w.Settle()
	w.RequireReady(widget)
	assert.Equal(t, 2, c.made)
	assert.Len(t, c.inventory(), 2, "ours and someone else's")
}

func TestARecordedResourceThatIsGoneHoldsUpNothing(t *testing.T) {
	w, c := newWorld(t)
	widget := newWidget("w")
	w.Create(widget)
	w.Settle()
	delete(c.servers, "1")
	w.Restart()
	w.Delete(widget)
	w.Reconcile(widget)
	assert.False(t, w.Refresh(widget))
}
