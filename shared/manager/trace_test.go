package manager

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTracesAreOffUntilAskedFor(t *testing.T) {
	for _, vars := range []map[string]string{
		nil,
		{"OTEL_TRACES_EXPORTER": "none", "OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1"},
		{"OTEL_SDK_DISABLED": "true", "OTEL_TRACES_EXPORTER": "console"},
	} {
		provider, _, err := newTracing(t.Context(), "aws", variables(vars))
		require.NoError(t, err)
		_, span := provider.Tracer("test").Start(t.Context(), "pass")
		assert.False(t, span.IsRecording(), vars)
	}
}

func TestABadTraceVariableIsNamed(t *testing.T) {
	_, _, err := newTracing(t.Context(), "aws", variables(map[string]string{"OTEL_TRACES_EXPORTER": "zipkin"}))
	requireUsageError(t, err, "OTEL_TRACES_EXPORTER")
	_, _, err = newTracing(t.Context(), "aws", variables(map[string]string{"OTEL_TRACES_EXPORTER": "otlp", "OTEL_EXPORTER_OTLP_PROTOCOL": "udp"}))
	requireUsageError(t, err, "OTEL_EXPORTER_OTLP_PROTOCOL")
}

func TestSpansReachACollectorOnTheWayOut(t *testing.T) {
	received := make(chan []byte, 1)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- body
	}))
	defer collector.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	provider, flush, err := newTracing(t.Context(), "aws", variables(map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": collector.URL}))
	require.NoError(t, err)
	_, span := provider.Tracer("test").Start(t.Context(), "reconcile Queue")
	span.End()
	flush()
	require.Len(t, received, 1)
	assert.Regexp(t, `(?s)aws-operator.*reconcile Queue`, string(<-received))
}
