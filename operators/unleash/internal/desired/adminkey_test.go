package desired_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
)

func TestOperatorSecretsOfOneNameTellTheirOwnersApart(t *testing.T) {
	for _, meta := range []metav1.ObjectMeta{{Namespace: "a-b", Name: "c"}, {Namespace: "a", Name: "b-c"}} {
		u := &unleashv1.Unleash{ObjectMeta: meta}
		secret := desired.OperatorSecret(u, "operator", nil)
		assert.Equal(t, "unleasherator-a-b-c-admin-key", secret.Name)
		owner, found := desired.OwnerOfOperatorSecret(secret)
		assert.True(t, found)
		assert.Equal(t, client.ObjectKeyFromObject(u), owner)
	}
}

func TestWhichSecretsARemoteUnleashMayUse(t *testing.T) {
	const url, none = "https://flags.test", "-"
	for _, c := range []struct {
		namespace, name, authorized, url string
		strict, legacy                   bool
	}{
		{"shop", "any", none, none, true, true},
		{"shop", "any", none, url + "/\n", true, true},
		{"shop", "any", none, "", false, false},
		{"shop", "any", none, "https://other.test", false, false},
		{"shop", "any", "shop", none, false, false},
		{"operator", "any", "shop", url, true, true},
		{"operator", "any", "shop", none, false, false},
		{"operator", "any", none, url, false, false},
		{"operator", "flags", none, none, false, true},
		{"operator", "flags-nonce", none, url, false, true},
		{"operator", "flags-nonce", none, "https://other.test", false, false},
		{"operator", "flagstaff", none, url, false, false},
		{"operator", "flags", "", url, false, false},
		{"operator", "flags", "other", url, false, false},
		{"other", "flags", "shop", url, false, false},
		{"other", "flags", none, url, false, false},
	} {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: "unleasherator-" + c.name}}
		if c.authorized != none {
			secret.Annotations = map[string]string{unleashv1.AuthorizedNamespaceAnnotation: c.authorized}
		}
		if c.url != none {
			secret.Data = map[string][]byte{"url": []byte(c.url)}
		}
		r := &unleashv1.RemoteUnleash{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "flags"}}
		r.Spec.Server.URL, r.Spec.AdminSecret = url, unleashv1.AdminSecretReference{Namespace: secret.Namespace, Name: secret.Name}

		for nameBound, want := range map[bool]bool{false: c.strict, true: c.legacy} {
			err := desired.SecretPolicy{OperatorNamespace: "operator", AllowNameBound: nameBound}.Check(r, secret)
			assert.Equal(t, want, err == nil, "%+v, name-bound %t: %v", c, nameBound, err)
		}
	}
}

func TestURLThatNoPathCanFollowIsInvalid(t *testing.T) {
	for url, valid := range map[string]bool{
		"https://flags.test:8443/base/": true,
		"https://":                      false,
		"https://flags.test:port":       false,
		"https://flags.test/?a=":        false,
		"https://flags.test/#":          false,
		"https://me:secret@flags.test":  false,
	} {
		r := &unleashv1.RemoteUnleash{Spec: unleashv1.RemoteUnleashSpec{Server: unleashv1.RemoteServer{URL: url}}}
		assert.Equal(t, valid, desired.ValidateURL(r) == nil, url)
	}
}
