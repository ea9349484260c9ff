package input_test

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/shared/input"
)

// FuzzTypedInput checks that what an editor adds changes nothing, and that a list survives being written again.
func FuzzTypedInput(f *testing.F) {
	for _, seed := range []string{"\ufeffTrue\r\n", " a, b,,c ,", "https://example.test/v1//", "fal\u017fe", "\xff\u00a0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		text := input.Text(typed)
		require.Contains(t, typed, text)
		require.Equal(t, text, input.Text("\ufeff "+typed+"\r\n"))
		require.Equal(t, input.URL(typed), input.URL(text+"/"))

		items := input.List(typed)
		require.NotContains(t, items, "")
		require.Equal(t, items, input.List(strings.Join(items, " , ")))

		if on, err := input.Bool(typed); err == nil {
			require.True(t, strings.EqualFold(text, strconv.FormatBool(on)))
		} else {
			require.Less(t, len(err.Error()), 1024)
		}
	})
}

// FuzzJSONShape compares the count with one made from the standard library's tokens.
func FuzzJSONShape(f *testing.F) {
	for _, seed := range []string{`[]`, `[ [], {"a":[1,2],"b":"[,\"\\"} ,null]`, `"[["`, `]]}[,`, `["\`, strings.Repeat("[", 200)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		items, depth := input.JSONShape(text)
		require.LessOrEqual(t, items, len(text))
		if !json.Valid(text) {
			return
		}
		wantItems, wantDepth := shapeByTokens(text)
		require.Equal(t, min(wantDepth, input.MaxJSONDepth+1), depth)
		if depth <= input.MaxJSONDepth {
			require.Equal(t, wantItems, items)
		}
	})
}

func shapeByTokens(text []byte) (items, depth int) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var open []json.Token
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if token == json.Delim(']') || token == json.Delim('}') {
			open = open[:len(open)-1]
			continue
		}
		if len(open) > 0 && open[len(open)-1] == json.Delim('[') {
			items++
		}
		if _, opens := token.(json.Delim); opens {
			open = append(open, token)
			depth = max(depth, len(open))
		}
	}
	return items, depth
}
