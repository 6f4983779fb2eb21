package scan

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/deadline"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// other is the alias of the keys that a table is joined with.
const other = "headwater_keys"

// measure is what a check asks of its source, and then the answer.
type measure struct {
	Check

	table      *table
	columns    []Column
	filter     string   // Picks the rows that are judged, or is empty.
	aggregates []string // The first counts those rows.
	from       string   // Of the query for the aggregates.
	failing    string   // As from, for the rows that break the check.

	values []*string // One for each aggregate.
	err    error
}

func (t *table) measure(ctx context.Context, c Check) *measure {
	m := &measure{Check: c, table: t, from: t.rows.from("")}
	m.err = deadline.Cause(ctx, m.plan(ctx))
	return m
}

func (m *measure) plan(ctx context.Context) (err error) {
	t := m.table
	if err := m.Validate(); err != nil {
		return err
	}
	if m.Kind == quality.CustomSQL {
		query, err := m.ReadSQL(t.Grammar(), t.name)
		m.aggregates, m.from = []string{"COUNT(*)"}, Partition{From: "(" + query.SQL + ")"}.from("")
		return err
	}
	if m.columns, err = t.columns(m.Columns); err != nil {
		return err
	}
	conditions, err := lo.MapErr(m.Where, func(c Condition, _ int) (string, error) { return t.condition(c) })
	if err != nil {
		return err
	}
	m.filter = and(conditions...)
	m.aggregates = []string{m.count()}

	switch m.Kind {
	case quality.RowCount, quality.RowCountDrift:
		return nil
	case quality.Freshness:
		return m.planFreshness()
	case quality.Unique:
		m.planUnique()
		return nil
	case quality.Reference:
		return m.planReference(ctx)
	default:
		broken, err := m.broken()
		m.aggregates, m.failing = append(m.aggregates, m.count(broken)), t.rows.from("", m.filter, broken)
		return err
	}
}

// count returns an aggregate that counts the rows that are judged, and meet all conditions.
func (m *measure) count(conditions ...string) string {
	if all := and(append([]string{m.filter}, conditions...)...); all != "" {
		return m.table.CountIf(all)
	}
	return "COUNT(*)"
}

// broken returns a condition that is true of a row which breaks the check by itself. A null breaks only NOT_NULL.
func (m *measure) broken() (condition string, err error) {
	switch t, c := m.table, m.columns[0]; m.Kind {
	case quality.NotNull:
		return "(" + strings.Join(lo.Map(m.columns, func(c Column, _ int) string { return c.SQL + " IS NULL" }), " OR ") + ")", nil
	case quality.AcceptedValues:
		condition, err = t.isAmong(c, m.Values)
	case quality.Range:
		condition, err = t.isWithin(c, m.Min, m.Max)
	default:
		if c.Kind != mask.Text {
			return "", catalog.Conflict("the column %q has the type %s, and a pattern needs text", c.Name, typeName(c))
		}
		condition = t.Matches(c, lo.Must(ParsePattern(m.Pattern)))
	}
	return "NOT (" + condition + ")", err
}

func (t *table) condition(w Condition) (string, error) {
	switch c, err := t.column(w.Column); {
	case err != nil:
		return "", err
	case w.IsNull != nil:
		return c.SQL + lo.Ternary(*w.IsNull, " IS NULL", " IS NOT NULL"), nil
	case len(w.Values) > 0:
		return t.isAmong(c, w.Values)
	default:
		return t.isWithin(c, w.Min, w.Max)
	}
}

func (t *table) isAmong(c Column, values []string) (string, error) {
	literals, err := lo.MapErr(values, func(value string, _ int) (string, error) { return t.literal(c, value) })
	return t.Exact(c) + " IN (" + strings.Join(literals, ", ") + ")", err
}

// isWithin is false for NaN, which engines put above every number.
func (t *table) isWithin(c Column, low, high string) (string, error) {
	if !c.Kind.IsNumber() && !isTime(c.Kind) {
		return "", catalog.Conflict("the column %q has the type %s, and min and max need numbers or times", c.Name, typeName(c))
	}
	var conditions []string
	for _, bound := range []struct{ operator, value string }{{" >= ", low}, {" <= ", high}} {
		if bound.value == "" {
			continue
		}
		literal, err := t.literal(c, bound.value)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, t.Exact(c)+bound.operator+literal)
	}
	if isNaN := t.IsNaN(c); isNaN != "" && high == "" {
		conditions = append(conditions, "("+c.SQL+" IS NULL OR NOT ("+isNaN+"))")
	}
	return and(conditions...), nil
}

// key is some columns as one value. A row has a key only if none of them is null.
type key struct {
	parts   []string
	present string
}

func (t *table) key(columns []Column) key {
	return key{
		parts:   lo.Map(columns, func(c Column, _ int) string { return t.Exact(c) }),
		present: and(lo.Map(columns, func(c Column, _ int) string { return c.SQL + " IS NOT NULL" })...),
	}
}

// joinWith joins the rows that have key k with the different keys of other rows, so that no row is doubled.
func (k key) joinWith(join string, theirs key, from, having string) string {
	selected := lo.Map(theirs.parts, func(part string, i int) string { return fmt.Sprintf("%s AS %s%d", part, other, i) })
	equal := lo.Map(k.parts, func(part string, i int) string { return fmt.Sprintf("%s = %s.%[2]s%d", part, other, i) })
	return fmt.Sprintf(" %s (SELECT %s FROM %s GROUP BY %s%s) AS %s ON %s",
		join, strings.Join(selected, ", "), from, strings.Join(theirs.parts, ", "), having, other, and(equal...))
}

func (m *measure) planUnique() {
	t, k := m.table, m.table.key(m.columns)
	m.aggregates = append(m.aggregates, m.count(k.present), t.CountDistinct(k.parts, and(m.filter, k.present)))
	m.failing = t.rows.from(k.joinWith("JOIN", k, t.rows.from("", m.filter, k.present), " HAVING COUNT(*) > 1"), m.filter)
}

func (m *measure) planReference(ctx context.Context) error {
	t := m.table
	referenced, err := describe(ctx, t.Session, m.Referenced)
	if err != nil {
		return err
	}
	columns, err := referenced.columns(m.Reference.Columns)
	if err != nil {
		return err
	}
	for i, theirs := range columns {
		// MySQL and Spark would convert one side, each in its own way.
		if ours := m.columns[i]; family(ours.Kind) != family(theirs.Kind) {
			return catalog.Conflict("the column %q has the type %s, and does not compare with %q, which has %s", ours.Name, typeName(ours), theirs.Name, typeName(theirs))
		}
	}
	ours, theirs := t.key(m.columns), referenced.key(columns)
	join := ours.joinWith("LEFT JOIN", theirs, referenced.rows.from("", theirs.present), "")
	broken := and(ours.present, other+"."+other+"0 IS NULL")
	m.aggregates = append(m.aggregates, m.count(broken))
	m.from, m.failing = t.rows.from(join), t.rows.from(join, m.filter, broken)
	return nil
}

func family(kind mask.Kind) mask.Kind {
	return cmp.Or(lo.Ternary(kind.IsNumber(), mask.Decimal, ""), lo.Ternary(isTime(kind), mask.Timestamp, ""), kind)
}

// planFreshness passes over times that lie more than a day ahead, or one row from the year 9999 would keep its table fresh.
func (m *measure) planFreshness() error {
	t, c := m.table, m.columns[0]
	value, condition := c.SQL, m.filter
	switch {
	case isTime(c.Kind):
		condition = and(condition, c.SQL+" <= "+t.Literal(c, t.now.Add(day).UTC().Format(TimeLayout)))
	case c.Kind == mask.Text:
		value = t.Exact(c)
	default:
		return catalog.Conflict("the column %q has the type %s, and freshness needs times", c.Name, typeName(c))
	}
	if condition != "" {
		value = "CASE WHEN " + condition + " THEN " + value + " END"
	}
	m.aggregates = append(m.aggregates, t.Text(c, "MAX("+value+")"))
	return nil
}
