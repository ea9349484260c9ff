// Package provider holds what the Linode controllers share: tokens, ownership,
// the way changes are sent, and the status fields that upstream's users read.
package provider

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/linode/api/v1alpha2"
	"github.com/quintet-operators/quintet/operators/linode/internal/remote"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/input"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/manager"
)

// Options are the operator's own settings.
type Options struct {
	// Token is the operator's token. TokenFile, if set, holds it instead.
	Token, TokenFile string
	// Compress allows bootstrap data to be gzipped.
	Compress bool
	// PathStyle addresses buckets by path.
	PathStyle bool
	// MachineFilter and ClusterFilter narrow the watch filter to machines and to the other kinds.
	MachineFilter, ClusterFilter string
}

// Provider is what every controller of the operator gets.
type Provider struct {
	driver.Env
	Options
	accounts    *remote.Accounts
	controllers map[string]*driver.Controller
}

// New returns a provider with no controllers yet.
func New(env driver.Env, options Options, linode remote.Options) *Provider {
	p := &Provider{Env: env, Options: options, controllers: map[string]*driver.Controller{}}
	p.accounts = remote.NewAccounts(linode, func(key remote.Key) { p.controllers[key.Kind].Wake(key.NamespacedName) })
	return p
}

// Periodic returns the poller, and the check that notices a new token in the operator's file.
func (p *Provider) Periodic() []manager.Periodic {
	periodic := []manager.Periodic{{Every: remote.PollEvery, Run: p.poll}}
	if p.TokenFile == "" {
		return periodic
	}
	changed := input.FileChanged(p.TokenFile)
	return append(periodic, manager.Periodic{Every: 5 * time.Second, Run: func(context.Context) {
		if changed() {
			p.accounts.WakeAll()
			for _, controller := range p.controllers {
				controller.WakeUnready()
			}
		}
	}})
}

// poll leaves slow reads running, so that one token cannot hold up the others.
func (p *Provider) poll(ctx context.Context) {
	select {
	case <-p.accounts.Poll(ctx):
	case <-time.After(time.Second):
	}
}

// Register adds what every Linode kind has to one kind, and returns its controller.
// A kind that cleans up gives Finalize, and gets its finalizers from here.
func Register[T driver.Object](p *Provider, kind driver.Kind[T]) *driver.Controller {
	name := reflect.TypeFor[T]().Elem().Name()
	forget := func(key types.NamespacedName) { p.accounts.Forget(remote.Key{Kind: name, NamespacedName: key}) }
	kind.Gone, kind.OnPause, kind.Paused = forget, forget, capi.Paused[T](p.Env)
	kind.Watches = append(kind.Watches, driver.Watch{Object: kube.SecretMetadata(), Refs: tokenSecrets})

	ignore := kind.Ignore
	kind.Ignore = func(obj T) bool { return p.filteredOut(obj) || ignore != nil && ignore(obj) }

	// Each pass says anew what the poller should watch, even one that ends before it has a token.
	sync := kind.Sync
	kind.Sync = func(ctx context.Context, obj T) error {
		forget(client.ObjectKeyFromObject(obj))
		return sync(ctx, obj)
	}
	if cleanUp := kind.Finalize; cleanUp != nil {
		kind.Finalizer = finalizerOf(name)
		kind.OldFinalizers = []string{v1alpha2.GroupVersion.Group + "/v1alpha1", v1alpha2.GroupVersion.String()}
		kind.Indexes = append(kind.Indexes, capi.SecretsByFinalizer())
		kind.Vanished = capi.ReleaseSecretsOf(p.Env, kind.Finalizer)
		kind.Mirror = func(obj T, outcome driver.Outcome) { mirror(obj, outcome) }
		kind.Finalize = func(ctx context.Context, obj T) error {
			forget(client.ObjectKeyFromObject(obj))
			return p.finalize(ctx, obj, func() error { return cleanUp(ctx, obj) })
		}
	}
	p.controllers[name] = driver.New(p.Env, kind)
	return p.controllers[name]
}

func (p *Provider) filteredOut(obj client.Object) bool {
	filter := p.ClusterFilter
	if _, isMachine := obj.(*v1alpha2.LinodeMachine); isMachine {
		filter = p.MachineFilter
	}
	return filter != "" && obj.GetLabels()[clusterv1.WatchLabel] != filter
}

// finalize cleans up, and then lets go of the token's Secret.
func (p *Provider) finalize(ctx context.Context, obj client.Object, cleanUp func() error) error {
	const retryRefused = 30 * time.Second
	if facts := factsOf(obj); !capi.IsMoving(obj) && !facts.status.CleanedUp {
		if err := cleanUp(); err != nil {
			driver.Again(ctx, retryRefused)
			return err
		}
		if facts.credentials != nil {
			// The Secret may vanish once released. A crash then must not leave us waiting for it.
			facts.status.CleanedUp = true
			if err := driver.Checkpoint(ctx); err != nil {
				return err
			}
		}
	}
	return p.releaseSecrets(ctx, obj)
}

func kindOf(obj client.Object) string { return reflect.TypeOf(obj).Elem().Name() }

func finalizerOf(kind string) string {
	return strings.ToLower(kind) + "." + v1alpha2.GroupVersion.Group
}

// Claimed reports whether the object has a finalizer of ours or upstream's, so that something of it may exist.
func Claimed(obj client.Object) bool {
	return slices.ContainsFunc(obj.GetFinalizers(), func(finalizer string) bool {
		return finalizer == finalizerOf(kindOf(obj)) || strings.HasPrefix(finalizer, v1alpha2.GroupVersion.Group+"/v1alpha")
	})
}

// Untouched reports whether nothing of the object can exist yet, so that its faults can be told without a token.
func Untouched(obj client.Object) bool { return !Claimed(obj) && !factsOf(obj).hasID }
