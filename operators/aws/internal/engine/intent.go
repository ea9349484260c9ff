package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/quintet-operators/quintet/operators/aws/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

// The status is written after a pass's calls. These notes are written before them, for the process that follows a crash.
// Each names the object's UID, since it says nothing about a restored copy.

// site is where a create was sent.
type site struct {
	UID      types.UID `json:"uid"`
	Account  string    `json:"account"`
	Endpoint string    `json:"endpoint,omitempty"`
}

// checkSite stops an object whose unrecorded create went elsewhere than its calls now go. It does not follow
// the note: whoever may edit the object could then choose any account of the role map, or any endpoint.
func (p *pass) checkSite() error {
	var sent site
	if p.recorded || !p.Claimed || p.createWasRefused() || json.Unmarshal([]byte(p.annotation(createdInAnnotation)), &sent) != nil ||
		sent.UID != p.site.UID || sent == p.site {
		return nil
	}
	return driver.Terminal(status.Conflict, fmt.Errorf("a create may have taken effect in the account %.64q at %.200s, but the account or endpoint has changed since; "+
		"change it back until this object is Ready or gone, or remove the annotation %s to leave that %s behind",
		sent.Account, cmp.Or(sent.Endpoint, "AWS"), createdInAnnotation, p.kind))
}

// applying lists what one generation applies for the first time.
type applying struct {
	UID        types.UID `json:"uid"`
	Generation int64     `json:"generation"`
	Fields     []string  `json:"fields,omitempty"`
	Tags       []string  `json:"tags,omitempty"`
}

// storeApplying costs a write only if the record of what was applied is about to grow.
func (p *pass) storeApplying(ctx context.Context, spec Spec, changes Values, tags desired.TagChange) error {
	record := p.status.LastApplied
	if record == nil || p.adoption != "" {
		return nil
	}
	note := applying{UID: p.obj.GetUID(), Generation: p.obj.GetGeneration()}
	note.Fields = slices.DeleteFunc(changes.Names(), func(name string) bool { return slices.Contains(record.Fields, name) })
	note.Tags = slices.DeleteFunc(tags.Keys(), func(key string) bool {
		_, inSpec := spec.Tags[key]
		return !inSpec || slices.Contains(record.Tags, key)
	})
	if len(note.Fields)+len(note.Tags) == 0 {
		return nil
	}
	earlier := p.pendingApplying()
	note.Fields, note.Tags = append(note.Fields, earlier.Fields...), append(note.Tags, earlier.Tags...)
	p.annotate(applyingAnnotation, JSON(note))
	return driver.Claim(ctx)
}

// pendingApplying returns the note until the status has taken in a later generation. So removing it needs no write.
func (p *pass) pendingApplying() (note applying) {
	if json.Unmarshal([]byte(p.annotation(applyingAnnotation)), &note) != nil ||
		note.UID != p.obj.GetUID() || p.status.ObservedGeneration > note.Generation {
		return applying{}
	}
	return note
}

// recallApplying adds the note to the record, before anything can end the pass.
func (p *pass) recallApplying() {
	note := p.pendingApplying()
	if note.UID == "" {
		return
	}
	tags := desired.Tags{}
	for _, key := range note.Tags {
		tags[key] = ""
	}
	p.noteApplied(note.Fields, tags)
}
