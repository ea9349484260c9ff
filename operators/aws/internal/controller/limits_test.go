package controller_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/quintet-operators/quintet/shared/status"
)

func sending(size int) http.HandlerFunc {
	return func(rw http.ResponseWriter, _ *http.Request) { _, _ = rw.Write(make([]byte, size)) }
}

func TestAHugeReplyToACredentialExchangeNamesItsLimit(t *testing.T) {
	token := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(token, []byte("a-projected-token"), 0o600))
	for name, value := range pairs("AWS_ACCESS_KEY_ID", "", "AWS_SECRET_ACCESS_KEY", "", "AWS_WEB_IDENTITY_TOKEN_FILE", token, "AWS_ROLE_ARN", otherRole) {
		t.Setenv(name, value)
	}
	w, q := withAWS(suite.World(t)), newQueue("q")
	w.Serve("sts."+region+".amazonaws.com", sending(1<<20+1))
	w.Create(q)
	w.Reconcile(q)
	w.RequireReconciling(q, status.CredentialsError, "limit of 1 MiB")
}

func TestAHugeReplyFromAServiceNamesItsLimit(t *testing.T) {
	w, q := newWorld(t), newQueue("q")
	w.Serve("sqs."+region+".amazonaws.com", sending(10<<20+1))
	w.Create(q)
	w.Reconcile(q)
	w.RequireReconciling(q, status.RemoteError, "limit of 10 MiB")
}
