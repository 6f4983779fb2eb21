package script

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// codeDoubt is the diagnostic for a query that may read more than its text shows.
const codeDoubt = "NOT_ANALYZED"

// query is one query of a report.
type query struct {
	collectors.Query
	output catalog.DatasetRef
	parsed *sqllineage.Script
	tables []sqllineage.Name
}

func parseQuery(given collectors.Query, output catalog.DatasetRef) (query, error) {
	s, err := Parse(Text{Source: cmp.Or(given.Source, output.Source), Dialect: given.Dialect, Database: given.Database, SQL: given.SQL})
	if err != nil {
		return query{}, err
	}
	q := query{Query: given, output: output, parsed: s.parsed, tables: s.blind.tables}
	q.Source, q.Dialect = s.Source, s.Dialect
	answers := false
	for _, statement := range resolve(q.parsed, nil) {
		if len(statement.Outputs)+len(statement.Changes) > 0 {
			return query{}, catalog.Invalid("the statement on line %d changes a table, and a report only reads; give a script to submitSql", statement.Line)
		}
		answers = answers || statement.Result != nil || statement.Kind == sqllineage.KindUnread
	}
	if !answers {
		return query{}, catalog.Invalid("it has no statement that returns rows")
	}
	return q, nil
}

func (q query) ref(table sqllineage.Name) catalog.DatasetRef {
	for _, binding := range q.Bindings {
		if binding.Table == string(lastPart(table)) {
			return catalog.DatasetRef{Source: q.output.Source, Name: binding.Dataset}
		}
	}
	return catalog.DatasetRef{Source: q.Source, Name: string(table)}
}

func (q query) resolve(schemaOf func(catalog.DatasetRef) []catalog.Column, spell func(string) string) (steps []report.Step, columns []string) {
	schemas := sqllineage.SchemaMap{}
	for _, table := range q.tables {
		if schema := schemaOf(q.ref(table)); schema != nil {
			schemas[table] = report.ColumnsToSQL(schema)
		}
	}
	// No table has an empty name, so that can stand for the report.
	ref := func(table sqllineage.Name) catalog.DatasetRef { return lo.Ternary(table == "", q.output, q.ref(table)) }
	for _, statement := range resolve(q.parsed, schemas) {
		if statement.Result != nil {
			statement.Outputs = []sqllineage.Output{*statement.Result}
			columns = append(columns, lo.Map(statement.Result.Columns, func(name string, _ int) string { return spell(name) })...)
		}
		step := report.FromSQL(statement, ref)
		step.Dialect = q.Dialect
		if step.Unread {
			markWritten(&step, q.output)
		}
		for _, flow := range step.Flows {
			q.forgetPassed(&step, flow)
			for _, input := range flow.Inputs {
				for i, edge := range input.Columns {
					input.Columns[i].To = spell(edge.To)
				}
			}
			q.doubt(&step, flow)
		}
		steps = append(steps, step)
	}
	return steps, columns
}

// forgetPassed takes out of a step's mentions the columns that the query passes, unless it also needs them. Their edges
// stay, and lead a change on to whoever does name them.
func (q query) forgetPassed(step *report.Step, flow report.Flow) {
	text := strings.ToLower(step.SQL)
	used := map[catalog.DatasetRef][]string{}
	// Both sides of a union must have as many columns. So must whatever uses one that it does not name, as by its position.
	starsAreFree := slices.Contains(q.Passes, "*") && !hasWord(text, "union")
	for _, input := range flow.Inputs {
		for _, edge := range input.Columns {
			if edge.Kind != catalog.Identity || !strings.EqualFold(edge.From, edge.To) {
				used[input.Ref] = append(used[input.Ref], edge.From)
				starsAreFree = starsAreFree && hasWord(text, strings.ToLower(edge.From))
			}
		}
	}
	passes := lo.Keyify(lo.Map(q.Passes, func(column string, _ int) string { return strings.ToLower(column) }))
	for i, mention := range step.Mentions {
		needed := lo.Keyify(used[mention.Ref])
		step.Mentions[i].Columns = lo.Filter(mention.Columns, func(column string, _ int) bool {
			key := strings.ToLower(column)
			// A name with a quote in it is not in the text as it is spelled.
			behindStar := starsAreFree && !hasWord(text, key) && !strings.ContainsAny(key, "\"`")
			return lo.HasKey(needed, column) || !lo.HasKey(passes, key) && !behindStar
		})
	}
}

func hasWord(text, word string) bool {
	isEdge := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		if after, _ := utf8.DecodeRuneInString(text[from+len(word):]); isEdge(before) && isEdge(after) {
			return true
		}
	}
	return false
}

func (q query) doubt(step *report.Step, flow report.Flow) {
	if q.Doubt == "" {
		return
	}
	step.Diagnostics = append(slices.Clip(step.Diagnostics), catalog.Diagnostic{Severity: catalog.SeverityWarning, Code: codeDoubt, Message: q.Doubt})
	for i, mention := range step.Mentions {
		step.Mentions[i].Complete = mention.Ref == q.output && !mention.Read
	}
	for i := range flow.Inputs {
		flow.Inputs[i].Complete = false
	}
}
