package provider

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/operators/linode/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
)

// Session is one pass's access to Linode.
type Session struct {
	*remote.Client
	provider *Provider
	obj      client.Object
	// account stands for the token wherever one must be told from another.
	account string
}

// Open starts a session with the object's own token.
func (p *Provider) Open(ctx context.Context, obj client.Object) (*Session, error) {
	return p.OpenAs(ctx, obj, obj)
}

// OpenAs starts a session for obj with the token of holder.
func (p *Provider) OpenAs(ctx context.Context, obj, holder client.Object) (*Session, error) {
	field := tokenField
	if holder != obj {
		field = fmt.Sprintf("%s of %s %s", tokenField, kindOf(holder), holder.GetName())
	}
	token, err := p.token(ctx, holder, field)
	if err != nil {
		return nil, err
	}
	return p.open(ctx, obj, token)
}

// OpenPublic is Open for reading what Linode shows to anyone, so the operator need not have a token.
func (p *Provider) OpenPublic(ctx context.Context, obj client.Object) (*Session, error) {
	token, err := p.token(ctx, obj, tokenField)
	if err != nil && factsOf(obj).credentials != nil {
		return nil, err
	}
	return p.open(ctx, obj, token)
}

func (p *Provider) open(ctx context.Context, obj client.Object, token string) (*Session, error) {
	account := fingerprint(token)
	if err := driver.Enter(ctx, account); err != nil {
		return nil, err
	}
	linode := p.accounts.Open(token, remote.Key{Kind: kindOf(obj), NamespacedName: client.ObjectKeyFromObject(obj)})
	if driver.Requested(ctx) {
		linode.Refresh()
		clear(*driver.Memory[refusals](ctx))
	}
	return &Session{Client: linode, provider: p, obj: obj, account: account}, nil
}

// Do makes a change. request is all that the call sends: once Linode has
// refused it, it is not sent again for a while, however often a pass runs.
func (s *Session) Do(ctx context.Context, change plan.Change, request any, send func(context.Context) error) error {
	identity := []any{change.Verb, change.Kind, change.Name, change.ID, request}
	if err := s.Send(ctx, identity, func() error { return plan.Do(ctx, change, send) }); err != nil {
		return fmt.Errorf("%s %s %q: %w", change.Verb, change.Kind, change.Name, err)
	}
	return nil
}

// Send guards a call as Do does, for a change that is declared already.
func (s *Session) Send(ctx context.Context, request any, send func() error) error {
	key := s.refusalKey(request)
	if err := standingRefusal(ctx, key); err != nil {
		return err
	}
	return noteRefusal(ctx, key, send())
}

// Update describes a change to fields of a resource. It is drift if the object was Ready for its present spec.
func Update(ctx context.Context, kind, name string, id int, fields ...string) plan.Change {
	return plan.Change{Verb: plan.Update, Kind: kind, Name: name, ID: strconv.Itoa(id), Fields: fields, Drift: driver.Settled(ctx)}
}

// refusals are the calls that stalled an object lately.
type refusals map[string]refusal

type refusal struct {
	at              time.Time
	reason, message string
}

func (s *Session) refusalKey(request any) string { return fingerprint([]any{s.account, request}) }

func standingRefusal(ctx context.Context, key string) error {
	recent := *driver.Memory[refusals](ctx)
	maps.DeleteFunc(recent, func(_ string, r refusal) bool { return driver.Now(ctx).Sub(r.at) >= remote.HoldRefusal })
	if r, ok := recent[key]; ok {
		return driver.Terminal(r.reason, errors.New(r.message))
	}
	return nil
}

// noteRefusal remembers err if it stalls, and returns it.
func noteRefusal(ctx context.Context, key string, err error) error {
	// The outcome's message has this pass's secrets struck out. A later pass would not know them.
	if outcome := driver.Classify(ctx, err); outcome.State == driver.StateStalled {
		recent := driver.Memory[refusals](ctx)
		if *recent == nil {
			*recent = refusals{}
		}
		(*recent)[key] = refusal{driver.Now(ctx), outcome.Reason, outcome.Message}
	}
	return err
}

func fingerprint(value any) string {
	encoded, _ := json.Marshal(value) // It is about to be sent as JSON.
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// RequireRegion stalls unless the region exists and has the capabilities.
func (s *Session) RequireRegion(ctx context.Context, id string, capabilities ...string) error {
	region, err := s.Region(ctx, id)
	if err != nil {
		return Unknown(err, "spec.region", "region", id)
	}
	for _, capability := range capabilities {
		if !slices.Contains(region.Capabilities, capability) {
			return driver.Invalid("spec.region", "%s lacks the capability %q", id, capability)
		}
	}
	return nil
}

// Unknown blames a field if err says that Linode has no such region, type or image.
func Unknown(err error, field, what, id string) error {
	if remote.IsNotFound(err) {
		return driver.Invalid(field, "Linode has no %s %q", what, id)
	}
	return err
}
