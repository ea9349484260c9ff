//go:build !linux

package process

import (
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Memory returns the resident memory in bytes.
func (p *Process) Memory() (int64, error) {
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(p.PID())).Output()
	if err != nil {
		return 0, err
	}
	var kibibytes int64
	_, err = fmt.Sscan(string(out), &kibibytes)
	return kibibytes << 10, err
}
