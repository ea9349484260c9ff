package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/shared/redact"
)

// FuzzRedaction checks that no secret is left in any encoding, and that of two that overlap no end is left.
func FuzzRedaction(f *testing.F) {
	f.Add("p@ss/w<rd \"x\"\n", "Bearer abc", "the server said ")
	f.Add("first-secret", "second", "x")
	f.Add("redacted", "\xff\xfe\xfd\xfc\xfb\xfa", "")
	f.Fuzz(func(t *testing.T, first, second, around string) {
		if len(first) < 6 || len(second) < 6 {
			return
		}
		ctx, overlapping := redact.Start(t.Context()), first[3:]+second
		redact.Add(ctx, first, overlapping)
		require.Equal(t, "[redacted]", redact.Text(ctx, first+second))

		asJSON, err := json.Marshal(first)
		require.NoError(t, err)
		quoted := strconv.Quote(first)
		for _, form := range []string{
			first, string(asJSON[1 : len(asJSON)-1]), quoted[1 : len(quoted)-1],
			url.PathEscape(first), url.QueryEscape(first), base64.StdEncoding.EncodeToString([]byte(first)),
		} {
			for left := range strings.SplitSeq(redact.Text(ctx, around+form+around+form), "[redacted]") {
				require.NotContains(t, left, form)
			}
		}
	})
}
