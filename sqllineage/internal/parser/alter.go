package parser

import (
	"github.com/headwater-catalog/headwater/sqllineage/internal/lexer"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

func (p *parser) alter() tree.Action {
	p.next()
	p.acceptAny("materialized", "foreign", "dynamic", "iceberg", "external")
	if (p.word == "schema" || p.word == "database") && p.wordAt(p.at+2) == "rename" {
		panic(p.notAnalyzed("what a new name for a database does to its tables"))
	}
	if p.word != "table" && p.word != "view" {
		return p.housekeeping()
	}
	isView := p.word == "view"
	p.next()
	if p.sees("all", "in") {
		return p.housekeeping()
	}
	p.acceptAll("if", "exists")
	alter := &tree.Alter{Table: p.table().Name}
	if isView && (p.word == "as" || p.word == "(") {
		create := &tree.Create{Table: alter.Table, View: true, Existing: true}
		p.definition(create, false)
		return create
	}
	if action := p.movedRows(alter.Table); action != nil {
		return action
	}
	// pg_dump says this of sequences too, which are no tables.
	if p.sees("owner", "to") && p.kindAt(p.at+3) == lexer.End {
		return p.housekeeping()
	}
	for p.kind != lexer.End {
		p.alteration(alter)
		if p.skipItem(); p.word == ")" {
			panic(p.unexpected(""))
		}
		p.accept(",")
	}
	return alter
}

// movedRows reads the forms of ALTER TABLE that change rows and not columns, or returns nil.
func (p *parser) movedRows(table tree.TableName) tree.Action {
	switch {
	case p.sees("add", "partition", "("), p.sees("add", "if", "not", "exists", "partition"):
		multi := &tree.MultiInsert{}
		for _, partition := range p.partitions() {
			multi.Inserts = append(multi.Inserts, &tree.Insert{Verb: tree.AddPartitionVerb, Table: table, Partition: partition, Query: noRows(0)})
		}
		return multi
	case p.sees("drop", "partition", "("), p.sees("drop", "if", "exists", "partition"):
		return &tree.Truncate{Tables: []tree.TableName{table}, Partly: true, Partitions: p.partitions()}
	case p.acceptAll("exchange", "partition"):
		exchange := &tree.Exchange{Table: table, OneWay: true, Partition: p.partition()}
		p.expect("with")
		p.expect("table")
		exchange.With = p.tableName()
		return exchange
	case p.acceptAll("append", "from"):
		exchange := &tree.Exchange{Table: table, OneWay: true, With: p.tableName()}
		p.skipRest()
		return exchange
	case p.acceptAll("swap", "with"):
		return &tree.Exchange{Table: table, With: p.tableName(), Whole: true}
	default:
		return nil
	}
}

// partitions reads the rest of the statement for its PARTITION clauses and their locations.
func (p *parser) partitions() [][]tree.Bound {
	var partitions [][]tree.Bound
	for p.kind != lexer.End {
		switch {
		case p.sees("partition", "("):
			p.next()
			partitions = append(partitions, p.partition())
		case p.accept("location"):
			p.addPath(p.stringValue(), false)
		default:
			p.skipOption()
		}
	}
	return partitions
}

// alteration reads the start of one of the actions of ALTER TABLE, as far as it bears on the table.
func (p *parser) alteration(alter *tree.Alter) {
	switch verb := p.word; {
	case verb == "partition":
		p.skipRest()
	case p.acceptAll("rename", "to"), p.acceptAll("rename", "as"):
		alter.NewName = p.tableName()
	case p.acceptAll("set", "schema"):
		alter.NewName = tree.TableName{p.name(), alter.Table.Last()}
	case p.accept("set"):
		p.setting(&alter.Settings)
	case p.acceptAll("replace", "columns"):
		alter.Alterations = append(alter.Alterations, tree.Alteration{Kind: tree.DropAllColumns})
		p.oneOrSeveral(func() { p.addColumn(alter, false) })
	case p.acceptAny("add", "drop", "rename", "change", "alter", "modify"):
		if p.acceptAny("column", "columns") || !p.startsOtherPart() {
			p.alterColumns(alter, verb)
		} else {
			alter.Rules = append(alter.Rules, ruleOfPart(verb))
		}
	case !p.acceptAny("validate", "reset", "unset", "recover", "cluster", "replica"):
		alter.Rules = append(alter.Rules, tree.Rule{Kind: tree.OtherRule})
	}
}

// ruleOfPart returns the rule for a part of a table that is not a column. Statements may rely on one that is there.
func ruleOfPart(verb string) tree.Rule {
	if verb == "add" {
		return tree.Rule{Kind: tree.Constraint}
	}
	return tree.Rule{Kind: tree.OtherRule}
}

// startsOtherPart reports whether ADD or the like goes on with something that is not a column.
func (p *parser) startsOtherPart() bool {
	switch p.word {
	case "constraint", "primary", "foreign", "unique", "check", "exclude", "watermark", "distkey", "sortkey", "diststyle",
		"compound", "clustering":
		return true
	case "partition", "row", "search", "all", "feature", "branch", "tag", "distribution", "identifier", "encode":
		switch p.peek(1) {
		case "field", "fields", "access", "filter", "optimization", "row", "(", "auto", "by":
			return true
		}
		return p.has(tableBranches) && (p.word == "feature" || p.word == "branch" || p.word == "tag") && p.isNameAt(p.at+1)
	default:
		return p.startsConstraint()
	}
}

func (p *parser) setting(settings *tree.Settings) {
	switch {
	case p.accept("location"):
		settings.Location = p.stringValue()
	case p.word == "(", p.peek(1) == "(" && p.acceptAny("tblproperties", "options"):
		p.properties(settings)
	case p.accept("properties"), p.word == "comment":
		p.list(func() { p.property(settings) })
	}
}

func (p *parser) alterColumns(alter *tree.Alter, verb string) {
	conditional := p.acceptAll("if", "not", "exists") || p.acceptAll("if", "exists")
	one := func() {
		switch {
		case p.peek(1) == "." || p.startsConstraint(): // A field of a column leaves the list of columns as it is.
			if verb != "add" || p.peek(1) != "." {
				alter.Rules = append(alter.Rules, ruleOfPart(verb))
			}
			p.skipItem()
		case verb == "add":
			p.addColumn(alter, conditional)
		default:
			p.alterColumn(alter, verb)
		}
	}
	if p.word == "(" {
		p.bracketed(one)
		return
	}
	for one(); p.word == "," && p.continuesColumns(); one() {
		p.next()
		p.accept("column")
	}
}

// continuesColumns reports whether a comma comes before another column, and not before another action.
func (p *parser) continuesColumns() bool {
	switch p.peek(1) {
	case "add", "drop", "rename", "change", "alter", "modify", "set":
		return false
	default:
		return !p.has(verbForEachColumn)
	}
}

func (p *parser) addColumn(alter *tree.Alter, conditional bool) {
	var generated tree.Create
	step := tree.Alteration{Kind: tree.AddColumn, Conditional: conditional, Column: p.columnDefinition(&generated)}
	p.place(&step)
	alter.Alterations, alter.Generated = append(alter.Alterations, step), append(alter.Generated, generated.Generated...)
	alter.Rules = append(alter.Rules, generated.Rules...)
}

// place reads FIRST or AFTER, and reports whether one was here.
func (p *parser) place(step *tree.Alteration) bool {
	if p.accept("after") {
		step.After = p.columnName()
		return true
	}
	step.First = p.accept("first")
	return step.First
}

func (p *parser) alterColumn(alter *tree.Alter, verb string) {
	step := tree.Alteration{Name: p.columnName()}
	add := func(kind tree.AlterationKind) {
		step.Kind = kind
		alter.Alterations = append(alter.Alterations, step)
	}
	switch {
	case verb == "drop":
		add(tree.DropColumn)
	case verb == "rename":
		p.expect("to")
		step.Column.Name = p.columnName()
		add(tree.RenameColumn)
	case p.word == "comment" && p.kindAt(p.at+1) == lexer.String:
		p.next()
		step.Column.Comment = p.stringValue()
		add(tree.CommentColumn)
	case p.acceptAll("set", "options"):
		var settings tree.Settings
		if p.properties(&settings); settings.Comment != nil {
			step.Column.Comment = *settings.Comment
			add(tree.CommentColumn)
		}
	case p.place(&step):
		add(tree.MoveColumn)
	case p.sees("set", "not", "null"), p.word == "not", p.sees("set", "generated"), p.sees("add", "generated"):
		alter.Rules = append(alter.Rules, tree.Rule{Kind: tree.Constraint, Column: step.Name})
	case p.word == "drop" && p.peek(1) != "not", p.sees("set", "default", "null"):
		alter.Rules = append(alter.Rules, tree.Rule{Kind: tree.DefaultDropped, Column: step.Name})
	case p.word == "set" && !p.sees("set", "data", "type"), p.word == "drop", p.word == "unset", p.word == "null":
	case verb == "change" && p.word != "type":
		var defined tree.Create
		step.Column = p.columnDefinition(&defined)
		alter.Rules = append(alter.Rules, defined.Rules...)
		p.place(&step)
		add(tree.ModifyColumn)
	case p.accept("type"), p.acceptAll("set", "data", "type"), verb == "modify" && p.isName():
		p.columnType(&step.Column)
		add(tree.RetypeColumn)
	}
	p.skipItem()
}

// comment reads COMMENT ON.
func (p *parser) comment() tree.Action {
	p.next()
	p.acceptAll("if", "exists")
	p.expect("on")
	p.acceptAny("materialized", "foreign")
	alter := &tree.Alter{}
	var step *tree.Alteration
	switch {
	case p.acceptAny("table", "view"):
		alter.Table = p.tableName()
	case p.accept("column"):
		column := p.columnRef()
		if alter.Table = column.Qualifier; alter.Table == nil {
			panic(p.unexpected("a table's name before the column's"))
		}
		alter.Alterations = []tree.Alteration{{Kind: tree.CommentColumn, Name: column.Name}}
		step = &alter.Alterations[0]
	default:
		return p.housekeeping()
	}
	comment := ""
	if p.expect("is"); !p.accept("null") {
		comment = p.stringValue()
	}
	switch {
	case step == nil:
		alter.Comment = &comment
	case p.declared.fields[alter.Table.Last()] != nil:
		return nil // It is a field of a type.
	default:
		step.Column.Comment = comment
	}
	return alter
}
