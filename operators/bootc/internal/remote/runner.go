package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	hostPath  = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
	maxOutput = 10 << 20
)

// Result is what a command left when it exited.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Runner runs one command on the host. It returns an error only if the command did not run to an exit.
type Runner func(ctx context.Context, argv []string, stdin []byte) (Result, error)

// Exec returns the runner that starts prefix with the command as its further arguments.
// There is no shell. With a root, the child is chrooted there first.
func Exec(prefix []string, root string) Runner {
	return func(ctx context.Context, argv []string, stdin []byte) (Result, error) {
		var stdout, stderr limitedBuffer
		cmd := exec.CommandContext(ctx, prefix[0], slices.Concat(prefix[1:], argv)...)
		cmd.Env = []string{hostPath}
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
		cmd.WaitDelay = 2 * time.Second // a grandchild may keep the pipes open
		if root != "" {
			cmd.SysProcAttr, cmd.Dir = &syscall.SysProcAttr{Chroot: root}, "/"
		}
		err := cmd.Run()
		switch {
		case stdout.overflowed || stderr.overflowed:
			return Result{}, fmt.Errorf("its output is longer than %d MiB", maxOutput>>20)
		case ctx.Err() != nil:
			return Result{}, context.Cause(ctx)
		case cmd.ProcessState == nil || !cmd.ProcessState.Exited():
			return Result{}, err
		}
		return Result{stdout.kept.String(), stderr.kept.String(), cmd.ProcessState.ExitCode()}, nil
	}
}

type limitedBuffer struct {
	kept       bytes.Buffer
	overflowed bool
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.kept.Len()+len(p) > maxOutput {
		b.overflowed = true
		return 0, errors.New("too much output")
	}
	return b.kept.Write(p)
}
