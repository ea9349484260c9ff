// Package input takes tokens, URLs, lists and switches as people type and save them.
package input

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"unicode"
)

const byteOrderMark = '\uFEFF'

// Text removes white space, line ends and a byte-order mark from both ends.
func Text(s string) string {
	return strings.TrimFunc(s, isBlank)
}

func isBlank(r rune) bool { return r == byteOrderMark || unicode.IsSpace(r) }

// URL is Text without trailing slashes. A second call changes nothing, so BaseURL checks the text that is used.
func URL(s string) string {
	return strings.TrimRightFunc(Text(s), func(r rune) bool { return r == '/' || isBlank(r) })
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
	return false, fmt.Errorf("%.64q is neither true nor false; write one of the two", s)
}

// Switch reads a variable that is true or false. One that is unset or empty has the fallback.
func Switch(getenv func(string) string, name string, fallback bool) (bool, error) {
	if Text(getenv(name)) == "" {
		return fallback, nil
	}
	on, err := Bool(getenv(name))
	if err != nil {
		return false, fmt.Errorf("%s: %w", name, err)
	}
	return on, nil
}

// BaseURL parses a URL that a path can follow. The error does not repeat the text, which may hold a password.
func BaseURL(s string) (*url.URL, error) {
	s = URL(s)
	parsed, err := url.Parse(s)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(s, "?#") {
		return nil, errors.New("must be an http or https URL with a host, and with no user, query or fragment")
	}
	return parsed, nil
}

// CheckToken refuses a trimmed token that is not one word of printable ASCII. The error continues "the token ...".
func CheckToken(token string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("holds white space or a character that no token has; store the token alone, on one line, with no \"Bearer\" before it")
	}
	return nil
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
