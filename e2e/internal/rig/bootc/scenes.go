package bootc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/sim"
	"github.com/quintet-operators/quintet/shared/status"
)

// These follow deploy/examples/bootc.yaml.
const (
	examplePool = "workers"
	repository  = "platform/node-os"

	goodVersion, badVersion = "42.2", "43.0"
)

type narrator = func(format string, args ...any)

func (p *part) Scenes() rig.Scenes {
	drifting := newNode(examplePool+"-3", nil)
	return rig.Scenes{
		Newcomer: &rig.Newcomer{
			Object: &v1alpha1.BootcNodePool{ObjectMeta: metav1.ObjectMeta{Name: "edge"}, Spec: v1alpha1.BootcNodePoolSpec{
				NodeSelector: metav1.LabelSelector{MatchLabels: map[string]string{"example.com/pool": "edge"}},
				Image:        v1alpha1.ImageSpec{Ref: registryHost + "/platform/edge-os:7.0"},
			}},
			Creates: rig.Resource{Kind: "managed node", Name: "edge-1"},
		},
		Drift: &rig.Drift{
			What: "remove the label that runs the agent from node " + drifting.Name,
			Cause: func(ctx context.Context) error {
				return p.patch(ctx, drifting, `{"metadata":{"labels":{%q:null}}}`, v1alpha1.ManagedLabel)
			},
			Repaired: func(ctx context.Context) (bool, error) {
				err := p.env.Live.Get(ctx, client.ObjectKeyFromObject(drifting), drifting)
				return metav1.HasLabel(drifting.ObjectMeta, v1alpha1.ManagedLabel), err
			},
		},
		Own: []rig.Scene{
			{Title: "A good OS image reaches every node", Play: p.playGoodImage},
			{Title: "A bad OS image costs one node, and is rolled back", Play: p.playBadImage},
		},
	}
}

func (p *part) playGoodImage(ctx context.Context, say narrator) error {
	for _, name := range p.workers() {
		if err := p.env.Live.Create(ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "web-on-" + name},
			Spec:       corev1.PodSpec{NodeName: name, Containers: []corev1.Container{{Name: "web", Image: registryHost + "/web"}}},
		}); err != nil {
			return err
		}
	}
	p.registry.Push(repository, goodVersion, sim.Image{Version: goodVersion, Architectures: []string{"amd64", "arm64"}})
	say("set the pool's image to %s", goodVersion)
	if err := p.roll(ctx, say, goodVersion, 600, v1alpha1.ReasonAllUpdated); err != nil {
		return err
	}
	var pods corev1.PodList
	if err := p.env.Live.List(ctx, &pods, client.InNamespace(metav1.NamespaceDefault)); err != nil {
		return err
	}
	if slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return strings.HasPrefix(pod.Name, "web-on-") }) {
		return errors.New("a node rebooted with its pod still on it")
	}
	say("all %d nodes were drained, and run %s", len(p.workers()), goodVersion)
	return p.requireAllOn(goodVersion)
}

func (p *part) playBadImage(ctx context.Context, say narrator) error {
	const rebootTimeout = 4
	digest := p.registry.Push(repository, badVersion, sim.Image{Version: badVersion, Fault: sim.BreaksNetwork})
	say("set the image to %s, whose nodes never turn Ready, and the reboot timeout to %d s", badVersion, rebootTimeout)
	if err := p.roll(ctx, say, badVersion, rebootTimeout, v1alpha1.ReasonRolledBack); err != nil {
		return err
	}
	harmed := slices.DeleteFunc(p.workers(), func(name string) bool {
		return !slices.Contains(p.hosts.Get(name).Boots, registryHost+"/"+repository+"@"+digest)
	})
	if len(harmed) != 1 {
		return fmt.Errorf("the bad image was booted by %v, and not by one canary", harmed)
	}
	say("only the canary %s booted it; the pool says RolledBack, and all nodes run %s again", harmed[0], goodVersion)
	return errors.Join(p.requireAllOn(goodVersion), p.roll(ctx, func(string, ...any) {}, goodVersion, 600, v1alpha1.ReasonAllUpdated))
}

// roll gives the pool an image, and tells what the nodes do until Ready has the reason and none is out of service.
func (p *part) roll(ctx context.Context, say narrator, version string, rebootTimeout int, reason string) error {
	pool := &v1alpha1.BootcNodePool{ObjectMeta: metav1.ObjectMeta{Name: examplePool}}
	ref := registryHost + "/" + repository + ":" + version
	if err := p.patch(ctx, pool, `{"spec":{"image":{"ref":%q},"rollout":{"rebootTimeoutSeconds":%d}}}`, ref, rebootTimeout); err != nil {
		return err
	}
	generation, told := pool.Generation, ""
	return rig.Await(ctx, "the pool to say "+reason, func(ctx context.Context) (bool, error) {
		if err := p.env.Client.Get(ctx, client.ObjectKeyFromObject(pool), pool); err != nil {
			return false, err
		}
		line, allInService := p.describeWorkers(ctx)
		if line != told {
			told = line
			say("  %s", line)
		}
		ready := meta.FindStatusCondition(pool.Status.Conditions, status.Ready)
		if ready == nil || pool.Status.ObservedGeneration < generation || ready.Reason != reason {
			return false, fmt.Errorf("it says %+v", ready)
		}
		return allInService, nil
	})
}

func (p *part) describeWorkers(ctx context.Context) (line string, allInService bool) {
	var cells []string
	allInService = true
	for _, name := range p.workers() {
		var node corev1.Node
		known := p.env.Client.Get(ctx, client.ObjectKey{Name: name}, &node) == nil
		host := p.hosts.Get(name)
		state := host.Booted.Version
		switch {
		case !host.Up:
			state = "rebooting"
		case !host.Ready():
			state += " NotReady"
		case node.Spec.Unschedulable:
			state += " cordoned"
		}
		allInService = allInService && known && state == host.Booted.Version
		cells = append(cells, fmt.Sprintf("%s %-14s", name, state))
	}
	return strings.TrimSpace(strings.Join(cells, " ")), allInService
}

func (p *part) workers() []string {
	return slices.DeleteFunc(p.hosts.Names(), func(name string) bool { return !strings.HasPrefix(name, examplePool+"-") })
}

func (p *part) requireAllOn(version string) error {
	for _, name := range p.workers() {
		if host := p.hosts.Get(name); host.Booted.Version != version {
			return fmt.Errorf("%s runs %s, not %s", name, host.Booted.Version, version)
		}
	}
	return nil
}

func (p *part) patch(ctx context.Context, object client.Object, format string, args ...any) error {
	return p.env.Live.Patch(ctx, object, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...)))
}
