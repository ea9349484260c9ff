package manager

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALargerHeapGetsASmallerShareOfGarbage(t *testing.T) {
	t.Parallel()
	for liveMiB, want := range map[uint64]int{0: 100, 10: 100, 14: 57, 20: 52, 1000: 52} {
		assert.Equal(t, want, gcPercent(liveMiB<<20), "at %d MiB", liveMiB)
	}
}
