package manager

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// This test is not parallel, since it changes the whole process.
func TestEveryThreadGetsTheTimerSlack(t *testing.T) {
	// The runtime ends the process if its threads give different answers.
	slack := func() (uintptr, syscall.Errno) {
		nanoseconds, _, errno := syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_GET_TIMERSLACK, 0, 0)
		return nanoseconds, errno
	}
	before, errno := slack()
	if errno != 0 {
		t.Skip(os.NewSyscallError("prctl on all threads", errno))
	}
	t.Cleanup(func() { _, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, before, 0) })

	relaxTimers()

	after, _ := slack()
	require.EqualValues(t, timerSlack, after)
}
