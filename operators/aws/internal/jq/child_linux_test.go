package jq_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoPathCanExhaustMemory(t *testing.T) {
	for _, expression := range []string{`"x" * 2000000000`, `[] | .[500000000] = 1`, `try ("x" * 200000000 | length) catch 0`} {
		_, _, err := evaluate(t, expression)
		assert.ErrorContains(t, err, "limit of 128 MiB", expression)
	}
	// These grow step by step, so on a busy machine their time runs out first.
	for _, expression := range []string{
		`reduce range(60) as $i ("x"; . + .)`, `reduce range(60) as $i (0; [., .]) | tojson`,
		`reduce range(60) as $i (0; [., .]) | . == .`, `def f: 1 + f; f`,
	} {
		_, _, err := evaluate(t, expression)
		require.Error(t, err, expression)
		assert.Regexp(t, "limit of 128 MiB|within 1s", err.Error(), expression)
	}
	var children syscall.Rusage
	require.NoError(t, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children))
	assert.Less(t, children.Maxrss>>10, int64(128+40), "the most MiB that a child held, with its program")
}
