package changecheck

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// program is a parsed script, whose names stand for tables of one source.
type program struct {
	*sqllineage.Script

	tables *tables
	source catalog.Source
	names  []sqllineage.Name // All that it may look up or change.
	byName map[sqllineage.Name]*table
	all    []*table // Those of names, once they have been asked for.
	length int      // In statements.
	// defines is whether it has any DDL, and alters whether that changes or removes a table which it has not made.
	defines, alters bool
	// made has the tables that it creates, dropped those that it drops, and commented those that it describes, at any point.
	made, dropped, commented map[sqllineage.Name]bool
}

// parse reads a stored script. Call load before running it.
func (c *check) parse(ctx context.Context, text script.Text) (*program, error) {
	return c.parseWithin(ctx, text, sqllineage.Limits{})
}

func (c *check) parseWithin(ctx context.Context, text script.Text, limits sqllineage.Limits) (*program, error) {
	source, err := c.tables.source(ctx, text.Source)
	if err != nil {
		return nil, err
	}
	options := sqllineage.Options{Dialect: sqllineage.Dialect(text.Dialect), Database: text.Database, Variables: text.Variables, Limits: limits}
	parsed, err := analysis.Parse(text.SQL, options)
	if err != nil {
		return nil, err
	}
	p := &program{Script: parsed, tables: c.tables, source: source, byName: map[sqllineage.Name]*table{}}
	p.survey()
	return p, ctx.Err()
}

// survey notes what can be said of the script without any schema.
func (p *program) survey() {
	p.made, p.dropped, p.commented = map[sqllineage.Name]bool{}, map[sqllineage.Name]bool{}, map[sqllineage.Name]bool{}
	blind := lookUp(func(name sqllineage.Name) []sqllineage.Column {
		p.names = append(p.names, name)
		return nil
	})
	for statement := range p.Statements(blind) {
		p.length++
		p.names = append(p.names, namesIn(statement)...)
		for _, change := range statement.Changes {
			p.defines = true
			if strings.TrimSpace(lo.FromPtr(change.Comment)) != "" {
				p.commented[change.Table] = true
			}
			if change.NewName != "" && p.commented[change.Table] {
				p.commented[change.NewName] = true
			}
			switch change.Kind {
			case sqllineage.ChangeCreate:
				p.made[change.Table] = true
			case sqllineage.ChangeDrop:
				p.dropped[change.Table] = true
			case sqllineage.ChangeAlter, sqllineage.ChangeRename:
				p.alters = p.alters || !p.made[change.Table]
			}
		}
		for _, rule := range statement.Rules {
			p.names, p.alters = append(p.names, rule.Table), p.alters || !p.made[rule.Table]
		}
	}
	p.names = lo.Uniq(p.names)
	p.alters = p.alters || lo.SomeBy(p.names, func(name sqllineage.Name) bool { return p.dropped[name] && !p.made[name] })
}

// load reads the tables of programs, some of which may be nil.
func (c *check) load(ctx context.Context, programs []*program) error {
	return c.tables.load(ctx, lo.FlatMap(lo.Compact(programs), func(p *program, _ int) []catalog.DatasetID {
		return lo.Map(p.names, func(name sqllineage.Name, _ int) catalog.DatasetID { return c.tables.id(p.source, name) })
	}))
}

func (p *program) table(name sqllineage.Name) *table {
	if p.byName[name] == nil {
		p.byName[name] = p.tables.named(p.source, name)
	}
	return p.byName[name]
}

func (p *program) allTables() []*table {
	if p.all == nil {
		p.all = p.tablesOf(p.names)
	}
	return p.all
}

func (p *program) tablesOf(names []sqllineage.Name) []*table {
	return lo.Uniq(lo.Map(names, func(name sqllineage.Name, _ int) *table { return p.table(name) }))
}

// before returns the catalog's schemas.
func (p *program) before() sqllineage.Schemas {
	return lookUp(func(name sqllineage.Name) []sqllineage.Column { return p.table(name).before.columns })
}

// after returns the schemas as the files have left them so far.
func (p *program) after() sqllineage.Schemas {
	return lookUp(func(name sqllineage.Name) []sqllineage.Column { return p.table(name).after.columns })
}

// lookUp is sqllineage.Schemas as a function, which returns nil for a table that is not known.
type lookUp func(sqllineage.Name) []sqllineage.Column

func (f lookUp) Columns(name sqllineage.Name) ([]sqllineage.Column, bool) {
	columns := f(name)
	return columns, columns != nil
}

// namesIn returns the tables that a statement names, or reads through a temporary one.
func namesIn(statement sqllineage.Statement) []sqllineage.Name {
	return lo.Union(lo.Map(statement.References, func(r sqllineage.Reference, _ int) sqllineage.Name { return r.Table }), statement.Inputs)
}

// created returns the table or view that a statement creates, if it does.
func created(statement sqllineage.Statement) (sqllineage.Change, bool) {
	return lo.Find(statement.Changes, func(change sqllineage.Change) bool { return change.Kind == sqllineage.ChangeCreate })
}

// says reports whether a statement has one of these keywords or phrases. Give them in lower case.
func says(statement sqllineage.Statement, phrases ...string) bool {
	text := " " + strings.ToLower(punctuation.Replace(statement.Normalized)) + " "
	return lo.SomeBy(phrases, func(phrase string) bool { return strings.Contains(text, " "+phrase+" ") })
}

var punctuation = strings.NewReplacer("(", " ", ")", " ", ",", " ")
