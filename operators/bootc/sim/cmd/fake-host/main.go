// Command fake-host runs a command on a simulated bootc host: fake-host URL COMMAND [ARGUMENT...]
package main

import (
	"os"

	"github.com/quintet-operators/quintet/operators/bootc/sim/fakehost"
)

func main() { os.Exit(fakehost.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
