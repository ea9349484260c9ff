package input_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/shared/input"
)

func TestInputIsTakenAsPeopleTypeIt(t *testing.T) {
	assert.Equal(t, "a b", input.Text("\uFEFF a b\r\n"))
	assert.Equal(t, "https://a.test/base", input.URL("\uFEFFhttps://a.test/base//\n"))
	assert.Equal(t, []string{"a", "b"}, input.List(" a, b ,"))
	assert.Empty(t, input.List(" , "))
	for text, want := range map[string]bool{"TRUE": true, " true\n": true, "False": false} {
		got, err := input.Bool(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "1", "yes"} {
		_, err := input.Bool(text)
		assert.ErrorContains(t, err, "neither true nor false")
	}
}

func TestFileChangedSeesEachChangeOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	changed := input.FileChanged(path)
	assert.False(t, changed())
	require.NoError(t, os.WriteFile(path, []byte("new"), 0o600))
	assert.True(t, changed())
	assert.False(t, changed())
}
