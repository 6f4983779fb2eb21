package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// flushTracesWithin is how long a receiver may hold up a shutdown.
const flushTracesWithin = 5 * time.Second

// startTraces returns a nil provider unless OpenTelemetry's variables ask for traces. Call flush after the last request.
func startTraces(ctx context.Context, log *slog.Logger) (_ trace.TracerProvider, flush func(), err error) {
	if wanted, err := tracesWanted(os.Getenv); !wanted {
		if err != nil { // A platform may set these variables for all its programs, so they never stop a server.
			log.WarnContext(ctx, "sending no traces", "reason", err)
		}
		return nil, func() {}, nil
	}
	otel.SetLogger(logr.FromSlogHandler(messagesOnly{log.Handler()}))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot send traces", "error", err) }))
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("set up traces: %w", err)
	}
	service, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "headwater"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		otel.Handle(err) // The attributes that could be read are kept.
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	log.InfoContext(ctx, "sending traces")
	return provider, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTracesWithin)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

// tracesWanted reads the variables that the SDK for Go leaves to its user.
func tracesWanted(getenv func(string) string) (bool, error) {
	get := func(name string) string { return strings.ToLower(strings.TrimSpace(getenv("OTEL_" + name))) }
	exporter, endpoint := get("TRACES_EXPORTER"), cmp.Or(get("EXPORTER_OTLP_TRACES_ENDPOINT"), get("EXPORTER_OTLP_ENDPOINT"))
	switch protocol := cmp.Or(get("EXPORTER_OTLP_TRACES_PROTOCOL"), get("EXPORTER_OTLP_PROTOCOL")); {
	case get("SDK_DISABLED") == "true", exporter == "none", exporter == "" && endpoint == "":
		return false, nil
	case exporter != "" && exporter != "otlp":
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER is %q, and only otlp is supported", exporter)
	case protocol != "" && protocol != "http/protobuf":
		return false, fmt.Errorf("the OTLP protocol is %q, and only http/protobuf is supported", protocol)
	default:
		return true, nil
	}
}

// messagesOnly drops the details of the SDK's complaints, which quote a malformed header with its secret.
type messagesOnly struct{ slog.Handler }

func (h messagesOnly) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelError
}

func (h messagesOnly) Handle(ctx context.Context, record slog.Record) error {
	return h.Handler.Handle(ctx, slog.NewRecord(record.Time, record.Level, "OpenTelemetry: "+record.Message, record.PC))
}
