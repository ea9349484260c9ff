package echo

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEventThatOvertakesItsReplyIsStillAnEcho(t *testing.T) {
	ours, theirs := Version{"uid", "2"}, Version{"uid", "3"}
	var f Filter
	ctx := f.Begin(t.Context())
	assert.False(t, f.Admit(ours))
	Note(ctx, ours)
	assert.False(t, f.End())
	assert.False(t, f.Admit(ours))
	assert.True(t, f.Admit(theirs))

	f.Begin(t.Context())
	assert.False(t, f.Admit(theirs))
	assert.True(t, f.End(), "news that came during a pass is not lost")
}
