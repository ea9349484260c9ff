package remote_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/operators/cloudscale/internal/remote"
	"github.com/quintet-operators/quintet/shared/external"
)

// FuzzReply checks that a list holds only what bears our tag, that nonsense is no empty list, and that each failure has a fault.
func FuzzReply(f *testing.F) {
	f.Add(uint16(0), `[{"uuid":"a","tags":{"k":"v"}},{"uuid":"b","tags":{"k":""},"interfaces":[null]}]`, "")
	f.Add(uint16(0), `null`, "")
	f.Add(uint16(200), `{"zone":["Unknown.",{"a":null}],"detail":"No."}`, "")
	f.Add(uint16(229), `{"detail":"hunter2"}`, "2147483647")
	f.Add(uint16(303), ``, "Fri, 31 Dec 9999 23:59:59 GMT")
	f.Fuzz(func(t *testing.T, above200 uint16, body, retryAfter string) {
		status := 200 + int(above200)%400
		client, _ := newClient(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		servers, err := client.Project("token", "replace it").Servers.List(t.Context(), remote.Tag{Key: "k", Value: "v"})
		if err != nil {
			require.NotEqual(t, external.NotFound, external.FaultOf(err))
			require.NotZero(t, external.FaultOf(err))
			return
		}
		require.True(t, status < 300 && json.Valid([]byte(body)) && strings.HasPrefix(strings.TrimSpace(body), "["))
		for _, server := range servers {
			require.NotEmpty(t, server.ID())
			require.Equal(t, "v", server.Tags["k"])
		}
	})
}

// FuzzAddresses checks that neither a root nor an ID can lead a call to another path.
func FuzzAddresses(f *testing.F) {
	f.Add("https://a/proxy/v1/", "a?b#c")
	f.Add("https://user:hunter2@a", "..")
	f.Add("http://a\v/", "a")
	f.Add("http://a /v1", "a")
	f.Add("http://v1", "%2e%2e%2fnetworks")
	f.Fuzz(func(t *testing.T, typed, id string) {
		if root, err := remote.ParseRoot(typed); err != nil {
			require.NotContains(t, err.Error(), "hunter2")
		} else {
			address, err := url.Parse(root + "/v1/servers")
			require.NoError(t, err)
			require.True(t, address.User == nil && address.Host != "" && strings.HasSuffix(address.Path, "/v1/servers"))
		}
		client, _ := newClient(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
			require.Equal(t, "/v1/servers/"+id, path.Clean(req.URL.Path))
			require.Empty(t, req.URL.RawQuery)
		}))
		_ = client.Project("token", "replace it").Servers.Delete(t.Context(), id) // refusing is as good as sending it to the right path
	})
}
