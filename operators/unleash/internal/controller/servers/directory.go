// Package servers is what the three controllers share: finding a server's admin key,
// testing the connection, and upstream's conditions and gauges.
package servers

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/operators/unleash/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/input"
	"github.com/quintet-operators/quintet/shared/outside"
	"github.com/quintet-operators/quintet/shared/redact"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	// Resync is how often a healthy server is asked.
	Resync = 10 * time.Minute
	// MaxBackoff is the longest wait before a failing one is asked again.
	MaxBackoff = 30 * time.Second
	// LookAgain is how often to look at what blocks an object. No watch covers other people's objects.
	LookAgain = 10 * time.Second
)

// Directory makes clients for the servers that objects describe.
type Directory struct {
	env    driver.Env
	http   *http.Client
	policy desired.SecretPolicy
}

// NewDirectory returns a directory whose clients share one pool of connections.
func NewDirectory(env driver.Env, policy desired.SecretPolicy) *Directory {
	service := outside.Service{Name: "unleash", Operation: remote.Operation, Timeout: remote.Timeout}
	return &Directory{env: env, http: outside.Client(env, service), policy: policy}
}

// Local returns a client for a server in this cluster.
func (d *Directory) Local(u *unleashv1.Unleash, key AdminKey) *remote.Client {
	return remote.New(d.http, desired.ServiceURL(u), key.String())
}

// Remote returns a client for a server elsewhere, if the object may send the key there.
func (d *Directory) Remote(ctx context.Context, r *unleashv1.RemoteUnleash) (*remote.Client, error) {
	if err := d.policy.CheckLocation(r); err != nil {
		return nil, driver.Terminal(unleashv1.ReasonSecretNotAllowed, err)
	}
	if err := desired.ValidateURL(r); err != nil {
		return nil, driver.Terminal(status.InvalidSpec, err)
	}
	name, field := desired.AdminSecretKey(r), desired.AdminSecretField(r)
	secret, err := Get[corev1.Secret](ctx, d.env.Client, name)
	if err != nil {
		return nil, err
	}
	if secret == nil {
		return nil, keyMissing("spec.adminSecret: the Secret %s does not exist", name)
	}
	if err := d.policy.Check(r, secret); err != nil {
		return nil, driver.Terminal(unleashv1.ReasonSecretNotAllowed, err)
	}
	key := input.Text(string(secret.Data[field]))
	if key == "" {
		return nil, keyMissing("spec.adminSecret: the Secret %s has no value under the key %q", name, field)
	}
	redact.Add(ctx, key)
	return remote.New(d.http, input.URL(r.Spec.Server.URL), key), nil
}

func keyMissing(format string, args ...any) error {
	return driver.RetryAfter(LookAgain, unleashv1.ReasonSecretMissing, fmt.Sprintf(format, args...))
}

// Server is an Unleash or a RemoteUnleash.
type Server interface {
	driver.Object
	Server() *unleashv1.ServerStatus
}

// Find reads the object that a reference names. A missing one is Waiting, with UnleashNotFound.
func (d *Directory) Find(ctx context.Context, namespace string, ref desired.Instance) (Server, error) {
	var server Server = &unleashv1.RemoteUnleash{}
	if ref.Kind() == unleashv1.KindUnleash {
		server = &unleashv1.Unleash{}
	}
	err := d.env.Client.Get(ctx, types.NamespacedName{Namespace: namespace, Name: ref.Name()}, server)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil, driver.Waiting(unleashv1.ReasonUnleashNotFound, fmt.Sprintf("%s does not exist in this namespace", ref))
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", ref, err)
	}
	return server, nil
}

// Open returns a client for either kind of server.
func (d *Directory) Open(ctx context.Context, server Server) (*remote.Client, error) {
	u, isLocal := server.(*unleashv1.Unleash)
	if !isLocal {
		return d.Remote(ctx, server.(*unleashv1.RemoteUnleash))
	}
	key, err := d.AdminKey(ctx, u)
	if err != nil {
		return nil, err
	}
	if key.Value == nil {
		return nil, keyMissing("the admin key of Unleash/%s is in neither of its Secrets", u.Name)
	}
	return d.Local(u, key), nil
}

// IsGone reports whether an error of Find or Open means that the server's object or its key does not exist.
func IsGone(ctx context.Context, err error) bool {
	reason := driver.Classify(ctx, err).Reason
	return reason == unleashv1.ReasonUnleashNotFound || reason == unleashv1.ReasonSecretMissing
}

// Get reads an object, and returns nil if there is none.
func Get[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, name types.NamespacedName) (P, error) {
	object := P(new(T))
	switch err := reader.Get(ctx, name, object); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read %s %s: %w", reflect.TypeFor[T]().Name(), name, err)
	}
	return object, nil
}
