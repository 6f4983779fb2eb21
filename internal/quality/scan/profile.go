package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// Limits on a profile.
const (
	MaxProfileRows    = 1_000_000
	maxProfileColumns = 300
	fewValues         = 12
	shortValueBytes   = 100
)

// Profile sums up a table's columns. Its JSON form is stored.
type Profile struct {
	Rows    int64           `json:"rows"`
	Partial bool            `json:"partial,omitempty"` // The table has more rows than were read.
	Columns []ColumnProfile `json:"columns"`
}

// ColumnProfile sums up one column.
type ColumnProfile struct {
	masking.Field

	Nulls    int64    `json:"nulls"`
	Distinct *int64   `json:"distinct,omitempty"` // Nil for binary columns.
	Min      *string  `json:"min,omitempty"`      // Of numbers and times.
	Max      *string  `json:"max,omitempty"`
	Values   []string `json:"values,omitempty"` // All of them, sorted, if they are few and short.
	// Sensitive is set if the column's values are left out.
	Sensitive bool `json:"sensitive,omitempty"`
}

// Counted returns only the counts of a column.
func (c ColumnProfile) Counted() ColumnProfile {
	return ColumnProfile{Field: c.Field, Nulls: c.Nulls, Distinct: c.Distinct, Sensitive: true}
}

// Profile reads the first rows of the table in one scan, and then again those columns that have few values. Of a column
// that is sensitive, only counts leave the source.
func (s Scanner) Profile(ctx context.Context, isSensitive func(column string) bool) (p Profile, err error) {
	err = s.within(ctx, false, func(ctx context.Context, t *table) error {
		columns, err := t.columns(lo.Map(lo.Slice(t.fields, 0, maxProfileColumns), func(f masking.Field, _ int) string { return f.Name }))
		if err != nil {
			return err
		}
		if p, err = t.profile(ctx, columns, isSensitive); err != nil {
			return err
		}
		return t.listFewValues(ctx, columns, p.Columns)
	})
	return p, err
}

// firstRows returns what follows FROM in a query for the rows that a profile reads: one more than its limit, to learn of more.
func (t *table) firstRows(columns []Column) string {
	names := strings.Join(lo.Map(columns, func(c Column, _ int) string { return c.SQL }), ", ")
	return Partition{From: fmt.Sprintf("(SELECT %s FROM %s LIMIT %d)", names, t.rows.from(""), MaxProfileRows+1)}.from("")
}

func (t *table) profile(ctx context.Context, columns []Column, isSensitive func(string) bool) (Profile, error) {
	type asked struct{ nulls, distinct, low, high string }
	asks := lo.Map(columns, func(c Column, _ int) asked {
		a := asked{nulls: t.CountIf(c.SQL + " IS NULL")}
		if k := t.key([]Column{c}); c.Kind != mask.Binary {
			a.distinct = t.CountDistinct(k.parts, k.present)
		}
		if (c.Kind.IsNumber() || isTime(c.Kind)) && !isSensitive(c.Name) {
			a.low, a.high = t.Text(c, "MIN("+c.SQL+")"), t.Text(c, "MAX("+c.SQL+")")
		}
		return a
	})
	aggregates := lo.FlatMap(asks, func(a asked, _ int) []string { return lo.Compact([]string{a.nulls, a.distinct, a.low, a.high}) })
	values, err := t.aggregate(ctx, append(aggregates, "COUNT(*)"), t.firstRows(columns))
	if err != nil {
		return Profile{}, err
	}
	var p Profile
	for i, a := range asks {
		n, err := counts(values["COUNT(*)"], values[a.nulls], values[a.distinct])
		if err != nil {
			return Profile{}, err
		}
		p.Rows, p.Partial = n[0], n[0] > MaxProfileRows
		p.Columns = append(p.Columns, ColumnProfile{
			Field: masking.Field{Name: columns[i].Name, Type: typeName(columns[i]), Kind: columns[i].Kind}, Sensitive: isSensitive(columns[i].Name),
			Nulls: n[1], Distinct: lo.Ternary(a.distinct == "", nil, &n[2]), Min: values[a.low], Max: values[a.high],
		})
	}
	return p, nil
}

func (t *table) listFewValues(ctx context.Context, columns []Column, profiles []ColumnProfile) error {
	few := lo.Filter(lo.Range(len(columns)), func(i, _ int) bool {
		p := profiles[i]
		return !p.Sensitive && (p.Kind == mask.Text || p.Kind == mask.Integer) && *p.Distinct > 0 && *p.Distinct <= fewValues
	})
	if len(few) == 0 {
		return nil
	}
	selected := lo.Map(few, func(i, n int) string { return fmt.Sprintf("%s AS a%d", t.Exact(columns[i]), n) })
	unlisted := map[int]bool{}
	err := t.Query(ctx, "SELECT DISTINCT "+strings.Join(selected, ", ")+" FROM "+t.firstRows(columns), func(cells [][]byte) error {
		for n, cell := range cells {
			p := &profiles[few[n]]
			if cell == nil || unlisted[n] || slices.Contains(p.Values, string(cell)) {
				continue
			}
			p.Values = append(p.Values, string(cell))
			if unlisted[n] = len(cell) > shortValueBytes || len(p.Values) > fewValues || !isText(string(cell)); unlisted[n] {
				p.Values = nil
			}
		}
		return nil
	})
	for _, p := range profiles {
		NewestFirst(p.Values, func(value string) string { return value })
		slices.Reverse(p.Values)
	}
	return err
}
