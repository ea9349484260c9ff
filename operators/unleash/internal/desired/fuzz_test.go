package desired_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/input"
)

// FuzzNotes checks that an annotation, even an edited one, names only possible servers and reads the same once rewritten.
func FuzzNotes(f *testing.F) {
	for _, seed := range []string{"Unleash/b, RemoteUnleash/a,Unleash/b", "Unleash/../x,Secret/a,Unleash", `{"url":"https://a","namespaces":["b","a"]}`, "null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, note string) {
		token, server := &unleashv1.ApiToken{}, &unleashv1.Unleash{}
		token.Annotations = map[string]string{unleashv1.InstancesAnnotation: note, unleashv1.AdoptedTokensAnnotation: note}
		server.Annotations = map[string]string{unleashv1.AnnouncedAnnotation: note}
		issuers, adopted, audience := desired.Issuers(token), desired.Adopted(token), desired.Announced(server)
		for _, issuer := range issuers {
			require.Equal(t, issuer, desired.NewInstance(issuer.Kind(), issuer.Name()))
			require.True(t, desired.IsObjectName(issuer.Name()))
		}
		desired.NoteIssuers(token, issuers...)
		desired.NoteAdopted(token, adopted...)
		desired.NoteAnnounced(server, audience)
		require.ElementsMatch(t, slices.Compact(slices.Sorted(slices.Values(issuers))), desired.Issuers(token))
		require.ElementsMatch(t, slices.Compact(slices.Sorted(slices.Values(adopted))), desired.Adopted(token))
		if len(audience.Namespaces) > 0 {
			require.Equal(t, audience, desired.Announced(server))
		}
	})
}

// FuzzOperatorSecretOwner checks that a Secret's name and labels lead back to its instance, whatever dashes they hold.
func FuzzOperatorSecretOwner(f *testing.F) {
	f.Add("a-b", "c")
	f.Add("unleasherator", "admin-key-admin-key")
	f.Fuzz(func(t *testing.T, namespace, name string) {
		instance := &unleashv1.Unleash{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
		owner, ok := desired.OwnerOfOperatorSecret(desired.OperatorSecret(instance, "home", nil))
		require.Equal(t, name != "", ok)
		require.Equal(t, types.NamespacedName{Namespace: namespace, Name: name}, owner)
	})
}

// FuzzServerURL checks that the API's paths can follow an accepted URL, and that no password gets through.
func FuzzServerURL(f *testing.F) {
	for _, seed := range []string{" https://flags.test/base//\n", "https://u:hunter2@a", "https://a?", "https://a/%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		remote := &unleashv1.RemoteUnleash{}
		remote.Spec.Server.URL = typed
		if err := desired.ValidateURL(remote); err != nil {
			require.NotContains(t, err.Error(), "hunter2")
			return
		}
		address, err := url.Parse(input.URL(typed) + "/api")
		require.NoError(t, err)
		require.True(t, address.User == nil && address.Host != "" && strings.HasSuffix(address.Path, "/api"))
	})
}
