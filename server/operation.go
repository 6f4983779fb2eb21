package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/headwater-catalog/headwater/graph"
	"github.com/headwater-catalog/headwater/graph/limits"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/notice"
	"github.com/headwater-catalog/headwater/internal/telemetry"
)

// Standby is a copy of the record that may answer queries in its place.
type Standby interface {
	// Try calls query, with a context whose reads go to the standby, if that has all that has been committed. It reports
	// whether it did, and query returned nil.
	Try(ctx context.Context, query func(context.Context) error) bool
}

// prepared is an operation that is valid and within the limits.
type prepared struct {
	*graphql.OperationContext

	cost int
}

// answer runs a query or a mutation in its turn. If it returns an error, nothing has run.
func (g graphQL) answer(ctx context.Context, op prepared) (_ *graphql.Response, err error) {
	// The grammar lets a name hold only letters, digits and underscores.
	kind, name := string(op.Operation.Operation), fmt.Sprintf("%.100s", op.Operation.Name)
	ctx, end := telemetry.Start(ctx, kind, trace.SpanKindInternal,
		attribute.String("graphql.operation.type", kind), attribute.String("graphql.operation.name", name),
		attribute.Int("headwater.cost", op.cost), attribute.String("headwater.request_id", telemetry.RequestID(ctx)))
	var fault error
	defer func() { end(errors.Join(err, fault)) }()

	lane := g.lanes.ordinary
	if op.cost >= limits.Costly {
		lane = g.lanes.costly
		if g.Ration != nil {
			ctx = g.Ration(ctx)
		}
	}
	turn, err := lane.enter(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer turn.leave()

	ctx, board := notice.Collect(ctx)
	var response *graphql.Response
	run := func(ctx context.Context) error {
		response = g.execute(ctx, op.OperationContext)
		fault = firstFault(response.Errors)
		return fault
	}
	onStandby := g.Standby != nil && graph.OnlyBrowses(op.Doc, op.Operation) && g.Standby.Try(ctx, run)
	if !onStandby {
		_ = run(ctx) // The response has the error.
	}
	if notices := board.Notices(); len(notices) > 0 {
		response.Extensions = map[string]any{"notices": notices}
	}
	caller := auth.PrincipalOf(ctx)
	g.Logger.DebugContext(ctx, "ran an operation", "type", kind, "name", name, "cost", op.cost, "errors", len(response.Errors),
		"standby", onStandby, "tenant", caller.Tenant, "token_id", caller.Token.ID)
	return response, nil
}

func firstFault(list gqlerror.List) error {
	for _, failure := range list {
		if failure.Err != nil && isServerFault(failure.Err) {
			return failure.Err
		}
	}
	return nil
}
