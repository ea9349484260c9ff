// Package parts lists the five operators' parts of the rig.
package parts

import (
	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/e2e/internal/rig/aws"
	"github.com/quintet-operators/quintet/e2e/internal/rig/bootc"
	"github.com/quintet-operators/quintet/e2e/internal/rig/cloudscale"
	"github.com/quintet-operators/quintet/e2e/internal/rig/linode"
	"github.com/quintet-operators/quintet/e2e/internal/rig/unleash"
)

// All returns a new part for each operator.
func All() []rig.Part {
	return []rig.Part{
		aws.New(),

		unleash.New(),

		linode.New(),

		cloudscale.New(),

		bootc.New(),
	}
}
