package driver

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/quintet-operators/quintet/shared/redact"
)

// FuzzMergePatch checks that the patch leads from one object to the other, and is empty between equal ones.
func FuzzMergePatch(f *testing.F) {
	f.Add(`{"a":{"b":1,"c":[1,{"d":null}]},"e":"x"}`, `{"a":{"b":9007199254740993,"f":{}},"e":null}`)
	f.Add(`{"a":{"b":null}}`, `{"a":7}`)
	f.Add(`{"a":7,"b":{"c":1}}`, `{"a":{"b":{"c":null}},"b":{}}`)
	f.Add(`{}`, `{"list": [{"b":"<","a":1}], "raw": {"z":1, "y":"\u0041"}}`)
	f.Fuzz(func(t *testing.T, from, to string) {
		var before, after map[string]any
		if kubejson.Unmarshal([]byte(from), &before) != nil || kubejson.Unmarshal([]byte(to), &after) != nil {
			return
		}
		sorted, err := json.Marshal(after)
		require.NoError(t, err)
		var again map[string]any
		require.NoError(t, kubejson.Unmarshal(sorted, &again))
		// A float such as 1.0 comes back as an integer.
		if reflect.DeepEqual(after, again) {
			require.Empty(t, decodedPatch(t, string(sorted), to))
		}
		stored, wanted := merged(nil, before), merged(nil, after)
		want, err := json.Marshal(wanted)
		require.NoError(t, err)
		got, err := json.Marshal(merged(stored, decodedPatch(t, from, to)))
		require.NoError(t, err)
		require.Equal(t, strings.ReplaceAll(string(want), "-0", "0"), strings.ReplaceAll(string(got), "-0", "0"))
	})
}

func decodedPatch(t *testing.T, from, to string) (decoded map[string]any) {
	patch, err := mergePatch([]byte(from), []byte(to))
	require.NoError(t, err)
	if len(patch) == 0 {
		return map[string]any{}
	}
	encoded, err := json.Marshal(patch)
	require.NoError(t, err)
	require.NoError(t, kubejson.Unmarshal(encoded, &decoded))
	return decoded
}

// merged applies a JSON merge patch, as RFC 7386 defines it.
func merged(target, patch any) any {
	changes, isObject := patch.(map[string]any)
	if !isObject {
		return patch
	}
	members, isObject := target.(map[string]any)
	if !isObject {
		members = map[string]any{}
	}
	for name, change := range changes {
		if change == nil {
			delete(members, name)
		} else {
			members[name] = merged(members[name], change)
		}
	}
	return members
}

// FuzzMessage checks that any error becomes one short line that the API server stores unchanged.
func FuzzMessage(f *testing.F) {
	f.Add("read tcp 127.0.0.1:4711->127.0.0.1:443: reset\nagain", uint8(1))
	f.Add("é\xff\x00", uint8(255))
	f.Fuzz(func(t *testing.T, text string, times uint8) {
		const secret = "s3cr3t-t0ken"
		ctx := redact.Start(t.Context())
		redact.Add(ctx, secret)
		p := &AnyPass{redact: func(text string) string { return redact.Text(ctx, text) }}
		message := p.tidy(strings.Repeat(text, int(times)) + secret)
		require.LessOrEqual(t, len(message), maxMessageBytes)
		require.True(t, utf8.ValidString(message))
		require.NotContains(t, message, "\n")
		require.LessOrEqual(t, strings.Count(message, secret[:4]), strings.Count(strings.Repeat(text, int(times)), secret[:4]))
	})
}
