// Package capitest stands in for Cluster API core in tests and in the demo, and can run the real one.
// Its functions need a client whose scheme has core's v1beta2 types and Secrets.
package capitest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	coreModule = "sigs.k8s.io/cluster-api"
	toolModule = ".ci/tools/cluster-api"
)

// CRDs returns the paths of core's own Cluster and Machine CRDs. The first call on a machine downloads them.
func CRDs() ([]string, error) {
	config, err := coreConfig()
	if err != nil {
		return nil, err
	}
	return []string{
		filepath.Join(config, "crd", "bases", "cluster.x-k8s.io_clusters.yaml"),
		filepath.Join(config, "crd", "bases", "cluster.x-k8s.io_machines.yaml"),
	}, nil
}

// coreConfig returns the folder of core's manifests, in the module cache, at the version that the tool module pins.
func coreConfig() (string, error) {
	dir, err := findUp(toolModule)
	if err != nil {
		return "", err
	}
	cmd := exec.Command("go", "mod", "download", "-json", coreModule)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	out, runErr := cmd.Output()
	var module struct{ Dir, Error string }
	if err := errors.Join(runErr, json.Unmarshal(out, &module)); err != nil {
		return "", fmt.Errorf("download %s: %s: %w", coreModule, module.Error, err)
	}
	return filepath.Join(module.Dir, "core", "config"), nil
}

// findUp looks for a path in the working directory and above it.
func findUp(path string) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
			return filepath.Join(dir, path), nil
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("no %s in or above the working directory: run this inside the repository", path)
		}
		dir = filepath.Dir(dir)
	}
}
