// E2e takes an operator's chart, or the umbrella, through its life in a cluster with nodes:
// install, failover, upgrade, rollback and uninstall. The simulators run in this process.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/quintet-operators/quintet/e2e/internal/parts"
	"github.com/quintet-operators/quintet/e2e/internal/rig"
)

const namespace = "quintet-e2e"

type options struct {
	root, operator, kubeconfig, address, previous string
}

func main() { os.Exit(run()) }

func run() int {
	var o options
	pflag.StringVar(&o.root, "root", ".", "the repository's root, with dist/ built")
	pflag.StringVar(&o.operator, "operator", "", "an operator's name, or quintet for the umbrella")
	pflag.StringVar(&o.kubeconfig, "kubeconfig", "", "the file that names the cluster; there is no default")
	pflag.StringVar(&o.address, "address", "", "the IP address at which Pods reach this machine (default its address in the nodes' network)")
	pflag.StringVar(&o.previous, "previous", "", "a packaged chart to install first and upgrade from (default the present one)")
	pflag.Parse()

	chosen, err := o.check()
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := test(ctx, o, chosen); err != nil {
		fmt.Fprintf(os.Stderr, "FAIL %s: %v\n", o.operator, err)
		return 1
	}
	fmt.Println("PASS", o.operator)
	return 0
}

func (o *options) check() (chosen []rig.Part, err error) {
	if o.root, err = filepath.Abs(o.root); err != nil {
		return nil, err
	}
	switch {
	case o.kubeconfig == "":
		return nil, errors.New("no cluster was named: set KUBECONFIG to one that may be changed (~/.kube/config is never assumed)")
	case len(filepath.SplitList(o.kubeconfig)) > 1:
		return nil, errors.New("KUBECONFIG lists several files: name only the cluster that may be changed")
	case o.operator == "":
		return nil, errors.New("no operator was named: set OPERATOR to one of the five, or to quintet")
	case o.operator == rig.Umbrella:
		return parts.All(), nil
	}
	return parts.Named(o.operator)
}
