package apitoken

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/controller/servers"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/operators/unleash/internal/remote"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// How long a deletion keeps trying a server that fails.
const revokePatience = 24 * time.Hour

// retire revokes all of our tokens but the kept one, here and at earlier servers, and then forgets them.
func (r *reconciler) retire(ctx context.Context, h *holdings, api *remote.Client, tokens []remote.Token, kept remote.Token) error {
	if err := r.revoke(ctx, h, api, tokens, kept); err != nil {
		return err
	}
	current := desired.InstanceIn(h.owner)
	earlier := slices.DeleteFunc(desired.Issuers(h.owner), func(i desired.Instance) bool { return i == current })
	doubt := inDoubtFor(ctx)
	reached, err := r.revokeAt(ctx, h, earlier, kept)
	if err != nil {
		return err
	}
	if reached && doubt > 0 {
		driver.Again(ctx, doubt)
		return nil
	}
	desired.NoteIssuers(h.owner, current)
	if h.isAdopted(kept) {
		desired.NoteAdopted(h.owner, desired.Digest(kept.Secret))
	} else {
		desired.NoteAdopted(h.owner)
	}
	return nil
}

func (r *reconciler) finalize(ctx context.Context, t *unleashv1.ApiToken) error {
	h, err := r.readHoldings(ctx, t)
	if err != nil {
		return err
	}
	doubt := inDoubtFor(ctx)
	reached, err := r.revokeAt(ctx, h, desired.Issuers(t), remote.Token{})
	switch {
	case err != nil && driver.Now(ctx).Sub(t.DeletionTimestamp.Time) >= revokePatience:
		notRevoked(ctx, fmt.Errorf("gave up after 24 hours: %w", err))
		return nil
	case err == nil && reached && doubt > 0 && !plan.Planning(ctx):
		return driver.RetryAfter(doubt, status.Deleting, "a token that was being created may still appear; waiting to revoke it")
	}
	return servers.WatchObstacle(ctx, err)
}

// revokeAt revokes our tokens at each server, whatever happens at the others. It reports whether any still exists.
func (r *reconciler) revokeAt(ctx context.Context, h *holdings, instances []desired.Instance, kept remote.Token) (reached bool, failure error) {
	for _, instance := range instances {
		err := r.revokeAtOne(ctx, h, instance, kept)
		if servers.IsGone(ctx, err) {
			notRevoked(ctx, err)
			continue
		}
		reached = true
		if err != nil {
			failure = cmp.Or(failure, fmt.Errorf("%s: %w", instance, err))
		}
	}
	return reached, failure
}

func (r *reconciler) revokeAtOne(ctx context.Context, h *holdings, instance desired.Instance, kept remote.Token) error {
	server, err := r.directory.Find(ctx, h.owner.Namespace, instance)
	if err != nil {
		return err
	}
	api, err := r.directory.Open(ctx, server)
	if err != nil {
		return err
	}
	tokens, err := h.tokensAt(ctx, api)
	if err != nil {
		return err
	}
	// Two objects can describe one server, so the kept token may be listed here too.
	return r.revoke(ctx, h, api, tokens, kept)
}

func notRevoked(ctx context.Context, cause error) {
	driver.Event(ctx, corev1.EventTypeWarning, unleashv1.ReasonTokenNotRevoked, "a token may remain at the server: "+cause.Error())
}

func (r *reconciler) revoke(ctx context.Context, h *holdings, api *remote.Client, tokens []remote.Token, kept remote.Token) error {
	for _, token := range tokens {
		if token.Secret == kept.Secret {
			continue
		}
		shared, err := r.isShared(ctx, h, token)
		if err == nil && !shared {
			change := plan.Change{Verb: plan.Delete, Kind: tokenKind, Name: token.Name}
			err = plan.Do(ctx, change, func(ctx context.Context) error { return classify(api.DeleteToken(ctx, token.Secret)) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isShared reports whether another ApiToken's Secret holds an adopted token: upstream gives namesakes
// in different namespaces the same one. The last of them revokes it, so those being deleted do not count.
func (r *reconciler) isShared(ctx context.Context, h *holdings, token remote.Token) (bool, error) {
	if !h.isAdopted(token) {
		return false, nil
	}
	shared, err := r.namesakeHolds(ctx, h, token)
	if apierrors.IsForbidden(err) && len(r.env.WatchNamespaces) > 0 {
		notRevoked(ctx, fmt.Errorf("an ApiToken outside --watch-namespaces may share the adopted token %q; revoke it by hand once none uses it", token.Name))
		return true, nil
	}
	return shared, err
}

// namesakeHolds looks in the whole cluster, since a namesake need not be in a namespace that we watch.
func (r *reconciler) namesakeHolds(ctx context.Context, h *holdings, token remote.Token) (bool, error) {
	var all unleashv1.ApiTokenList
	if err := r.env.Client.List(ctx, &all); err != nil {
		return false, fmt.Errorf("list the ApiTokens that may share a token: %w", err)
	}
	for _, other := range all.Items {
		if other.UID == h.owner.UID || other.DeletionTimestamp != nil || !strings.HasPrefix(token.Name, other.Name+"-") {
			continue
		}
		secret, err := r.secretOf(ctx, &other)
		if err != nil || tokenIn(secret) == token.Secret {
			return err == nil, err
		}
	}
	return false, nil
}
