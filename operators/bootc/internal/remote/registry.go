// Package remote talks to what lies outside the cluster: image registries and the bootc host.
package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// CallTimeout is how long a registry has to answer one question.
const CallTimeout = 10 * time.Second

// Registries opens repositories.
type Registries struct {
	Transport http.RoundTripper
	// AllowInsecure permits plain HTTP beyond loopback.
	AllowInsecure bool
}

// Repository reads one repository with one login. It keeps its token between calls.
type Repository struct {
	name   name.Repository
	puller *remote.Puller
}

// Open makes no request. The repository is a full name, such as quay.io/team/os.
func (r Registries) Open(repository string, logins Logins) (*Repository, error) {
	host, path, _ := strings.Cut(repository, "/")
	var options []name.Option
	if r.AllowInsecure || isLoopback(host) {
		options = append(options, name.Insecure)
	}
	registry, err := name.NewRegistry(host, options...)
	if err != nil {
		return nil, err
	}
	puller, err := remote.NewPuller(
		remote.WithTransport(schemeGuard(r)),
		remote.WithAuth(logins.authenticator(repository)),
		remote.WithUserAgent("quintet-bootc-operator"),
		// The pool has its own back-off.
		remote.WithRetryBackoff(remote.Backoff{Steps: 1}),
		remote.WithRetryStatusCodes(),
	)
	return &Repository{registry.Repo(path), puller}, err
}

// schemeGuard exists because the library falls back to plain HTTP for private addresses and .local names.
type schemeGuard Registries

func (g schemeGuard) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != "https" && !g.AllowInsecure && !isLoopback(req.URL.Host) {
		return nil, errors.New("plain HTTP needs --allow-insecure-registry")
	}
	return g.Transport.RoundTrip(req)
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// Operation names a request to a registry, for metrics. None of them changes anything.
func Operation(req *http.Request) string {
	segments := strings.Split(req.URL.Path, "/")
	if req.URL.Path == "/v2/" {
		return "Ping"
	}
	if len(segments) > 4 && segments[1] == "v2" {
		switch kind := segments[len(segments)-2]; {
		case kind == "manifests" && req.Method == http.MethodHead:
			return "HeadManifest"
		case kind == "manifests":
			return "GetManifest"
		case kind == "blobs":
			return "GetBlob"
		case kind == "referrers":
			return "ListReferrers"
		}
	}
	return "Other" // a token, or a redirect to a blob
}

// Digest returns what a tag points to.
func (r *Repository) Digest(ctx context.Context, tag string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	if head, err := r.puller.Head(ctx, r.name.Tag(tag)); err == nil {
		return head.Digest.String(), nil
	}
	// Some registries refuse HEAD, or leave the digest out.
	manifest, err := r.puller.Get(ctx, r.name.Tag(tag))
	if err != nil {
		return "", plain(err)
	}
	if _, err := parseManifest(manifest.Manifest); err != nil {
		return "", err
	}
	return manifest.Digest.String(), nil
}

// Platforms returns an image index's Linux manifests by architecture, and nil for any other image.
func (r *Repository) Platforms(ctx context.Context, digest string) (map[string]string, error) {
	index, err := r.manifest(ctx, r.name.Digest(digest))
	if err != nil {
		return nil, err
	}
	var platforms map[string]string
	for _, entry := range index.Manifests {
		p := entry.Platform
		// Of an architecture's variants, every machine runs the plain one.
		if p == nil || entry.Digest.Hex == "" || p.OS != "linux" || p.Architecture == "" || (platforms[p.Architecture] != "" && p.Variant != "") {
			continue
		}
		if platforms == nil {
			platforms = map[string]string{}
		}
		platforms[p.Architecture] = entry.Digest.String()
	}
	return platforms, nil
}

// manifest is an image's manifest or an index.
type manifest struct {
	SchemaVersion int             `json:"schemaVersion"`
	Manifests     []v1.Descriptor `json:"manifests"`
	Layers        []v1.Descriptor `json:"layers"`
}

func (r *Repository) manifest(ctx context.Context, ref name.Reference) (manifest, error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	got, err := r.puller.Get(ctx, ref)
	if err != nil {
		return manifest{}, plain(err)
	}
	return parseManifest(got.Manifest)
}

func parseManifest(body []byte) (manifest, error) {
	var m manifest
	if json.Unmarshal(body, &m) != nil || m.SchemaVersion != 2 {
		return manifest{}, errors.New("the registry's answer is not an image manifest")
	}
	return m, nil
}

// statusError is a registry's refusal.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the registry answered %d %s", int(s), http.StatusText(int(s)))
}

// plain keeps only the cause of an error. A registry's text can echo a password,
// and a request ID or a local port would make each retry a change of status.
func plain(err error) error {
	var (
		refusal *transport.Error
		lookup  *net.DNSError
		network *net.OpError
		request *url.Error
	)
	switch {
	case errors.As(err, &refusal):
		return statusError(refusal.StatusCode)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the registry did not answer in %s", CallTimeout)
	case errors.As(err, &lookup):
		return fmt.Errorf("look up %s: %s", lookup.Name, lookup.Err)
	case errors.As(err, &network):
		return fmt.Errorf("reach the registry: %w", network.Err)
	case errors.As(err, &request):
		return fmt.Errorf("reach the registry: %w", request.Err)
	}
	// The library quotes a token reply that it cannot use.
	if text, _, found := strings.Cut(err.Error(), "\n"); found {
		return errors.New(strings.TrimSuffix(text, ":"))
	}
	return err
}
