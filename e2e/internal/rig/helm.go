package rig

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/shared/testkit/apiserver"
)

// Release is one Helm command on a release.
type Release struct {
	// Verb is install, upgrade, rollback or uninstall.
	Verb string

	// Chart is one of the repository's charts.
	Chart string

	// Name defaults to the chart's, Namespace to the rig's, and Archive to the chart's package in dist/.
	Name, Namespace, Archive string

	Values map[string]any
	Flags  []string
}

// Helm runs real Helm.
func (r *Rig) Helm(ctx context.Context, release Release) error {
	helm, err := apiserver.Tool("helm")
	if err != nil {
		return err
	}
	args := []string{release.Verb, cmp.Or(release.Name, release.Chart), "--namespace", cmp.Or(release.Namespace, r.namespace)}
	if release.Verb == "install" || release.Verb == "upgrade" {
		if release.Archive == "" {
			if release.Archive, err = r.Archive(release.Chart); err != nil {
				return err
			}
		}
		args = append(args, release.Archive, "--values", "-")
	}
	values, err := json.Marshal(release.Values)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, helm, append(args, release.Flags...)...)
	cmd.Env, cmd.Stdin = r.Environ(), strings.NewReader(string(values))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("helm %s: %w\n%s", release.Verb, err, strings.TrimSpace(string(out)))
	}
	return nil
}

// Environ points Helm and kubectl at this cluster, and away from the user's own settings and caches.
func (r *Rig) Environ() []string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "HELM_") })
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"} {
		variables = append(variables, name+"="+filepath.Join(r.Dir, "cache"))
	}
	return append(variables, "KUBECONFIG="+r.Kubeconfig)
}

// Archive returns the path of a packaged chart, at the version of its source.
func (r *Rig) Archive(chart string) (string, error) {
	content, err := os.ReadFile(filepath.Join(r.options.Root, "charts", chart, "Chart.yaml"))
	if err != nil {
		return "", err
	}
	var source struct{ Version string }
	if err := yaml.Unmarshal(content, &source); err != nil {
		return "", fmt.Errorf("read the version of chart %s: %w", chart, err)
	}
	archive := filepath.Join(r.options.Root, "dist", chart+"-"+source.Version+".tgz")
	if _, err := os.Stat(archive); err != nil {
		return "", fmt.Errorf("%w: run `make charts`", err)
	}
	return archive, nil
}
