package bench

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const cloudLatency = 50 * time.Millisecond

// cloudFront counts and delays the calls to the simulators, and breaks those of some tenants.
type cloudFront struct {
	latency time.Duration
	isRead  func(*http.Request) bool

	calls, mutations atomic.Int64
	// struck counts the calls that met a fault.
	struck atomic.Int64
	// faults maps a tenant to the handler that answers for it.
	faults sync.Map
}

func (c *cloudFront) serve(w http.ResponseWriter, r *http.Request, simulator http.Handler) {
	if c.calls.Add(1); !c.isRead(r) {
		c.mutations.Add(1)
	}
	time.Sleep(c.latency)
	body, _ := io.ReadAll(r.Body) // The simulator refuses a body that was cut short.
	r.Body = io.NopCloser(bytes.NewReader(body))
	for tenant, fault := range c.faults.Range {
		if strings.Contains(r.Host+r.URL.Path+r.Header.Get("Authorization")+string(body), tenant.(string)) {
			c.struck.Add(1)
			simulator = fault.(http.HandlerFunc)
		}
	}
	simulator.ServeHTTP(w, r)
}

func throttle(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Retry-After", "1")
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusTooManyRequests)
	_, _ = io.WriteString(w, `{"__type":"ThrottlingException","message":"Too many requests"}`)
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
