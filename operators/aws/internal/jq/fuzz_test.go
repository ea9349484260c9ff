package jq

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// FuzzLookUp checks that what runs inside the operator only looks up, and gives what a child would give.
func FuzzLookUp(f *testing.F) {
	const object = `{"status":{"arn":"a","n":1152921504606846977,"x":1.5,"list":[true,{"a-b":""}]}}`
	for _, seed := range []string{".status.arn", ".status.n", ".status.x", `.status.list[1]["a-b"]`, `.status."list".[0]?`, `."\("x"*9)"`, ".status.n*2"} {
		f.Add(seed, object)
	}
	f.Fuzz(func(t *testing.T, expression, document string) {
		var obj map[string]any
		path, err := ParsePath(expression)
		// An expression arrives in an object's JSON, so it is UTF-8.
		if err != nil || !utf8.ValidString(expression) || !lookUp.MatchString(expression) || kubejson.Unmarshal([]byte(document), &obj) != nil {
			return
		}
		value, found, err := path.Value(t.Context(), obj)
		require.LessOrEqual(t, len(value), 3*len(document)+309, "no longer than the object, or the longest number")

		encoded, _ := json.Marshal(obj)
		var in, out bytes.Buffer
		var child answer
		require.NoError(t, json.NewEncoder(&in).Encode(question{expression, encoded}))
		require.NoError(t, serve(&in, &out))
		require.NoError(t, json.Unmarshal(out.Bytes(), &child))
		if child.Problem != errTooSlow.Error() && fmt.Sprint(err) != errTooSlow.Error() && value != "-0" {
			require.Equal(t, []any{value, found, err != nil}, []any{string(child.Value), child.Found, child.Problem != ""})
		}
	})
}
