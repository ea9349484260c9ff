// Package controller has a package for each kind, and the tests that run them all against
// a real API server and the simulator.
package controller
