package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/input"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/redact"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	tokenKey   = "apiToken"
	tokenField = "spec.credentialsRef"
)

// SecretName resolves a reference that holder makes.
func SecretName(holder client.Object, ref v1alpha2.SecretReference) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, holder.GetNamespace()), Name: ref.Name}
}

func tokenSecrets(holder client.Object) []types.NamespacedName {
	if ref := factsOf(holder).credentials; ref != nil {
		return []types.NamespacedName{SecretName(holder, *ref)}
	}
	return nil
}

// ReadSecret reads one key of a Secret that a field of holder names.
func (p *Provider) ReadSecret(ctx context.Context, holder client.Object, field string, ref v1alpha2.SecretReference, key string) (string, error) {
	name := SecretName(holder, ref)
	if err := p.checkReference(holder, field, name); err != nil {
		return "", err
	}
	return kube.ReadToken(ctx, p.Env, kube.SecretKey{Namespace: name.Namespace, Name: name.Name, Key: key, Field: field, Reason: status.CredentialsError})
}

// token returns the token in holder's Secret or, if it names none, the operator's.
func (p *Provider) token(ctx context.Context, holder client.Object, field string) (string, error) {
	if ref := factsOf(holder).credentials; ref != nil {
		return p.ReadSecret(ctx, holder, field, *ref, tokenKey)
	}
	token := p.Token
	if p.TokenFile != "" {
		content, err := os.ReadFile(p.TokenFile)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return "", driver.Failed(status.CredentialsError, fmt.Errorf("LINODE_TOKEN_FILE: %w", err))
		}
		token = input.Text(string(content))
	}
	if token == "" {
		return "", driver.Waiting(status.CredentialsError,
			field+" is not set, and the operator has no token of its own (LINODE_TOKEN_FILE or LINODE_TOKEN)")
	}
	redact.Add(ctx, token)
	return token, nil
}

// Claim stores the object's finalizer, and then holds its token's Secret.
func (p *Provider) Claim(ctx context.Context, obj client.Object) error {
	if err := driver.Claim(ctx); err != nil {
		return err
	}
	held, err := capi.HeldSecrets(ctx, p.Env, secretFinalizer(obj))
	if err != nil {
		return err
	}
	wanted := tokenSecrets(obj)
	for _, name := range wanted {
		if !slices.Contains(held, name) {
			err = capi.HoldSecret(ctx, p.Env, name, secretFinalizer(obj))
		}
	}
	// The reference may have named another Secret before.
	former := slices.DeleteFunc(held, func(name types.NamespacedName) bool { return slices.Contains(wanted, name) })
	return errors.Join(err, p.release(ctx, obj, former))
}

func (p *Provider) releaseSecrets(ctx context.Context, obj client.Object) error {
	held, err := capi.HeldSecrets(ctx, p.Env, secretFinalizer(obj))
	if err != nil {
		return err
	}
	// The cache may not show our latest hold yet.
	for _, name := range tokenSecrets(obj) {
		if !slices.Contains(held, name) && p.checkReference(obj, tokenField, name) == nil {
			held = append(held, name)
		}
	}
	return p.release(ctx, obj, held)
}

func (p *Provider) release(ctx context.Context, obj client.Object, secrets []types.NamespacedName) error {
	for _, name := range secrets {
		if err := capi.ReleaseSecret(ctx, p.Env, name, secretFinalizer(obj)); err != nil {
			return err
		}
	}
	return nil
}

func secretFinalizer(obj client.Object) string {
	return capi.SecretFinalizer(finalizerOf(kindOf(obj)), obj)
}
