package driver

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared/status"
)

// Two releases whose scopes overlap must not both act on an object. The first to write to it names itself there,
// and the other stands by. A release cannot read another's Lease, so it learns that the other is gone by
// contesting the object: a running release removes that annotation at once.

// contestTime is how long a release waits before it contests an object, and again before it takes it.
const contestTime = 30 * time.Second

// contest is what a release that stands by remembers of an object.
type contest struct {
	// since is when the present wait began. sent is set while our annotation is on the object.
	since time.Time
	sent  bool
	// lostAt is the object's generation when the other release last defended it.
	lostAt int64
	// unmanagedSince is when we first saw the object with no release.
	unmanagedSince time.Time
}

func (p *AnyPass) contest() *contest {
	if p.history.contest == nil {
		p.history.contest = &contest{}
	}
	return p.history.contest
}

// managedBy names the release that manages the object, or is "". The annotation bridges the time
// from the finalizer to the first status, and ends with uidSuffix since it means nothing on a restored copy.
func managedBy(obj Object) string {
	if release := obj.Common().ManagedBy; release != "" {
		return release
	}
	release, _ := strings.CutSuffix(obj.GetAnnotations()[status.ManagedByAnnotation], uidSuffix(obj))
	if strings.Contains(release, " ") {
		return ""
	}
	return release
}

func uidSuffix(obj Object) string { return fmt.Sprintf(" %.8s", obj.GetUID()) }

// nameRelease notes our release on an object that is about to get its finalizer.
func (p *AnyPass) nameRelease() {
	if obj, ok := p.Object.(Object); ok && p.Env.Release != "" && managedBy(obj) == "" {
		setAnnotation(obj, status.ManagedByAnnotation, p.Env.Release+uidSuffix(obj))
	}
}

// standBy reports whether another release manages the object. The pass must then end with the given result.
func (p *AnyPass) standBy(ctx context.Context) (next reconcile.Result, standing bool) {
	obj, ok := p.Object.(Object)
	if !ok || p.Env.Release == "" {
		return next, false
	}
	var wait time.Duration
	var err error
	if other := managedBy(obj); other == "" {
		wait = p.headStartLeft()
		standing = wait > 0
	} else if other != p.Env.Release {
		p.controller.alone.Delete(obj.GetNamespace())
		if wait, standing, err = p.contestWith(ctx, obj, other); err != nil {
			return p.interrupted(err), true
		}
	}
	if standing {
		p.controller.tracker.setState(p.key, "", 0)
		return reconcile.Result{RequeueAfter: wait, Priority: new(behindPriority)}, true
	}
	if _, contested := obj.GetAnnotations()[status.ContestedByAnnotation]; contested {
		setAnnotation(obj, status.ContestedByAnnotation, "")
		if err := p.store.saveObject(ctx, obj); err != nil {
			return p.interrupted(err), true
		}
	}
	return next, false
}

// headStartLeft lets a cluster-wide release reach an object first. A race for each
// object would scatter one namespace's resources over the accounts of both releases.
func (p *AnyPass) headStartLeft() time.Duration {
	namespace := p.Object.GetNamespace()
	if _, alone := p.controller.alone.Load(namespace); alone || namespace == "" || len(p.Env.WatchNamespaces) == 0 {
		return 0
	}
	c := p.contest()
	if c.unmanagedSince.IsZero() {
		c.unmanagedSince = p.Now()
	}
	left := p.Env.HeadStart - p.Now().Sub(c.unmanagedSince)
	if left <= 0 {
		p.controller.alone.Store(namespace, true)
	}
	return left
}

// contestWith contests an object once in a process's life, and again whenever an edit stays unanswered.
func (p *AnyPass) contestWith(ctx context.Context, obj Object, other string) (wait time.Duration, standing bool, err error) {
	c := p.contest()
	unanswered := obj.GetGeneration() > max(c.lostAt, obj.Common().ObservedGeneration)
	switch {
	case c.sent && obj.GetAnnotations()[status.ContestedByAnnotation] != p.Env.Release:
		*c = contest{lostAt: obj.GetGeneration()}
		p.Event(corev1.EventTypeWarning, "ManagedElsewhere", fmt.Sprintf(
			"the release with the Lease %s manages this object, so the one with %s leaves it alone; narrow watchNamespaces or watchSelector of one of them", other, p.Env.Release))
		return 0, true, nil
	case !c.sent && c.lostAt != 0 && !unanswered:
		c.since = time.Time{}
		return 0, true, nil
	case c.since.IsZero():
		p.Log().Info("another release manages this object", "release", other)
		c.since = p.Now()
	}
	if wait = contestTime - p.Now().Sub(c.since); wait > 0 {
		return wait, true, nil
	}
	if c.sent {
		obj.Common().ManagedBy, *c = p.Env.Release, contest{}
		p.Log().Info("taking the object over from a release that does not answer", "release", other)
		return 0, false, p.store.saveStatus(ctx, obj)
	}
	setAnnotation(obj, status.ContestedByAnnotation, p.Env.Release)
	if err := p.store.saveObject(ctx, obj); err != nil {
		return 0, true, err
	}
	c.since, c.sent = p.Now(), true
	return contestTime, true, nil
}

// setAnnotation removes the annotation if the value is empty.
func setAnnotation(obj Object, key, value string) {
	annotations := obj.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	if annotations[key] = value; value == "" {
		delete(annotations, key)
	}
	obj.SetAnnotations(annotations)
}
