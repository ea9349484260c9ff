// Package controller holds the tests of all controllers, which share one API server.
// The controllers themselves are in the folders below.
package controller
