package manager

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// readiness holds once each of our installed kinds could be listed. It asks no cloud, and
// needs no Lease, so a standby is ready too.
type readiness struct {
	*Assembly

	mu          sync.Mutex
	ready       bool
	lastRefusal string
}

func newReadiness(a *Assembly) *readiness { return &readiness{Assembly: a} }

func (r *readiness) check(req *http.Request) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	// It stays true: probes must not load the API server, or drop every replica's metrics when it blinks.
	if r.ready {
		return nil
	}
	for _, controller := range r.Controllers {
		if resource, err := r.list(req.Context(), controller.Object()); err != nil {
			if err.Error() != r.lastRefusal {
				r.lastRefusal = err.Error()
				r.Log.Error(err, "not ready", "verb", "list", "resource", resource)
			}
			return fmt.Errorf("list %s: %w", resource, err)
		}
	}
	r.ready = true
	return nil
}

func (r *readiness) list(ctx context.Context, obj client.Object) (resource string, err error) {
	c := r.Env.Client
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return "", err
	}
	mapping, err := c.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if meta.IsNoMatchError(err) {
		return "", nil
	}
	if err != nil {
		return gvk.Kind, err
	}
	namespaces := r.Env.WatchNamespaces
	if len(namespaces) == 0 || mapping.Scope.Name() == meta.RESTScopeNameRoot {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
		if err := c.List(ctx, list, client.InNamespace(namespace), client.Limit(1)); err != nil {
			return mapping.Resource.GroupResource().String(), err
		}
	}
	return "", nil
}
