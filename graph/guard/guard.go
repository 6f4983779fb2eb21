// Package guard holds each field of an operation to the schema's @requires. It only reads the rules: package auth
// decides.
package guard

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/headwater-catalog/headwater/internal/auth"
)

// Judge returns an error unless the request's principal may do an action.
type Judge func(context.Context, auth.Action) error

// Guard is safe for concurrent use.
type Guard struct {
	judge Judge
	types map[string]map[string]rule // By type, then field. A type without any rule is left out.
	nodes map[string]rule            // By the start of the ids of a type that has a rule.
}

type rule struct {
	action    auth.Action
	ownerPath []string
}

// New reads the rules of a schema.
func New(schema *ast.Schema, judge Judge) *Guard {
	g := &Guard{judge: judge, types: map[string]map[string]rule{}, nodes: map[string]rule{}}
	for name, definition := range schema.Types {
		isRoot := definition == schema.Query || definition == schema.Mutation || definition == schema.Subscription
		ofType := definition.Directives.ForName("requires")
		if ofType != nil {
			g.nodes[strings.ToLower(name)] = ruleOf(name, ofType)
		}
		fields := map[string]rule{}
		for _, field := range definition.Fields {
			switch own := field.Directives.ForName("requires"); {
			case strings.HasPrefix(field.Name, "__"): // The schema is the same for everybody.
			case isRoot:
				fields[field.Name] = ruleOf(field.Name, own)
			case own != nil:
				fields[field.Name] = ruleOf(name+"."+field.Name, own)
			case ofType != nil:
				fields[field.Name] = ruleOf(name, ofType)
			}
		}
		if len(fields) > 0 {
			g.types[name] = fields
		}
	}
	return g
}

// ruleOf makes of a nil directive a rule that names no permission, which nobody meets.
func ruleOf(name string, directive *ast.Directive) rule {
	r := rule{action: auth.Action{Name: name}}
	if directive == nil {
		return r
	}
	r.action.Needs = auth.Permission(directive.Arguments.ForName("permission").Value.Raw)
	if path := directive.Arguments.ForName("orOwnerOf"); path != nil {
		r.ownerPath = strings.Split(path.Value.Raw, ".")
	}
	return r
}

// Before returns a middleware that lets only permitted fields reach inner. A field without a rule costs one look-up.
func (g *Guard) Before(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		field := graphql.GetFieldContext(ctx)
		if r, guarded := g.types[field.Object][field.Field.Name]; guarded {
			if err := g.check(ctx, field, r); err != nil {
				return nil, err
			}
		}
		return inner(ctx, next)
	}
}

func (g *Guard) check(ctx context.Context, field *graphql.FieldContext, r rule) error {
	if r.ownerPath != nil {
		r.action.Targets = idsAt(field.Field.ArgumentMap(graphql.GetOperationContext(ctx).Variables), r.ownerPath)
	}
	if err := g.judge(ctx, r.action); err != nil || field.Object != "Query" || field.Field.Name != "node" {
		return err
	}
	// An id starts with its type. Judging that before the look-up keeps __typename from telling what exists.
	id, _ := field.Args["id"].(string)
	kind, _, _ := strings.Cut(id, "_")
	if ofType, guarded := g.nodes[kind]; guarded {
		return g.judge(ctx, ofType.action)
	}
	return nil
}

// idsAt returns the texts at a path, through any lists. Whatever else it meets gives "", which nobody owns.
func idsAt(value any, path []string) (ids []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			ids = append(ids, idsAt(item, path)...)
		}
		return ids
	case map[string]any:
		if len(path) > 0 {
			return idsAt(value[path[0]], path[1:])
		}
	case string:
		if len(path) == 0 {
			return []string{value}
		}
	}
	return []string{""}
}
