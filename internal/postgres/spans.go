package postgres

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/internal/telemetry"
)

// spans adds a traced request's round trips to its trace. A span has the name of its query, and neither text nor values.
type spans struct{}

type endSpanKey struct{}

// queryName finds the name that sqlc puts in a query's first line, or else its first word.
var queryName = regexp.MustCompile(`^\s*(?:-- name: (\w+)|(\w+))`)

func startSpan(ctx context.Context, prefix, sql string) context.Context {
	if !telemetry.Traced(ctx) {
		return ctx
	}
	name := "query"
	if found := queryName.FindStringSubmatch(sql); found != nil {
		name = found[1] + strings.ToUpper(found[2])
	}
	ctx, end := telemetry.StartCall(ctx, "postgresql", prefix+name)
	return context.WithValue(ctx, endSpanKey{}, end)
}

func endSpan(ctx context.Context, err error) {
	if end, ok := ctx.Value(endSpanKey{}).(func(error)); ok {
		if errors.Is(err, pgx.ErrNoRows) {
			err = nil
		}
		end(Error(err))
	}
}

func (spans) TraceQueryStart(ctx context.Context, _ *pgx.Conn, data pgx.TraceQueryStartData) context.Context {
	return startSpan(ctx, "", data.SQL)
}

func (spans) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, data pgx.TraceQueryEndData) {
	endSpan(ctx, data.Err)
}

func (spans) TraceBatchStart(ctx context.Context, _ *pgx.Conn, data pgx.TraceBatchStartData) context.Context {
	var first string
	if data.Batch.Len() > 0 {
		first = data.Batch.QueuedQueries[0].SQL
	}
	return startSpan(ctx, "BATCH ", first)
}

func (spans) TraceBatchQuery(context.Context, *pgx.Conn, pgx.TraceBatchQueryData) {}

func (spans) TraceBatchEnd(ctx context.Context, _ *pgx.Conn, data pgx.TraceBatchEndData) {
	endSpan(ctx, data.Err)
}

func (spans) TraceCopyFromStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceCopyFromStartData) context.Context {
	return startSpan(ctx, "", "COPY")
}

func (spans) TraceCopyFromEnd(ctx context.Context, _ *pgx.Conn, data pgx.TraceCopyFromEndData) {
	endSpan(ctx, data.Err)
}
