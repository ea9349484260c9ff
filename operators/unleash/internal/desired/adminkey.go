package desired

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/shared/input"
)

// InstanceSecretKey locates the copy of the admin key that the pods read.
func InstanceSecretKey(u *unleashv1.Unleash) types.NamespacedName {
	return types.NamespacedName{Namespace: u.Namespace, Name: upstreamName + "-" + u.Name + "-admin-key"}
}

// InstanceSecret is the copy of the admin key that the pods read.
func InstanceSecret(u *unleashv1.Unleash, adminKey []byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: childMeta(u, InstanceSecretKey(u).Name), Data: map[string][]byte{KeyToken: adminKey}}
}

// OperatorSecretKey locates the operator's copy of the admin key. Two instances can share it: a-b/c and a/b-c.
func OperatorSecretKey(u *unleashv1.Unleash, operatorNamespace string) types.NamespacedName {
	return types.NamespacedName{Namespace: operatorNamespace, Name: upstreamName + "-" + u.Namespace + "-" + u.Name + "-admin-key"}
}

// OperatorSecret is the operator's copy of the admin key. No owner reference can cross namespaces, so it has none.
func OperatorSecret(u *unleashv1.Unleash, operatorNamespace string, adminKey []byte) *corev1.Secret {
	key := OperatorSecretKey(u, operatorNamespace)
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: Labels(u.Name)},
		Data:       map[string][]byte{KeyToken: adminKey, KeyURL: []byte(PublicURL(u))},
	}
}

// OwnerOfOperatorSecret reads from an operator Secret's name and labels whose it is.
func OwnerOfOperatorSecret(secret metav1.Object) (types.NamespacedName, bool) {
	name := InstanceOf(secret)
	rest, hasPrefix := strings.CutPrefix(secret.GetName(), upstreamName+"-")
	namespace, hasSuffix := strings.CutSuffix(rest, "-"+name+"-admin-key")
	return types.NamespacedName{Namespace: namespace, Name: name}, hasPrefix && hasSuffix && name != ""
}

// AdminSecretKey locates the Secret that a RemoteUnleash refers to.
func AdminSecretKey(r *unleashv1.RemoteUnleash) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(r.Spec.AdminSecret.Namespace, r.Namespace), Name: r.Spec.AdminSecret.Name}
}

// AdminSecretField is the key of that Secret that holds the admin key.
func AdminSecretField(r *unleashv1.RemoteUnleash) string {
	return cmp.Or(r.Spec.AdminSecret.Key, KeyToken)
}

// SecretPolicy decides which Secrets a RemoteUnleash may use. Whoever creates one chooses
// the URL that the key is sent to, so this is all that keeps one team from another's key.
type SecretPolicy struct {
	OperatorNamespace string
	// AllowNameBound also admits a Secret in the operator's namespace for its name alone.
	AllowNameBound bool
}

// CheckLocation refuses a Secret for where it is, before it is read.
func (p SecretPolicy) CheckLocation(r *unleashv1.RemoteUnleash) error {
	if namespace := AdminSecretKey(r).Namespace; namespace != r.Namespace && namespace != p.OperatorNamespace {
		return errors.New("spec.adminSecret.namespace must be this object's namespace or the operator's")
	}
	return nil
}

// Check refuses a Secret that belongs to another namespace or another URL.
func (p SecretPolicy) Check(r *unleashv1.RemoteUnleash, secret *corev1.Secret) error {
	name := secret.Namespace + "/" + secret.Name
	authorized, annotated := secret.Annotations[unleashv1.AuthorizedNamespaceAnnotation]
	address, hasURL := secret.Data[KeyURL]
	nameBound := p.AllowNameBound && !annotated && strings.HasPrefix(secret.Name+"-", upstreamName+"-"+r.Name+"-")
	switch {
	case secret.Namespace != r.Namespace && authorized != r.Namespace && !nameBound:
		return fmt.Errorf("the Secret %s needs the annotation %s: %s", name, unleashv1.AuthorizedNamespaceAnnotation, r.Namespace)
	case annotated && !hasURL:
		return fmt.Errorf("the Secret %s has the annotation %s, so it needs the key url", name, unleashv1.AuthorizedNamespaceAnnotation)
	case hasURL && input.URL(string(address)) != input.URL(r.Spec.Server.URL):
		return fmt.Errorf("spec.unleashInstance.url differs from the key url of the Secret %s", name)
	}
	return p.CheckLocation(r)
}

// ValidateURL refuses a URL that no path can follow, or that would show a password in messages.
func ValidateURL(r *unleashv1.RemoteUnleash) error {
	address := input.URL(r.Spec.Server.URL)
	if parsed, err := url.Parse(address); err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(address, "?#") {
		return errors.New("spec.unleashInstance.url must be a scheme, a host and perhaps a path, with no user, query or fragment")
	}
	return nil
}
