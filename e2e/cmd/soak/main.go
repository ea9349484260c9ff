// Soak runs the operators, two replicas each, under seeded random changes and faults, and then
// checks that every object reaches its spec and that nothing is leaked, doubled or foreign-touched.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/quintet-operators/quintet/e2e/internal/parts"
	"github.com/quintet-operators/quintet/e2e/internal/soak"
)

const (
	exitFailed      = 1
	exitBadUsage    = 2
	exitInterrupted = 130
)

func main() { os.Exit(run()) }

func run() int {
	o := soak.Options{Out: os.Stdout}
	pflag.StringVar(&o.Root, "root", ".", "the repository's root, with bin/ and dist/ built")
	pflag.Uint64Var(&o.Seed, "seed", rand.Uint64N(1_000_000), "chooses the actions and the faults")
	pflag.DurationVar(&o.Duration, "duration", 2*time.Minute, "how long the faults last")
	pflag.DurationVar(&o.Patience, "patience", 6*time.Minute, "the limit of each wait; the operators back off for up to 5m")
	operators := pflag.StringSlice("operator", nil, "run only these operators")
	pflag.Parse()
	if err := complete(&o, *operators); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		return exitBadUsage
	}
	rerun := fmt.Sprintf("make soak SEED=%d DURATION=%s", o.Seed, o.Duration)
	if len(*operators) > 0 {
		rerun += " OPERATOR=" + strings.Join(*operators, ",")
	}
	fmt.Printf("Seed %d. To run it again: %s\n", o.Seed, rerun)

	// The API server and etcd inherit this, and spend much of their time collecting garbage without it.
	if err := os.Setenv("GOGC", cmp.Or(os.Getenv("GOGC"), "400")); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		return exitFailed
	}
	// The signals stay caught to the end, so that a second Ctrl-C cannot cut the clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed stdout must not skip the clean-up. Nor may SIGPIPE end the run: a reply to a killed process raises it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	switch err := soak.Run(ctx, o); {
	case err == nil:
		fmt.Printf("Passed with seed %d.\n", o.Seed)
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "Interrupted. The logs are in", o.LogDir)
		return exitInterrupted
	default:
		fmt.Fprintf(os.Stderr, "FAILED with seed %d: %v\n\nThe logs are in %s\nTo run it again: %s\n", o.Seed, err, o.LogDir, rerun)
		return exitFailed
	}
}

func complete(o *soak.Options, operators []string) (err error) {
	switch {
	case pflag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", pflag.Arg(0))
	case o.Duration < 10*time.Second:
		return errors.New("the duration must be at least 10s")
	}
	if o.Root, err = filepath.Abs(o.Root); err != nil {
		return err
	}
	o.LogDir = filepath.Join(o.Root, "bin", "soak-logs", fmt.Sprint(o.Seed))
	o.Parts, err = parts.Named(operators...)
	return err
}
