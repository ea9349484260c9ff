package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// FuzzDocuments checks that a bad document is refused with its line and costs no other, and that what is kept has a name.
func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n--- # next\n[", `{"kind":"List","items":[{"kind":"List","items":[7]}]}`,
		"a: &a [*a]", "a: 1\na: 2", "apiVersion: a/b/c\nkind: K\nmetadata: {name: a}", "...\n---\n\n# nothing",
		strings.Repeat("[\n---\n", 200),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		set := &Set{read: map[string]*unstructured.Unstructured{}}
		set.parse("f", content+"\n---\napiVersion: last.test/v1\nkind: Last\nmetadata: {name: last}")
		if len(set.Refused) > maxBadDocuments {
			require.Len(t, set.Refused, maxBadDocuments+1)
			require.Contains(t, set.Refused[maxBadDocuments].Why, "limit of 100 bad documents")
		} else {
			require.NotNil(t, set.Find("last.test", "Last", "", "last"))
		}
		for _, object := range set.Objects {
			require.NotContains(t, []string{object.GetAPIVersion(), object.GetKind(), object.GetName()}, "")
		}
		for _, refusal := range set.Refused {
			require.Regexp(t, `^f:\d+$`, refusal.What)
			require.False(t, refusal.Why == "" || strings.Contains(refusal.Why, "\n"))
		}
	})
}
