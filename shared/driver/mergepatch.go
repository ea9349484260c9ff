package driver

import (
	"bytes"
	"encoding/json"
	"reflect"

	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// mergePatch is the JSON merge patch from one encoded object to another. It decodes only
// the members whose text differs, and it keeps 64-bit integers whole.
func mergePatch(before, after []byte) (map[string]any, error) {
	if bytes.Equal(before, after) {
		return nil, nil
	}
	var old, wanted map[string]json.RawMessage
	if err := json.Unmarshal(before, &old); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(after, &wanted); err != nil {
		return nil, err
	}
	patch := map[string]any{}
	for key, was := range old {
		if _, kept := wanted[key]; !kept && !isNull(was) {
			patch[key] = nil
		}
	}
	for key, value := range wanted {
		if err := patchMember(patch, key, old[key], value); err != nil {
			return nil, err
		}
	}
	return patch, nil
}

// patchMember adds to the patch what turns one member into value. Either may be nil, for a member that is absent.
func patchMember(patch map[string]any, key string, was, value json.RawMessage) error {
	switch {
	case isNull(value):
		if !isNull(was) {
			patch[key] = nil
		}
	case isObject(was) && isObject(value):
		inner, err := mergePatch(was, value)
		if len(inner) > 0 {
			patch[key] = inner
		}
		return err
	case isNull(was) || !sameValue(was, value):
		patch[key] = value
	}
	return nil
}

func isNull(value json.RawMessage) bool { return value == nil || string(value) == "null" }

func isObject(value json.RawMessage) bool { return len(value) > 0 && value[0] == '{' }

// sameValue looks past the text, since the API server sorts the members of raw JSON and changes its escapes.
func sameValue(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var first, second any
	return kubejson.Unmarshal(a, &first) == nil && kubejson.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
