package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Umbrella is the name of the umbrella chart, and of its release.
const Umbrella = "quintet"

// Install installs the umbrella with every part's operator enabled, and starts the stand-ins.
// It starts no operator.
func (r *Rig) Install(ctx context.Context) error {
	if err := r.PrepareNamespace(ctx); err != nil {
		return err
	}
	if err := r.Helm(ctx, Release{Verb: "install", Chart: Umbrella, Values: r.UmbrellaValues()}); err != nil {
		return err
	}
	return r.StartStandIns(ctx)
}

// PrepareNamespace makes the release's namespace and the parts' Secrets in it.
func (r *Rig) PrepareNamespace(ctx context.Context) error {
	r.installed = true
	objects := []client.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.namespace}}}
	if r.realPods() {
		objects[0].SetLabels(map[string]string{PodSecurityLabel: "restricted"})
		objects = append(objects, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: certificateVolume},
			Data:       map[string]string{"ca.crt": string(r.proxy.Certificate())},
		})
	}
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
	if e.RealPods {
		e.wirePod(values)
	}
	return values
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
