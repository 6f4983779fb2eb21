package parser

import (
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage/internal/lexer"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// createOther reads the definition of what is neither a table nor a view.
func (p *parser) createOther() tree.Action {
	switch p.word {
	case "function", "macro":
		return p.createRoutine()
	case "procedure", "trigger", "rule", "task", "pipe", "stream":
		panic(p.runsOthers("what a " + p.word + " does"))
	case "schema":
		for i := p.at; i < len(p.tokens); i++ {
			if p.wordAt(i) == "create" && p.wordAt(i+2) != "database" {
				why := p.notAnalyzed("what CREATE SCHEMA creates in its schema")
				why.Pos, why.Hint = p.posAt(i), "put a semicolon before it"
				panic(why)
			}
		}
	case "type":
		p.createType()
	case "unique":
		for p.kind != lexer.End && p.word != "on" {
			p.skip()
		}
		if p.accept("on") {
			constrain := &tree.Constrain{Table: p.table().Name}
			p.skipRest()
			return constrain
		}
	}
	return p.housekeeping()
}

// createRoutine reads the definition of a function. One that names no table and runs no dynamic SQL hides nothing.
func (p *parser) createRoutine() tree.Action {
	p.next()
	p.acceptAll("if", "not", "exists")
	name, mentions := strings.ToLower(p.tableName().Last()), p.mentions()
	if p.declared.readsTables == nil {
		p.declared.readsTables = map[string]bool{}
	}
	reads := p.declared.readsTables[name] || mentions.Tables != nil || mentions.RunsOthers
	if p.declared.readsTables[name] = reads; reads {
		panic(p.runsOthers("the body of a function"))
	}
	p.seek(len(p.tokens))
	return nil
}

// createType notes the fields of a composite type.
func (p *parser) createType() {
	p.next()
	name := p.tableName().Last()
	if !p.sees("as", "(") {
		return
	}
	p.next()
	var composite tree.Create
	p.tableElements(&composite)
	if p.declared.fields == nil {
		p.declared.fields = map[string][]tree.ColumnDef{}
	}
	p.declared.fields[name] = composite.Columns
}
