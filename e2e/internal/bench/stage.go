package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/parts"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

// stage is one operator, installed by its chart and running, with all that measures it.
type stage struct {
	trial
	options Options
	began   time.Time

	rig    *rig.Rig
	env    *rig.Env
	load   rig.Load
	pod    *rig.Pod
	audit  *auditLog
	cloud  *cloudFront
	states *states

	dir, profileAddress string
}

func newStage(ctx context.Context, o Options, t trial) (_ *stage, err error) {
	s := &stage{trial: t, options: o, began: time.Now(), cloud: &cloudFront{latency: cloudLatency}}
	s.say("starting an API server")
	chosen, err := parts.Named(t.operator)
	if err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "quintet-bench-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	options := rig.Options{Root: o.Root, Parts: chosen, Unlimited: true}
	if t.name == Scale {
		if s.audit, options.ServerFlags, err = newAuditLog(s.dir); err != nil {
			return nil, err
		}
	}
	if s.rig, err = rig.Start(ctx, options); err != nil {
		return nil, err
	}
	s.env = s.rig.Envs[0]
	s.cloud.isRead = s.env.IsRead
	s.env.SetFront(s.cloud.serve)
	main, sharing := chosen[0].(rig.Loader).Loads()
	if s.load = main; t.name == Neighbours {
		s.load = sharing
	}
	return s, s.install(ctx)
}

// install leaves out the rig's stand-ins, which list everything four times a second.
func (s *stage) install(ctx context.Context) (err error) {
	if err := s.rig.PrepareNamespace(ctx); err != nil {
		return err
	}
	if err := s.rig.Helm(ctx, rig.Release{Verb: "install", Chart: rig.Umbrella, Values: s.rig.UmbrellaValues()}); err != nil {
		return err
	}
	if err := rig.Await(ctx, "the CRDs to be served", func(ctx context.Context) (bool, error) {
		_, err := s.rig.UIDs(ctx)
		return true, err
	}); err != nil {
		return err
	}
	if s.states, err = followStates(ctx, s.env, s.load.Kind); err != nil {
		return err
	}
	if s.load.StandIn != nil {
		if err := s.load.StandIn(ctx); err != nil {
			return err
		}
	}
	return s.start(ctx, 0)
}

func (s *stage) close() {
	if s.rig != nil {
		s.rig.Stop()
	}
	_ = os.RemoveAll(s.dir)
}

// start runs the operator until it passes its readiness probe. A resync period of 0 is each kind's own.
func (s *stage) start(ctx context.Context, resync time.Duration) error {
	args, err := s.profileArgs()
	if err != nil {
		return err
	}
	pod, err := s.env.Run(ctx, rig.Launch{Args: append(args, "--resync-period="+resync.String())})
	if err != nil {
		return err
	}
	s.pod = pod
	return pod.AwaitProbe(ctx)
}

func (s *stage) say(format string, args ...any) {
	_, _ = fmt.Fprintf(s.options.Progress, "%-26s %4.0f s  %s\n", s.trial, time.Since(s.began).Seconds(), fmt.Sprintf(format, args...))
}

// open makes a tenant, and prepares its first batch.
func (s *stage) open(ctx context.Context, batch rig.Batch) ([]client.Object, error) {
	s.say("preparing %d objects of %s", batch.Size, batch.Tenant)
	if err := s.env.Live.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: batch.Tenant}}); err != nil {
		return nil, err
	}
	if err := s.load.Open(ctx, batch.Tenant); err != nil {
		return nil, fmt.Errorf("open tenant %s: %w", batch.Tenant, err)
	}
	return s.load.Prepare(ctx, batch)
}

// converge creates the objects, and returns the time until the batch is Ready.
func (s *stage) converge(ctx context.Context, batch rig.Batch, objects []client.Object) (time.Duration, error) {
	began := time.Now()
	if err := s.env.CreateAll(ctx, objects...); err != nil {
		return 0, err
	}
	if err := s.awaitCount(ctx, "Ready", batch.Size, func() int { return s.states.count(batch.Tenant).ready }); err != nil {
		return 0, errors.Join(err, s.states.complaint(batch.Tenant))
	}
	// What was created may be of another kind than what is counted, as a pool is.
	err := s.awaitState(ctx, objects[0], func(state objectState) bool { return state.Ready })
	return time.Since(began), err
}
