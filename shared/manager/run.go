package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/quintet-operators/quintet/shared/internal/caches"
	"github.com/quintet-operators/quintet/shared/internal/guarded"
	"github.com/quintet-operators/quintet/shared/redact"
)

// The linker sets these.
var version, commit = "0.0.0-dev", "unknown"

const (
	exitFailed = 1
	exitUsage  = 2
	// Above the 20 s that running passes get.
	shutdownTimeout = 23 * time.Second
	// Long enough for a running release to put its name on a burst of new objects.
	headStart = 3 * time.Second
)

// Main runs the operator as this process until SIGTERM or SIGINT, and returns the exit code.
func Main(op Operator, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1) // A burst takes under half a core, and idle threads would spin and collect garbage.
		// An agent's commands on its host would inherit the slack.
		if !op.PerNode {
			relaxTimers()
		}
	}
	p := Process{Args: args, Getenv: os.Getenv, Stderr: os.Stderr, Clock: clock.RealClock{}, Metrics: ctrlmetrics.Registry, HeadStart: headStart}

	err := runProcess(ctx, op, p)
	if _, ok := errors.AsType[usageError](err); ok {
		_, _ = fmt.Fprintf(os.Stderr, "%s-operator: %v\nRun with --help to see the flags.\n", op.Name, err)
		return exitUsage
	}
	if err != nil {
		return exitFailed
	}
	return 0
}

func runProcess(ctx context.Context, op Operator, p Process) (err error) {
	o, err := parse(op, p.Args, p.getenv)
	switch {
	case err != nil:
		return err
	case o.printHelp:
		_, err := fmt.Printf("Usage: %s-operator [flags]\n\n%s", op.Name, o.usage)
		return err
	case o.printVersion:
		_, err := fmt.Printf("%s-operator %s (commit %s)\n", op.Name, version, commit)
		return err
	}
	if o.pprofAddress == addressOff {
		runtime.MemProfileRate = 0 // Nobody could read the samples, whose table takes over a megabyte.
	}
	logs := newLogHandler(p.Stderr, o.logLevel, o.logFormat)
	captureLibraryLogs(calmWhenStopping{logs, ctx.Done()})
	defer func() {
		if _, isUsage := errors.AsType[usageError](err); err != nil && !isUsage {
			slog.New(logs).Error("stopped", "err", err)
		}
	}()

	var flush func()
	if p.Tracing, flush, err = newTracing(ctx, op.Name, p.getenv); err != nil {
		return err
	}
	defer flush()
	if p.Config, err = findCluster(); err != nil {
		return err
	}
	p.Config.UserAgent = op.Name + "-operator/" + version
	return run(ctx, op, p, o, logs)
}

func findCluster() (*rest.Config, error) {
	found, err := config.GetConfig()
	if clientcmd.IsEmptyConfig(err) {
		// The library skips a missing file, and then names neither it nor KUBECONFIG.
		err = fmt.Errorf("%s does not exist, or has no current context", cmp.Or(os.Getenv("KUBECONFIG"), clientcmd.RecommendedHomeFile))
	}
	if err != nil {
		return nil, fmt.Errorf("find the cluster (outside one, set KUBECONFIG): %w", err)
	}
	return found, nil
}

// Run runs the operator inside a test's process until ctx ends.
func Run(ctx context.Context, op Operator, p Process) error {
	o, err := parse(op, p.Args, p.getenv)
	if err != nil {
		return err
	}
	return run(ctx, op, p, o, newLogHandler(p.Stderr, o.logLevel, o.logFormat))
}

func run(ctx context.Context, op Operator, p Process, o *options, logs slog.Handler) error {
	// Caches outlive ctx, since running passes read them while the process stops.
	libraryLogs := calmWhenStopping{logs, ctx.Done()}
	lifetime, cancel := context.WithCancel(withLog(context.WithoutCancel(ctx), libraryLogs))
	defer cancel()
	lock := &lease{}
	mgr, err := newManager(op, p, o, lock, logr.FromSlogHandler(libraryLogs))
	if err != nil {
		return fmt.Errorf("start: %w", err)
	}
	var set *caches.Set
	p.Mapper, p.Leading = mgr.GetRESTMapper(), lock.leading
	p.crdDeletedLag, p.readInterval = time.Second, 400*time.Millisecond
	queries := newQueries(op, o)
	p.noteRetained = queries.Retained.Note
	p.Cache = func(specs caches.Specs) client.Reader {
		queries.declareCache(specs)
		options := cache.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: p.Mapper}
		set = caches.New(lifetime, mgr.GetConfig(), options, specs)
		return set
	}
	if p.Events == nil {
		if p.Events, err = newRecorder(lifetime, mgr.GetClient(), op.Name+"-operator"); err != nil {
			return fmt.Errorf("start the Event recorder: %w", err)
		}
	}
	a, err := assemble(lifetime, op, p, o, mgr.GetScheme(), logs)
	if err != nil {
		return err
	}

	problems := []error{mgr.AddHealthzCheck("process", healthz.Ping), mgr.AddReadyzCheck("kinds", newReadiness(a).check)}
	for _, job := range append(a.jobs(set), queries.jobs(a, set)...) {
		problems = append(problems, mgr.Add(ctrlmanager.RunnableFunc(func(ctx context.Context) error {
			if err := job(withLog(ctx, logs)); ctx.Err() == nil {
				return err
			}
			return nil
		})))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	a.Log.Info("starting", "operator", op.Name, "version", version, "commit", commit, "mode", o.mode)
	return lock.lead(ctx, mgr)
}

func newManager(op Operator, p Process, o *options, lock *lease, log logr.Logger) (ctrlmanager.Manager, error) {
	scheme, err := op.Scheme()
	if err != nil {
		return nil, err
	}
	options := ctrlmanager.Options{
		Scheme:                              scheme,
		MapperProvider:                      newMapper,
		Logger:                              log.V(1), // its start and stop lines are noise; errors still show
		Metrics:                             metricsserver.Options{BindAddress: o.metricsAddress},
		HealthProbeBindAddress:              o.probeAddress,
		PprofBindAddress:                    o.pprofAddress,
		LeaderElection:                      o.leaderElect,
		LeaderElectionID:                    o.leaseName,
		LeaderElectionResourceLockInterface: lock,
		RenewDeadline:                       new(renewDeadline),
		GracefulShutdownTimeout:             new(shutdownTimeout),
	}
	if p.Mapper != nil {
		options.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return p.Mapper, nil }
	}
	mgr, err := ctrlmanager.New(guarded.Config(p.Config, o.PlanOnly, lock.leading), options)
	if err != nil {
		return nil, err
	}
	return mgr, lock.connect(guarded.Config(p.Config, o.PlanOnly, lock.leading), mgr, o)
}

// jobs lists all that runs on the leader.
func (a *Assembly) jobs(set *caches.Set) []func(context.Context) error {
	jobs := append(a.Loops, a.Env.Namespaces.Poll)
	for _, controller := range a.Controllers {
		jobs = append(jobs, func(ctx context.Context) error { return controller.Run(ctx, set.Await) })
	}
	for _, periodic := range a.Periodic {
		jobs = append(jobs, func(ctx context.Context) error {
			ticker := a.Env.Clock.NewTicker(periodic.Every)
			defer ticker.Stop()
			for {
				select {
				case <-ctx.Done():
					return nil
				case <-ticker.C():
					periodic.Run(redact.Start(ctx))
				}
			}
		})
	}
	return jobs
}
