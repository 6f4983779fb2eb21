package superset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// dataset is a table or a query, with the calculated columns and metrics that charts may use.
type dataset struct {
	ID               int
	Table            string `json:"table_name"`
	Catalog, Schema  string
	SQL              string // Empty unless it is virtual.
	Description      string
	Extra            string
	MainTime         string `json:"main_dttm_col"`
	AlwaysFilterTime bool   `json:"always_filter_main_dttm"`
	ValuesPredicate  string `json:"fetch_values_predicate"`
	Managed          bool   `json:"is_managed_externally"`
	Database         struct{ ID int }
	Owners           []owner
	Columns          []column
	Metrics          []metric

	failure error
	engine  engine
	rules   []string
	// reached are the columns that its readers' own SQL names. It is open if that may name any other.
	reached []string
	open    bool
	fields  *fields
}

type column struct {
	ID          int
	Name        string `json:"column_name"`
	Type        string
	Expression  string // Empty unless it is calculated.
	Description string
}

type metric struct {
	ID          int
	Name        string `json:"metric_name"`
	Expression  string
	Description string
}

// fields has the catalog's name for each column and metric. Superset keeps the two apart, and so lets them share names.
type fields struct{ columns, metrics map[string]string }

func (d *dataset) name() string { return nameOf(datasetScope, d.Table, d.ID) }

func (d *dataset) virtual() bool { return strings.TrimSpace(d.SQL) != "" }

func (c column) calculated() bool { return strings.TrimSpace(c.Expression) != "" }

func (d *dataset) scope() []string { return d.engine.Scope(d.engine.Platform, d.Catalog, d.Schema) }

// table returns the parts of a physical dataset's name in its database.
func (d *dataset) table() []string { return append(d.scope(), d.Table) }

func (d *dataset) binding() collectors.Binding {
	return collectors.Binding{Table: fmt.Sprint("dataset_", d.ID), Dataset: d.name()}
}

// standIn is the dataset in its readers' SQL, under the name by which people can qualify its columns there.
func (d *dataset) standIn() string {
	return d.binding().Table + " AS " + lo.Ternary(d.virtual(), "virtual_table", d.engine.quote(d.Table))
}

func (d *dataset) names() *fields {
	if d.fields != nil {
		return d.fields
	}
	slices.SortFunc(d.Columns, func(a, b column) int { return a.ID - b.ID })
	slices.SortFunc(d.Metrics, func(a, b metric) int { return a.ID - b.ID })
	d.Columns = lo.UniqBy(d.Columns, func(c column) string { return c.Name })
	d.fields = &fields{columns: map[string]string{}, metrics: map[string]string{}}
	taken := labels{}
	for _, c := range d.Columns {
		if !c.calculated() {
			d.fields.columns[c.Name], taken[strings.ToLower(c.Name)] = c.Name, true
		}
	}
	for _, c := range d.Columns {
		if c.calculated() {
			d.fields.columns[c.Name] = taken.take(c.Name)
		}
	}
	for _, m := range d.Metrics {
		d.fields.metrics[m.Name] = taken.take(m.Name + lo.Ternary(taken[strings.ToLower(m.Name)], " (metric)", ""))
	}
	return d.fields
}

func (s *site) describeDataset(d *dataset) (collectors.Dataset, error) {
	if d.failure != nil {
		return collectors.Dataset{}, d.failure
	}
	names, selected := d.names(), &selection{on: d}
	described := collectors.Dataset{
		Kind: string(catalog.KindView), Description: theirs(d.Description), Owners: s.owners(d.Owners), Columns: []collectors.Column{},
		URL: fmt.Sprintf("%s/explore/?datasource_type=table&datasource_id=%d", s.pages, d.ID),
	}
	compute := func(what, expression, name string) {
		// Every dataset has this metric. It names no column, and without it most queries can be shown as they were written.
		if sql := selected.expression(fmt.Sprintf("the %s %q", what, name), expression); !strings.EqualFold(sql, "COUNT(*)") {
			selected.add(sql, name)
		}
	}
	for _, c := range d.Columns {
		described.Columns = append(described.Columns, collectors.Column{Name: names.columns[c.Name], Type: c.Type, Description: theirs(c.Description)})
		if c.calculated() {
			compute("column", c.Expression, names.columns[c.Name])
		}
	}
	for _, m := range d.Metrics {
		described.Columns = append(described.Columns, collectors.Column{Name: names.metrics[m.Name], Type: "metric", Description: m.Description})
		compute("metric", m.Expression, names.metrics[m.Name])
	}
	for _, clause := range d.rules {
		selected.where = append(selected.where, selected.expression("a rule of row-level security", d.engine.withoutStrings(clause)))
	}
	query := lo.Ternary(d.virtual(), s.virtualQuery, physicalQuery)(selected)
	described.Definition = &collectors.Definition{Queries: []collectors.Query{query}}
	return described, nil
}

// physicalQuery only hands the table's columns on: Superset asks for those that a chart uses, and for no other.
func physicalQuery(s *selection) collectors.Query {
	d := s.on
	plain := lo.FilterMap(d.Columns, func(c column, _ int) (string, bool) { return c.Name, !c.calculated() })
	own := slices.Concat(lo.Values(d.names().columns), lo.Values(d.names().metrics))
	passes := lo.Union(plain, lo.Without(slices.Sorted(slices.Values(d.reached)), own...))
	s.items = append(lo.Map(passes, func(name string, _ int) string { return s.quote(name) }), s.items...)
	if d.open {
		s.items, passes = append(s.items, "*"), append(passes, "*")
	}
	query := s.query(s.sql(strings.Join(lo.Map(d.table(), func(part string, _ int) string { return s.quote(part) }), ".")))
	query.Passes = passes
	return query
}

func (s *site) virtualQuery(selected *selection) collectors.Query {
	sql, bindings := s.expandDatasets(strings.TrimRight(selected.on.SQL, "; \t\r\n"))
	selected.vet("the dataset's SQL", sql)
	if len(selected.items)+len(selected.where) > 0 {
		selected.items = append([]string{"virtual_table.*"}, selected.items...)
		whole := selected.sql("(\n" + sql + "\n) AS virtual_table")
		if _, ok := selected.on.read(whole); ok {
			sql = whole
		} else {
			selected.doubt("its calculated columns and metrics could not be read with its SQL")
		}
	}
	query := selected.query(sql)
	query.Bindings, query.Passes = bindings, []string{"*"}
	return query
}

// expandDatasets does what {{ dataset(3) }} does, which is to select every column of that dataset by name.
func (s *site) expandDatasets(sql string) (expanded string, bindings []collectors.Binding) {
	expanded = datasetMacro.ReplaceAllStringFunc(sql, func(macro string) string {
		other := s.datasets[lo.Must(strconv.Atoi(datasetMacro.FindStringSubmatch(macro)[1]))]
		if other == nil || other.failure != nil || len(other.Columns) == 0 {
			return macro
		}
		bindings = append(bindings, other.binding())
		names := other.names().columns
		columns := lo.Map(other.Columns, func(c column, _ int) string { return other.engine.quote(names[c.Name]) })
		return fmt.Sprintf("(SELECT %s FROM %s) AS %[2]s", strings.Join(columns, ", "), other.binding().Table)
	})
	return expanded, lo.Uniq(bindings)
}
