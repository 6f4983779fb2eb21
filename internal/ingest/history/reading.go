package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/internal/usage"
	"github.com/headwater-catalog/headwater/internal/usage/shape"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Text is a logged statement with all that it takes to read it again, or a job. Its JSON form is stored.
type Text struct {
	Source   string             `json:"source"`
	Dialect  sqllineage.Dialect `json:"dialect,omitempty"`
	Database string             `json:"database,omitempty"`
	// Script ends with the statement, after those that set up its connection. See package shape for its literals.
	Script string `json:"script,omitempty"`

	Inputs  []usage.Operand `json:"inputs,omitempty"`
	Outputs []usage.Operand `json:"outputs,omitempty"`
}

// Reading is a Text as some schemas let it be understood. Its JSON form is stored.
type Reading struct {
	// LookUps are the tables whose schemas it depends on, and Basis is a digest of those schemas.
	LookUps []catalog.DatasetRef `json:"lookUps,omitempty"`
	Basis   catalog.Digest       `json:"basis"`

	SQL    string `json:"-"` // As people see it. It is set only by an analysis.
	Unread bool   `json:"unread,omitempty"`
	Uses   []Use  `json:"uses,omitempty"`
	// Step is nil unless the statement moves data from one place to another.
	Step *report.Step `json:"step,omitempty"`
}

// columns returns how many columns and column edges the reading holds.
func (r *Reading) columns() int {
	count := lo.SumBy(r.Uses, func(use Use) int { return len(use.Columns) })
	for _, flow := range lo.FromPtr(r.Step).Flows {
		count += lo.SumBy(flow.Inputs, func(input report.Input) int { return len(input.Columns) })
	}
	return count
}

// dropColumns leaves what the statement does to whole tables. No schemas give its new basis, so it is read again when it next runs.
func (r *Reading) dropColumns() {
	r.Basis = catalog.NewDigest("without columns")
	for i := range r.Uses {
		r.Uses[i].Columns, r.Uses[i].Complete = nil, false
	}
	step := lo.FromPtr(r.Step)
	for i := range step.Mentions {
		step.Mentions[i].Columns, step.Mentions[i].Complete = nil, false
	}
	for _, flow := range step.Flows {
		for i := range flow.Inputs {
			flow.Inputs[i].Columns, flow.Inputs[i].Complete = nil, false
		}
	}
}

// Use is what a statement does with one dataset. With neither Read nor Written, it only names it.
type Use struct {
	Ref      catalog.DatasetRef `json:"ref"`
	Read     bool               `json:"read,omitempty"`
	Written  bool               `json:"written,omitempty"`
	Columns  []string           `json:"columns,omitempty"`
	Complete bool               `json:"complete,omitempty"`
	Calendar usage.Calendar     `json:"calendar,omitzero"`
	// Scans has, for each reading of the table, the literals that are the lowest values of each partition key.
	Scans []map[string][]string `json:"scans,omitempty"`
}

// systemTable matches the tables in which a server describes itself. Every client reads them, and no catalog lists them.
var systemTable = map[bool]*regexp.Regexp{
	false: regexp.MustCompile(`(?i)(^|\.)(information_schema|pg_catalog|pg_toast|pg_temp(_\d+)?)\.[^.]+$|^([^.]+\.[^.]+\.)?pg_[a-z_]+$`),
	true:  regexp.MustCompile(`(?i)^(information_schema|performance_schema|mysql|sys)\.[^.]+$`),
}

// keeps reports whether a table belongs in the catalog.
func (t Text) keeps(table string) bool {
	return catalog.CheckName("", table) == nil && !catalog.InQuarantine(table) && !systemTable[t.Dialect == sqllineage.MySQL].MatchString(table)
}

func (t Text) ref(table sqllineage.Name) catalog.DatasetRef {
	return catalog.DatasetRef{Source: t.Source, Name: string(table)}
}

func (t Text) operandRef(o usage.Operand) catalog.DatasetRef {
	return catalog.DatasetRef{Source: cmp.Or(catalog.NormalizeSource(o.Source), t.Source), Name: o.Name}
}

// parse returns nil for a script that is too large.
func (t Text) parse() *sqllineage.Script {
	parsed, _ := sqllineage.Parse(t.Script, sqllineage.Options{Dialect: t.Dialect, Database: t.Database, Limits: analysis.EmbeddedLimits()})
	return parsed
}

func (t Text) lookUps() []catalog.DatasetRef {
	if t.Script == "" {
		return lo.Uniq(lo.Map(t.Inputs, func(o usage.Operand, _ int) catalog.DatasetRef { return t.operandRef(o) }))
	}
	parsed := t.parse()
	if parsed == nil {
		return nil
	}
	return lo.FilterMap(parsed.Tables(), func(table sqllineage.Name, _ int) (catalog.DatasetRef, bool) {
		return t.ref(table), t.keeps(string(table))
	})
}

type schemaOf func(catalog.DatasetRef) []catalog.Column

func (t Text) read(lookUps []catalog.DatasetRef, columns schemaOf) Reading {
	if t.Script == "" {
		return t.readJob(columns)
	}
	known := sqllineage.SchemaMap{}
	for _, ref := range lookUps {
		if schema := columns(ref); schema != nil {
			known[sqllineage.Name(ref.Name)] = report.ColumnsToSQL(schema)
		}
	}
	parsed := t.parse()
	if parsed == nil {
		return Reading{Unread: true}
	}
	var statement sqllineage.Statement
	for statement = range parsed.Statements(known) {
		continue // The earlier ones only set up its connection.
	}
	step := t.stepOf(statement)
	reading := Reading{SQL: step.SQL, Unread: step.Unread}
	for _, mention := range step.Mentions {
		reading.Uses = append(reading.Uses, useOf(statement, mention, columns(mention.Ref)))
	}
	if !slices.ContainsFunc(step.Mentions, func(m report.Mention) bool { return m.Read || m.Written || step.Unread }) {
		reading.Uses = nil // DDL alone is no use of a table.
	}
	if movesData(step) {
		step.Mentions = append(step.Mentions, passedOver(step.Mentions, lookUps)...)
		reading.Step = &step
	}
	return reading
}

// stepOf leaves out system tables, and the places of diagnostics, which are in a script that nobody sees.
func (t Text) stepOf(statement sqllineage.Statement) report.Step {
	step := report.FromSQL(statement, t.ref)
	step.SQL, step.Dialect = shape.Display(t.Dialect, statement.SQL), string(t.Dialect)
	step.Mentions = lo.Filter(step.Mentions, func(m report.Mention, _ int) bool { return t.keeps(m.Ref.Name) })
	step.Flows = lo.FilterMap(step.Flows, func(flow report.Flow, _ int) (report.Flow, bool) {
		flow.Inputs = lo.Filter(flow.Inputs, func(input report.Input, _ int) bool { return t.keeps(input.Ref.Name) })
		return flow, t.keeps(flow.Output.Name)
	})
	for i := range step.Diagnostics {
		step.Diagnostics[i].Line, step.Diagnostics[i].Column = 0, 0
	}
	return step
}

func useOf(statement sqllineage.Statement, mention report.Mention, schema []catalog.Column) Use {
	use := Use{Ref: mention.Ref, Written: mention.Written, Columns: mention.Columns, Complete: mention.Complete}
	reference, named := lo.Find(statement.References, func(r sqllineage.Reference) bool { return string(r.Table) == mention.Ref.Name })
	switch statement.Kind {
	case sqllineage.KindUnread:
		use.Read = true
	case sqllineage.KindRename, sqllineage.KindAlter:
	case sqllineage.KindCreateView:
		use.Read = mention.Read && slices.ContainsFunc(statement.Changes, func(c sqllineage.Change) bool { return c.Materialized })
	default:
		// A table behind a temporary one was read when that was filled.
		use.Read = mention.Read && named
	}
	if !use.Read {
		return use
	}
	use.Calendar = usage.CalendarOf(schema)
	for _, bounds := range reference.Partitions {
		lowest := map[string][]string{}
		for _, bound := range bounds {
			if bound.Operator != sqllineage.Less && bound.Operator != sqllineage.LessOrEqual && (lowest[bound.Key] == nil || bound.Operator == sqllineage.Equal) {
				lowest[bound.Key] = bound.Values
			}
		}
		use.Scans = append(use.Scans, lowest)
	}
	return use
}

var writingVerb = regexp.MustCompile(`(?i)\b(insert|merge|update|replace|create)\b`)

// movesData is false for the bulk of an application's writes, in which a table only picks its own rows or counts up.
func movesData(step report.Step) bool {
	if step.Unread {
		return len(step.Mentions) > 1 && writingVerb.MatchString(step.SQL)
	}
	for _, flow := range step.Flows {
		for _, input := range flow.Inputs {
			if input.Ref != flow.Output || slices.ContainsFunc(input.Columns, func(c catalog.ColumnEdge) bool { return c.To != "" && c.To != c.From }) {
				return true
			}
		}
	}
	return false
}

// passedOver returns the tables that bare names would stand for, so that the step is resolved again when one appears.
func passedOver(mentions []report.Mention, lookUps []catalog.DatasetRef) []report.Mention {
	return lo.FilterMap(lookUps, func(ref catalog.DatasetRef, _ int) (report.Mention, bool) {
		return report.Mention{Ref: ref}, lo.NoneBy(mentions, func(m report.Mention) bool { return m.Ref == ref }) &&
			lo.SomeBy(mentions, func(m report.Mention) bool {
				return !strings.Contains(m.Ref.Name, ".") && strings.HasSuffix(ref.Name, "."+m.Ref.Name)
			})
	})
}
