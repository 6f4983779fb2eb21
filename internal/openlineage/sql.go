package openlineage

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// followSQL lets the sql facet say which of the run's own inputs feed which of its own outputs, where no other facet
// has. It never adds a dataset, and SQL that cannot be read leaves the run as it would be without it.
func (t *tracer) followSQL(q query, engine sqllineage.Dialect) {
	dialect := t.dialect(q, engine)
	if dialect == "" || q.SQL == "" {
		return
	}
	t.step.Dialect = string(dialect)
	if q.Clipped {
		return
	}
	script, err := sqllineage.Parse(q.SQL, sqllineage.Options{Dialect: dialect, Limits: analysis.EmbeddedLimits()})
	if err != nil {
		t.warnOfLimit(err.Error())
		return
	}
	statements, ok := t.resolve(script, sqllineage.SchemaMap{})
	if !ok {
		return
	}
	whole := !slices.ContainsFunc(statements, func(s sqllineage.Statement) bool { return s.Kind == sqllineage.KindUnread })
	if whole {
		t.step.Normalized = strings.Join(lo.Map(statements, func(s sqllineage.Statement, _ int) string { return s.Normalized }), ";")
	}
	tables := t.bind(statements)
	if len(t.outputsUpTo(columnar)) > 0 {
		t.step.UsesSchemas = true
		if informed, ok := t.resolve(script, t.schemasOf(tables)); ok {
			statements = informed
		}
		t.refine(statements, tables, whole)
	}
	for _, statement := range statements {
		for _, reference := range statement.References {
			if name, own := tables[reference.Table]; own {
				t.named[name] = append(t.named[name], reference.Columns...)
			}
		}
	}
}

// resolve gives up on a script with too many columns.
func (t *tracer) resolve(script *sqllineage.Script, schemas sqllineage.Schemas) (statements []sqllineage.Statement, ok bool) {
	columns := analysis.Tally{Advice: "send the lineage of its columns as a facet"}
	for statement := range script.Statements(schemas) {
		statement.Changes = nil
		if err := columns.Add(analysis.CountColumns(statement)); err != nil {
			t.warnOfLimit(err.Error())
			return nil, false
		}
		statements = append(statements, statement)
	}
	return statements, true
}

func (t *tracer) warnOfLimit(message string) {
	t.warn([]catalog.Diagnostic{{Code: string(catalog.CodeLimitExceeded), Message: message}})
}

// bind finds the run's own dataset for each table in the SQL that clearly is one.
func (t *tracer) bind(statements []sqllineage.Statement) map[sqllineage.Name]catalog.DatasetRef {
	tables := map[sqllineage.Name]catalog.DatasetRef{}
	try := func(table sqllineage.Name, among side) {
		if _, bound := tables[table]; bound {
			return
		}
		if found := among.find(catalog.DatasetRef{Name: string(table)}); len(found) == 1 {
			tables[table] = found[0]
		}
	}
	for _, statement := range statements {
		for _, written := range statement.Outputs {
			try(written.Table, t.own.outputs)
		}
	}
	for _, statement := range statements {
		for _, read := range statement.Inputs {
			try(read, t.own.inputs)
		}
	}
	return tables
}

func (t *tracer) schemasOf(tables map[sqllineage.Name]catalog.DatasetRef) sqllineage.SchemaMap {
	schemas := sqllineage.SchemaMap{}
	for table, name := range tables {
		if columns, known := t.schemas(name); known {
			schemas[table] = report.ColumnsToSQL(columns)
		}
	}
	return schemas
}

// refine adds the edges of the statements. Between two datasets that a facet has already related it adds only the
// columns that decide rows, which many producers leave out.
func (t *tracer) refine(statements []sqllineage.Statement, tables map[sqllineage.Name]catalog.DatasetRef, whole bool) {
	type edge struct {
		out   *output
		input report.Input
	}
	var edges []edge
	open := map[*output]bool{} // Whether the SQL leaves room for other inputs.
	for _, statement := range statements {
		// A table that is not the run's own has the zero name.
		step := report.FromSQL(statement, func(table sqllineage.Name) catalog.DatasetRef { return tables[table] })
		t.warn(step.Diagnostics)
		if statement.Kind == sqllineage.KindSelect {
			for _, table := range statement.Inputs {
				t.accounted[tables[table]] = true
			}
		}
		for _, flow := range step.Flows {
			out := t.outputs[flow.Output]
			if out == nil || out.evidence == settled {
				continue
			}
			open[out] = open[out] || !whole
			for _, input := range flow.Inputs {
				open[out] = open[out] || input.Ref == catalog.DatasetRef{}
				switch {
				case out.inputs[input.Ref] != nil:
					deciding := lo.Filter(input.Columns, func(column catalog.ColumnEdge, _ int) bool { return column.To == "" })
					edges = append(edges, edge{out, report.Input{Ref: input.Ref, Columns: deciding, Complete: true}})
				case t.own.inputs.names[input.Ref]:
					edges = append(edges, edge{out, input})
				}
			}
		}
	}
	for _, e := range edges {
		t.connect(e.out, e.input.Ref, e.input.Columns, e.input.Complete)
	}
	for out, isOpen := range open {
		switch {
		case !isOpen:
			out.evidence = columnar
		case len(out.inputs) > 0:
			out.evidence = max(out.evidence, partial)
		}
	}
}

// warn reports even unreadable SQL as a warning, since the run's inputs and outputs are known without it.
func (t *tracer) warn(diagnostics []catalog.Diagnostic) {
	for _, d := range diagnostics {
		d.Severity = catalog.SeverityWarning
		t.step.Diagnostics = append(t.step.Diagnostics, d)
	}
}
