//go:build !linux

package capitest

import (
	"errors"
	"os/exec"
)

func confine(*exec.Cmd) error { return errors.ErrUnsupported }

func raiseLoopback() error { return errors.ErrUnsupported }
