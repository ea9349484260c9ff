package servers

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	unleashv1 "github.com/quintet-operators/quintet/operators/unleash/api/v1"
	"github.com/quintet-operators/quintet/operators/unleash/internal/desired"
	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

// AwaitTokens holds a server's deletion, for a while, for ApiTokens that are being deleted and need it to revoke their tokens.
func (d *Directory) AwaitTokens(ctx context.Context, server Server, kind string, patience time.Duration) error {
	if driver.Now(ctx).Sub(server.GetDeletionTimestamp().Time) >= patience {
		return nil
	}
	var tokens unleashv1.ApiTokenList
	if err := d.env.Client.List(ctx, &tokens, client.InNamespace(server.GetNamespace())); err != nil && !meta.IsNoMatchError(err) {
		return fmt.Errorf("list ApiTokens: %w", err)
	}
	needsServer := func(t unleashv1.ApiToken) bool {
		return t.DeletionTimestamp != nil && slices.Contains(t.Finalizers, unleashv1.Finalizer) &&
			slices.Contains(desired.Issuers(&t), desired.NewInstance(kind, server.GetName()))
	}
	if slices.ContainsFunc(tokens.Items, needsServer) {
		return driver.RetryAfter(2*time.Second, status.Deleting, fmt.Sprintf("waiting up to %s for deleted ApiTokens to revoke their tokens", patience))
	}
	return nil
}
