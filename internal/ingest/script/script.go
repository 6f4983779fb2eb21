// Package script reads a task's SQL against the catalog. It gives the lineage of each statement, and turns the DDL into
// facts about datasets.
package script

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Text is a script with all that it takes to read it. Its JSON form is stored.
type Text struct {
	Source    string            `json:"source"`
	Dialect   string            `json:"dialect"`
	Database  string            `json:"database,omitempty"`
	SQL       string            `json:"sql"`
	Variables map[string]string `json:"variables,omitempty"`
	// Secondhand is whether it only describes how a table is made, so that its DDL ends no other definition of a view.
	Secondhand bool `json:"secondhand,omitempty"`
}

// Script is a parsed Text, whose source and dialect are normalized. It is not safe for concurrent use.
type Script struct {
	Text
	// Refusable has Read fail if the catalog's schemas give the script too many columns. One that is stored must be read
	// however they have grown.
	Refusable bool

	parsed *sqllineage.Script // Nil once it has been read.
	length int                // In statements.
	// These are what can be said without any schema. The maps are by a statement's position.
	blind        *outline
	blindChanges map[int][]sqllineage.Change
	unplaced     map[int][]sqllineage.Name
}

// Parse refuses a script that cannot be stored. A statement that cannot be read is no error.
func Parse(text Text) (*Script, error) {
	text.Source = catalog.NormalizeSource(text.Source)
	if err := text.check(); err != nil {
		return nil, err
	}
	dialect, err := sqllineage.ParseDialect(text.Dialect)
	if err != nil {
		return nil, catalog.Invalid("%v", err)
	}
	text.Dialect = string(dialect)
	parsed, err := text.parse()
	if err != nil {
		return nil, err
	}
	s := &Script{
		Text: text, parsed: parsed,
		blind: newOutline(), blindChanges: map[int][]sqllineage.Change{}, unplaced: map[int][]sqllineage.Name{},
	}
	schemas := newSearch(nil)
	columns := analysis.Tally{Advice: "split it"}
	for i, statement := range resolve(parsed, schemas) {
		if err := columns.Add(heldColumns(statement)); err != nil {
			return nil, err
		}
		s.length++
		s.blind.add(statement)
		if len(statement.Changes) > 0 {
			s.blindChanges[i] = statement.Changes
		}
		if bare := unplaced(statement); len(schemas.passedOver(bare)) > 0 {
			s.unplaced[i] = bare
		}
	}
	for _, i := range slices.Sorted(maps.Keys(s.unplaced)) {
		s.blind.addSearched(schemas.passedOver(s.unplaced[i]))
	}
	return s, nil
}

// Tables returns those that the script names, as far as that can be said without any schema.
func (s *Script) Tables() []catalog.DatasetRef { return s.refs(s.blind.tables) }

// takeParsed hands the syntax trees over, so that they are not held while the lineage is saved: they can be ten times
// the size of the text. A write that is run again parses again.
func (s *Script) takeParsed() (*sqllineage.Script, error) {
	parsed := s.parsed
	if s.parsed = nil; parsed == nil {
		return s.parse()
	}
	return parsed, nil
}

func (t Text) parse() (*sqllineage.Script, error) {
	return analysis.Parse(t.SQL, sqllineage.Options{
		Dialect: sqllineage.Dialect(t.Dialect), Database: t.Database, Variables: t.Variables, Limits: analysis.ScriptLimits(),
	})
}

// heldColumns returns the columns and column edges that reading a statement holds.
func heldColumns(statement sqllineage.Statement) int {
	if len(statement.Inputs) == 0 { // The rows of a dump share their lists.
		return analysis.CountChanged(statement)
	}
	return analysis.CountChanged(statement) + analysis.CountColumns(statement)
}

func (t Text) check() error {
	if at := strings.IndexByte(t.SQL, 0); at >= 0 {
		return catalog.Invalid("the script has a NUL character on line %d; save it as UTF-8", 1+strings.Count(t.SQL[:at], "\n"))
	}
	if !utf8.ValidString(t.SQL) {
		return catalog.Invalid("the script is not valid UTF-8")
	}
	for name, value := range t.Variables {
		if err := errors.Join(catalog.CheckName("a variable's name", name), catalog.CheckText("a variable's value", value)); err != nil {
			return err
		}
	}
	return errors.Join(catalog.CheckName("the source", t.Source), catalog.CheckText("the database", t.Database))
}

// resolve yields each statement with its position.
func resolve(parsed *sqllineage.Script, schemas sqllineage.Schemas) iter.Seq2[int, sqllineage.Statement] {
	return func(yield func(int, sqllineage.Statement) bool) {
		i := 0
		for statement := range parsed.Statements(schemas) {
			if err := checkStorable(statement); err != nil {
				statement = unstorable(statement, err)
			}
			if !yield(i, statement) {
				return
			}
			i++
		}
	}
}

func (s *Script) ref(table sqllineage.Name) catalog.DatasetRef {
	return catalog.DatasetRef{Source: s.Source, Name: string(table)}
}

func (s *Script) refs(tables []sqllineage.Name) []catalog.DatasetRef {
	return lo.Map(tables, func(table sqllineage.Name, _ int) catalog.DatasetRef { return s.ref(table) })
}
