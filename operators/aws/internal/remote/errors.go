package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

// Error is an answer from AWS. Its text has no request ID, so a repeat reads the same.
type Error struct {
	service, code, message string
	status                 int
}

func (e *Error) Error() string { return e.code + ": " + e.message }

// Refused reports whether AWS certainly did not act.
func (e *Error) Refused() bool {
	return e.status >= http.StatusMultipleChoices && e.status < http.StatusInternalServerError && e.status != http.StatusRequestTimeout
}

// Refused reports whether err is an answer by which AWS certainly did not act.
func Refused(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Refused()
}

// Is reports whether err is an answer with one of the codes.
func Is(err error, codes ...string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, e.code)
}

// Ignore returns nil for an answer with one of the codes, and otherwise err.
func Ignore(err error, codes ...string) error {
	if Is(err, codes...) {
		return nil
	}
	return err
}

// IsDuplicate reports whether a create was refused because the name is taken in this account.
func IsDuplicate(err error) bool {
	return Is(err, "QueueAlreadyExists", "QueueNameExists", "BucketAlreadyOwnedByYou", "ResourceExistsException") ||
		Is(err, "InvalidParameter") && strings.Contains(err.Error(), "already exists") // SNS has no code for it
}

// Incomplete is the error for a reply that parses but lacks what the operation always returns.
func Incomplete(operation string) error {
	return fmt.Errorf("the reply to %s is incomplete; is the endpoint an AWS API?", operation)
}

var (
	terminalCodes = map[string][]string{
		"sqs":            {"InvalidAttributeName", "InvalidAttributeValue", "InvalidParameterValue", "InvalidParameterCombination"},
		"sns":            {"InvalidParameter"},
		"secretsmanager": {"InvalidParameterException"},
		"s3": {
			"BucketAlreadyExists", "InvalidBucketName", "PermanentRedirect",
			"InvalidLocationConstraint", "IllegalLocationConstraintException", "MalformedXML",
		},
	}
	credentialCodes = []string{
		"AccessDenied", "AccessDeniedException", "AuthorizationError", "ExpiredToken", "ExpiredTokenException", "InvalidAccessKeyId",
		"InvalidClientTokenId", "InvalidSignatureException", "SignatureDoesNotMatch", "UnrecognizedClientException",
	}
)

// Classify gives an error from AWS its outcome: terminal if AWS will never accept the
// request, else recoverable with the closest reason. Other errors pass unchanged.
func Classify(err error) error {
	if _, incomplete := errors.AsType[smithy.InvalidParamsError](err); incomplete {
		return driver.Terminal(status.InvalidSpec, err)
	}
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	_, throttled := retry.DefaultThrottleErrorCodes[e.code]
	switch {
	case strings.Contains(e.message, "Dead letter target does not exist"), e.service == "sns" && e.code == "NotFound":
		return driver.Failed(status.DependencyNotReady, err)
	case throttled, e.code == "Throttled", e.status == http.StatusTooManyRequests:
		return driver.Failed(status.RateLimited, err)
	case e.code == "BucketAlreadyExists":
		return driver.Terminal(status.Conflict, err)
	case IsDuplicate(err):
		return driver.Failed(status.Conflict, err)
	case slices.Contains(terminalCodes[e.service], e.code):
		return driver.Terminal(status.InvalidSpec, err)
	case slices.Contains(credentialCodes, e.code), e.status == http.StatusUnauthorized, e.status == http.StatusForbidden:
		return driver.Failed(status.CredentialsError, err)
	}
	return err
}

func simplifyErrors(service string) func(*middleware.Stack) error {
	simplify := func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleInitialize(ctx, in)
		err = plain(err)
		if e, ok := errors.AsType[*Error](err); ok {
			e.service = service
		}
		return out, metadata, err
	}
	return func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("SimplifyErrors", simplify), middleware.Before)
	}
}

// Services that pass on another's error quote its request ID.
var requestID = regexp.MustCompile(`(?i)[;,]? ?\b(extended )?request ?id: ?[\w+/=-]+`)

// plain strips the SDK's wrapping, whose text differs from one try to the next.
func plain(err error) error {
	response, answered := errors.AsType[*smithyhttp.ResponseError](err)
	if !answered {
		return err
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return &Error{code: api.ErrorCode(), message: requestID.ReplaceAllString(api.ErrorMessage(), ""), status: response.HTTPStatusCode()}
	}
	if _, ok := errors.AsType[*smithy.DeserializationError](err); ok {
		return &Error{code: "UnreadableReply", message: fmt.Sprintf("HTTP %d with a body that is not the API's", response.HTTPStatusCode()), status: response.HTTPStatusCode()}
	}
	return response.Err
}
