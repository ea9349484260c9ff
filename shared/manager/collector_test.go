package manager

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheShareOfGarbageFollowsTheLiveHeap(t *testing.T) {
	t.Parallel()
	for liveMiB, want := range map[int64]int{0: 100, 10: 100, 14: 57, 16: 41, 50: 54, 1000: 59} {
		assert.Equal(t, want, gcPercent(liveMiB<<20), "at %d MiB", liveMiB)
	}
}
