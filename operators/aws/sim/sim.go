// Package sim simulates SQS, SNS, S3, Secrets Manager and STS over their real protocols.
//
// One handler serves them all. As in AWS, a request's signature names its service and region,
// and its access key decides the account. Signatures are not verified.
package sim

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"

	"golang.org/x/time/rate"
	"k8s.io/utils/clock"
)

// Account owns every access key that STS did not hand out.
const Account = "123456789012"

const maxRequestBytes = 1 << 20

// Behavior turns on or off the habits of AWS that get in the way of some tests.
type Behavior struct {
	// Lag makes SQS as slow as its reference allows: a new queue is missing for a second,
	// and a change or deletion does not show for a minute.
	Lag bool
	// NoRateLimits lifts SNS's limits on tag and list calls.
	NoRateLimits bool
	// ConfirmSubscriptions stands in for recipients, who confirm each subscription at once.
	ConfirmSubscriptions bool
	// DropBucketTags ignores the tags in CreateBucket, as some S3-compatible servers do.
	DropBucketTags bool
}

// Call is one request, as AWS understood it.
type Call struct {
	Service, Action string
	Account, Region string
}

// AWS is the simulator. It is safe for concurrent use.
type AWS struct {
	clock clock.PassiveClock

	mu        sync.Mutex
	behavior  Behavior
	resources map[string]*resource // by ARN
	deleted   map[string]*resource // queues whose names are not free yet
	sessions  map[string]string    // account by access key
	limiters  map[string]*rate.Limiter
	failures  map[string]*apiError // by action
	observe   func(Call)
	serial    int
}

// New returns an empty AWS.
func New(clock clock.PassiveClock) *AWS {
	return &AWS{
		clock:     clock,
		resources: map[string]*resource{},
		deleted:   map[string]*resource{},
		sessions:  map[string]string{},
		limiters:  map[string]*rate.Limiter{},
		failures:  map[string]*apiError{},
		observe:   func(Call) {},
	}
}

// Behave replaces the simulator's behavior.
func (a *AWS) Behave(b Behavior) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.behavior = b
}

// Observe has f called before each request is handled. f must not call the simulator.
func (a *AWS) Observe(f func(Call)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.observe = f
}

// Refuse answers every call of an action with an error, until allow is called.
func (a *AWS) Refuse(action, code, message string) (allow func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.failures[action] = refusal(code, "%s", message)
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.failures, action)
	}
}

// request is a call with its payload.
type request struct {
	Call
	http *http.Request
	body []byte
}

func (r *request) arn(resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", r.Service, r.Region, r.Account, resource)
}

type apiError struct {
	status        int
	code, message string
}

func refusal(code, format string, args ...any) *apiError {
	return &apiError{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func (e *apiError) withStatus(status int) *apiError {
	e.status = status
	return e
}

var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/([^/]+)/aws4_request`)

// ServeHTTP answers one call.
func (a *AWS) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()

	// Only the exchange of a web identity token is unsigned.
	r := &request{Call: Call{Service: "sts"}, http: req, body: body}
	if scope := credentialScope.FindStringSubmatch(req.Header.Get("Authorization")); scope != nil {
		r.Account, r.Region, r.Service = a.accountOf(scope[1]), scope[2], scope[3]
	}
	w.Header().Set("X-Amzn-Requestid", a.uuid())
	switch r.Service {
	case "sqs":
		serveJSON(a, w, r, a.sqs)
	case "secretsmanager":
		serveJSON(a, w, r, a.secretsManager)
	case "sns":
		a.serveQuery(w, r, a.sns)
	case "sts":
		a.serveQuery(w, r, a.sts)
	case "s3":
		a.serveS3(w, r)
	default:
		http.Error(w, "service "+r.Service+" is not simulated", http.StatusNotImplemented)
	}
}

// admit reports a call and applies any refusal that was set for it.
func (a *AWS) admit(r *request) *apiError {
	a.observe(r.Call)
	return a.failures[r.Action]
}

// throttled spends one of the calls a second that an account has in a region.
func (a *AWS) throttled(r *request, perSecond int) bool {
	key := r.arn(r.Action)
	if a.limiters[key] == nil {
		a.limiters[key] = rate.NewLimiter(rate.Limit(perSecond), perSecond)
	}
	return !a.behavior.NoRateLimits && !a.limiters[key].AllowN(a.clock.Now(), 1)
}

func (a *AWS) next() int {
	a.serial++
	return a.serial
}

func (a *AWS) uuid() string { return fmt.Sprintf("00000000-0000-4000-8000-%012x", a.next()) }
