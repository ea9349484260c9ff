package jq_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/operators/aws/internal/jq"
)

func evaluate(t *testing.T, expression string) (string, bool, error) {
	path, err := jq.ParsePath(expression)
	if err != nil {
		return "", false, err
	}
	return path.Value(t.Context(), map[string]any{"list": []any{"a", "b"}, "number": int64(1) << 60, "off": false, "empty": ""})
}

func TestAPathGivesItsFirstResultAsText(t *testing.T) {
	for expression, wanted := range map[string]string{
		".list[]": "a", ".number": "1152921504606846976", ".off": "false", ".empty": "", "6 / 2": "3", `.list | join(",")`: "a,b",
	} {
		value, found, err := evaluate(t, expression)
		require.NoError(t, err, expression)
		assert.True(t, found, expression)
		assert.Equal(t, wanted, value)
	}
}

func TestAPathFindsNothingOutsideItsObject(t *testing.T) {
	t.Setenv("MARKER", "the operator's own")
	for _, expression := range []string{".missing.deeper", "empty", "env.MARKER", "$ENV.MARKER"} {
		_, found, err := evaluate(t, expression)
		require.NoError(t, err, expression)
		assert.False(t, found, expression)
	}
}

func TestABadPathSaysWhy(t *testing.T) {
	for expression, message := range map[string]string{
		".[":                       "not a jq expression",
		"input":                    "not a jq expression",
		".list":                    "not this array",
		"1 / 2":                    "not this number",
		".list.name":               "expected an object",
		"until(false; .)":          "did not finish within 1s",
		`"x" * 2000000`:            "more than",
		strings.Repeat(".a", 3000): "longer than",
	} {
		_, _, err := evaluate(t, expression)
		assert.ErrorContains(t, err, message, "%.20s", expression)
	}
}
