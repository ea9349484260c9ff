package subscription

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzMaskedEndpoint checks that masking hides only the password, so that no other endpoint passes for ours.
func FuzzMaskedEndpoint(f *testing.F) {
	f.Add("user", "p@ss/word:", "hooks.test", "/a@b")
	f.Add("", "", "hooks.test:8443", "?mail=a@b")
	f.Fuzz(func(t *testing.T, user, password, host, rest string) {
		address, err := url.Parse("https://" + host)
		if err != nil || address.Host != host || host == "" || rest != "" && rest[0] != '/' && rest[0] != '?' {
			return
		}
		login := "https://" + url.User(user).String()
		wanted := "https://" + url.UserPassword(user, password).String() + "@" + host + rest
		require.True(t, sameEndpoint(wanted, login+":****@"+host+rest))
		require.False(t, sameEndpoint(wanted, login+":****@other."+host+rest))
		require.False(t, sameEndpoint(wanted, login+"x:****@"+host+rest))
	})
}
