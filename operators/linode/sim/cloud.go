// Package sim simulates the parts of Linode that the operator uses, over their
// real protocols. It shares no types with the client, so that it cannot share
// the client's mistakes.
package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

// Options say how long Linode's jobs take and which limits apply. The zero
// value finishes every job at once and enforces the rate limits.
type Options struct {
	// Provision, Boot and Disk are the durations of an instance's jobs.
	Provision, Boot, Disk time.Duration
	// Detach is how long a deleted instance lingers in its VPC subnet.
	Detach time.Duration
	// NoRateLimits lifts the rate limits.
	NoRateLimits bool
}

// Cloud is the Linode API. Each token has an account of its own, made on first use.
type Cloud struct {
	clock   clock.PassiveClock
	options Options
	routes  *http.ServeMux

	mu       sync.Mutex
	accounts map[string]*Account
	revoked  map[string]bool
	lastID   int
}

// New returns a cloud with nothing in it.
func New(clock clock.PassiveClock, options Options) *Cloud {
	return &Cloud{
		clock:    clock,
		options:  options,
		routes:   newRoutes(),
		accounts: map[string]*Account{},
		revoked:  map[string]bool{},
		lastID:   1000,
	}
}

// Account returns the account that a token opens.
func (c *Cloud) Account(token string) *Account {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.account(token)
}

func (c *Cloud) account(token string) *Account {
	if c.accounts[token] == nil {
		c.accounts[token] = newAccount(c)
	}
	return c.accounts[token]
}

// Rotate revokes a token and lets another open its account.
func (c *Cloud) Rotate(old, replacement string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.accounts[replacement] = c.account(old)
	delete(c.accounts, old)
	c.revoked[old] = true
}

// Resources names everything in every account, as sorted "kind label" lines.
func (c *Cloud) Resources() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var all []string
	for _, a := range c.accounts {
		all = append(all, a.resources()...)
	}
	slices.Sort(all)
	return all
}

// ServeHTTP answers a request to /v4 or /v4beta.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	if err != nil {
		reply(w, nil, invalid("", "Request body is too large"))
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	token := strings.TrimSpace(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer"))
	call := c.route(r, body)
	if c.revoked[token] || (token == "" && !call.public) {
		reply(w, nil, &apiError{status: http.StatusUnauthorized, Reason: "Invalid Token"})
		return
	}
	account := c.account(token)
	var result any
	if err = account.spend(call.class, w.Header()); err == nil {
		result, err = account.serve(call)
	}
	account.calls = append(account.calls, Call{Route: call.name, Status: reply(w, result, err)})
}

// Call is one request that an account received.
type Call struct {
	// Route is the method and path pattern, such as "POST linode/instances/{id}/boot".
	Route  string
	Status int
}

// Account is one customer's resources. What its methods return are copies.
type Account struct {
	cloud *Cloud

	instances       table[Instance]
	firewalls       table[Firewall]
	nodeBalancers   table[NodeBalancer]
	vpcs            table[VPC]
	placementGroups table[PlacementGroup]
	privateImages   map[string]bool
	networkHelper   bool

	windows map[*rateClass]*window
	calls   []Call
}

func newAccount(c *Cloud) *Account {
	return &Account{
		cloud:           c,
		instances:       table[Instance]{},
		firewalls:       table[Firewall]{},
		nodeBalancers:   table[NodeBalancer]{},
		vpcs:            table[VPC]{},
		placementGroups: table[PlacementGroup]{},
		privateImages:   map[string]bool{},
		networkHelper:   true,
		windows:         map[*rateClass]*window{},
	}
}

func (a *Account) serve(call *request) (any, error) {
	a.finishJobs()
	return call.handle(a, call)
}

func (a *Account) now() time.Time { return a.cloud.clock.Now() }

func (a *Account) newID() int {
	a.cloud.lastID++
	return a.cloud.lastID
}

// ByHand makes an API call as a person would in the console: it is neither
// logged nor rate limited. The path has no version, and the body is JSON. It
// returns the ID in the reply, if there is one.
func (a *Account) ByHand(method, path, body string) (int, error) {
	defer a.lock()()
	result, err := a.serve(a.cloud.route(httptest.NewRequest(method, "/v4/"+path, nil), []byte(body)))
	if err != nil {
		return 0, fmt.Errorf("%s %s: %w", method, path, err)
	}
	return copyAs[struct{ ID int }](result).ID, nil
}

// Calls returns the requests received so far.
func (a *Account) Calls() []Call {
	defer a.lock()()
	return slices.Clone(a.calls)
}

// Resources names everything in the account, as sorted "kind label" lines.
func (a *Account) Resources() []string {
	defer a.lock()()
	return a.resources()
}

func (a *Account) resources() []string {
	var all []string
	for _, i := range a.instances {
		all = append(all, "instance "+i.Label)
	}
	for _, f := range a.firewalls {
		all = append(all, "firewall "+f.Label)
	}
	for _, n := range a.nodeBalancers {
		all = append(all, "nodebalancer "+n.Label)
	}
	for _, v := range a.vpcs {
		all = append(all, "vpc "+v.Label)
	}
	for _, g := range a.placementGroups {
		all = append(all, "placement-group "+g.Label)
	}
	slices.Sort(all)
	return all
}

// lock takes the cloud's lock, brings the account up to the present and returns the unlock.
func (a *Account) lock() func() {
	a.cloud.mu.Lock()
	a.finishJobs()
	return a.cloud.mu.Unlock
}

// apiError is one entry of Linode's error reply.
type apiError struct {
	status int
	Field  string `json:"field,omitempty"`
	Reason string `json:"reason"`
}

func (e *apiError) Error() string { return fmt.Sprintf("%d %s: %s", e.status, e.Field, e.Reason) }

func invalid(field, format string, args ...any) error {
	return &apiError{status: http.StatusBadRequest, Field: field, Reason: fmt.Sprintf(format, args...)}
}

func notFound() error { return &apiError{status: http.StatusNotFound, Reason: "Not found"} }

// reply writes a result or an error, and returns the status.
func reply(w http.ResponseWriter, result any, err error) int {
	status := http.StatusOK
	if refusal, ok := errors.AsType[*apiError](err); ok {
		status, result = refusal.status, map[string]any{"errors": []*apiError{refusal}}
	}
	if result == nil {
		result = struct{}{}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result) // The client has gone.
	return status
}

// copyAs converts between the simulator's own types through their wire form.
func copyAs[T any](from any) (to T) {
	var wire bytes.Buffer
	if err := errors.Join(json.NewEncoder(&wire).Encode(from), json.NewDecoder(&wire).Decode(&to)); err != nil {
		panic(err)
	}
	return to
}

// timestamp is Linode's time format: UTC with no zone.
func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05") }
