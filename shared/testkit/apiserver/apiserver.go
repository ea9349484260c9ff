// Package apiserver starts a real etcd and kube-apiserver on loopback, for tests and the demo.
package apiserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Start starts a control plane that serves the CRDs in the given files and folders.
// The caller stops it. It has no controller manager, so nothing is garbage-collected.
func Start(crdPaths ...string) (*envtest.Environment, error) {
	return StartWith(nil, crdPaths...)
}

// StartWith is Start with further flags for kube-apiserver, by name. With a folder in cert-dir,
// the API server can be stopped and started again, and its clients' credentials stay valid.
func StartWith(flags map[string]string, crdPaths ...string) (*envtest.Environment, error) {
	etcd, etcdErr := Tool("etcd")
	server, serverErr := Tool("kube-apiserver")
	if err := errors.Join(etcdErr, serverErr); err != nil {
		return nil, err
	}
	env := &envtest.Environment{
		CRDDirectoryPaths:        crdPaths,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: time.Minute},
		ErrorIfCRDPathMissing:    true,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
		ControlPlane: envtest.ControlPlane{
			Etcd:      &envtest.Etcd{Path: etcd},
			APIServer: &envtest.APIServer{Path: server, CertDir: flags["cert-dir"]},
		},
	}
	for name, value := range flags {
		env.ControlPlane.APIServer.Configure().Set(name, value)
	}
	env.ControlPlane.APIServer.Configure().
		// The server dials a webhook's Service. These two keep such a call on this machine.
		Set("enable-aggregator-routing", "true").
		Set("service-cluster-ip-range", "127.96.0.0/16").
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false").
		Set("shutdown-watch-termination-grace-period", "1s")
	if _, err := env.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the API server: %w", err), env.Stop())
	}
	return env, nil
}

// Tool finds a program in KUBEBUILDER_ASSETS, then on PATH, then in the cache that `make tools` fills.
func Tool(name string) (string, error) {
	var places []string
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		places = append(places, filepath.Join(assets, name))
	}
	places = append(places, name, filepath.Join(cacheDir(), "bin", name))
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not in KUBEBUILDER_ASSETS or on PATH: run `make tools`", name)
}

func cacheDir() string {
	if dir := os.Getenv("QUINTET_CACHE"); dir != "" {
		return dir
	}
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return filepath.Join(dir, "quintet")
	}
	return filepath.Join(os.Getenv("HOME"), ".cache", "quintet")
}
