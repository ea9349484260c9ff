// Package app wires the operator together.
package app

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/apitoken"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/remoteunleash"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/servers"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/subscriber"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/unleash"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/operators/unleash/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/kube"
	"github.com/quintet-operators/quintet/shared/manager"
)

// Operator describes the unleash operator.
func Operator() manager.Operator {
	var c config
	return manager.Operator{
		Name:        "unleash",
		AddToScheme: unleashv1.AddToScheme,
		Configure: func(_ *driver.Settings, getenv func(string) string) (err error) {
			c, err = readConfig(getenv)
			return err
		},
		Setup: func(ctx context.Context, env driver.Env) (manager.Parts, error) { return setup(ctx, env, c), nil },
	}
}

func setup(lifetime context.Context, env driver.Env, c config) manager.Parts {
	directory := servers.NewDirectory(env, desired.SecretPolicy{OperatorNamespace: env.Namespace, AllowNameBound: c.nameBoundSecrets})
	pubsub := remote.NewPubSub(lifetime, env, c.project)

	instanceOptions := unleash.Options{Image: c.image}
	if c.mode == modePublish {
		instanceOptions.Publish = func(ctx context.Context, key string, data []byte) error {
			return pubsub.Publish(ctx, c.topic, key, data)
		}
	}
	instances := unleash.New(env, directory, instanceOptions)
	parts := manager.Parts{
		Controllers: []*driver.Controller{
			instances,
			remoteunleash.New(env, directory),
			apitoken.New(env, directory, apitoken.Options{Suffix: c.tokenSuffix, Cluster: c.cluster, Update: c.updateTokens}),
		},
		Periodic: []manager.Periodic{unleash.AwaitMonitorCRD(env, instances)},
		Caches:   caches(),
	}
	// A plan runs beside the operator that it would replace, and must not take that one's messages.
	if c.mode == modeSubscribe && !env.PlanOnly {
		s := subscriber.New(env, subscriber.Options{Cluster: c.cluster, NamespaceBoundSecrets: c.namespaceBoundSecrets})
		parts.Loops = append(parts.Loops, func(ctx context.Context) error {
			pubsub.Receive(ctx, c.subscription, s.Handle)
			return nil
		})
	}
	return parts
}

// caches hold only what carries our labels, so other people's objects cost no memory.
func caches() []manager.Cache {
	var narrowed []manager.Cache
	for _, kind := range []client.Object{
		kube.SecretMetadata(), &appsv1.Deployment{}, &corev1.Service{},
		&networkingv1.Ingress{}, &networkingv1.NetworkPolicy{}, desired.EmptyServiceMonitor(),
	} {
		narrowed = append(narrowed, manager.Cache{Object: kind, Label: labels.SelectorFromSet(desired.CommonLabels()), Trim: trim})
	}
	return narrowed
}

// trim keeps a child's version, owner and rollout. A child that has changed is read live.
func trim(obj client.Object) {
	switch child := obj.(type) {
	case *appsv1.Deployment:
		child.Labels, child.Annotations, child.Spec = nil, nil, appsv1.DeploymentSpec{Replicas: child.Spec.Replicas}
	case *corev1.Service:
		child.Labels, child.Annotations, child.Spec = nil, nil, corev1.ServiceSpec{}
	case *networkingv1.NetworkPolicy:
		child.Labels, child.Annotations, child.Spec = nil, nil, networkingv1.NetworkPolicySpec{}
	case *networkingv1.Ingress:
		child.Spec = networkingv1.IngressSpec{}
	}
}
