// Package e2e holds the black-box tests. They run the built binaries under their packaged charts,
// so run them with `make test ONLY=e2e`.
package e2e
