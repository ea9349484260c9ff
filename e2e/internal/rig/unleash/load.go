package unleash

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/e2e/internal/standin"
	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/sim"
)

// Loads are servers, and the tokens of one remote server for each tenant: no two servers share a credential.
func (p *part) Loads() (main, sharing rig.Load) {
	main = rig.Load{
		Kind: unleashv1.GroupVersion.WithKind(unleashv1.KindUnleash), Writes: 13, Calls: 1,
		StandIn: func(ctx context.Context) error {
			return p.env.Answer(ctx, appsv1.SchemeGroupVersion.WithKind("Deployment"), p.rollOut)
		},
		Open: func(context.Context, string) error { return nil },
		Prepare: func(_ context.Context, batch rig.Batch) ([]client.Object, error) {
			return batch.Objects(func(meta metav1.ObjectMeta) client.Object {
				return &unleashv1.Unleash{ObjectMeta: meta, Spec: unleashv1.UnleashSpec{Database: unleashv1.Database{URL: databaseURL}}}
			}), nil
		},
		Edit: func(round int) string { return fmt.Sprintf(`{"spec":{"size":%d}}`, round+2) },
		Tidy: func(ctx context.Context, batch rig.Batch) (err error) {
			for _, child := range []client.Object{&appsv1.Deployment{}, &corev1.Service{}, &corev1.Secret{}, &networkingv1.NetworkPolicy{}} {
				err = errors.Join(err, p.env.Live.DeleteAllOf(ctx, child, client.InNamespace(batch.Tenant)))
			}
			return err
		},
	}
	sharing = rig.Load{Kind: unleashv1.GroupVersion.WithKind("ApiToken"), Open: p.openRemote, Prepare: prepareTokens}
	return main, sharing
}

// rollOut starts a Deployment's server, and reports its pods as ready.
func (p *part) rollOut(ctx context.Context, object *unstructured.Unstructured) error {
	var deployment appsv1.Deployment
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment); err != nil {
		return err
	}
	key, err := p.variable(ctx, &deployment, "INIT_ADMIN_API_TOKENS")
	if err != nil {
		return err
	}
	p.serve(deployment.Name+"."+deployment.Namespace, sim.Options{AdminKey: key})
	before := deployment.DeepCopy()
	deployment.Status = standin.RolledOut(&deployment)
	return p.env.Live.Status().Patch(ctx, &deployment, client.MergeFrom(before))
}

func (p *part) openRemote(ctx context.Context, tenant string) error {
	host, secret := tenant+".unleash.test", "unleasherator-"+tenant
	p.serve(host, sim.Options{AdminKey: adminKey, TokenLimit: 1 << 20})
	remote := &unleashv1.RemoteUnleash{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: tenant}, Spec: unleashv1.RemoteUnleashSpec{
		Server: unleashv1.RemoteServer{URL: "https://" + host}, AdminSecret: unleashv1.AdminSecretReference{Name: secret},
	}}
	return errors.Join(
		p.env.Live.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: secret},
			StringData: map[string]string{"token": adminKey, "url": remote.Spec.Server.URL},
		}),
		p.env.Live.Create(ctx, remote), p.env.AwaitReady(ctx, remote),
	)
}

func prepareTokens(_ context.Context, batch rig.Batch) ([]client.Object, error) {
	return batch.Objects(func(meta metav1.ObjectMeta) client.Object {
		token := &unleashv1.ApiToken{ObjectMeta: meta}
		token.Spec.SecretName = meta.Name
		server := &token.Spec.UnleashInstance
		server.APIVersion, server.Kind, server.Name = unleashv1.GroupVersion.String(), unleashv1.KindRemoteUnleash, batch.Tenant
		return token
	}), nil
}
