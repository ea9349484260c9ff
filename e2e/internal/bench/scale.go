package bench

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// countSlack covers what a batch shares, such as a poll, and a few lost races. One more request for each object is past it.
const countSlack = 0.9

// ScaleResult is the life of a batch of the operator's main kind.
type ScaleResult struct {
	Operator, Kind string
	Size           int
	// MostWrites and MostCalls are the budget of one object.
	MostWrites, MostCalls float64

	ToReady, Floor        time.Duration
	Create, Rest, Restart Cost
	// RestartTook ends when every object has had a pass.
	RestedFor, RestartTook         time.Duration
	EditAfterRestart, EditInResync time.Duration
	// ReadinessChange is the CPU that one change of a Node's readiness takes, or 0 if the operator watches no Nodes.
	ReadinessChange time.Duration
	// IdleMemory and PeakMemory are in MiB. The peak is over the whole trial, restarts included.
	IdleMemory, PeakMemory float64
}

// scaleRun is a ScaleResult in the making.
type scaleRun struct {
	*stage
	ScaleResult
	batch       rig.Batch
	objects     []client.Object
	setup, work []request
}

func measureScale(ctx context.Context, s *stage) (ScaleResult, error) {
	r := &scaleRun{stage: s, batch: rig.Batch{Tenant: scaleTenant, Size: s.size}, ScaleResult: ScaleResult{
		Operator: s.operator, Kind: s.load.Kind.Kind, Size: s.size, RestedFor: s.options.Rest,
		MostWrites: s.load.Writes + countSlack, MostCalls: s.load.Calls + countSlack,
	}}
	for _, step := range []func(context.Context) error{r.idle, r.prepare, r.create, r.rest, r.changeReadiness, r.stop, r.restart, r.stop, r.edit, r.stop, r.floor} {
		if err := step(ctx); err != nil {
			return ScaleResult{}, err
		}
	}
	return r.ScaleResult, nil
}

func (r *scaleRun) idle(ctx context.Context) (err error) {
	if _, err := r.env.AwaitLeader(ctx, ""); err != nil {
		return err
	}
	if err := r.awaitQuiet(ctx); err != nil {
		return err
	}
	r.IdleMemory, err = peakMemory(r.pod.PID())
	return err
}

func (r *scaleRun) prepare(ctx context.Context) (err error) {
	_, r.setup, err = r.meter(func() (err error) {
		if r.objects, err = r.open(ctx, r.batch); err != nil {
			return err
		}
		return r.awaitQuiet(ctx)
	})
	return err
}

func (r *scaleRun) create(ctx context.Context) (err error) {
	r.say("creating")
	go r.profile(ctx, "cpu", fmt.Sprintf("profile?seconds=%d", max(2, r.size/100)))
	r.Create, r.work, err = r.meter(func() (err error) {
		if r.ToReady, err = r.converge(ctx, r.batch, r.objects); err != nil {
			return err
		}
		return r.awaitQuiet(ctx)
	})
	r.profile(ctx, "heap", "heap?gc=1")
	return err
}

func (r *scaleRun) rest(ctx context.Context) (err error) {
	r.say("resting for %s", r.RestedFor)
	r.Rest, _, err = r.meter(func() error { return rig.Pause(ctx, r.RestedFor) })
	return err
}

// changeReadiness lasts as long as the rest did. Each Node in turn stops being Ready, and is Ready again.
func (r *scaleRun) changeReadiness(ctx context.Context) error {
	if r.load.SetNodeReady == nil {
		return nil
	}
	const gap = 100 * time.Millisecond
	states := []corev1.ConditionStatus{corev1.ConditionFalse, corev1.ConditionTrue}
	changes := 2 * max(1, int(r.RestedFor/gap)/2)
	r.say("changing a Node's readiness %d times", changes)
	cost, _, err := r.meter(func() error {
		for i := range changes {
			if err := cmp.Or(r.load.SetNodeReady(ctx, r.batch.Meta(i/2%r.size).Name, states[i%2]), rig.Pause(ctx, gap)); err != nil {
				return err
			}
		}
		return nil
	})
	r.ReadinessChange = cost.CPU / time.Duration(changes)
	return err
}

func (r *scaleRun) stop(context.Context) error {
	peak, err := peakMemory(r.pod.PID())
	r.PeakMemory = max(r.PeakMemory, peak)
	r.say("stopping; this process peaked at %.1f MiB", peak)
	if code := r.pod.Stop(); code != 0 {
		return fmt.Errorf("the operator stopped with status %d", code)
	}
	return err
}

func (r *scaleRun) restart(ctx context.Context) (err error) {
	r.say("restarting")
	r.Restart, _, err = r.meter(func() error {
		began := time.Now()
		if err := r.start(ctx, 0); err != nil {
			return err
		}
		if err := r.awaitPasses(ctx); err != nil {
			return err
		}
		r.RestartTook = time.Since(began)
		return r.awaitQuiet(ctx)
	})
	r.profile(ctx, "restart-heap", "heap?gc=1")
	return err
}

// awaitPasses waits until this process has seen each object Ready. It scrapes seldom, since that is work for the operator.
func (r *scaleRun) awaitPasses(ctx context.Context) error {
	kind, err := r.env.Live.GroupVersionKindFor(r.objects[0])
	if err != nil {
		return err
	}
	return r.awaitCount(ctx, "checked", len(r.objects), func() int {
		_ = rig.Pause(ctx, 500*time.Millisecond) // awaitCount sees the end of ctx too.
		ready, _ := r.metric(ctx, "quintet_objects", fmt.Sprintf(`kind=%q,object_namespace=%q,operator=%q,state="ready"`,
			kind.Kind, r.objects[0].GetNamespace(), r.operator))
		return int(ready)
	})
}

// edit restarts the operator with a resync that never ends. It edits the moment that the readiness probe
// passes, and thrice more once the resync is under way.
func (r *scaleRun) edit(ctx context.Context) (err error) {
	r.say("editing after a restart, and during a resync")
	if err := r.start(ctx, time.Second); err != nil {
		return err
	}
	if r.EditAfterRestart, err = r.timeEdit(ctx, 0); err != nil {
		return err
	}
	if err := r.awaitPasses(ctx); err != nil {
		return err
	}
	for round := 1; round <= 3; round++ {
		if err := rig.Pause(ctx, 700*time.Millisecond); err != nil {
			return err
		}
		took, err := r.timeEdit(ctx, round)
		if err != nil {
			return err
		}
		r.EditInResync = max(r.EditInResync, took)
	}
	return nil
}

// timeEdit starts with the last object, which a pass over all of them reaches late.
func (r *scaleRun) timeEdit(ctx context.Context, round int) (time.Duration, error) {
	object := r.objects[(len(r.objects)-1)*(4-round)/4]
	began := time.Now()
	if err := r.env.Live.Patch(ctx, object, rig.MergePatch(r.load.Edit(round))); err != nil {
		return 0, err
	}
	err := r.awaitState(ctx, object, func(state objectState) bool { return state.observed })
	return time.Since(began), err
}

func (r *scaleRun) floor(ctx context.Context) (err error) {
	r.say("replaying the same writes and calls with a plain client")
	r.Floor, err = r.measureFloor(ctx, r.setup, r.work, r.Create.Calls)
	return err
}
