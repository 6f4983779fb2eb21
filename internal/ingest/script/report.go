package script

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/registry"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// ReportText is what a report consists of. Unlike a script it writes nothing: the results of its queries, which may run
// in other sources than its own, are its columns. Its JSON form is stored.
type ReportText struct {
	Output  catalog.DatasetRef `json:"output"`
	Queries []collectors.Query `json:"queries,omitempty"`
	// Shows are datasets of the output's source. Each fills the column that is named as its last part.
	Shows []string `json:"shows,omitempty"`
}

// Report is a parsed ReportText, whose sources and dialects are normalized.
type Report struct {
	ReportText
	queries []query
}

// ParseReport refuses a report that cannot be stored, or that writes. A query that cannot be read is no error.
func ParseReport(text ReportText) (*Report, error) {
	text.Queries, text.Shows = slices.Clone(text.Queries), lo.Uniq(text.Shows)
	r := &Report{ReportText: text}
	for i, given := range text.Queries {
		q, err := parseQuery(given, text.Output)
		if err != nil {
			return nil, &catalog.Error{Code: catalog.CodeOf(err), Message: fmt.Sprintf("query %d: %v", i+1, err)}
		}
		r.Queries[i], r.queries = q.Query, append(r.queries, q)
	}
	return r, nil
}

// Tables returns the datasets whose schemas the report may need, its own among them.
func (r *Report) Tables() []catalog.DatasetRef {
	refs := append(r.shown(), r.Output)
	for _, q := range r.queries {
		refs = append(refs, lo.Map(q.tables, func(table sqllineage.Name, _ int) catalog.DatasetRef { return q.ref(table) })...)
	}
	return lo.Uniq(refs)
}

func (r *Report) shown() []catalog.DatasetRef {
	return lo.Map(r.Shows, func(name string, _ int) catalog.DatasetRef {
		return catalog.DatasetRef{Source: r.Output.Source, Name: name}
	})
}

// Read is Resolve against the catalog. It locks the datasets that the report names, as [Script.Read] does.
func (r *Report) Read(ctx context.Context, names *registry.Registry) (steps []report.Step, columns []string, err error) {
	ids, err := names.Reserve(ctx, r.Tables()...)
	if err != nil {
		return nil, nil, err
	}
	if err := names.LoadSchemas(ctx, ids...); err != nil {
		return nil, nil, err
	}
	steps, columns = r.Resolve(func(ref catalog.DatasetRef) []catalog.Column {
		facts := names.Facts(names.ID(ref))
		if ref == r.Output {
			facts = facts.From(catalog.WitnessSource) // What was inferred from the report must not feed back into it.
		}
		return names.Columns(facts.Verdict().Schema)
	})
	var named, certain []catalog.DatasetRef
	for _, step := range steps {
		for _, mention := range step.Mentions {
			if named = append(named, mention.Ref); mention.Read {
				certain = append(certain, mention.Ref)
			}
		}
	}
	if _, err := names.Reserve(ctx, named...); err != nil {
		return nil, nil, err
	}
	_, err = names.Register(ctx, certain...)
	return steps, columns, err
}

// Resolve returns the report's lineage and the names of its columns, given each dataset's columns or nil.
func (r *Report) Resolve(schemaOf func(catalog.DatasetRef) []catalog.Column) (steps []report.Step, columns []string) {
	spell := speller(schemaOf(r.Output))
	for _, q := range r.queries {
		own, results := q.resolve(schemaOf, spell)
		steps, columns = append(steps, own...), append(columns, results...)
	}
	if len(r.Shows) > 0 {
		step, shown := r.show(schemaOf)
		steps, columns = append(steps, step), append(columns, shown...)
	}
	return steps, lo.Uniq(columns)
}

// show names no column of what is shown: a dashboard does not break when a chart has one less.
func (r *Report) show(schemaOf func(catalog.DatasetRef) []catalog.Column) (step report.Step, columns []string) {
	step = report.Step{UsesSchemas: true, Flows: []report.Flow{{Output: r.Output}}}
	for _, ref := range r.shown() {
		to, schema := catalog.UnknownPlatform.ShortName(ref.Name), schemaOf(ref)
		edges := lo.Map(schema, func(c catalog.Column, _ int) catalog.ColumnEdge {
			return catalog.ColumnEdge{From: c.Name, To: to, Kind: catalog.Transformation, CarriesValues: true}
		})
		step.Flows[0].Inputs = append(step.Flows[0].Inputs, report.Input{Ref: ref, Columns: edges, Complete: schema != nil})
		step.Mentions = append(step.Mentions, report.Mention{Ref: ref, Read: true, Complete: true})
		columns = append(columns, to)
	}
	markWritten(&step, r.Output)
	return step, columns
}

// speller returns a result's column as the report's own schema spells it: an engine may have folded its case.
func speller(schema []catalog.Column) func(string) string {
	spellings := map[string]string{}
	for _, c := range slices.Backward(schema) {
		spellings[strings.ToLower(c.Name)] = c.Name
	}
	for _, c := range schema {
		spellings[c.Name] = c.Name
	}
	return func(name string) string {
		return lo.CoalesceOrEmpty(spellings[name], spellings[strings.ToLower(name)], name)
	}
}

func markWritten(step *report.Step, output catalog.DatasetRef) {
	if i := slices.IndexFunc(step.Mentions, func(m report.Mention) bool { return m.Ref == output }); i >= 0 {
		step.Mentions[i].Written = true
		return
	}
	step.Mentions = append(step.Mentions, report.Mention{Ref: output, Written: true, Complete: true})
}
