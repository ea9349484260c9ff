package app

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzAddress checks that the calls' paths can follow what is accepted as LINODE_URL, and that a refusal shows no password.
func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"", "api.linode.com/v4beta/", "http://v4", "https://u:hunter2@a", "a/#/v4", "a?", "a//v4", "a / /"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		var c config
		if err := c.readAddress(func(name string) string { return map[string]string{"LINODE_URL": typed}[name] }); err != nil {
			require.NotContains(t, err.Error(), "hunter2")
			return
		}
		address, err := url.Parse(c.account.URL + "/" + c.account.APIVersion + "/regions")
		require.NoError(t, err)
		require.NotEmpty(t, address.Host)
		require.Nil(t, address.User)
		require.Regexp(t, `/v\d\w*/regions$`, address.Path)
	})
}
