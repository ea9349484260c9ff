// Package app wires the two programs in the bootc-operator binary: the controller and the node agent.
package app

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/internal/controller/pool"
	"github.com/quintet-operators/quintet/operators/bootc/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/manager"
	"github.com/quintet-operators/quintet/shared/outside"
)

const name = "bootc"

// Main runs the agent if the first argument is "agent", and the controller otherwise. It returns the exit code.
func Main(args []string) int {
	if len(args) > 0 && args[0] == "agent" {
		return manager.Main(Agent(nil), args[1:])
	}
	return manager.Main(Operator(), args)
}

// Operator describes the controller.
func Operator() manager.Operator {
	var options pool.Options
	return manager.Operator{
		Name:        name,
		AddToScheme: v1alpha1.AddToScheme,
		Flags: func(flags *pflag.FlagSet) {
			flags.DurationVar(&options.TagInterval, "tag-resolution-interval", 5*time.Minute, "time between two look-ups of a pool's tag")
			flags.BoolVar(&options.Registries.AllowInsecure, "allow-insecure-registry", false, "allow plain HTTP to registries beyond loopback")
		},
		Configure: func(settings *driver.Settings, getenv func(string) string) error {
			options.OwnPod = types.NamespacedName{Namespace: settings.Namespace, Name: getenv("POD_NAME")}
			options.OwnNode = getenv("NODE_NAME")
			return atLeastASecond("tag-resolution-interval", options.TagInterval)
		},
		Setup: func(_ context.Context, env driver.Env) (manager.Parts, error) {
			options.Registries.Transport = outside.Transport(env, outside.Service{
				Name: "registry", Operation: remote.Operation, Timeout: remote.CallTimeout,
				IsRead: func(*http.Request) bool { return true }, // the only POST asks for a token
			})
			parts := manager.Parts{
				Controllers: []*driver.Controller{pool.New(env, options)},
				Caches:      []manager.Cache{{Object: &corev1.Node{}, Trim: pool.Trim}, {Object: &v1alpha1.BootcNode{}, Trim: pool.Trim}},
			}
			if !env.PlanOnly {
				parts.Loops = append(parts.Loops, pool.ReleaseOrphans(env))
			}
			return parts, nil
		},
	}
}

func atLeastASecond(flag string, value time.Duration) error {
	if value < time.Second {
		return fmt.Errorf("--%s=%s: must be at least 1s", flag, value)
	}
	return nil
}
