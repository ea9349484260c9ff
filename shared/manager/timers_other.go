//go:build !linux

package manager

// relaxTimers does nothing where the operator runs only for the demo.
func relaxTimers() {}
