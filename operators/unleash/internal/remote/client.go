// Package remote talks to Unleash servers and to Google Pub/Sub.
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
)

const (
	// Timeout bounds each call to a server.
	Timeout = 10 * time.Second

	maxReply       = 10 << 20
	statisticsPath = "/api/admin/instance-admin/statistics"
	tokensPath     = "/api/admin/api-tokens"
	clientPath     = "/api/client/features"
	frontendPath   = "/api/frontend"
)

// Client uses the admin API of one server.
type Client struct {
	http     http.Client
	url      string
	adminKey string
}

// New returns a client for the server at a URL that has no /api and no final slash.
func New(httpClient *http.Client, url, adminKey string) *Client {
	c := &Client{http: *httpClient, url: url, adminKey: adminKey}
	// A redirect would carry the admin key to an address that it does not belong to.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c
}

// URL is the server's address.
func (c *Client) URL() string { return c.url }

// Operation names a request for metrics and traces. The path cannot: it may hold a token.
func Operation(r *http.Request) string {
	switch path := r.URL.Path; {
	case r.Method == http.MethodPost:
		return "CreateToken"
	case r.Method == http.MethodDelete:
		return "DeleteToken"
	case strings.HasSuffix(path, statisticsPath):
		return "GetStatistics"
	case strings.HasSuffix(path, clientPath), strings.HasSuffix(path, frontendPath):
		return "GetFlags"
	default:
		return "ListTokens"
	}
}

// Version returns the server's version. Success shows that the server, its database and the admin key all work.
func (c *Client) Version(ctx context.Context) (string, error) {
	var statistics struct {
		OSS        string `json:"versionOSS"`
		Enterprise string `json:"versionEnterprise"`
	}
	if err := c.call(ctx, request{method: http.MethodGet, path: statisticsPath, reply: &statistics}); err != nil {
		return "", fmt.Errorf("read the statistics: %w", err)
	}
	// The version ends up in a status and a metric's label.
	version := cmp.Or(statistics.Enterprise, statistics.OSS)
	if version == "" || len(version) > 128 {
		return "", fmt.Errorf("read the statistics: %w", errNotUnleash)
	}
	return version, nil
}

type request struct {
	method, path string
	// item ends the path.
	item string
	// token replaces the admin key.
	token       string
	body, reply any
}

func (c *Client) call(ctx context.Context, r request) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	req, err := c.newRequest(ctx, r)
	if err != nil {
		return withoutAddresses(err)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return withoutAddresses(err)
	}
	defer func() { _ = resp.Body.Close() }()

	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case err != nil:
		return withoutAddresses(err)
	case len(body) > maxReply:
		return errTooLarge
	case resp.StatusCode/100 != 2:
		return newAPIError(resp.StatusCode, body, c.secretsOf(r))
	case r.reply != nil && json.Unmarshal(body, r.reply) != nil:
		return errNotUnleash
	case r.reply == nil && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") && len(body) > 0:
		return errNotUnleash
	}
	return nil
}

func (c *Client) newRequest(ctx context.Context, r request) (*http.Request, error) {
	address := c.url + r.path
	if r.item != "" {
		address += "/" + url.PathEscape(r.item)
	}
	var body bytes.Buffer
	if r.body != nil {
		if err := json.NewEncoder(&body).Encode(r.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, address, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", cmp.Or(r.token, c.adminKey))
	req.Header.Set("Accept", "application/json")
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}

// secretsOf lists what a server's error may repeat and we must not.
func (c *Client) secretsOf(r request) []string {
	secrets := []string{c.adminKey, r.token}
	if r.method == http.MethodDelete {
		secrets = append(secrets, r.item, url.PathEscape(r.item))
	}
	return secrets
}
