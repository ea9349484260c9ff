package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/manifest"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

var helmWaits = []string{"--wait", "--timeout=5m"}

// life is one chart's way from install to uninstall.
type life struct {
	options
	rig   *rig.Rig
	chart string
	set   *manifest.Set

	// What the cluster and the clouds held, and the writes that the clouds had seen, once all was Ready.
	uids     map[string]types.UID
	holdings []string
	writes   []int64
}

type step struct {
	promise string
	run     func(context.Context) error
}

func test(ctx context.Context, o options, parts []rig.Part) (err error) {
	l := &life{options: o, chart: o.operator + "-operator"}
	if o.operator == rig.Umbrella {
		l.chart = rig.Umbrella
	}
	if l.set, err = manifest.Read(manifests(o.root, parts)...); err != nil {
		return err
	}
	if l.rig, err = rig.Start(ctx, rig.Options{Root: o.root, Parts: parts, Kubeconfig: o.kubeconfig, Address: o.address, Namespace: namespace}); err != nil {
		return err
	}
	defer l.rig.Stop()
	logs, err := followLogs(ctx, l.rig)
	if err != nil {
		return err
	}
	before, err := namespaces(ctx, l.rig)
	if err != nil {
		return err
	}
	if err = runSteps(ctx, append(l.steps(logs), l.teamSteps(logs)...)); err != nil {
		err = l.explain(ctx, err)
	}
	return errors.Join(err, l.cleanUp(ctx, before))
}

// manifests gives each operator's examples, unless it has manifests of its own for a cluster with nodes.
func manifests(root string, parts []rig.Part) []string {
	var files []string
	for _, part := range parts {
		file := filepath.Join(root, "e2e", "testdata", "cluster-"+part.Name()+".yaml")
		if _, err := os.Stat(file); err != nil {
			file = filepath.Join(root, "deploy", "examples", part.Name()+".yaml")
		}
		files = append(files, file)
	}
	return files
}

func (l *life) steps(logs *logs) []step {
	steps := []step{
		{"helm install --wait brings up two replicas in a restricted namespace", l.install},
		{"the manifests become Ready", l.apply},
		{"when the leader's Pod is deleted, another takes over", l.each(l.failOver)},
		{"an upgrade replaces the Pods and changes no cloud", l.upgrade},
	}
	if l.chart == rig.Umbrella {
		steps = append(steps, step{"upgrading one operator restarts no other's Pod", l.upgradeOne})
	}
	return append(steps,
		step{"a rollback replaces the Pods and changes no cloud", l.rollBack},
		step{"no log shows an RBAC refusal", logs.checkNoRefusal},
		step{"an uninstall keeps CRDs, objects and cloud resources", l.uninstall},
		step{"a new install picks them up, and deleting them empties the clouds", l.deleteObjects},
		step{"no log of the deletion shows an RBAC refusal", logs.checkNoRefusal},
	)
}

func runSteps(ctx context.Context, steps []step) error {
	for _, step := range steps {
		began := time.Now()
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.promise, err)
		}
		fmt.Printf("ok  %5.1fs  %s\n", time.Since(began).Seconds(), step.promise)
	}
	return nil
}

// each does something for all operators side by side.
func (l *life) each(do func(context.Context, *rig.Env) error) func(context.Context) error {
	return func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, env := range l.rig.Envs {
			group.Go(func() error { return do(ctx, env) })
		}
		return group.Wait()
	}
}

// values asks for two replicas. A Pod annotation counts an operator's upgrades, so that each rolls its Pods.
func (l *life) values(upgraded ...*rig.Env) map[string]any {
	upgrades := map[*rig.Env]int{}
	for _, env := range upgraded {
		upgrades[env]++
	}
	all := map[string]any{}
	for _, env := range l.rig.Envs {
		own := env.Values()
		own["enabled"], own["replicas"] = true, 2
		own["podAnnotations"] = map[string]any{"e2e.quintet.dev/upgrades": strconv.Itoa(upgrades[env])}
		if l.chart != rig.Umbrella {
			return own
		}
		all[env.Part().Name()+"-operator"] = own
	}
	return all
}

func (l *life) install(ctx context.Context) error {
	if err := l.rig.Supply(ctx, l.set); err != nil {
		return err
	}
	if err := l.rig.PrepareNamespace(ctx); err != nil {
		return err
	}
	if err := l.rig.Helm(ctx, rig.Release{Verb: "install", Chart: l.chart, Archive: l.previous, Values: l.values(), Flags: helmWaits}); err != nil {
		return err
	}
	return l.rig.StartStandIns(ctx)
}

func (l *life) apply(ctx context.Context) (err error) {
	if err := l.rig.Apply(ctx, l.set); err != nil {
		return err
	}
	if left := slices.Concat(l.set.Refused, l.set.Skipped); len(left) > 0 {
		return fmt.Errorf("not applied: %v", left)
	}
	if err := l.settle(ctx); err != nil {
		return err
	}
	if err := checkUnleashChildren(ctx, l.rig, l.set); err != nil {
		return err
	}
	l.holdings, l.writes = l.clouds()
	l.uids, err = l.rig.UIDs(ctx)
	return err
}

// settle has the present leaders look at every object, and waits until all are Ready.
func (l *life) settle(ctx context.Context) error {
	return l.each(func(ctx context.Context, env *rig.Env) error {
		for _, wait := range []func() error{
			func() error { return env.AwaitAllReady(ctx) },
			func() error { return env.ReconcileNow(ctx, l.set) },
			func() error { return env.AwaitAllReady(ctx) },
		} {
			if err := wait(); err != nil {
				return err
			}
		}
		return nil
	})(ctx)
}

func (l *life) failOver(ctx context.Context, env *rig.Env) error {
	leader, err := env.AwaitLeader(ctx, "")
	if err != nil {
		return err
	}
	// A holder is named by its Pod and a random suffix.
	pod := &corev1.Pod{}
	pod.Name, _, _ = strings.Cut(leader, "_")
	pod.Namespace = env.Namespace()
	if err := env.Live.Delete(ctx, pod); err != nil {
		return fmt.Errorf("delete the leader: %w", err)
	}
	if _, err := env.AwaitLeader(ctx, leader); err != nil {
		return err
	}
	return env.ReconcileNow(ctx, l.set)
}

func (l *life) upgrade(ctx context.Context) error {
	return l.roll(ctx, l.rig.Envs, rig.Release{Verb: "upgrade", Chart: l.chart, Values: l.values(l.rig.Envs...), Flags: helmWaits})
}

func (l *life) upgradeOne(ctx context.Context) error {
	one := l.rig.Envs[:1]
	return l.roll(ctx, one, rig.Release{Verb: "upgrade", Chart: l.chart, Values: l.values(slices.Concat(l.rig.Envs, one)...), Flags: helmWaits})
}

func (l *life) rollBack(ctx context.Context) error {
	const firstRevision = "1"
	return l.roll(ctx, l.rig.Envs, rig.Release{Verb: "rollback", Chart: l.chart, Flags: append([]string{firstRevision}, helmWaits...)})
}

// roll runs Helm and checks that it replaces the managers of the given operators, and nothing else.
func (l *life) roll(ctx context.Context, rolled []*rig.Env, release rig.Release) error {
	before := map[*rig.Env][]string{}
	for _, env := range l.rig.Envs {
		var err error
		if before[env], err = awaitReplicas(ctx, env, nil); err != nil {
			return err
		}
	}
	if err := l.rig.Helm(ctx, release); err != nil {
		return err
	}
	for _, env := range rolled {
		if _, err := awaitReplicas(ctx, env, before[env]); err != nil {
			return err
		}
		delete(before, env)
	}
	if err := l.settle(ctx); err != nil {
		return err
	}
	for env, former := range before {
		if now, err := awaitReplicas(ctx, env, nil); err != nil || !slices.Equal(now, former) {
			return errors.Join(err, fmt.Errorf("the Pods of %s were %v and are %v", env.Part().Name(), former, now))
		}
	}
	return l.checkUnchanged(ctx)
}

func (l *life) uninstall(ctx context.Context) error {
	if err := l.rig.Helm(ctx, rig.Release{Verb: "uninstall", Chart: l.chart, Flags: helmWaits}); err != nil {
		return err
	}
	if err := l.each(func(ctx context.Context, env *rig.Env) error {
		return rig.Await(ctx, "the Pods to go", func(ctx context.Context) (bool, error) {
			var pods corev1.PodList
			err := env.Client.List(ctx, &pods, env.Selector())
			return len(pods.Items) == 0, err
		})
	})(ctx); err != nil {
		return err
	}
	return l.checkUnchanged(ctx)
}

func (l *life) deleteObjects(ctx context.Context) error {
	if err := l.rig.Helm(ctx, rig.Release{Verb: "install", Chart: l.chart, Values: l.values(), Flags: helmWaits}); err != nil {
		return err
	}
	if err := l.settle(ctx); err != nil {
		return err
	}
	if err := l.checkUnchanged(ctx); err != nil {
		return err
	}
	return l.each(func(ctx context.Context, env *rig.Env) error { return env.Delete(ctx, l.set) })(ctx)
}

func (l *life) clouds() (holdings []string, writes []int64) {
	for _, env := range l.rig.Envs {
		for _, resource := range env.Part().Holdings() {
			holdings = append(holdings, env.Part().Name()+" "+resource.String())
		}
		writes = append(writes, env.Writes())
	}
	slices.Sort(holdings)
	return holdings, writes
}

func (l *life) checkUnchanged(ctx context.Context) error {
	uids, err := l.rig.UIDs(ctx)
	if err != nil {
		return err
	}
	if !maps.Equal(uids, l.uids) {
		return fmt.Errorf("the cluster held %v and holds %v", l.uids, uids)
	}
	holdings, writes := l.clouds()
	if !slices.Equal(holdings, l.holdings) {
		return fmt.Errorf("the clouds held %v and hold %v", l.holdings, holdings)
	}
	for i, env := range l.rig.Envs {
		if writes[i] != l.writes[i] {
			return fmt.Errorf("%s made %d mutating calls", env.Part().Name(), writes[i]-l.writes[i])
		}
	}
	return nil
}

// awaitReplicas waits until the operator has exactly two ready managers, none of them a former one.
// It returns their names, each with its restarts.
func awaitReplicas(ctx context.Context, env *rig.Env, former []string) (names []string, err error) {
	err = rig.Await(ctx, "two ready Pods of "+env.Part().Name(), func(ctx context.Context) (bool, error) {
		var pods corev1.PodList
		err := env.Client.List(ctx, &pods, env.Selector(), client.InNamespace(env.Namespace()))
		names = nil
		for _, pod := range pods.Items {
			if pod.Spec.Containers[0].Name != "manager" {
				continue
			}
			if len(pod.Status.ContainerStatuses) == 0 || !pod.Status.ContainerStatuses[0].Ready || pod.DeletionTimestamp != nil {
				return false, fmt.Errorf("%s is not ready", pod.Name)
			}
			names = append(names, fmt.Sprintf("%s (%d restarts)", pod.Name, pod.Status.ContainerStatuses[0].RestartCount))
		}
		return len(names) == 2 && !slices.Contains(former, names[0]) && !slices.Contains(former, names[1]), err
	})
	slices.Sort(names)
	return names, err
}
