// Package sim simulates open-source Unleash servers, releases 6 and 7, over their HTTP API.
// The contract tests of the operator's client run against it and against real servers alike.
package sim

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

const (
	defaultVersion    = "7.6.5"
	defaultTokenLimit = 2000
	// A real server caches tokens, so a deleted one works for this much longer.
	tokenCacheTime = time.Minute
)

// Fleet is any number of servers behind one handler, told apart by the request's host.
// It can therefore stand in for an HTTP proxy.
type Fleet struct {
	clock clock.PassiveClock

	mu      sync.Mutex
	servers map[string]*Server
}

// New returns a fleet without servers.
func New(clock clock.PassiveClock) *Fleet {
	return &Fleet{clock: clock, servers: map[string]*Server{}}
}

// Options are the settings that a server starts with.
type Options struct {
	// AdminKey is INIT_ADMIN_API_TOKENS. It counts only while the database has no token at all.
	AdminKey string
	// Version is the release, 7.6.5 by default.
	Version string
	// EnterpriseVersion is reported beside Version, and changes nothing else.
	EnterpriseVersion string
	// BasePath is the prefix of all routes, such as /flags.
	BasePath string
	// TokenLimit is the most tokens that the server holds, 2,000 by default.
	TokenLimit int
}

// Start starts the server at a host, or restarts it on the database that it had.
func (f *Fleet) Start(host string, options Options) *Server {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.servers[host] == nil {
		f.servers[host] = newServer(f.clock)
	}
	f.servers[host].start(options)
	return f.servers[host]
}

// Server returns the server at a host, or nil.
func (f *Fleet) Server(host string) *Server {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.servers[host]
}

// Hosts lists the hosts that have a server, in order.
func (f *Fleet) Hosts() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Sorted(maps.Keys(f.servers))
}

// ServeHTTP answers as the server at the request's host, or with 502 if there is none.
func (f *Fleet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	server := f.Server(r.Host)
	if server == nil {
		http.Error(w, "no server runs at "+r.Host, http.StatusBadGateway)
		return
	}
	server.serve(w, r)
}

// Token is an API token as the server lists it.
type Token struct {
	Secret      string     `json:"secret"`
	Name        string     `json:"tokenName"`
	Type        string     `json:"type"`
	Environment string     `json:"environment"`
	Projects    []string   `json:"projects"`
	CreatedAt   time.Time  `json:"createdAt"`
	ExpiresAt   *time.Time `json:"expiresAt"`
}

// Server is one Unleash server and its database.
type Server struct {
	clock  clock.PassiveClock
	routes http.Handler

	mu        sync.Mutex
	options   Options
	tokens    []Token
	cached    []Token // deleted, and expiring when the cache forgets them
	projects  []string
	flags     []*flag
	intercept func(http.ResponseWriter, *http.Request) bool
	requests  int
}

func newServer(clock clock.PassiveClock) *Server {
	s := &Server{clock: clock, projects: []string{"default"}}
	s.routes = s.newRoutes()
	return s
}

func (s *Server) start(options Options) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if options.Version == "" {
		options.Version = defaultVersion
	}
	if options.TokenLimit == 0 {
		options.TokenLimit = defaultTokenLimit
	}
	s.options, s.cached = options, nil
	if len(s.tokens) == 0 && options.AdminKey != "" {
		s.store(Token{Secret: options.AdminKey, Name: "admin", Type: typeAdmin, Environment: "*", Projects: []string{"*"}})
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests++
	intercept := s.intercept
	s.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	http.StripPrefix(s.options.BasePath, s.routes).ServeHTTP(w, r)
}

// Tokens lists the client and frontend tokens, oldest first.
func (s *Server) Tokens() []Token {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.tokens), func(t Token) bool { return t.Type == typeAdmin })
}

// Requests counts the requests that reached the server.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// PutToken stores a token as someone else would, in place of any with the same secret.
// It makes up the secret if there is none.
func (s *Server) PutToken(token Token) Token {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(token.Secret)
	return s.store(token)
}

// DeleteToken deletes a token as someone else would. It stops working at once.
func (s *Server) DeleteToken(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(secret)
}

// AddProject adds a project, which only the enterprise edition can.
func (s *Server) AddProject(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.projects = append(s.projects, name)
}

// Intercept shows each request to a function first, which returns true if it has answered. Nil removes it.
func (s *Server) Intercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// Fail answers with a status to requests whose method and path start with prefix, such as "POST /api/admin".
// The error repeats the path and the caller's token, to show whether they leak. Intercept(nil) ends it.
func (s *Server) Fail(prefix string, status int) {
	s.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasPrefix(r.Method+" "+r.URL.Path, prefix) {
			return false
		}
		writeError(w, status, "UnknownError", "cannot serve "+r.URL.Path+" to "+r.Header.Get("Authorization"))
		return true
	})
}

func (s *Server) isRelease6() bool { return strings.HasPrefix(s.options.Version, "6.") }
