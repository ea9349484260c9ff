package remote

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzLogins checks that a pull secret's error quotes nothing, and that whatever is sent is known as a secret.
func FuzzLogins(f *testing.F) {
	f.Add(`{"auths":{"https://index.docker.io/v1/":{"auth":"dTpodW50ZXIy"}}}`, "docker.io/library/os")
	f.Add("\ufeff"+`{"auths":{"quay.io/team/":{"username":"u","password":"hunter2"},"quay.io":null}}`, "quay.io/team/os")
	f.Add(`{"auths":{"quay.io":{"auth":"hunter2"}}}`, "quay.io.evil.test/os")
	f.Fuzz(func(t *testing.T, dockerConfig, repository string) {
		logins, err := ParseLogins([]byte(dockerConfig))
		if err != nil {
			require.NotContains(t, err.Error(), "hunter2")
			return
		}
		login, err := logins.authenticator(repository).Authorization()
		require.NoError(t, err)
		host, _, _ := strings.Cut(repository, "/")
		hasLogin := false
		for scope := range logins.byScope {
			hasLogin = hasLogin || strings.HasPrefix(scope+"/", host+"/")
		}
		for _, secret := range []string{login.Password, login.Auth, login.IdentityToken, login.RegistryToken} {
			if secret != "" {
				require.Contains(t, logins.Secrets(), secret)
				require.True(t, hasLogin, "a login went to another registry")
			}
		}
	})
}

// FuzzManifest checks that whatever a registry serves gives well-formed digests, or an error that quotes nothing.
func FuzzManifest(f *testing.F) {
	digest := `"digest":"sha256:` + strings.Repeat("ab", 32) + `"`
	f.Add(`{"schemaVersion":2,"manifests":[{` + digest + `,"platform":{"os":"linux","architecture":"arm64"}},null]}`)
	f.Add(`{"schemaVersion":2,"manifests":[{"platform":{"os":"linux","architecture":"amd64"}}]}`)
	f.Add(`<html>hunter2`)
	f.Fuzz(func(t *testing.T, body string) {
		repository := open(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }), Logins{})
		digest, err := repository.Digest(t.Context(), "v1")
		if err != nil {
			require.NotContains(t, err.Error(), "hunter2")
			return
		}
		platforms, err := repository.Platforms(t.Context(), digest)
		require.NoError(t, err)
		for _, digest := range platforms {
			require.Regexp(t, `^sha\d+:[0-9a-f]{64,}$`, digest)
		}
	})
}

// FuzzOutputTail checks that a command's output is cut only between lines, so that no secret is cut in two.
func FuzzOutputTail(f *testing.F) {
	f.Add("Fetching layer\n", uint8(100))
	f.Add("one long line ", uint8(100))
	f.Fuzz(func(t *testing.T, part string, times uint8) {
		output := strings.TrimSpace(strings.Repeat(part, int(times)))
		kept := tail(output)
		require.True(t, strings.HasSuffix("\n"+output, "\n"+kept))
		require.True(t, len(kept) <= 700 || !strings.Contains(kept, "\n"))
	})
}
