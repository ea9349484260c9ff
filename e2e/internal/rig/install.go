package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/e2e/internal/standin"
	"github.com/quintet-operators/quintet/shared/testkit/apiserver"
)

// Umbrella is the name of the umbrella chart, and of its release.
const Umbrella = "quintet"

// Install installs the umbrella with every part's operator enabled, and starts the stand-ins.
// The flags go to Helm. It starts no operator.
func (r *Rig) Install(ctx context.Context, flags ...string) error {
	if err := r.PrepareNamespace(ctx); err != nil {
		return err
	}
	if err := r.Deploy(ctx, "install", Umbrella, r.UmbrellaValues(), flags...); err != nil {
		return err
	}
	return r.StartStandIns(ctx)
}

// PrepareNamespace makes the release's namespace and the parts' Secrets in it.
func (r *Rig) PrepareNamespace(ctx context.Context) error {
	r.installed = true
	objects := []client.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.namespace}}}
	for _, env := range r.Envs {
		for name, data := range env.wiring.Secrets {
			objects = append(objects, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: name}, StringData: data})
		}
	}
	for _, object := range objects {
		if err := r.Live.Create(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("prepare namespace %s: %w", r.namespace, err)
		}
	}
	return nil
}

// UmbrellaValues enables every part's operator, with its values.
func (r *Rig) UmbrellaValues() map[string]any {
	values := map[string]any{}
	for _, env := range r.Envs {
		own := env.Values()
		own["enabled"] = true
		values[env.part.Name()+"-operator"] = own
	}
	return values
}

// Values returns a copy of the values for the operator's own chart.
func (e *Env) Values() map[string]any {
	values := map[string]any{}
	if encoded, err := json.Marshal(e.wiring.Values); err == nil && e.wiring.Values != nil {
		_ = json.Unmarshal(encoded, &values) // It was a map a moment ago.
	}
	return values
}

// Deploy runs helm install or upgrade on a packaged chart. The release takes the chart's name.
func (r *Rig) Deploy(ctx context.Context, verb, chart string, values map[string]any, flags ...string) error {
	archive, err := r.Chart(chart)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		return err
	}
	file := filepath.Join(r.Dir, chart+"-values.json")
	if err := os.WriteFile(file, encoded, 0o600); err != nil {
		return err
	}
	_, err = r.Helm(ctx, append([]string{verb, chart, archive, "--values", file}, flags...)...)
	return err
}

// Chart returns the path of a packaged chart, at the version of its source.
func (r *Rig) Chart(name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(r.options.Root, "charts", name, "Chart.yaml"))
	if err != nil {
		return "", err
	}
	var chart struct{ Version string }
	if err := yaml.Unmarshal(content, &chart); err != nil {
		return "", fmt.Errorf("read the version of chart %s: %w", name, err)
	}
	archive := filepath.Join(r.options.Root, "dist", name+"-"+chart.Version+".tgz")
	if _, err := os.Stat(archive); err != nil {
		return "", fmt.Errorf("%w: run `make charts`", err)
	}
	return archive, nil
}

// Helm runs Helm in the release's namespace, apart from the user's own Helm settings.
func (r *Rig) Helm(ctx context.Context, args ...string) (string, error) {
	helm, err := apiserver.Tool("helm")
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, helm, append([]string{"--kubeconfig", r.Kubeconfig, "--namespace", r.namespace}, args...)...)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "HELM_") })
	for _, variable := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"} {
		cmd.Env = append(cmd.Env, variable+"="+filepath.Join(r.Dir, "helm"))
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w\n%s", args[0], err, strings.TrimSpace(string(out)))
	}
	return string(out), nil
}

// StartManagers starts each operator's binary and waits until it passes its readiness probe.
func (r *Rig) StartManagers(ctx context.Context) error {
	for _, env := range r.Envs {
		if err := env.StartManager(ctx); err != nil {
			return err
		}
	}
	for _, env := range r.Envs {
		if err := env.Manager().AwaitProbe(ctx); err != nil {
			return err
		}
	}
	return nil
}

// AwaitProbe waits until the process passes its readiness probe.
func (p *Pod) AwaitProbe(ctx context.Context) error {
	probe := http.Client{Timeout: 10 * time.Second}
	err := Await(ctx, p.Name+" to pass its readiness probe", func(context.Context) (bool, error) {
		if p.Exited() {
			return true, nil
		}
		response, err := probe.Get(p.ProbeURL + "/readyz")
		if err != nil {
			return false, err
		}
		return response.StatusCode == http.StatusOK, response.Body.Close()
	})
	if p.Exited() {
		err = fmt.Errorf("%s exited with status %d", p.Name, p.ExitCode())
	}
	if err != nil {
		return fmt.Errorf("%w:\n%s", err, p.Tail(10))
	}
	return nil
}

func (r *Rig) installClusterAPI(ctx context.Context) error {
	if !r.hasClusterAPI() {
		return nil
	}
	for _, crd := range standin.ClusterAPIDefinitions() {
		if err := r.Live.Create(ctx, crd); client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("install %s: %w", crd.Name, err)
		}
	}
	return r.awaitServed(ctx, standin.Cluster, standin.Machine)
}

func (r *Rig) hasClusterAPI() bool {
	return slices.ContainsFunc(r.Envs, func(env *Env) bool { return env.wiring.ClusterAPI != nil })
}

func (r *Rig) awaitServed(ctx context.Context, kinds ...schema.GroupVersionKind) error {
	return Await(ctx, "the CRDs to be served", func(ctx context.Context) (bool, error) {
		var errs []error
		for _, kind := range kinds {
			_, err := standin.List(ctx, r.Live, kind)
			errs = append(errs, err)
		}
		return true, errors.Join(errs...)
	})
}

// StartStandIns waits for the operators' CRDs, then starts the parts' ticks and the controllers that the cluster lacks.
func (r *Rig) StartStandIns(ctx context.Context) error {
	var kinds []schema.GroupVersionKind
	for _, kind := range r.kinds() {
		kinds = append(kinds, kind.GroupVersionKind)
	}
	if err := r.awaitServed(ctx, kinds...); err != nil {
		return err
	}
	if r.hasClusterAPI() {
		kinds = append(kinds, standin.Cluster, standin.Machine)
		r.tick("Cluster API", standin.ClusterAPI{Client: r.Client}.Tick)
	}
	if !r.realPods() {
		r.tick("garbage collector", standin.Collector{Cached: r.Client, Live: r.Live, Kinds: kinds}.Tick)
		r.tick("Deployment controller", standin.NewDeployments(r.Client, time.Second).Tick)
	}
	for _, env := range r.Envs {
		r.tick(env.part.Name(), env.part.Tick)
	}
	return nil
}

func (r *Rig) tick(name string, tick func(context.Context) error) {
	ctx, cancel := context.WithCancel(r.life)
	done := make(chan struct{})
	r.onStop(func() { cancel(); <-done })
	go func() {
		defer close(done)
		for last := ""; ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
			if err := tick(ctx); err != nil && err.Error() != last && ctx.Err() == nil {
				last = err.Error()
				r.log.Error("a round failed", "standIn", name, "error", err)
			}
		}
	}()
}
