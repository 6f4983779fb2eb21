package parser

import (
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage/internal/lexer"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// tableElements reads the columns and constraints of a definition.
func (p *parser) tableElements(create *tree.Create) {
	typed, inherited := false, create.Like != nil || create.Columns != nil || create.Inferred
	p.bracketed(func() {
		switch {
		case p.accept("like"):
			create.Like = append(create.Like, tree.Like{Table: p.tableName(), Place: len(create.Columns)})
			p.skipItem()
		case p.startsConstraint():
			create.Rules = append(create.Rules, tree.Rule{Kind: tree.Constraint})
			p.skipItem()
		case inherited:
			p.skipItem()
		default:
			column := p.columnDefinition(create)
			typed = typed || column.Type != ""
			create.Columns = append(create.Columns, column)
		}
	})
	for _, column := range create.Columns {
		if !typed && !inherited {
			create.Names = append(create.Names, column.Name)
		}
	}
}

func (p *parser) startsConstraint() bool {
	switch next := p.peek(1); p.word {
	case "constraint":
		return p.isNameAt(p.at+1) && p.isNameAt(p.at+2) && p.peek(2) != "comment"
	case "primary", "foreign":
		return next == "key"
	case "unique":
		return next == "(" || next == "nulls" || next == "using" || next == "key"
	case "check":
		return next == "("
	case "exclude":
		return next == "(" || next == "using"
	case "watermark", "period":
		return next == "for"
	case "not":
		return next == "null"
	default:
		return false
	}
}

// columnDefinition reads one, and notes in create its rules, and how it is computed if it is.
func (p *parser) columnDefinition(create *tree.Create) tree.ColumnDef {
	id := p.ident()
	start := p.at
	column := tree.ColumnDef{Name: id.Name}
	switch p.word {
	case "comment", "options", "as", "generated", "with", "masking", "not", "default":
	default:
		if !p.endsListItem() {
			p.columnType(&column)
		}
	}
	for !p.endsListItem() && p.word != "first" && p.word != "after" {
		switch {
		case p.accept("comment"):
			column.Comment = p.stringValue()
		case p.accept("options"):
			var settings tree.Settings
			if p.properties(&settings); settings.Comment != nil {
				column.Comment = *settings.Comment
			}
		case p.word == "as" && p.peek(1) != "identity" && p.peek(1) != "row":
			column.Virtual = p.peek(-1) != "always"
			p.next()
			create.Generated = append(create.Generated, tree.Assignment{Column: &tree.ColumnRef{Ident: id}, Value: p.applyTo(tree.Transform, p.expr())})
		case p.word == "virtual" && p.has(connectorTables):
			column.Virtual = true
			p.next()
		default:
			p.skipOption()
		}
	}
	create.Rules = append(create.Rules, p.columnRules(id.Name, start)...)
	return column
}

// columnRules returns those in the tokens of a column's definition, which have been passed since start.
func (p *parser) columnRules(column string, start int) []tree.Rule {
	var traits tree.ColumnTraits
	for i := start; i < p.at; i = p.after(i) {
		switch p.wordAt(i) {
		case "null":
			traits.NotNull = traits.NotNull || p.wordAt(i-1) == "not"
		case "primary":
			traits.NotNull, traits.Keyed = true, true
		case "unique", "references":
			traits.Keyed = true
		case "check":
			traits.Checked = true
		case "default":
			traits.Filled = traits.Filled || p.wordAt(i+1) != "null"
		case "as", "identity", "autoincrement", "serial", "smallserial", "bigserial":
			traits.Filled = true
		}
	}
	return traits.Rules(column)
}

func (p *parser) columnType(column *tree.ColumnDef) {
	start := p.at
	p.skipType()
	column.Type, column.Structure = p.typeText(start), p.declaredStructure(start)
}

// properties reads keys and values in brackets. Some are a table's comment or location.
func (p *parser) properties(settings *tree.Settings) {
	p.bracketed(func() { p.property(settings) })
}

func (p *parser) property(settings *tree.Settings) {
	parts := []string{p.text()}
	for p.accept(".") {
		parts = append(parts, p.text())
	}
	p.accept("=")
	start := p.at
	p.skipItem()
	var values []string
	for i := start; i < p.at; i++ {
		if p.kindAt(i) == lexer.String || p.at == start+1 {
			values = append(values, p.Text(p.tokens[i]))
		}
	}
	key, value := strings.Join(parts, "."), strings.Join(values, ",")
	switch strings.ToLower(key) {
	case "comment", "description":
		settings.Comment = new(value)
		return
	case "path", "location", "external_location":
		settings.Location = value
	}
	if settings.Properties == nil {
		settings.Properties = map[string]string{}
	}
	settings.Properties[key] = value
}
