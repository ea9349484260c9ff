package manager

import (
	"context"
	"io"
	"log/slog"
	"strings"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"google.golang.org/grpc/grpclog"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// debugLevel is logr's V(1). At higher levels client libraries log request bodies.
const debugLevel = slog.Level(-1)

func newLogHandler(out io.Writer, level, format string) slog.Handler {
	levels := map[string]slog.Level{"debug": debugLevel, "info": slog.LevelInfo, "error": slog.LevelError}
	options := &slog.HandlerOptions{Level: levels[level], ReplaceAttr: func(groups []string, attr slog.Attr) slog.Attr {
		if level, ok := attr.Value.Any().(slog.Level); ok && len(groups) == 0 && attr.Key == slog.LevelKey {
			name, _, _ := strings.Cut(level.String(), "+")
			attr.Value = slog.StringValue(strings.ToLower(name))
		}
		return attr
	}}
	if format == "text" {
		return slog.NewTextHandler(out, options)
	}
	return slog.NewJSONHandler(out, options)
}

// calmWhenStopping turns the errors that libraries log while they are being stopped, such as a
// cancelled watch or the released Lease, into debug lines. A clean stop must raise no alert.
type calmWhenStopping struct {
	slog.Handler
	stopping <-chan struct{}
}

func (c calmWhenStopping) Handle(ctx context.Context, record slog.Record) error {
	select {
	case <-c.stopping:
		if record.Level >= slog.LevelError {
			record.Level = debugLevel
		}
	default:
	}
	if !c.Enabled(ctx, record.Level) {
		return nil
	}
	return c.Handler.Handle(ctx, record)
}

func (c calmWhenStopping) WithAttrs(attrs []slog.Attr) slog.Handler {
	return calmWhenStopping{c.Handler.WithAttrs(attrs), c.stopping}
}

// captureLibraryLogs sends the global loggers of our libraries to the same handler.
func captureLibraryLogs(handler slog.Handler) {
	log := logr.FromSlogHandler(handler)
	slog.SetDefault(slog.New(handler))
	ctrllog.SetLogger(log)
	klog.SetLoggerWithOptions(log, klog.ContextualLogger(true))
	otel.SetLogger(log)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Error(err, "cannot export traces") }))
	grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, slog.NewLogLogger(handler, slog.LevelError).Writer()))
}

func withLog(ctx context.Context, handler slog.Handler) context.Context {
	return logr.NewContext(ctx, logr.FromSlogHandler(handler))
}
