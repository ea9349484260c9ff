package manager

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/quintet-operators/quintet/shared/input"
)

// With the passes' 20 s, this stays inside the Pod's 30 s of grace.
const flushTimeout = 3 * time.Second

// newTracing follows the standard OTEL_ variables, but stays off until one asks for traces.
func newTracing(ctx context.Context, name string, getenv func(string) string) (_ trace.TracerProvider, flush func(), _ error) {
	exporter, err := newExporter(ctx, getenv)
	if err != nil || exporter == nil {
		return noop.NewTracerProvider(), func() {}, err
	}
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", name+"-operator"), attribute.String("service.version", version)),
		resource.WithFromEnv())
	if err != nil {
		return nil, nil, usageError{fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)}
	}
	// The batcher drops spans when its queue is full, so a dead collector slows nothing.
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	return provider, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		_ = provider.Shutdown(ctx) // spans that cannot be sent now are lost either way
	}, nil
}

func newExporter(ctx context.Context, getenv func(string) string) (sdktrace.SpanExporter, error) {
	kind := getenv("OTEL_TRACES_EXPORTER")
	if kind == "" && cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), getenv("OTEL_EXPORTER_OTLP_ENDPOINT")) != "" {
		kind = "otlp"
	}
	if disabled, _ := input.Bool(getenv("OTEL_SDK_DISABLED")); disabled {
		kind = "none"
	}
	switch kind {
	case "", "none":
		return nil, nil
	case "stdout", "console":
		return stdouttrace.New()
	case "otlp":
	default:
		return nil, usageError{fmt.Errorf("OTEL_TRACES_EXPORTER=%s: must be one of otlp, console, stdout, none", kind)}
	}
	switch protocol := cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), getenv("OTEL_EXPORTER_OTLP_PROTOCOL")); protocol {
	case "", "http/protobuf":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, usageError{fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL=%s: must be one of grpc, http/protobuf", protocol)}
	}
}
