// Package controller holds a package for each kind's controller. Their tests are here, since they share one API server.
package controller
