package manager

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
)

// FuzzScopeFlags checks that a scope is refused by the flag's name, or else means the same when it is written out again.
func FuzzScopeFlags(f *testing.F) {
	f.Add("b, a,b,", " shard in (a,b),!old, ", " Plan")
	f.Add("A", "a==(", "plna")
	f.Add(",", "", "apply")
	f.Fuzz(func(t *testing.T, namespaces, selector, mode string) {
		read := func(namespaces, selector string) (*options, error) {
			args := []string{"--watch-namespaces=" + namespaces, "--watch-selector=" + selector, "--mode=" + mode}
			return parse(Operator{Name: "aws"}, args, func(string) string { return "home" })
		}
		first, err := read(namespaces, selector)
		if err != nil {
			require.Regexp(t, `^--(watch-namespaces|watch-selector|mode)=`, err.Error())
			return
		}
		require.Equal(t, strings.Contains(strings.ToLower(mode), "plan"), first.PlanOnly)
		for _, namespace := range first.WatchNamespaces {
			require.Empty(t, validation.IsDNS1123Label(namespace))
		}
		second, err := read(strings.Join(first.WatchNamespaces, ","), first.Selector.String())
		require.NoError(t, err)
		require.Equal(t, first.WatchNamespaces, second.WatchNamespaces)
		require.Equal(t, first.Selector.Empty(), second.Selector.Empty())
	})
}
