package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/quintet-operators/quintet/shared/redact"
)

func TestASecretIsStruckInEveryEncoding(t *testing.T) {
	const secret = "p@ss/w<rd \"x\"\nmore"
	ctx := redact.Start(t.Context())
	redact.Add(ctx, secret, "p@ss/w", "tcp")
	asJSON, _ := json.Marshal(secret)
	for text, want := range map[string]string{
		secret:                    "[redacted]",
		string(asJSON):            `"[redacted]"`,
		fmt.Sprintf("%q", secret): `"[redacted]"`,
		url.PathEscape(secret):    "[redacted]",
		url.QueryEscape(secret):   "[redacted]",
		base64.StdEncoding.EncodeToString([]byte(secret)): "[redacted]",
		"dial tcp": "dial tcp",
	} {
		assert.Equal(t, want, redact.Text(ctx, text))
	}
}
