package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

var (
	// Unleash answers 200 with its user interface to any path outside /api, so a wrong URL looks like this.
	errNotUnleash = errors.New("the reply is not the JSON of an Unleash API: check the URL")
	errTooLarge   = errors.New("the reply is larger than the limit of 10 MiB")
)

// APIError is a server's answer other than success.
type APIError struct {
	Status  int
	Message string
}

func (e *APIError) Error() string {
	answer := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Status, http.StatusText(e.Status)))
	if e.Message == "" {
		return answer
	}
	return answer + ": " + e.Message
}

// Refused reports whether the server definitely did not act.
func (e *APIError) Refused() bool {
	return e.Status < http.StatusInternalServerError && e.Status != http.StatusRequestTimeout
}

// IsUnauthorized reports whether a server did not accept the token of a request.
func IsUnauthorized(err error) bool {
	return hasStatus(err, http.StatusUnauthorized) || hasStatus(err, http.StatusForbidden)
}

// IsRejected reports whether a server found fault with the content of a request.
func IsRejected(err error) bool { return hasStatus(err, http.StatusBadRequest) }

// IsRateLimited reports whether a server asked for fewer requests.
func IsRateLimited(err error) bool { return hasStatus(err, http.StatusTooManyRequests) }

// IsRefused reports whether a request definitely had no effect.
func IsRefused(err error) bool {
	apiErr, ok := errors.AsType[*APIError](err)
	return ok && apiErr.Refused()
}

func hasStatus(err error, status int) bool {
	apiErr, ok := errors.AsType[*APIError](err)
	return ok && apiErr.Status == status
}

// newAPIError keeps the server's explanation without its error ID, which differs on every retry.
func newAPIError(status int, body []byte, secrets []string) *APIError {
	var reply struct {
		Message string `json:"message"`
		Details []struct {
			Message string `json:"message"`
		} `json:"details"`
	}
	_ = json.Unmarshal(body, &reply) // A proxy's page explains nothing that the status does not.
	message := reply.Message
	if len(reply.Details) > 0 && reply.Details[0].Message != "" {
		message = reply.Details[0].Message
	}
	for _, secret := range secrets {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "[redacted]")
		}
	}
	return &APIError{Status: status, Message: message}
}

// withoutAddresses drops from a transport's error the URL, which can hold a token,
// and the local port, which would make each retry a new message.
func withoutAddresses(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %s: %w", Timeout, context.DeadlineExceeded)
	}
	if dnsErr, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("cannot resolve %s", dnsErr.Name)
	}
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return opErr.Err
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
