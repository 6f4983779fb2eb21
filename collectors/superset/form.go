package superset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// form is the settings of a chart or a filter, or an object within them. Superset gives them no schema.
type form map[string]any

func (f form) text(key string) string {
	text, _ := f[key].(string)
	return text
}

func (f form) object(key string) form {
	object, _ := f[key].(map[string]any)
	return object
}

// values returns what these settings hold, whether that is a list or one value.
func (f form) values(keys string) (values []any) {
	for key := range strings.FieldsSeq(keys) {
		list, isList := f[key].([]any)
		values = append(values, lo.Ternary(isList, list, []any{f[key]})...)
	}
	return slices.DeleteFunc(values, func(value any) bool { return value == nil || value == "" })
}

func (f form) objects(keys string) []form {
	return lo.FilterMap(f.values(keys), func(value any, _ int) (form, bool) {
		object, ok := value.(map[string]any)
		return object, ok
	})
}

func (f form) numbers(key string) []int {
	return lo.FilterMap(f.values(key), func(value any, _ int) (int, bool) {
		number, ok := value.(float64)
		return int(number), ok
	})
}

// term is SQL over a dataset, with what Superset calls it.
type term struct{ sql, label string }

func (s *selection) field(name string) term { return term{s.quote(name), name} }

// columnTerms reads one value of a setting that chooses columns.
func (s *selection) columnTerms(value any) []term {
	if name, ok := value.(string); ok {
		if known, ok := s.on.names().columns[name]; ok {
			return []term{s.field(known)}
		}
		// These two are a map's own choices. Superset takes any other text for SQL.
		if name == "Auto" || name == "count" {
			return nil
		}
		return []term{{s.expression(fmt.Sprintf("the column %.60q", name), name), name}}
	}
	object, _ := value.(map[string]any)
	switch f := form(object); {
	case f.text("sqlExpression") != "":
		return lo.Map(s.columnTerms(f.text("sqlExpression")), func(t term, _ int) term { return term{t.sql, cmp.Or(f.text("label"), t.label)} })
	case f.text("column_name") != "":
		return s.columnTerms(f.text("column_name"))
	case f.text("metric_name") != "":
		return s.metricTerms(f.text("metric_name"))
	case places[f.text("type")] != "":
		return lo.FlatMap(f.values(places[f.text("type")]), func(value any, _ int) []term { return s.columnTerms(value) })
	default:
		s.doubt("a column is set in a way that is not known")
		return nil
	}
}

// places are the ways in which a map takes its positions, with the settings of each.
var places = map[string]string{"latlong": "lonCol latCol", "delimited": "lonlatCol", "geohash": "geohashCol"}

// metricTerms reads one value of a setting that chooses metrics.
func (s *selection) metricTerms(value any) []term {
	if name, ok := value.(string); ok {
		return []term{s.field(cmp.Or(s.on.names().metrics[name], name))}
	}
	object, _ := value.(map[string]any)
	f := form(object)
	switch name, aggregate := f.object("column").text("column_name"), f.text("aggregate"); {
	case f.text("expressionType") == "SQL":
		label := cmp.Or(f.text("label"), f.text("sqlExpression"))
		return []term{{s.expression(fmt.Sprintf("the metric %.60q", label), f.text("sqlExpression")), label}}
	case name != "" && aggregates[aggregate] != "":
		s.named = append(s.named, name)
		sql := fmt.Sprintf(aggregates[aggregate], s.quote(cmp.Or(s.on.names().columns[name], name)))
		return []term{{sql, cmp.Or(f.text("label"), aggregate+"("+name+")")}}
	case f.text("type") == "metric":
		return lo.FlatMap(f.values("value"), func(value any, _ int) []term { return s.metricTerms(value) })
	case f.text("type") == "fix":
		return nil
	default:
		s.doubt("a metric is set in a way that is not known")
		return nil
	}
}

var aggregates = map[string]string{
	"AVG": "AVG(%s)", "COUNT": "COUNT(%s)", "COUNT_DISTINCT": "COUNT(DISTINCT %s)", "MAX": "MAX(%s)", "MIN": "MIN(%s)", "SUM": "SUM(%s)",
}

// sortTerms reads a metric, or a column and its direction as JSON.
func (s *selection) sortTerms(value any) []term {
	var pair []any
	if text, _ := value.(string); json.Unmarshal([]byte(text), &pair) == nil && len(pair) == 2 {
		return s.columnTerms(pair[0])
	}
	return s.metricTerms(value)
}

// filter takes in the conditions that charts and a dashboard's filters set alike.
func (s *selection) filter(settings form) {
	timed := settings.values("granularity_sqla granularity")
	for _, subject := range timed {
		s.compare(subject)
	}
	for _, f := range settings.objects("adhoc_filters adhoc_filters_b filters") {
		switch {
		case f.text("expressionType") != "SQL":
			for _, subject := range f.values("subject col") {
				s.compare(subject)
			}
			if f.text("operator") == "TEMPORAL_RANGE" {
				timed = append(timed, f["subject"])
			}
		case f.text("clause") == "HAVING":
			s.having = append(s.having, s.condition(f.text("sqlExpression"))...)
		default:
			s.where = append(s.where, s.condition(f.text("sqlExpression"))...)
		}
	}
	s.where, s.having = append(s.where, s.condition(settings.text("where"))...), append(s.having, s.condition(settings.text("having"))...)
	if s.on.AlwaysFilterTime && len(timed) > 0 {
		s.compare(s.on.MainTime)
	}
}

func (s *selection) condition(sql string) []string {
	if strings.TrimSpace(sql) == "" {
		return nil
	}
	return []string{s.expression("a filter", s.on.engine.withoutStrings(sql))}
}

// compare filters on a column or a saved metric. Superset passes over a filter on a name that the dataset lacks.
func (s *selection) compare(subject any) {
	names := s.on.names()
	name, isName := subject.(string)
	switch {
	case !isName || lo.HasKey(names.columns, name):
		for _, t := range s.columnTerms(subject) {
			s.where = append(s.where, t.sql+" = "+someValue)
		}
	case lo.HasKey(names.metrics, name):
		s.having = append(s.having, s.quote(names.metrics[name])+" = "+someValue)
	}
}
