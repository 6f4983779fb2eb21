package guard_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/headwater-catalog/headwater/graph/guard"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

const schema = `
	directive @requires(permission: Permission!, orOwnerOf: String) on FIELD_DEFINITION | OBJECT
	enum Permission { READ OPERATE }
	type Query { ruled: Open @requires(permission: READ)  forgotten: Int }
	type Mutation { forgotten: Int }
	type Open { plain: Int  closed: Closed @requires(permission: OPERATE) }
	type Closed @requires(permission: OPERATE) { inner: Int }`

// reach returns a function that resolves one field for an admin who is not the operator.
func reach(tb testing.TB, object, field string) func() error {
	tb.Helper()
	judge := auth.New(nil, nil, slog.New(slog.DiscardHandler)).Authorize
	middleware := guard.New(gqlparser.MustLoadSchema(&ast.Source{Input: schema}), judge).
		Before(func(context.Context, graphql.Resolver) (any, error) { return nil, nil })
	ctx := graphql.WithFieldContext(auth.WithPrincipal(tb.Context(), auth.BuiltInAdmin("acme")),
		&graphql.FieldContext{Object: object, Field: graphql.CollectedField{Field: &ast.Field{Name: field}}})
	return func() error {
		_, err := middleware(ctx, nil)
		return err
	}
}

func TestRulesOfRootsFieldsAndTypes(t *testing.T) {
	assert.NoError(t, reach(t, "Query", "ruled")())
	assert.NoError(t, reach(t, "Open", "plain")())
	assert.ErrorContains(t, reach(t, "Query", "forgotten")(), "has no rule")
	assert.ErrorContains(t, reach(t, "Mutation", "forgotten")(), "has no rule")
	assert.Equal(t, catalog.CodeForbidden, catalog.CodeOf(reach(t, "Open", "closed")()))
	assert.Equal(t, catalog.CodeForbidden, catalog.CodeOf(reach(t, "Closed", "inner")()))
}

func BenchmarkField(b *testing.B) {
	for name, resolve := range map[string]func() error{"root": reach(b, "Query", "ruled"), "nested": reach(b, "Open", "plain")} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = resolve()
			}
		})
	}
}
