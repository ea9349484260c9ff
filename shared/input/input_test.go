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
	assert.Equal(t, "https://a.test", input.URL("https://a.test / /"))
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

func TestASwitchFallsBackOnlyWhenItIsEmpty(t *testing.T) {
	variables := map[string]string{"BLANK": " \r\n", "OFF": "False\r\n", "TYPO": "on"}
	getenv := func(name string) string { return variables[name] }
	for name, want := range map[string]bool{"UNSET": true, "BLANK": true, "OFF": false} {
		got, err := input.Switch(getenv, name, true)
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
	_, err := input.Switch(getenv, "TYPO", true)
	assert.ErrorContains(t, err, `TYPO: "on" is neither true nor false`)
}

func TestABaseURLTakesAPathAndShowsNoPassword(t *testing.T) {
	parsed, err := input.BaseURL(" https://a.test:8443/base/\r\n")
	require.NoError(t, err)
	assert.Equal(t, "https://a.test:8443/base", parsed.String())
	for _, text := range []string{"", "a.test", "ftp://a.test", "https://:443", "https://a.test?", "https://a.test/#", "https://me:hunter2@a.test", "https://me:hunter2@a test"} {
		_, err := input.BaseURL(text)
		require.ErrorContains(t, err, "http or https URL", text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestATokenIsOneWordOfASCII(t *testing.T) {
	require.NoError(t, input.CheckToken("*:*.a-Z_0~"))
	for _, token := range []string{"Bearer abc", "two\nlines", "\u201Cquoted\u201D", "a\x00b"} {
		assert.ErrorContains(t, input.CheckToken(token), "store the token alone", token)
	}
}
