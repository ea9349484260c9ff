package pool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/bootc/api/v1alpha1"
	"github.com/quintet-operators/quintet/operators/bootc/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
)

const (
	slotField, slotHeld = "slot", "held"
	orphanInterval      = 2 * time.Second
)

func slotIndex() driver.Index {
	return driver.Index{Object: &corev1.Node{}, Field: slotField, Extract: func(obj client.Object) []string {
		if _, held := obj.GetAnnotations()[v1alpha1.SlotAnnotation]; held {
			return []string{slotHeld}
		}
		return nil
	}}
}

// ReleaseOrphans returns a loop that frees the Nodes of pools that went without their finalizer.
// No pass can do that, since there may be no pool left. At rest it reads only the cache.
func ReleaseOrphans(env driver.Env) func(context.Context) error {
	return func(ctx context.Context) error {
		log := logr.FromContextOrDiscard(ctx)
		ctx = plan.Start(ctx, plan.Scope{Report: func(change plan.Change) {
			log.Info("change", "change", change.Verb+" "+change.Kind+" "+change.Name, "reason", "its pool is gone")
		}})
		ticker := env.Clock.NewTicker(orphanInterval)
		defer ticker.Stop()
		for lastFailure := ""; ; {
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.C():
			}
			if err := releaseOrphans(ctx, env); err != nil && err.Error() != lastFailure && ctx.Err() == nil {
				lastFailure = err.Error()
				log.Error(err, "cannot release a slot whose pool is gone")
			}
		}
	}
}

func releaseOrphans(ctx context.Context, env driver.Env) error {
	var holders corev1.NodeList
	if err := env.Cache.List(ctx, &holders, client.MatchingFields{slotField: slotHeld}); err != nil {
		return err
	}
	var errs []error
	for i := range holders.Items {
		h := desired.Host{Name: holders.Items[i].Name, Node: &holders.Items[i]}
		if err := releaseIfOrphan(ctx, env, h); err != nil && !apierrors.IsConflict(err) {
			errs = append(errs, fmt.Errorf("node %s: %w", h.Name, err))
		}
	}
	return errors.Join(errs...)
}

func releaseIfOrphan(ctx context.Context, env driver.Env, h desired.Host) error {
	pool := client.ObjectKey{Name: h.Slot().Pool}
	if pool.Name == "" {
		return nil
	}
	for _, from := range []client.Reader{env.Cache, env.Client} {
		if err := from.Get(ctx, pool, &v1alpha1.BootcNodePool{}); !apierrors.IsNotFound(err) {
			return err
		}
	}
	os := &v1alpha1.BootcNode{}
	if err := env.Client.Get(ctx, client.ObjectKey{Name: h.Name}, os); err == nil {
		h.OS = os
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	w := writer{env: env, host: h, unseen: &unseen{}}
	for _, step := range desired.ReleaseOrphan(h, env.Clock.Now()) {
		if err := plan.Do(ctx, changeOf(nil, step, false), func(ctx context.Context) error { return w.write(ctx, step) }); err != nil {
			return err
		}
	}
	return nil
}
