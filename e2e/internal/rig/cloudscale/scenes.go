package cloudscale

import (
	"context"
	"errors"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	infrav1 "github.com/quintet-operators/quintet/operators/cloudscale/api/v1beta2"
	"github.com/quintet-operators/quintet/operators/cloudscale/sim"
)

// The names in deploy/examples/cloudscale.yaml.
const (
	examples = "alpine"
	secret   = "cloudscale-credentials"
	listener = "rigi-cp-listener"
)

func (p *part) Scenes() rig.Scenes {
	return rig.Scenes{
		Newcomer: &rig.Newcomer{
			Object: &infrav1.CloudscaleCluster{
				ObjectMeta: metav1.ObjectMeta{Namespace: examples, Name: "pilatus"},
				Spec: infrav1.CloudscaleClusterSpec{
					Region: "lpg", CredentialsRef: infrav1.CredentialsReference{Name: secret}, FloatingIP: &infrav1.FloatingIP{},
				},
			},
			IsCreate: func(r *http.Request) bool { return r.Method == http.MethodPost && r.URL.Path == "/v1/load-balancers" },
			Creates:  rig.Resource{Kind: "LoadBalancer", Name: "pilatus-cp-lb"},
		},
		Drift: &rig.Drift{
			What: "delete the listener of the API servers' load balancer",
			Cause: func(context.Context) error {
				project, found := p.find(sim.Listeners, listener)
				if project == nil {
					return errors.New("there is no listener " + listener)
				}
				project.Remove(found.ID)
				return nil
			},
			Repaired: func(context.Context) (bool, error) {
				project, _ := p.find(sim.Listeners, listener)
				return project != nil, nil
			},
		},
	}
}
