// Package trace describes a field of an operation for the audit log, without what its arguments may hold of secrets,
// SQL or data. It goes by a list of what is safe, so a new argument is left out until somebody adds it.
package trace

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// names are the arguments and input fields whose text names something. Any other text is free, and is left out.
var names = strings.Fields(`account alias collector column columns control copy cron currency database feed field framework holder kind matter
	measure name namespace pattern pipelineAccounts platform rest source tags task taskPattern team timeZone within`)

// wellFormed matches an id, and not a secret that was sent in place of one.
var wellFormed = regexp.MustCompile(`^[a-z]+_[0-9a-f]{32}$`)

// listed is how many items of a list are shown.
const listed = 5

// Event returns the action, datasets and details of the field that ctx resolves.
func Event(ctx context.Context, schema *ast.Schema) audit.Event {
	field := graphql.GetFieldContext(ctx)
	d := description{schema, audit.Event{Kind: audit.Mutation, Action: field.Field.Name, Details: map[string]string{}}}
	if field.Object != schema.Query.Name && field.Object != schema.Mutation.Name {
		d.event.Action = field.Object + "." + field.Field.Name
	}
	arguments := field.Field.ArgumentMap(graphql.GetOperationContext(ctx).Variables)
	for _, argument := range field.Field.Definition.Arguments {
		d.add(argument.Name, argument.Name, argument.Type, arguments[argument.Name])
	}
	return d.event
}

// null stands for a field that was given as null, which is how one is cleared.
type null struct{}

type description struct {
	schema *ast.Schema
	event  audit.Event
}

func (d *description) add(path, name string, typ *ast.Type, value any) {
	definition := d.schema.Types[typ.Name()]
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	switch {
	case value == nil, value == "":
	case definition.Kind != ast.InputObject:
		d.addScalars(path, name, definition, items)
	case typ.Elem != nil:
		d.event.Details[path] = fmt.Sprintf("(%d)", len(items))
	default:
		fields, _ := value.(map[string]any)
		for _, field := range definition.Fields {
			inner, given := fields[field.Name]
			if given && inner == nil && d.schema.Types[field.Type.Name()].Kind != ast.InputObject {
				inner = null{}
			}
			d.add(strings.TrimPrefix(path+"."+field.Name, "input."), field.Name, field.Type, inner)
		}
	}
}

func (d *description) addScalars(path, name string, definition *ast.Definition, items []any) {
	if definition.Name == "String" && !slices.Contains(names, name) {
		return
	}
	var texts []string
	for _, item := range items {
		text := fmt.Sprint(item)
		var dataset catalog.DatasetID
		switch {
		case item == (null{}):
			text = "null"
		case definition.Name == "ID" && !wellFormed.MatchString(text):
			text = "?"
		case definition.Name == "ID" && dataset.UnmarshalText([]byte(text)) == nil:
			d.event.Datasets = append(d.event.Datasets, dataset)
		case name == "source" || name == "alias" || name == "namespace":
			text = catalog.NormalizeSource(text) // An address may have a password.
		}
		if len(texts) < listed {
			texts = append(texts, text)
		}
	}
	d.event.Details[path] = strings.Join(texts, ", ") + lo.Ternary(len(items) > listed, fmt.Sprintf(", … (%d)", len(items)), "")
}
