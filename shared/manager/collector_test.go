package manager

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALargerHeapGetsASmallerShareOfGarbage(t *testing.T) {
	t.Parallel()
	for liveMiB, want := range map[uint64]int{0: 55, 10: 55, 20: 45, 50: 36, 1000: 36} {
		assert.Equal(t, want, gcPercent(liveMiB<<20), "at %d MiB", liveMiB)
	}
}
