// Package redact keeps secrets out of what people read. A server may echo a secret in
// an error, so each pass collects the secrets it handles and strikes them from its messages.
package redact

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	mark = "[redacted]"
	// Shorter values would strike ordinary words from messages.
	shortestSecret = 6
)

type contextKey struct{}

type secrets struct {
	mu     sync.Mutex
	values map[string]struct{}
}

// Start returns a context that collects secrets. The driver starts one for each pass.
func Start(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, &secrets{values: map[string]struct{}{}})
}

// Add notes values that Text must strike.
func Add(ctx context.Context, values ...string) {
	known, ok := ctx.Value(contextKey{}).(*secrets)
	if !ok {
		return
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	for _, value := range values {
		for _, form := range []string{value, strings.TrimSpace(value)} {
			if len(form) >= shortestSecret {
				known.values[form] = struct{}{}
			}
		}
	}
}

// Text strikes every noted secret from text, as it is and in the usual encodings.
func Text(ctx context.Context, text string) string {
	known, ok := ctx.Value(contextKey{}).(*secrets)
	if !ok || text == "" {
		return text
	}
	known.mu.Lock()
	values := slices.Collect(maps.Keys(known.values))
	known.mu.Unlock()

	// All are found before any is struck, so that secrets that overlap each go whole.
	var struck []bool
	for _, value := range values {
		if len(value) > len(text) {
			continue
		}
		for _, form := range encodings(value) {
			struck = markAll(struck, text, form)
		}
	}
	if struck == nil {
		return text
	}
	var clean strings.Builder
	for i := range len(text) {
		if !struck[i] {
			clean.WriteByte(text[i])
		} else if i == 0 || !struck[i-1] {
			clean.WriteString(mark)
		}
	}
	return clean.String()
}

// markAll notes which bytes of text belong to an occurrence of form. It makes struck at the first one.
func markAll(struck []bool, text, form string) []bool {
	for from := 0; ; {
		at := strings.Index(text[from:], form)
		if at < 0 {
			return struck
		}
		if struck == nil {
			struck = make([]bool, len(text))
		}
		at += from
		for i := at; i < at+len(form); i++ {
			struck[i] = true
		}
		// Of the occurrences that overlap this one, the last covers the others. Visiting each would take quadratic time.
		window := text[at+1 : min(at+2*len(form)-1, len(text))]
		if from = at + len(form); strings.Contains(window, form) {
			from = at + 1 + strings.LastIndex(window, form)
		}
	}
}

func encodings(value string) []string {
	asJSON, _ := json.Marshal(value) // a string always encodes
	quoted := strconv.Quote(value)
	return []string{
		value,
		string(asJSON[1 : len(asJSON)-1]),
		quoted[1 : len(quoted)-1],
		url.PathEscape(value),
		url.QueryEscape(value),
		base64.StdEncoding.EncodeToString([]byte(value)),
	}
}
