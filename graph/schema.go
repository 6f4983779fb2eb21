package graph

import (
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// Schema returns the schema to serve. The parser's built-in directives allow a location from a draft of GraphQL's
// specification, and clients such as graphql-core refuse a whole schema that has it.
func Schema() *ast.Schema {
	schema := *parsedSchema
	schema.Directives = maps.Clone(schema.Directives)
	deprecated := *schema.Directives["deprecated"]
	deprecated.Locations = slices.DeleteFunc(slices.Clone(deprecated.Locations), func(location ast.DirectiveLocation) bool {
		return location == ast.LocationDirectiveDefinition
	})
	schema.Directives["deprecated"] = &deprecated
	schema.Types = maps.Clone(schema.Types)
	schema.Query, schema.Mutation = describeRules(schema.Query), describeRules(schema.Mutation)
	schema.Types[schema.Query.Name], schema.Types[schema.Mutation.Name] = schema.Query, schema.Mutation
	schema.Subscription = describeRules(schema.Subscription)
	schema.Types[schema.Subscription.Name] = schema.Subscription
	return &schema
}

// describeRules returns a type whose fields' descriptions end with their rules, as introspection shows no directives.
func describeRules(root *ast.Definition) *ast.Definition {
	described := *root
	described.Fields = slices.Clone(root.Fields)
	for i, original := range root.Fields {
		rule := original.Directives.ForName("requires")
		if rule == nil {
			continue
		}
		field := *original
		field.Description += "\n\nNeeds " + rule.Arguments.ForName("permission").Value.Raw
		if path := rule.Arguments.ForName("orOwnerOf"); path != nil {
			field.Description += ", or an owner's rights over `" + path.Value.Raw + "`"
		}
		field.Description += "."
		described.Fields[i] = &field
	}
	return &described
}
