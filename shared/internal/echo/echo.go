// Package echo recognises the watch events that an object's own passes caused, so that they start no new pass.
package echo

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Version names one state of one object.
type Version struct {
	uid             types.UID
	resourceVersion string
}

// Of is the object's present version.
func Of(obj metav1.Object) Version { return Version{obj.GetUID(), obj.GetResourceVersion()} }

// Deleted is the version of an object that is gone.
func Deleted(obj metav1.Object) Version { return Version{uid: obj.GetUID()} }

// Filter belongs to one reconciled object. Its zero value is ready.
type Filter struct {
	mu      sync.Mutex
	running bool
	// An event may trail its write by a whole pass, so two passes are kept.
	known, knownBefore []Version
	held               []Version
}

type contextKey struct{}

// Begin starts a pass. Note records into the filter through the returned context.
func (f *Filter) Begin(ctx context.Context) context.Context {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running, f.knownBefore, f.known = true, f.known, nil
	return context.WithValue(ctx, contextKey{}, f)
}

// End ends the pass, and reports whether an event that arrived during it was news.
func (f *Filter) End() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	news := slices.ContainsFunc(f.held, func(v Version) bool { return !f.knows(v) })
	f.running, f.held = false, nil
	return news
}

// Admit reports whether an event should start a pass now. One that arrives during a pass
// is held until End, since it can overtake the reply to the write that caused it.
func (f *Filter) Admit(v Version) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.running {
		f.held = append(f.held, v)
		return false
	}
	return !f.knows(v)
}

func (f *Filter) knows(v Version) bool {
	return slices.Contains(f.known, v) || slices.Contains(f.knownBefore, v)
}

// Note records a version that the running pass wrote or has acted on.
func Note(ctx context.Context, v Version) {
	f, ok := ctx.Value(contextKey{}).(*Filter)
	if !ok || v.uid == "" {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.known = append(f.known, v)
}
