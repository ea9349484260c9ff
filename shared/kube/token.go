package kube

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/input"
	"github.com/quintet-operators/quintet/shared/redact"
)

const rememberedTokens = 256

// tokens holds the values that a kind's passes last read, by the version of their Secrets.
type tokens struct {
	once   sync.Once
	values *lru.Cache
}

type tokenVersion struct {
	secret       types.NamespacedName
	key, version string
}

// ReadToken is ReadSecret for a token or URL: trimmed of white space, line ends and a byte-order mark.
// Many objects share a token, so it is not read again while the cache of Secrets' metadata shows no change.
func ReadToken(ctx context.Context, env driver.Env, key SecretKey) (string, error) {
	name, cached := types.NamespacedName{Namespace: key.Namespace, Name: key.Name}, SecretMetadata()
	if !driver.Trusting(ctx) || env.Cache.Get(ctx, name, cached) != nil {
		value, _, err := readSecret(ctx, env, key)
		return input.Text(string(value)), err
	}
	cached.GetObjectKind().SetGroupVersionKind(SecretMetadata().GetObjectKind().GroupVersionKind())
	known := driver.Common[tokens](ctx)
	known.once.Do(func() { known.values = lru.New(rememberedTokens) })
	if token, ok := known.values.Get(tokenVersion{name, key.Key, cached.GetResourceVersion()}); ok {
		redact.Add(ctx, token.(string))
		driver.Rely(ctx, cached) // a new token may open another account
		return token.(string), nil
	}
	value, version, err := readSecret(ctx, env, key)
	if err != nil {
		return "", err
	}
	token := input.Text(string(value))
	known.values.Add(tokenVersion{name, key.Key, version}, token)
	return token, nil
}
