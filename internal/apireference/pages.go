package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/ast"
)

// pages returns the text of each file by its name.
func (r reference) pages() map[string]string {
	pages := map[string]string{"README.md": r.index()}
	for _, a := range r.areas {
		pages[a.page()] = r.page(a)
	}
	return pages
}

func (r reference) index() string {
	d := newDocument("API reference")
	d.add("Every operation and type of the GraphQL schema. [The API](../api.md) explains paging, errors and limits, and\n" +
		"[Users, roles and tokens](../identity.md#roles) says who has which permission.")
	d.add(table([]string{"Area", "Holds"}, lo.Map(r.areas, func(a area, _ int) []string {
		return []string{fmt.Sprintf("[%s](%s)", a.title(), a.page()), prose(a.summary())}
	})))
	for _, root := range r.roots() {
		var rows [][]string
		for _, a := range r.areas {
			for _, field := range a.fields(root.Definition) {
				rows = append(rows, []string{link(field.Name, a, root.keyword, field.Name), a.title(), rule(field.Directives)})
			}
		}
		d.section(root.heading, table([]string{"Name", "Area", "Needs"}, rows))
	}
	return d.String()
}

func (r reference) page(a area) string {
	d := newDocument(a.title())
	d.add(prose(a.summary()), fmt.Sprintf("Part of the [API reference](README.md), from [`%s`](../../%[1]s).", a.source.Name))
	for _, root := range r.roots() {
		d.section(root.heading, lo.FlatMap(a.fields(root.Definition), func(field *ast.FieldDefinition, _ int) []string {
			return r.operation(root.keyword, field)
		})...)
	}
	own, others := lo.FilterReject(r.types(), func(t *ast.Definition, _ int) bool { return areaOf(t.Position) == a })
	d.section("Fields of other areas' types", table([]string{"Type", "Fields"}, lo.FilterMap(others, func(t *ast.Definition, _ int) ([]string, bool) {
		added := lo.Map(a.fields(t), func(field *ast.FieldDefinition, _ int) string { return code(field.Name) })
		return []string{linkToType(t.Name, t), strings.Join(added, ", ")}, len(added) > 0
	})))
	slices.SortFunc(own, func(a, b *ast.Definition) int { return a.Position.Start - b.Position.Start })
	d.section("Types", lo.FlatMap(own, func(t *ast.Definition, _ int) []string { return r.entry(t) })...)
	return d.String()
}
