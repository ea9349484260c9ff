//go:build !linux

package jq

import "os"

func ownProgram() (string, error) { return os.Executable() }

// limitMemory does nothing where the operator runs only for the demo.
func limitMemory() error { return nil }
