// Command bootc-operator rolls OS images out to bootc nodes. `bootc-operator agent` is the part that runs on each node.
package main

import (
	"os"

	"github.com/quintet-operators/quintet/operators/bootc/internal/app"
)

func main() { os.Exit(app.Main(os.Args[1:])) }
