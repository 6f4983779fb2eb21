package telemetry

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const scope = "github.com/headwater-catalog/headwater"

// Traced reports whether ctx belongs to a request whose trace is being recorded.
func Traced(ctx context.Context) bool { return trace.SpanFromContext(ctx).IsRecording() }

// Start begins a span within a traced request. Elsewhere it does nothing, so background work that polls leaves no traces.
func Start(ctx context.Context, name string, kind trace.SpanKind, attributes ...attribute.KeyValue) (_ context.Context, end func(error)) {
	if !Traced(ctx) {
		return ctx, func(error) {}
	}
	tracer := trace.SpanFromContext(ctx).TracerProvider().Tracer(scope)
	ctx, span := tracer.Start(ctx, name, trace.WithSpanKind(kind), trace.WithAttributes(attributes...))
	return ctx, func(err error) {
		if err != nil { // Its text may quote what a user sent, so only its code is kept.
			span.SetStatus(codes.Error, "")
			span.SetAttributes(attribute.String("error.type", string(catalog.CodeOf(err))))
		}
		span.End()
	}
}

// StartCall is Start for a call to a store, which system names as OpenTelemetry's conventions do.
func StartCall(ctx context.Context, system, operation string) (_ context.Context, end func(error)) {
	if !Traced(ctx) {
		return ctx, func(error) {}
	}
	return Start(ctx, system+" "+operation, trace.SpanKindClient,
		attribute.String("db.system.name", system), attribute.String("db.operation.name", operation))
}
