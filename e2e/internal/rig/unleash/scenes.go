package unleash

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/sim"
)

// Names in deploy/examples/unleash.yaml.
const (
	examples      = "storefront"
	exampleServer = "flags"
	exampleToken  = "checkout"
	exampleSecret = "checkout-unleash"
)

func example(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: examples, Name: name}
}

func (p *part) Scenes() rig.Scenes {
	return rig.Scenes{
		Newcomer: &rig.Newcomer{
			Object: &unleashv1.ApiToken{ObjectMeta: example("search"), Spec: unleashv1.ApiTokenSpec{
				UnleashInstance: unleashv1.InstanceReference{Kind: unleashv1.KindUnleash, Name: exampleServer},
				SecretName:      "search-unleash",
			}},
			IsCreate: func(r *http.Request) bool { return r.Method == http.MethodPost },
			Creates:  rig.Resource{Kind: "token", Name: "search"},
		},
		Drift: &rig.Drift{What: "open the NetworkPolicy of Unleash flags to everyone", Cause: p.openPolicy, Repaired: p.isPolicyClosed},
		Own:   []rig.Scene{{Title: "A token is replaced with no gap", Play: p.rotate}},
	}
}

func (p *part) openPolicy(ctx context.Context) error {
	patch := client.RawPatch(types.JSONPatchType, []byte(`[{"op": "add", "path": "/spec/ingress/-", "value": {}}]`))
	return p.env.Live.Patch(ctx, &networkingv1.NetworkPolicy{ObjectMeta: example(exampleServer)}, patch)
}

func (p *part) isPolicyClosed(ctx context.Context) (bool, error) {
	policy := &networkingv1.NetworkPolicy{ObjectMeta: example(exampleServer)}
	err := p.env.Live.Get(ctx, client.ObjectKeyFromObject(policy), policy)
	return !slices.ContainsFunc(policy.Spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool { return len(rule.From) == 0 }), err
}

// rotate moves the example's token to another environment, and reads the Secret at the moment that the old one is revoked.
func (p *part) rotate(ctx context.Context, say func(string, ...any)) error {
	server := p.fleet.Server(exampleServer + "." + examples)
	atRevocation := make(chan string, 1)
	server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodDelete && len(atRevocation) == 0 {
			delivered, _ := p.secretValue(ctx, examples, exampleSecret, "UNLEASH_SERVER_API_TOKEN") // An empty value fails below.
			atRevocation <- delivered
		}
		return false
	})
	defer server.Intercept(nil)

	say("move ApiToken %s from development to production", exampleToken)
	token := &unleashv1.ApiToken{ObjectMeta: example(exampleToken)}
	if err := p.env.Live.Patch(ctx, token, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"environment": "production"}}`))); err != nil {
		return err
	}
	if err := p.env.AwaitReady(ctx, token); err != nil {
		return err
	}
	if len(atRevocation) == 0 {
		return fmt.Errorf("the old token of %s was not revoked", exampleToken)
	}
	delivered := <-atRevocation
	if !slices.ContainsFunc(server.Tokens(), func(t sim.Token) bool { return t.Secret == delivered && t.Environment == "production" }) {
		return fmt.Errorf("the old token was revoked before the Secret %s held the new one", exampleSecret)
	}
	say("the Secret %s held the new token before the old one was revoked", exampleSecret)
	return nil
}
