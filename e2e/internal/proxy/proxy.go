// Package proxy is an HTTP proxy that never dials. It hands requests for known hosts to
// simulators in this process, ends TLS with its own authority, and refuses every other host.
package proxy

import (
	"crypto/tls"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Proxy is the handler that HTTP_PROXY and HTTPS_PROXY point at.
type Proxy struct {
	authority *authority

	mu      sync.Mutex
	routes  map[string]http.Handler
	refused map[string]bool
}

// New returns a proxy with a new authority and no routes.
func New() (*Proxy, error) {
	authority, err := newAuthority()
	if err != nil {
		return nil, err
	}
	return &Proxy{authority: authority, routes: map[string]http.Handler{}, refused: map[string]bool{}}, nil
}

// Certificate returns the authority's certificate as PEM.
func (p *Proxy) Certificate() []byte { return p.authority.pem }

// Route serves a host on every port. "*.example.com" stands for all names under example.com.
// A nil handler removes the route.
func (p *Proxy) Route(host string, handler http.Handler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if handler == nil {
		delete(p.routes, hostname(host))
		return
	}
	p.routes[hostname(host)] = handler
	delete(p.refused, hostname(host))
}

// Refused lists the hosts that were asked for and have no route.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.refused))
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler := p.lookUp(hostname(r.Host))
	switch {
	case handler == nil:
		http.Error(w, "no simulator serves "+r.Host, http.StatusBadGateway)
	case r.Method == http.MethodConnect:
		p.tunnel(w, hostname(r.Host))
	default:
		// A server sees the path alone, not the absolute URL that a proxy gets.
		r = r.Clone(r.Context())
		r.URL.Scheme, r.URL.Host = "", ""
		r.RequestURI = r.URL.RequestURI()
		handler.ServeHTTP(w, r)
	}
}

func (p *Proxy) lookUp(host string) http.Handler {
	p.mu.Lock()
	defer p.mu.Unlock()
	if handler := p.routes[host]; handler != nil {
		return handler
	}
	for _, parent, ok := strings.Cut(host, "."); ok; _, parent, ok = strings.Cut(parent, ".") {
		if handler := p.routes["*."+parent]; handler != nil {
			return handler
		}
	}
	p.refused[host] = true
	return nil
}

// tunnel answers CONNECT and then plays the TLS server itself, until the client hangs up.
func (p *Proxy) tunnel(w http.ResponseWriter, host string) {
	certificate, err := p.authority.issue(host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// A failed write shows as a failed handshake, which closes the connection.
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	secured := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{certificate}})
	_ = server.Serve(&oneConnection{conn: secured, addr: conn.LocalAddr()})
}

// oneConnection is a listener that accepts once. The server goes on serving that connection.
type oneConnection struct {
	conn net.Conn
	addr net.Addr
}

func (l *oneConnection) Accept() (net.Conn, error) {
	conn := l.conn
	if l.conn = nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.addr }

func hostname(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		hostPort = host
	}
	return strings.ToLower(strings.Trim(hostPort, "[]."))
}
