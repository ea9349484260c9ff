package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/internal/controller/agent"
	"github.com/quintet-operators/quintet/operators/bootc/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/manager"
	"github.com/quintet-operators/quintet/shared/outside"
)

// downloadTimeout is the agent's default for a pass, which lasts as long as a download.
const downloadTimeout = "6h0m0s"

type agentOptions struct {
	agent.Options
	hostExec, hostRoot string
}

// Agent describes the node agent. A test may give it a runner in place of the one that --host-exec names.
func Agent(runner func(driver.Env) remote.Runner) manager.Operator {
	var o agentOptions
	return manager.Operator{
		Name:        name,
		PerNode:     true,
		AddToScheme: v1alpha1.AddToScheme,
		Flags:       o.addFlags,
		Configure:   o.configure,
		Setup: func(_ context.Context, env driver.Env) (manager.Parts, error) {
			run := metered(env, remote.Exec(strings.Fields(o.hostExec), o.hostRoot))
			if runner != nil {
				run = runner(env)
			}
			return manager.Parts{
				Controllers: []*driver.Controller{agent.New(env, run, o.Options)},
				Caches:      []manager.Cache{{Object: &v1alpha1.BootcNode{}, Field: fields.OneTermEqualSelector("metadata.name", o.NodeName)}},
			}, nil
		},
	}
}

func (o *agentOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.hostExec, "host-exec", "", "program and arguments that run a command on the host, split at spaces (required)")
	flags.StringVar(&o.hostRoot, "host-root", "", "folder to chroot into before that program starts")
	flags.StringVar(&o.SecretNamespace, "secret-namespace", "", "the controller's namespace (default POD_NAMESPACE)")
	flags.DurationVar(&o.Poll, "bootc-poll-interval", time.Minute, "time between two reads of bootc status")
	timeout := flags.Lookup("reconcile-timeout")
	timeout.DefValue = downloadTimeout
	_ = timeout.Value.Set(downloadTimeout) // a valid duration
}

func (o *agentOptions) configure(settings *driver.Settings, getenv func(string) string) error {
	o.NodeName, o.SecretNamespace = getenv("NODE_NAME"), cmp.Or(o.SecretNamespace, settings.Namespace)
	problems := []error{atLeastASecond("bootc-poll-interval", o.Poll)}
	if o.NodeName == "" {
		problems = append(problems, errors.New("the variable NODE_NAME must name this node"))
	}
	if prefix := strings.Fields(o.hostExec); len(prefix) == 0 {
		problems = append(problems, errors.New("--host-exec is required: it has no default, so that nothing reaches a host by accident"))
	} else if o.hostRoot != "" && !filepath.IsAbs(prefix[0]) {
		problems = append(problems, fmt.Errorf("--host-exec=%s: with --host-root the program needs an absolute path", o.hostExec))
	}
	return errors.Join(problems...)
}

// metered counts and traces host commands as the other outside calls are, with the exit code as their code.
func metered(env driver.Env, run remote.Runner) remote.Runner {
	meter := outside.NewMeter(env, "host")
	return func(ctx context.Context, argv []string, stdin []byte) (remote.Result, error) {
		ctx, finish := meter.Start(ctx, remote.CommandName(argv))
		result, err := run(ctx, argv, stdin)
		if err != nil {
			finish("error", true)
		} else {
			finish(strconv.Itoa(result.ExitCode), result.ExitCode != 0)
		}
		return result, err
	}
}
