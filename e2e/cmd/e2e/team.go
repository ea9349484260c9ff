package main

import (
	"context"
	"errors"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

const teamUser = "quintet-e2e-team"

// teamSteps start again from no objects, with a release that only a namespace admin installs.
func (l *life) teamSteps(logs *logs) []step {
	if l.operator == rig.Umbrella || l.operator == "bootc" { // bootc's kinds are cluster-scoped.
		return nil
	}
	return []step{{"a namespace admin installs a scoped release, and its manifests become Ready", func(ctx context.Context) (err error) {
		if err := l.rig.Helm(ctx, rig.Release{Verb: "uninstall", Chart: l.chart, Flags: helmWaits}); err != nil {
			return err
		}
		crds := rig.Release{Verb: "install", Chart: l.chart, Name: "crds", Flags: []string{"--take-ownership", "--set=crds.only=true"}}
		if err := l.rig.Helm(ctx, crds); err != nil {
			return err
		}
		defer func() {
			err = errors.Join(err, l.rig.Helm(context.WithoutCancel(ctx), rig.Release{Verb: "uninstall", Name: crds.Name}))
		}()
		return l.asTeam(ctx, logs)
	}}}
}

func (l *life) asTeam(ctx context.Context, logs *logs) (err error) {
	env := l.rig.Envs[0]
	if l.set, err = manifest.Read(manifests(l.root, []rig.Part{env.Part()})...); err != nil {
		return err
	}
	if err := l.rig.Supply(ctx, l.set); err != nil {
		return err
	}
	watched := sets.New[string]()
	for _, object := range l.set.Objects {
		watched.Insert(object.GetNamespace())
	}
	watched.Delete("")
	for name := range watched.Clone().Insert(l.rig.Namespace()) {
		binding := adminBinding(name)
		if err := l.rig.Live.Create(ctx, binding); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, l.rig.Live.Delete(context.WithoutCancel(ctx), binding)) }()
	}

	values := env.Values()
	values["watchNamespaces"] = sets.List(watched)
	flags := slices.Concat(helmWaits, []string{"--kube-as-user=" + teamUser, "--set=crds.install=false"})
	// The controller manager takes a moment to add the chart's rules to admin, so a first try may be refused.
	if err := rig.Await(ctx, "the team's install", func(ctx context.Context) (bool, error) {
		return true, l.rig.Helm(ctx, rig.Release{Verb: "upgrade", Chart: l.chart, Values: values, Flags: append(flags, "--install")})
	}); err != nil {
		return err
	}
	if err := l.apply(ctx); err != nil {
		return err
	}
	if err := env.Delete(ctx, l.set); err != nil {
		return err
	}
	return logs.checkNoRefusal(ctx)
}

func adminBinding(namespace string) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: teamUser, Namespace: namespace},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "admin"},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: "User", Name: teamUser}},
	}
}
