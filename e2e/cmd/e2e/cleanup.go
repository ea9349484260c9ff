package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/e2e/internal/rig"
	"github.com/quintet-operators/quintet/e2e/internal/standin"
)

func namespaces(ctx context.Context, r *rig.Rig) ([]string, error) {
	var list corev1.NamespaceList
	err := r.Live.List(ctx, &list)
	var names []string
	for _, namespace := range list.Items {
		names = append(names, namespace.Name)
	}
	return names, err
}

// explain adds what the Pods wait for to a failure, and keeps the logs.
func (l *life) explain(ctx context.Context, cause error) error {
	for _, pod := range operatorPods(ctx, l.rig) {
		for _, container := range pod.Status.ContainerStatuses {
			if waiting := container.State.Waiting; waiting != nil {
				cause = fmt.Errorf("%w\nPod %s waits: %s: %s", cause, pod.Name, waiting.Reason, waiting.Message)
			}
		}
	}
	dir := filepath.Join(l.root, "bin", "e2e-logs")
	if os.RemoveAll(dir) != nil || os.CopyFS(dir, os.DirFS(l.rig.LogDir())) != nil {
		return cause
	}
	return fmt.Errorf("%w\nThe Pods' logs are in %s", cause, dir)
}

// cleanUp removes the release, the CRDs and the namespaces that the test made, even after a failure or Ctrl-C.
// The rig refused to start if any of those CRDs existed.
func (l *life) cleanUp(ctx context.Context, existed []string) error {
	ctx = context.WithoutCancel(ctx)
	l.rig.StopStandIns()
	made := []string{l.rig.Namespace()}
	for _, namespace := range l.set.OfKind("", "Namespace") {
		made = append(made, namespace.GetName())
	}
	made = slices.DeleteFunc(made, func(name string) bool { return slices.Contains(existed, name) })
	err := l.rig.Helm(ctx, rig.Release{Verb: "uninstall", Chart: l.chart, Flags: append([]string{"--ignore-not-found"}, helmWaits...)})
	return errors.Join(err, rig.Await(ctx, "the test's CRDs and namespaces to go", func(ctx context.Context) (bool, error) {
		crdsGone, crdsErr := l.removeDefinitions(ctx)
		namespacesGone, namespacesErr := l.removeNamespaces(ctx, made)
		return crdsGone && namespacesGone, errors.Join(crdsErr, namespacesErr)
	}))
}

func (l *life) removeDefinitions(ctx context.Context) (gone bool, err error) {
	crds, err := l.rig.Definitions(ctx)
	for _, crd := range crds {
		if crd.DeletionTimestamp == nil {
			err = errors.Join(err, l.rig.Live.Delete(ctx, &crd))
		}
		objects, _ := standin.List(ctx, l.rig.Live, schema.GroupVersionKind{Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Kind: crd.Spec.Names.Kind})
		for _, object := range objects {
			err = errors.Join(err, l.release(ctx, object))
		}
	}
	return len(crds) == 0, err
}

func (l *life) removeNamespaces(ctx context.Context, names []string) (gone bool, err error) {
	gone = true
	for _, name := range names {
		var namespace corev1.Namespace
		if getErr := l.rig.Live.Get(ctx, client.ObjectKey{Name: name}, &namespace); getErr != nil {
			err = errors.Join(err, client.IgnoreNotFound(getErr))
			continue
		}
		if gone = false; namespace.DeletionTimestamp == nil {
			err = errors.Join(err, l.rig.Live.Delete(ctx, &namespace))
		}
		var secrets corev1.SecretList
		err = errors.Join(err, l.rig.Live.List(ctx, &secrets, client.InNamespace(name)))
		for _, secret := range secrets.Items {
			err = errors.Join(err, l.release(ctx, &secret))
		}
	}
	return gone, err
}

// release drops the finalizers that a failed run leaves with no operator to remove them.
func (l *life) release(ctx context.Context, object client.Object) error {
	if len(object.GetFinalizers()) == 0 {
		return nil
	}
	return client.IgnoreNotFound(l.rig.Live.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))
}
