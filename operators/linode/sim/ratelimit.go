package sim

import (
	"math"
	"net/http"
	"strconv"
	"time"
)

// rateClass is a group of calls that share one of Linode's limits.
type rateClass struct {
	limit int
	per   time.Duration
}

var (
	instanceCreates = &rateClass{20, 15 * time.Second}
	pagedReads      = &rateClass{200, time.Minute}
	otherCalls      = &rateClass{1600, time.Minute}
)

type window struct {
	used int
	ends time.Time
}

// spend counts a call against its limit and reports the budget in the headers.
func (a *Account) spend(class *rateClass, header http.Header) error {
	if a.cloud.options.NoRateLimits {
		return nil
	}
	if class == nil {
		class = otherCalls
	}
	now, w := a.now(), a.windows[class]
	if w == nil || !now.Before(w.ends) {
		w = &window{ends: now.Add(class.per)}
		a.windows[class] = w
	}
	w.used++
	header.Set("X-RateLimit-Limit", strconv.Itoa(class.limit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(max(0, class.limit-w.used)))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(w.ends.Add(time.Second-1).Unix(), 10))
	header.Set("Retry-After", strconv.Itoa(int(math.Ceil(w.ends.Sub(now).Seconds()))))
	if w.used > class.limit {
		return &apiError{status: http.StatusTooManyRequests, Reason: "Too many requests"}
	}
	return nil
}
