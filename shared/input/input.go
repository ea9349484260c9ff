// Package input takes tokens, URLs, lists and switches as people type and save them.
package input

import (
	"fmt"
	"os"
	"strings"
	"unicode"
)

const byteOrderMark = '\uFEFF'

// Text removes white space, line ends and a byte-order mark from both ends.
func Text(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r == byteOrderMark || unicode.IsSpace(r) })
}

// URL is Text without trailing slashes.
func URL(s string) string {
	return strings.TrimRight(Text(s), "/")
}

// List splits a comma list and drops empty items.
func List(s string) []string {
	var items []string
	for item := range strings.SplitSeq(s, ",") {
		if item = Text(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Bool reads true or false in any case.
func Bool(s string) (bool, error) {
	switch strings.ToLower(Text(s)) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, fmt.Errorf("%.64q is neither true nor false", s)
}

// FileChanged returns a check that reports whether the file's content differs from
// the last check's. A missing file counts as empty. Call it from one goroutine.
func FileChanged(path string) func() bool {
	read := func() string {
		content, _ := os.ReadFile(path)
		return string(content)
	}
	last := read()
	return func() bool {
		before := last
		last = read()
		return last != before
	}
}
