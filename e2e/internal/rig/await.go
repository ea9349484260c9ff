package rig

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
)

// Patience is how long Await waits. It is generous, so that only a fault reaches it on a busy machine.
const Patience = 3 * time.Minute

// Await asks ten times a second until done. An error does not end the wait: the last one explains a timeout.
func Await(ctx context.Context, what string, done func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, Patience, fmt.Errorf("gave up after %s", Patience))
	defer cancel()
	var last error
	for {
		ok, err := done(ctx)
		if ok && err == nil {
			return nil
		}
		if ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for %s: %w", what, errors.Join(context.Cause(ctx), last))
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// AwaitReady waits until an object is Ready at the generation that the caller holds, or a later one.
func (e *Env) AwaitReady(ctx context.Context, object client.Object) error {
	return Await(ctx, object.GetName()+" to be Ready", func(ctx context.Context) (bool, error) {
		current, err := e.rig.Current(ctx, object)
		if err != nil {
			return false, err
		}
		if state := StateOf(current); !state.Ready {
			return false, fmt.Errorf("%s: %s", state.Reason, state.Message)
		}
		return current.GetGeneration() >= object.GetGeneration(), nil
	})
}

// Current reads an object from the cache.
func (r *Rig) Current(ctx context.Context, object client.Object) (*unstructured.Unstructured, error) {
	gvk, err := r.Client.GroupVersionKindFor(object)
	if err != nil {
		return nil, err
	}
	current := &unstructured.Unstructured{}
	current.SetGroupVersionKind(gvk)
	return current, r.Client.Get(ctx, client.ObjectKeyFromObject(object), current)
}

// State is what an object's conditions say about its present generation.
type State struct {
	Ready, Stalled, Paused bool
	Reason, Message        string
}

// StateOf reads the conditions that all five operators share.
func StateOf(object *unstructured.Unstructured) State {
	var state State
	conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
	for _, entry := range conditions {
		condition, _ := entry.(map[string]any)
		isTrue := condition["status"] == string(metav1.ConditionTrue)
		switch condition["type"] {
		case status.Ready:
			state.Ready = isTrue
			state.Reason, _ = condition["reason"].(string)
			state.Message, _ = condition["message"].(string)
		case status.Stalled:
			state.Stalled = isTrue
		case status.Paused:
			state.Paused = isTrue
		}
	}
	observed, _, _ := unstructured.NestedInt64(object.Object, "status", "observedGeneration")
	if observed < object.GetGeneration() || object.GetDeletionTimestamp() != nil {
		state.Ready, state.Stalled = false, false
	}
	return state
}
