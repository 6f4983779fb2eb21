package main

import (
	"strings"

	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/ast"
)

// operation returns the blocks for a query, a mutation or a subscription.
func (r reference) operation(keyword string, field *ast.FieldDefinition) []string {
	return []string{
		"### " + keyword + " " + code(field.Name),
		prose(field.Description),
		sentences("Returns "+r.typeOf(field.Type)+".", needs(field.Directives), deprecation(field.Directives)),
		table([]string{"Argument", "Type", "Default", "Description"}, lo.Map(field.Arguments, func(argument *ast.ArgumentDefinition, _ int) []string {
			return []string{code(argument.Name), r.typeOf(argument.Type), value(argument.DefaultValue), remarks(argument.Description, argument.Directives)}
		})),
	}
}

// entry returns the blocks for a type, with the fields that any area adds to it.
func (r reference) entry(t *ast.Definition) []string {
	var possible []string
	if t.IsAbstractType() {
		possible = lo.Map(r.schema.GetPossibleTypes(t), func(one *ast.Definition, _ int) string { return one.Name })
	}
	return []string{
		"### " + keywords[t.Kind] + " " + code(t.Name),
		prose(t.Description),
		sentences(r.listed("Implements", t.Interfaces), r.listed("One of", possible), needs(t.Directives)),
		table([]string{"Field", "Type", "Default", "Description"}, lo.Map(t.Fields, func(field *ast.FieldDefinition, _ int) []string {
			return []string{code(field.Name), r.typeOf(field.Type), value(field.DefaultValue), remarks(field.Description, field.Directives) + r.arguments(field)}
		})),
		table([]string{"Value", "Description"}, lo.Map(t.EnumValues, func(one *ast.EnumValueDefinition, _ int) []string {
			return []string{code(one.Name), remarks(one.Description, one.Directives)}
		})),
	}
}

// arguments returns further lines for the cell that describes a field.
func (r reference) arguments(field *ast.FieldDefinition) string {
	var lines strings.Builder
	for _, argument := range field.Arguments {
		byDefault := lo.Ternary(argument.DefaultValue == nil, "", "= "+value(argument.DefaultValue))
		lines.WriteString("<br>• " + sentences(code(argument.Name)+":", r.typeOf(argument.Type), byDefault, remarks(argument.Description, argument.Directives)))
	}
	return lines.String()
}

func (r reference) typeOf(t *ast.Type) string {
	return linkToType(t.String(), r.schema.Types[t.Name()])
}

func (r reference) listed(lead string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return lead + " " + strings.Join(lo.Map(names, func(name string, _ int) string { return linkToType(name, r.schema.Types[name]) }), ", ") + "."
}

func value(v *ast.Value) string {
	if v == nil {
		return ""
	}
	return code(v.String())
}

func remarks(description string, directives ast.DirectiveList) string {
	return sentences(prose(description), needs(directives), deprecation(directives))
}

// rule returns what a @requires among the directives asks for.
func rule(directives ast.DirectiveList) string {
	requires := directives.ForName("requires")
	if requires == nil {
		return ""
	}
	text := code(requires.Arguments.ForName("permission").Value.Raw)
	if path := requires.Arguments.ForName("orOwnerOf"); path != nil {
		text += ", or an owner's rights over " + code(path.Value.Raw)
	}
	return text
}

func needs(directives ast.DirectiveList) string {
	text := rule(directives)
	return lo.Ternary(text == "", "", "Needs "+text+".")
}

func deprecation(directives ast.DirectiveList) string {
	deprecated := directives.ForName("deprecated")
	if deprecated == nil {
		return ""
	}
	if reason := deprecated.Arguments.ForName("reason"); reason != nil {
		return "**Deprecated.** " + prose(reason.Value.Raw)
	}
	return "**Deprecated.**"
}
