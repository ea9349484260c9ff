package jq

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

// ownProgram names the running program even after its file was replaced.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// restoreTimers undoes the timer slack that the child inherits from the operator, since the child has only a second.
func restoreTimers() {
	const kernelDefault = 50 * time.Microsecond
	// Where this is refused, the operator's own call was too.
	_, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(kernelDefault), 0)
}

// limitMemory goes by address space, since the kernel's limit on data misses how Go maps its heap.
func limitMemory() error {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	// The heap grows by arenas, and the first is mapped already. Half of one more is for the runtime's own tables.
	const arena = 64 << 20
	limit := pages*uint64(os.Getpagesize()) + maxMemoryBytes - arena/2
	return syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
