package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
)

// Logins is the content of a pull secret. The zero value has none.
type Logins struct {
	byScope map[string]authn.AuthConfig
}

// ParseLogins reads a .dockerconfigjson. Its error quotes nothing from it.
func ParseLogins(dockerConfig []byte) (Logins, error) {
	var file struct {
		Auths map[string]authn.AuthConfig `json:"auths"`
	}
	if json.Unmarshal(bytes.TrimPrefix(dockerConfig, []byte("\ufeff")), &file) != nil || file.Auths == nil {
		return Logins{}, errors.New(`is not a Docker config: JSON with "auths", each with a base64 "auth" or a user name and password`)
	}
	logins := Logins{map[string]authn.AuthConfig{}}
	for _, key := range slices.Sorted(maps.Keys(file.Auths)) {
		logins.byScope[scopeOf(key)] = file.Auths[key]
	}
	return logins, nil
}

// scopeOf turns a key of "auths" into a registry or repository. Docker writes URLs, of which only the host counts.
func scopeOf(key string) string {
	if _, address, isURL := strings.Cut(key, "://"); isURL {
		key, _, _ = strings.Cut(address, "/")
	}
	if key == "index.docker.io" || key == "registry-1.docker.io" {
		return "docker.io"
	}
	return strings.TrimSuffix(key, "/")
}

// authenticator picks the most specific login, as the host's own tools do.
func (l Logins) authenticator(repository string) authn.Authenticator {
	for scope := repository; ; {
		if login, found := l.byScope[scope]; found {
			return authn.FromConfig(login)
		}
		cut := strings.LastIndex(scope, "/")
		if cut < 0 {
			return authn.Anonymous
		}
		scope = scope[:cut]
	}
}

// Secrets returns the values that must appear in no message.
func (l Logins) Secrets() []string {
	var secrets []string
	for _, login := range l.byScope {
		secrets = append(secrets, login.Password, login.Auth, login.IdentityToken, login.RegistryToken)
	}
	return slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
}
