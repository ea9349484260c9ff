package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"k8s.io/utils/clock"

	"github.com/quintet-operators/quintet/shared/external"
	"github.com/quintet-operators/quintet/shared/input"
)

const defaultRoot = "https://api.cloudscale.ch"

// WriteTimeout is the longest deadline of any call. A create can take over a minute under load.
const WriteTimeout = 2 * time.Minute

var timeouts = map[string]time.Duration{
	http.MethodGet: 10 * time.Second, http.MethodDelete: time.Minute, http.MethodPost: WriteTimeout, http.MethodPatch: WriteTimeout,
}

// Client speaks the REST API for any number of tokens.
type Client struct {
	http  *http.Client
	base  string
	clock clock.PassiveClock
}

// ParseRoot checks an API root, given with or without a trailing / or /v1. The empty one is cloudscale.ch's.
func ParseRoot(root string) (string, error) {
	root = input.URL(strings.TrimSuffix(cmp.Or(input.URL(root), defaultRoot), "/v1"))
	if _, err := input.BaseURL(root); err != nil {
		return "", fmt.Errorf("%w, such as %s", err, defaultRoot)
	}
	return root, nil
}

// New returns a client for a root that ParseRoot returned.
func New(httpClient *http.Client, root string, clock clock.PassiveClock) *Client {
	return &Client{http: httpClient, base: root + "/v1/", clock: clock}
}

type operationKey struct{}

// Operation names a request of this client for metrics and spans, such as create_server.
func Operation(req *http.Request) string {
	name, _ := req.Context().Value(operationKey{}).(string)
	return name
}

// endpoint is one path of the API, with the token for it.
type endpoint struct {
	*Client
	token, ifDenied string
	// Path tells a project's collections apart.
	Path, kind string
}

func (e endpoint) callOne(ctx context.Context, verb, method, id string, request, reply any) error {
	// These would name the collection, or another one, instead of a resource in it.
	if strings.Trim(id, ".") == "" || strings.Contains(id, "/") {
		return fmt.Errorf("%q is not the ID of a %s", id, strings.ReplaceAll(e.kind, "_", " "))
	}
	return e.call(ctx, verb, method, "/"+url.PathEscape(id), request, reply)
}

func (e endpoint) call(ctx context.Context, verb, method, suffix string, request, reply any) error {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, operationKey{}, verb+"_"+e.kind), timeouts[method])
	defer cancel()
	header := http.Header{"Authorization": {"Bearer " + e.token}, "Accept": {"application/json"}, "User-Agent": {"quintet-cloudscale-operator"}}
	var body []byte
	if request != nil {
		body, _ = json.Marshal(request) // A request holds only strings, numbers and flags.
		header.Set("Content-Type", "application/json")
	}
	req, err := http.NewRequestWithContext(ctx, method, e.base+e.Path+suffix, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = header
	answer, err := e.http.Do(req)
	if err != nil {
		return external.NoReply(err)
	}
	defer func() { _ = answer.Body.Close() }()
	switch body, err = io.ReadAll(answer.Body); {
	case err != nil:
		return external.NoReply(err)
	case answer.StatusCode < 200 || answer.StatusCode > 299:
		return e.failure(verb, method, answer, body)
	case reply != nil && json.Unmarshal(body, reply) != nil:
		return errMalformed
	}
	return nil
}
