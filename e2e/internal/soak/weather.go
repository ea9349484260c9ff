package soak

import (
	"bytes"
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"time"
)

// What a cloud can do to a call.
const (
	throttled    = "429"
	failedBefore = "5xx before acting"
	failedAfter  = "5xx after acting"
	slow         = "slow answer"
	cut          = "cut reply"
	silent       = "no answer"
)

var cloudFaults = []string{throttled, failedBefore, failedAfter, slow, cut, silent}

const (
	// The shares of calls that meet a fault. More would leave little time in which anything gets made.
	readRisk, writeRisk = 0.04, 0.15
	// A silent cloud hangs up after this, which is past the operators' shortest deadlines.
	longestSilence = 12 * time.Second
)

// weather stands before one operator's simulators during the storm.
type weather struct {
	storm  context.Context
	isRead func(*http.Request) bool
	note   func(fault, call string)

	// isCreate and spring belong to the trap. spring is nil unless it is set.
	isCreate func(*http.Request, []byte) bool

	mu            sync.Mutex
	spring        func(*http.Request)
	random        *rand.Rand
	reads, writes deck
	// owed lists faults that have yet to strike, once the time is up. They take the next calls.
	owed []string
}

func newWeather(storm context.Context, random *rand.Rand) *weather {
	return &weather{
		storm: storm, random: random,
		reads: deck{all: []string{throttled, failedBefore, slow, cut, silent}}, writes: deck{all: cloudFaults},
	}
}

// trap has spring called after the cloud has acted on the next create, whose reply is then dropped.
func (w *weather) trap(spring func(*http.Request)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.spring = spring
}

func (w *weather) owe(faults []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.owed = faults
}

// forecast is the fate of one call. chance is uniform in [0, 1), for the fault's details.
type forecast struct {
	fault  string
	spring func(*http.Request)
	chance float64
}

func (w *weather) draw(read, create bool) forecast {
	w.mu.Lock()
	defer w.mu.Unlock()
	f := forecast{chance: w.random.Float64()}
	switch risk := w.random.Float64(); {
	case w.storm.Err() != nil:
	case create && w.spring != nil:
		f.spring, w.spring = w.spring, nil
	case len(w.owed) > 0 && (!read || w.owed[0] != failedAfter):
		f.fault, w.owed = w.owed[0], w.owed[1:]
	case read && risk < readRisk:
		f.fault = w.reads.deal(w.random)
	case !read && risk < writeRisk:
		f.fault = w.writes.deal(w.random)
	}
	return f
}

func (w *weather) front(reply http.ResponseWriter, r *http.Request, simulator http.Handler) {
	read := w.isRead(r)
	// With the body in hand, a slow call still lands after its sender has died.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	f := w.draw(read, !read && w.isCreate(r, body))
	if f.spring != nil {
		simulator.ServeHTTP(httptest.NewRecorder(), r)
		f.spring(r)
		panic(http.ErrAbortHandler)
	}
	if f.fault != "" {
		w.note(f.fault, describe(r, body))
	}
	w.answer(f, reply, r, simulator)
}

func (w *weather) answer(f forecast, reply http.ResponseWriter, r *http.Request, simulator http.Handler) {
	statuses := []int{http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	status := statuses[int(f.chance*float64(len(statuses)))]
	switch f.fault {
	case throttled:
		reply.Header().Set("Retry-After", "1")
		http.Error(reply, "Too Many Requests", http.StatusTooManyRequests)
	case failedAfter:
		simulator.ServeHTTP(httptest.NewRecorder(), r)
		fallthrough
	case failedBefore:
		http.Error(reply, http.StatusText(status), status)
	case slow:
		sleep(w.storm, time.Second+time.Duration(f.chance*float64(3*time.Second)))
		simulator.ServeHTTP(reply, r)
	case cut:
		cutShort(reply, r, simulator, f.chance)
	case silent:
		select {
		case <-r.Context().Done():
		case <-w.storm.Done():
		case <-time.After(longestSilence):
		}
		panic(http.ErrAbortHandler)
	default:
		simulator.ServeHTTP(reply, r)
	}
}

func cutShort(reply http.ResponseWriter, r *http.Request, simulator http.Handler, share float64) {
	whole := httptest.NewRecorder()
	simulator.ServeHTTP(whole, r)
	if size := whole.Body.Len(); size > 0 && r.Method != http.MethodHead {
		maps.Copy(reply.Header(), whole.Header())
		reply.Header().Set("Content-Length", strconv.Itoa(size))
		reply.WriteHeader(whole.Code)
		// The connection is about to be dropped anyway.
		_, _ = reply.Write(whole.Body.Bytes()[:int(share*float64(size))])
		_ = http.NewResponseController(reply).Flush()
	}
	panic(http.ErrAbortHandler)
}

func describe(r *http.Request, body []byte) string {
	return r.Method + " " + r.Host + r.URL.RequestURI() + " " + r.Header.Get("X-Amz-Target") + " " + strconv.Quote(string(body[:min(len(body), 160)]))
}
