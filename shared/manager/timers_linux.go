package manager

import (
	"syscall"
	"time"
)

// timerSlack is how late the kernel may wake a sleeping thread. At the default of 50 µs, Go's monitor thread
// wakes thousands of times a second while the process is busy, which is a tenth of a burst's CPU.
const timerSlack = 5 * time.Millisecond

// relaxTimers sets the slack of every thread, since the monitor starts before main. Later threads inherit it.
func relaxTimers() {
	// A refusal, as in a build with cgo, costs only the saving.
	_, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(timerSlack), 0)
}
