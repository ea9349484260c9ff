package remote

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/quintet-operators/quintet/shared/driver"
	"github.com/quintet-operators/quintet/shared/status"
)

func TestOnlyWhatAWSWillNeverAcceptIsTerminal(t *testing.T) {
	const stalled, failed = driver.StateStalled, driver.StateFailed
	for _, c := range []struct {
		service, code, message string
		state                  driver.State
		reason                 string
	}{
		{"sqs", "InvalidAttributeName", "", stalled, status.InvalidSpec},
		{"sqs", "InvalidAttributeValue", "", stalled, status.InvalidSpec},
		{"sqs", "InvalidParameterValue", "", stalled, status.InvalidSpec},
		{"sqs", "InvalidParameterCombination", "", stalled, status.InvalidSpec},
		{"sns", "InvalidParameter", "", stalled, status.InvalidSpec},
		{"s3", "BucketAlreadyExists", "", stalled, status.Conflict},
		{"s3", "InvalidBucketName", "", stalled, status.InvalidSpec},
		{"s3", "PermanentRedirect", "", stalled, status.InvalidSpec},
		{"s3", "InvalidLocationConstraint", "", stalled, status.InvalidSpec},
		{"s3", "IllegalLocationConstraintException", "", stalled, status.InvalidSpec},
		{"s3", "MalformedXML", "", stalled, status.InvalidSpec},
		{"secretsmanager", "InvalidParameterException", "", stalled, status.InvalidSpec},

		{"sqs", "InvalidParameterValue", "Reason: Dead letter target does not exist.", failed, status.DependencyNotReady},
		{"sts", "InvalidParameterValue", "", failed, status.RemoteError},
		{"sns", "InvalidParameter", "Topic already exists with different tags", failed, status.Conflict},
		{"sns", "AuthorizationError", "", failed, status.CredentialsError},
		{"s3", "SlowDown", "", failed, status.RateLimited},
		{"s3", "MalformedPolicy", "", failed, status.RemoteError},
		{"secretsmanager", "InvalidRequestException", "", failed, status.RemoteError},
	} {
		err := fmt.Errorf("a step: %w", &Error{c.service, c.code, c.message, http.StatusBadRequest})
		outcome := driver.Classify(t.Context(), Classify(err))
		assert.Equal(t, []any{c.state, c.reason}, []any{outcome.State, outcome.Reason}, "%+v", c)
	}
}

func TestOnlyAClearRefusalRulesOutThatAWSActed(t *testing.T) {
	for code, refused := range map[int]bool{200: false, 301: true, 400: true, 408: false, 409: true, 500: false} {
		assert.Equal(t, refused, Refused(&Error{status: code}), code)
	}
	assert.False(t, Refused(http.ErrHandlerTimeout))
}
