package superset

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// someValue stands for what a filter compares with, which may be data that the catalog's readers are not to see.
const someValue = "'…'"

// maxLabelBytes is where PostgreSQL cuts a name.
const maxLabelBytes = 63

// selection writes the SELECT that stands for a dataset, a chart or a filter. It names the columns that Superset's own
// query would, and is not meant to be run.
type selection struct {
	on *dataset

	items, where, groups, having, order []string
	// named are the columns of its table that people's SQL names.
	named  []string
	doubts []string
}

// labels gives each column of a result a name of its own, in any letter case.
type labels map[string]bool

func (l labels) take(wanted string) string {
	// BigQuery's names cannot hold their own quote.
	wanted = cmp.Or(oneLine(strings.ReplaceAll(wanted, "`", "")), "column")
	for n := 1; ; n++ {
		suffix := lo.Ternary(n == 1, "", fmt.Sprintf(" (%d)", n))
		label := strings.ToValidUTF8(wanted[:min(len(wanted), maxLabelBytes-len(suffix))], "") + suffix
		if !l[strings.ToLower(label)] {
			l[strings.ToLower(label)] = true
			return label
		}
	}
}

func (s *selection) quote(name string) string { return s.on.engine.quote(name) }

func (s *selection) add(sql, label string) {
	if sql != s.quote(label) {
		sql += " AS " + s.quote(label)
	}
	s.items = append(s.items, sql)
}

func (s *selection) doubt(format string, args ...any) {
	s.doubts = append(s.doubts, fmt.Sprintf(format, args...))
}

// expression takes SQL that a person wrote. One that cannot be read becomes NULL and a doubt, and so costs only itself.
func (s *selection) expression(what, sql string) string {
	sql = strings.TrimRight(strings.TrimSpace(sql), "; \t\r\n")
	if strings.EqualFold(sql, "COUNT(*)") {
		return sql
	}
	enclosed := "(" + sql + lo.Ternary(strings.Contains(sql, "--") || strings.Contains(sql, "#"), "\n)", ")")
	s.vet(what, sql)
	statement, ok := s.on.read(fmt.Sprintf("SELECT %s FROM %s", enclosed, s.on.standIn()))
	if !ok {
		s.doubt("the SQL of %s could not be read", what)
		return "NULL"
	}
	for _, reference := range statement.References {
		if string(reference.Table) == s.on.binding().Table {
			s.named = append(s.named, reference.Columns...)
		}
	}
	return enclosed
}

// vet notes why SQL that a person wrote may mean more than is read in it.
func (s *selection) vet(what, sql string) {
	if templated(sql) {
		s.doubt("%s has Jinja, which is not run", what)
	}
	if s.on.engine.foreign {
		s.doubt("the SQL of %s is read as PostgreSQL's", s.on.engine.Platform)
	}
}

func (s *selection) sql(from string) string {
	var sql strings.Builder
	clause := func(keyword, separator string, parts ...string) {
		if len(parts) > 0 {
			sql.WriteString(keyword + strings.Join(lo.Uniq(parts), separator))
		}
	}
	clause("SELECT ", ",\n  ", lo.CoalesceSliceOrEmpty(s.items, []string{"1"})...)
	clause("\nFROM ", "", from)
	clause("\nWHERE ", "\n  AND ", s.where...)
	clause("\nGROUP BY ", ", ", s.groups...)
	clause("\nHAVING ", "\n  AND ", s.having...)
	clause("\nORDER BY ", ", ", s.order...)
	return sql.String()
}

func (s *selection) query(sql string) collectors.Query {
	const listedDoubts = 5
	return collectors.Query{
		Source: s.on.engine.Source, Dialect: string(s.on.engine.dialect), Database: collectors.Name(s.on.scope()...),
		SQL: sql, Doubt: strings.Join(lo.Slice(lo.Uniq(s.doubts), 0, listedDoubts), "; "),
	}
}

// overDataset returns the query of one of the dataset's readers. People's SQL runs on the table behind the dataset, so
// the dataset is told what else of that it has to hand on.
func (s *selection) overDataset() collectors.Query {
	s.on.reached = append(s.on.reached, s.named...)
	s.on.open = s.on.open || len(s.doubts) > 0
	query := s.query(s.sql(s.on.standIn()))
	query.Bindings = []collectors.Binding{s.on.binding()}
	return query
}

// read reports whether SQL is one query that can be read, with the dataset's columns known.
func (d *dataset) read(sql string) (sqllineage.Statement, bool) {
	schema := lo.Map(d.Columns, func(c column, _ int) sqllineage.Column { return sqllineage.Column{Name: c.Name} })
	statements, err := sqllineage.Analyze(sql, sqllineage.Options{Dialect: d.engine.dialect}, sqllineage.SchemaMap{sqllineage.Name(d.binding().Table): schema})
	if err != nil || len(statements) != 1 || strings.ContainsRune(sql, 0) {
		return sqllineage.Statement{}, false
	}
	return statements[0], statements[0].Result != nil && len(statements[0].Outputs) == 0
}
