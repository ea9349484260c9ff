package controller_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/testkit"
)

func TestUnleashSurvivesEveryCrash(t *testing.T) {
	t.Parallel()
	suite.Sweep(t, unleashStory)
}

func TestUnleashSpeaksTheOperatingLanguage(t *testing.T) {
	t.Parallel()
	suite.Conformance(t, unleashStory)
}

func unleashStory(base *testkit.World) testkit.Story {
	w, u := extend(base), instance("flags")
	u.Spec.WebIngress = fullInstance("flags").Spec.WebIngress
	// This one is in the place of a child that is disabled.
	w.Create(foreignIngress("flags-api"))
	return testkit.Story{
		Object: u,
		Edits: []func(){func() {
			w.Edit(u, func() { u.Spec.CustomImage, u.Spec.WebIngress.Enabled = "unleash:next", false })
		}},
		Snapshot: func() any {
			key := w.value(w.operatorSecret("flags"), "token")
			snapshot := map[string]any{"keyKept": key != "", "keysEqual": key == w.value(w.instanceSecret("flags"), "token")}
			for name, child := range w.children("flags") {
				snapshot[name] = w.Refresh(child)
				if d, isDeployment := child.(*appsv1.Deployment); isDeployment {
					snapshot["pod"] = d.Spec.Template
				}
			}
			return snapshot
		},
		Secrets: []string{"*:*."},
		Spoil: func() string {
			u.Spec.Database.Host = ""
			return "spec.database.host"
		},
	}
}

// children returns an empty object for each child that an instance can have.
func (w *world) children(name string) map[string]client.Object {
	monitor := desired.EmptyServiceMonitor()
	monitor.SetName(name)
	return map[string]client.Object{
		"key":        w.instanceSecret(name),
		"deployment": &appsv1.Deployment{ObjectMeta: named(name)},
		"service":    &corev1.Service{ObjectMeta: named(name)},
		"policy":     &networkingv1.NetworkPolicy{ObjectMeta: named(name)},
		"web":        &networkingv1.Ingress{ObjectMeta: named(name + "-web")},
		"api":        &networkingv1.Ingress{ObjectMeta: named(name + "-api")},
		"monitor":    monitor,
	}
}

func foreignIngress(name string) *networkingv1.Ingress {
	return &networkingv1.Ingress{ObjectMeta: named(name), Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{Host: "theirs.test"}}}}
}

// unchanged returns a check that nobody has written or deleted the objects since.
func (w *world) unchanged(objects ...client.Object) func() {
	var versions []string
	for _, object := range objects {
		require.True(w.T, w.Refresh(object))
		versions = append(versions, object.GetResourceVersion())
	}
	return func() {
		w.T.Helper()
		for i, object := range objects {
			require.True(w.T, w.Refresh(object), "%s was deleted", object.GetName())
			require.Equal(w.T, versions[i], object.GetResourceVersion(), "%s was changed", object.GetName())
		}
	}
}
