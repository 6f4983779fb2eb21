package server

import (
	"context"
	"errors"
	"net"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/headwater-catalog/headwater/graph/trace"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// actorOf returns who makes a request, as far as principal knows.
func actorOf(r *http.Request, principal auth.Principal) audit.Actor {
	actor := audit.Actor{Channel: audit.API, Name: principal.Name}
	actor.Address, _, _ = net.SplitHostPort(r.RemoteAddr)
	if !principal.Token.ID.IsZero() {
		actor.Token = principal.Token.ID.String()
	}
	return actor
}

// recordMutations returns a middleware under which each mutation leaves its record.
func (g graphQL) recordMutations(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (value any, err error) {
		if field := graphql.GetFieldContext(ctx); field.Object != g.schema.Mutation.Name {
			return inner(ctx, next)
		}
		err = g.Services.Trail.Do(ctx, auth.PrincipalOf(ctx).Tenant, trace.Event(ctx, g.schema), func(ctx context.Context) (err error) {
			value, err = inner(ctx, next)
			return err
		})
		return value, err
	}
}

// recordDenials returns an error presenter that records each Forbidden error, whoever made it. A field that
// succeeds never comes here.
func (g graphQL) recordDenials(inner graphql.ErrorPresenterFunc) graphql.ErrorPresenterFunc {
	return func(ctx context.Context, err error) *gqlerror.Error {
		failure := inner(ctx, err)
		if catalog.CodeOf(failure.Err) == catalog.CodeForbidden {
			g.Services.Trail.Deny(ctx, auth.PrincipalOf(ctx).Tenant, trace.Event(ctx, g.schema).With("reason", failure.Message))
		}
		return failure
	}
}

// recordRefusal records a request that was forbidden as a whole. A token that has ended is put down to its holder, and a
// stranger to the operators' tenant.
func (s *server) recordRefusal(r *http.Request, caller auth.Principal, err error) {
	if catalog.CodeOf(err) != catalog.CodeForbidden {
		return
	}
	reason := err.Error()
	if ended, ok := errors.AsType[*auth.EndedTokenError](err); ok {
		caller, reason = ended.Holder, ended.Reason
	}
	if caller.Tenant == "" {
		caller.Tenant = catalog.DefaultTenant
	}
	s.Services.Trail.Deny(r.Context(), caller.Tenant, audit.Event{Action: r.Pattern, Actor: actorOf(r, caller)}.With("reason", reason))
}
