// Package manual_test holds the manual to the code.
package manual_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTestThatTheReliabilityPageNamesExists(t *testing.T) {
	root, exists := os.DirFS("../.."), map[string]bool{}
	declaration := regexp.MustCompile(`(?m)^func ((?:Test|Fuzz)\w+)\(`)
	for _, folder := range []string{"shared", "operators", "e2e"} {
		require.NoError(t, fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, path)
			for _, match := range declaration.FindAllSubmatch(source, -1) {
				exists[string(match[1])] = true
			}
			return err
		}))
	}
	page, err := fs.ReadFile(root, "docs/reliability.md")
	require.NoError(t, err)
	named := regexp.MustCompile("`((?:Test|Fuzz)\\w+)`").FindAllSubmatch(page, -1)
	require.NotEmpty(t, named)
	for _, match := range named {
		assert.True(t, exists[string(match[1])], "docs/reliability.md names %s, which does not exist", match[1])
	}
}
