// Package sqllineage finds the table and column lineage of SQL scripts. It does
// no I/O and needs no database.
//
// [Analyze] does the whole job. A caller whose schemas are costly to fetch calls
// [Parse], fetches those of [Script.Tables] at once, and calls [Script.Resolve].
//
// It guesses nothing. Without a table's schema it reports the edges that it can
// prove, marks the rest incomplete, and says why in a [Diagnostic]. A statement
// that cannot be read gets one too, and the rest of the script is still analysed.
package sqllineage

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/headwater-catalog/headwater/sqllineage/internal/mysql"
	"github.com/headwater-catalog/headwater/sqllineage/internal/parser"
	"github.com/headwater-catalog/headwater/sqllineage/internal/resolve"
	"github.com/headwater-catalog/headwater/sqllineage/internal/text"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// MaxScriptBytes is the size of the largest script, with its variables filled in.
const MaxScriptBytes = 64 << 20

// ErrTooLarge is wrapped by the error for a script past [MaxScriptBytes] or its [Limits].
var ErrTooLarge = errors.New("script too large")

// Options say how to read a script.
type Options struct {
	Dialect Dialect
	// Database qualifies table names until the script says USE or sets its search
	// path. It has as many parts as names should have: dw, or shop.public.
	Database string
	// Variables are put in place of each ${name}, $[name] and {{ name }} before the
	// script is read. One that has no value stands for an unknown literal or part of a name.
	Variables map[string]string
	Limits    Limits
}

// Script is a script that is ready to be resolved. It is safe for concurrent use.
type Script struct {
	text *text.Script
	// statements parses them anew each time, where that is cheaper than holding them all.
	statements iter.Seq[*tree.Statement]
	dialect    *tree.Dialect
	database   tree.TableName

	// single is whether it is certain to be one statement, which cannot undo its own definition.
	single    bool
	followed  sync.Once
	transient map[resolve.Definition]bool
}

// Parse reads a script. It fails only with [ErrUnknownDialect] or [ErrTooLarge]:
// a statement that cannot be read gets a diagnostic from [Script.Resolve].
func Parse(sql string, opts Options) (*Script, error) {
	dialect, err := ParseDialect(string(opts.Dialect))
	if err != nil {
		return nil, err
	}
	sql = strings.TrimPrefix(sql, "\uFEFF")
	grammar := grammars()[dialect]
	if err := opts.Limits.check(sql, grammar); err != nil {
		return nil, err
	}
	most := opts.Limits.bytes()
	var assignments []text.Assignment
	if grammar != nil && len(sql) <= most {
		assignments = parser.Assignments(sql, grammar)
	}
	filled, ok := text.Fill(sql, text.Variables(opts.Variables, assignments, most), most)
	if !ok {
		return nil, fmt.Errorf("%w: the limit is %.4g MiB", ErrTooLarge, float64(most)/(1<<20))
	}
	if filled.Filled != sql {
		if err := opts.Limits.check(filled.Filled, grammar); err != nil {
			return nil, err
		}
	}
	if grammar != nil {
		return &Script{
			text: filled, statements: parser.Statements(filled.Filled, grammar),
			dialect: &grammar.Rules, database: grammar.Database(opts.Database),
			single: parser.IsSingle(filled.Filled),
		}, nil
	}
	script := &Script{text: filled, statements: slices.Values(mysql.Parse(filled.Filled)), dialect: mysql.Dialect()}
	if opts.Database != "" {
		script.database = tree.TableName{opts.Database}
	}
	return script, nil
}

func (s *Script) resolve(schemas resolve.Schemas, rerun bool) iter.Seq2[*tree.Statement, *resolve.Result] {
	s.followed.Do(func() {
		if !s.single {
			s.transient = resolve.TransientTables(s.statements, s.dialect, s.database)
		}
	})
	return resolve.Script(s.statements, resolve.Setting{
		Dialect: s.dialect, Database: s.database, Schemas: schemas, Transient: s.transient, Rerun: rerun,
	})
}

// Tables returns, sorted, every permanent table that [Script.Resolve] may look up.
func (s *Script) Tables() []Name {
	var tables []Name
	note := func(columns []*tree.ColumnDef, table string) ([]*tree.ColumnDef, bool) {
		tables = append(tables, Name(table))
		return columns, false
	}
	for range s.resolve(note, false) {
		continue // Only the look-ups matter.
	}
	slices.Sort(tables)
	return tables
}

// Resolve returns the lineage of each statement, given what exists before the
// script runs. It looks each table up at most once, and may be called again with
// other schemas. With nil, no schema is known.
func (s *Script) Resolve(schemas Schemas) []Statement {
	return slices.AppendSeq([]Statement{}, s.Statements(schemas))
}

// Statements is [Script.Resolve] for a caller that need not hold every statement at once.
func (s *Script) Statements(schemas Schemas) iter.Seq[Statement] { return s.analyze(schemas, false) }

// Rerun is [Script.Resolve] for a script that has run before, and tells what a change of schemas does to it.
// The schemas already show its DDL, so an ALTER, or a CREATE TABLE without a query, leaves a table of theirs as it
// is. It also reports each ambiguous name, whether or not that costs lineage, and lists [Reference.Operands].
func (s *Script) Rerun(schemas Schemas) []Statement { return slices.Collect(s.analyze(schemas, true)) }

func (s *Script) analyze(schemas Schemas, rerun bool) iter.Seq[Statement] {
	if schemas == nil {
		schemas = SchemaMap(nil)
	}
	lookUp := func(defs []*tree.ColumnDef, table string) ([]*tree.ColumnDef, bool) {
		columns, known := schemas.Columns(Name(table))
		for i := range columns {
			defs = append(defs, (*tree.ColumnDef)(&columns[i]))
		}
		return defs, known
	}
	return func(yield func(Statement) bool) {
		for parsed, result := range s.resolve(lookUp, rerun) {
			if !yield(s.export(parsed, result)) {
				return
			}
		}
	}
}

// Analyze is [Parse] and then [Script.Resolve].
func Analyze(sql string, opts Options, schemas Schemas) ([]Statement, error) {
	script, err := Parse(sql, opts)
	if err != nil {
		return nil, err
	}
	return script.Resolve(schemas), nil
}
