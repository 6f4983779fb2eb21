package parser

import (
	"cmp"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// generatorItem reads a function that gives rows, in a select list.
func (p *parser) generatorItem() tree.Item {
	function := &tree.TableFunction{Generators: p.generators(false)}
	switch explicit := p.accept("as"); {
	case p.word == "(":
		function.Alias.Columns = p.columnNames()
	case explicit || p.startsAlias():
		function.Alias.Columns = []string{p.columnName()}
	}
	return tree.Item{Function: function}
}

// lateralViews reads any that are here.
func (p *parser) lateralViews(from tree.From) tree.From {
	for links := 0; p.acceptAll("lateral", "view"); links++ {
		p.link(links)
		p.accept("outer")
		function := &tree.TableFunction{Generators: p.generators(false)}
		if p.word != "as" {
			function.Alias.Name = p.name()
		}
		if p.accept("as") || p.startsAlias() {
			p.list(func() { function.Alias.Columns = append(function.Alias.Columns, p.columnName()) })
		}
		if from == nil {
			from = function
		} else {
			from = p.joinOf(from, function)
		}
	}
	return from
}

// functionItem reads a function in FROM.
func (p *parser) functionItem() tree.From {
	if p.word == "semantic_view" {
		panic(p.notAnalyzed("a semantic view"))
	}
	wrapped := p.sees("table", "(")
	if wrapped && !p.isNameAt(p.at+2) {
		return &tree.Table{Pos: p.pos(), Name: p.nameInString(), Alias: p.alias()}
	} else if wrapped {
		p.seek(p.at + 2)
	}
	if p.has(windowTables) && isWindowFunction(p.word) {
		return p.windowedTable(wrapped)
	}
	function := &tree.TableFunction{}
	if p.acceptAll("rows", "from") {
		p.bracketed(func() {
			generators := p.generators(true)
			if p.accept("as") {
				generators[0].Yields, generators[0].Columns = tree.Listed, p.columnNames()
			}
			function.Generators = append(function.Generators, generators...)
		})
	} else {
		function.Generators = p.generators(true)
	}
	if len(function.Generators) == 0 {
		panic(p.unexpected("a function"))
	}
	if p.accept("over") {
		function.Rows = p.over()
	}
	if wrapped {
		p.expect(")")
	}
	if p.acceptAll("with", "ordinality") {
		function.Ordinality = "ordinality"
	}
	function.Alias = p.alias()
	p.offsetColumn(function)
	return function
}

// offsetColumn reads the column that numbers the elements of an array, as BigQuery and Redshift name it.
func (p *parser) offsetColumn(function *tree.TableFunction) {
	if p.acceptAll("with", "offset") {
		function.Ordinality = cmp.Or(p.alias().Name, "offset")
	} else if p.dialect.Rules.PathsUnnest && p.accept("at") {
		function.Ordinality = p.columnName()
	}
}

// elements returns an item that is the path to an array as its elements, and reads the column that numbers them.
func (p *parser) elements(path *tree.Table) tree.From {
	function := path.Elements()
	p.offsetColumn(function)
	return function
}

// tableArgument reads a table that is given to a function.
func (p *parser) tableArgument() tree.From {
	p.next()
	var from tree.From
	if p.word == "(" {
		from = p.bracketedItem(false)
	} else {
		from = p.table()
	}
	p.acceptAll("with", "single", "partition")
	mark := p.mark()
	for p.peek(1) == "by" && p.acceptAny("partition", "order") {
		p.next()
		p.push(p.expr())
		p.acceptAny("asc", "desc")
	}
	if keys := p.apply(tree.Copy, mark); keys != nil {
		return &tree.Reshape{From: from, Filter: keys}
	}
	return from
}

func isWindowFunction(name string) bool {
	return name == "tumble" || name == "hop" || name == "cumulate" || name == "session"
}

// windowedTable reads one of Flink's functions that add the bounds of a window to each row of a table.
func (p *parser) windowedTable(wrapped bool) tree.From {
	p.next()
	reshape := &tree.Reshape{}
	var time tree.Expr
	p.bracketed(func() {
		if p.peek(1) == "=>" {
			p.seek(p.at + 2)
		}
		switch {
		case p.word == "table":
			reshape.From = p.tableArgument()
		case p.word == "(" && p.startsQuery(p.at):
			reshape.From = p.bracketedItem(false)
		case p.accept("descriptor"):
			time = p.applyTo(tree.Transform, p.bracketedOperand())
		default:
			p.expr()
		}
	})
	if reshape.From == nil {
		panic(p.unexpected("TABLE among the arguments before"))
	}
	if wrapped {
		p.expect(")")
	}
	for _, name := range [...]string{"window_start", "window_end", "window_time"} {
		reshape.Added = append(reshape.Added, tree.Item{Name: name, Value: time})
	}
	reshape.Alias = p.alias()
	return reshape
}
