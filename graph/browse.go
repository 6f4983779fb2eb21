package graph

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// OnlyBrowses reports whether a validated operation is a query that looks up, searches or walks the catalog, and asks for
// nothing on which a decision to drop, show or grant would rest.
func OnlyBrowses(document *ast.QueryDocument, operation *ast.OperationDefinition) bool {
	return operation.Operation == ast.Query && browses(operation.SelectionSet) &&
		!slices.ContainsFunc(document.Fragments, func(f *ast.FragmentDefinition) bool { return !browses(f.SelectionSet) })
}

// browses does not follow spreads, so it takes time in proportion to the text.
func browses(set ast.SelectionSet) bool {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if !isBrowsing(s) || !browses(s.SelectionSet) {
				return false
			}
		case *ast.InlineFragment:
			if !browses(s.SelectionSet) {
				return false
			}
		}
	}
	return true
}

func isBrowsing(field *ast.Field) bool {
	is := func(names ...string) bool { return slices.Contains(names, field.Name) }
	if field.ObjectDefinition.Name == "Query" {
		return is("dataset", "datasets", "task", "tasks", "owner", "owners", "sources", "classifications", "search", "edgesAmong", "lookUpTables", "__typename")
	}
	return !is("impact", "masking", "retentionAdvice", "legalHolds")
}
