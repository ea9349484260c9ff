//go:build !linux

package jq

import "os"

func ownProgram() (string, error) { return os.Executable() }

// restoreTimers has nothing to undo, since only Linux has timer slack.
func restoreTimers() {}

// limitMemory does nothing where the operator runs only for the demo.
func limitMemory() error { return nil }
