// Package app wires the cloudscale operator together.
package app

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/cloud"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/controller/cluster"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/controller/machine"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/controller/template"
	"github.com/quintet-operators/quintet/operators/cloudscale/internal/remote"
	"github.com/quintet-operators/quintet/shared/capi"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/manager"
	"github.com/quintet-operators/quintet/shared/outside"
)

const (
	name        = "cloudscale"
	urlVariable = "CLOUDSCALE_API_URL"
)

// Operator describes one process of the operator.
func Operator() manager.Operator {
	var scope capi.Scope
	var root string
	return manager.Operator{
		Name: name,
		AddToScheme: func(scheme *runtime.Scheme) error {
			return errors.Join(infrav1.AddToScheme(scheme), clusterv1.AddToScheme(scheme))
		},
		Flags: scope.Flags,
		Configure: func(settings *driver.Settings, getenv func(string) string) (err error) {
			if root, err = remote.ParseRoot(getenv(urlVariable)); err != nil {
				return fmt.Errorf("%s: %w", urlVariable, err)
			}
			return scope.Configure(settings)
		},
		Setup: func(_ context.Context, env driver.Env) (manager.Parts, error) { return parts(env, root), nil },
	}
}

func parts(env driver.Env, root string) manager.Parts {
	httpClient := outside.Client(env, outside.Service{Name: name, Operation: remote.Operation, Timeout: remote.WriteTimeout})
	access := cloud.NewAccess(env, remote.NewClient(httpClient, root, env.Clock))
	return manager.Parts{
		Controllers: []*driver.Controller{cluster.New(env, access), machine.New(env, access), template.New(env, access)},
		Periodic:    []manager.Periodic{{Every: access.Period, Run: access.Poll}},
	}
}
