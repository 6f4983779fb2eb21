package scan

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/deadline"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

// table is a table as its source has it now, and the rows of it that are scanned.
type table struct {
	Session

	name   connection.Table
	fields []masking.Field
	rows   Partition // Without a name, all of them.
	now    time.Time
}

func describe(ctx context.Context, session Session, name connection.Table) (*table, error) {
	fields, err := session.Describe(ctx, name)
	return &table{Session: session, name: name, fields: fields, rows: Partition{From: session.Table(name)}}, err
}

// column prefers the exact spelling, as PostgreSQL can have names that differ only in letter case.
func (t *table) column(name string) (Column, error) {
	i := slices.IndexFunc(t.fields, func(f masking.Field) bool { return f.Name == name })
	if i < 0 {
		i = slices.IndexFunc(t.fields, func(f masking.Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if i < 0 {
		return Column{}, catalog.NotFound("the table %q has no column %.80q in its source", t.name.Name, name)
	}
	return Column{Field: t.fields[i], SQL: catalog.ScanAlias + "." + t.Quote(t.fields[i].Name)}, nil
}

func (t *table) columns(names []string) ([]Column, error) {
	return lo.MapErr(names, func(name string, _ int) (Column, error) { return t.column(name) })
}

// from returns what follows FROM in a query for those rows of a partition that meet all conditions.
func (p Partition) from(join string, conditions ...string) string {
	from := p.From + " AS " + catalog.ScanAlias + join
	if where := and(append(conditions, p.Where)...); where != "" {
		from += " WHERE " + where
	}
	return from
}

// and leaves out conditions that are empty.
func and(conditions ...string) string { return strings.Join(lo.Compact(conditions), " AND ") }

// narrowToNewest passes over partitions without rows, since partitions are often made ahead of their time.
func (t *table) narrowToNewest(ctx context.Context) error {
	partitions, err := t.Partitions(ctx, t.name)
	if err != nil {
		return err
	}
	if len(partitions) == 0 {
		return catalog.Conflict("the table %q has no partitions by range or by value, so none is the newest", t.name.Name)
	}
	for _, t.rows = range partitions {
		if found, err := t.hasRows(ctx, t.rows); found || err != nil {
			return err
		}
	}
	t.rows = partitions[0]
	return nil
}

func (t *table) hasRows(ctx context.Context, p Partition) (found bool, err error) {
	err = t.Query(ctx, "SELECT 1 FROM "+p.from("")+" LIMIT 1", func([][]byte) error {
		found = true
		return nil
	})
	return found, err
}

// aggregate returns the value of each aggregate, which is nil for null.
func (t *table) aggregate(ctx context.Context, aggregates []string, from string) (values map[string]*string, err error) {
	selected := lo.Map(aggregates, func(a string, i int) string { return fmt.Sprintf("%s AS a%d", a, i) })
	err = t.Query(ctx, "SELECT "+strings.Join(selected, ", ")+" FROM "+from, func(cells [][]byte) error {
		values = make(map[string]*string, len(cells))
		for i, cell := range cells {
			if cell != nil {
				values[aggregates[i]] = new(string(cell))
			}
		}
		return nil
	})
	if err == nil && values == nil {
		err = catalog.Conflict("the source answered with no row")
	}
	return values, deadline.Cause(ctx, err)
}

// counts reads the values of aggregates that count.
func counts(values ...*string) ([]int64, error) {
	return lo.MapErr(values, func(value *string, _ int) (int64, error) {
		n, err := strconv.ParseInt(lo.FromPtrOr(value, "0"), 10, 64)
		if err != nil {
			return 0, catalog.Conflict("the source answered with a count that is no whole number")
		}
		return n, nil
	})
}

// NewestFirst sorts partitions by the values that they start at: as numbers if all are, and else as text, which is
// also the order of times as ISO writes them.
func NewestFirst[P any](partitions []P, start func(P) string) {
	numeric := lo.EveryBy(partitions, func(p P) bool { return numeral.MatchString(start(p)) })
	slices.SortStableFunc(partitions, func(a, b P) int {
		if numeric {
			return rational(start(b)).Cmp(rational(start(a)))
		}
		return strings.Compare(start(b), start(a))
	})
}
