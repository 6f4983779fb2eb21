package main

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

const coreFile = "schema.graphqls"

// reference is the schema, and the files that it came from.
type reference struct {
	schema *ast.Schema
	areas  []area
}

// area is one file of the schema.
type area struct{ source *ast.Source }

func load(repository string) (reference, error) {
	files := os.DirFS(repository)
	paths, err := fs.Glob(files, "graph/*.graphqls")
	if err != nil {
		return reference{}, err
	}
	var r reference
	var sources []*ast.Source
	for _, name := range append([]string{coreFile}, paths...) {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return reference{}, err
		}
		source := &ast.Source{Name: name, Input: string(text)}
		sources, r.areas = append(sources, source), append(r.areas, area{source})
	}
	r.schema, err = gqlparser.LoadSchema(sources...)
	return r, err
}

func areaOf(position *ast.Position) area { return area{position.Src} }

func (a area) name() string {
	if a.source.Name == coreFile {
		return "core"
	}
	return strings.TrimSuffix(path.Base(a.source.Name), ".graphqls")
}

func (a area) page() string { return strings.ReplaceAll(a.name(), "_", "-") + ".md" }

func (a area) title() string {
	name := strings.ReplaceAll(a.name(), "_", " ")
	if len(name) <= 2 { // An abbreviation.
		return strings.ToUpper(name)
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// summary is the comment that the file starts with.
func (a area) summary() string {
	var words []string
	for line := range strings.Lines(a.source.Input) {
		comment, ok := strings.CutPrefix(line, "#")
		if !ok {
			break
		}
		words = append(words, strings.Fields(comment)...)
	}
	return strings.Join(words, " ")
}

// fields returns those of a type's fields that the area declares.
func (a area) fields(of *ast.Definition) ast.FieldList {
	return slices.DeleteFunc(slices.Clone(of.Fields), func(field *ast.FieldDefinition) bool {
		return field.Position == nil || areaOf(field.Position) != a // Those of introspection have no position.
	})
}

// root is the type of one kind of operation.
type root struct {
	*ast.Definition

	keyword, heading string
}

func (r reference) roots() []root {
	all := []root{{r.schema.Query, "query", "Queries"}, {r.schema.Mutation, "mutation", "Mutations"}, {r.schema.Subscription, "subscription", "Subscriptions"}}
	return slices.DeleteFunc(all, func(one root) bool { return one.Definition == nil })
}

// types returns the schema's own types but for the roots, by name.
func (r reference) types() []*ast.Definition {
	var own []*ast.Definition
	for _, definition := range r.schema.Types {
		if !definition.BuiltIn && !slices.ContainsFunc(r.roots(), func(one root) bool { return one.Definition == definition }) {
			own = append(own, definition)
		}
	}
	slices.SortFunc(own, func(a, b *ast.Definition) int { return strings.Compare(a.Name, b.Name) })
	return own
}
