package changecheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/changecheck/sqltype"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// shift returns how a statement that still resolves would come to mean something else, as one does that goes by position.
func (t trial) shift() *problem {
	// Where the statement did not fit the old schemas, its author has written it for the new.
	if len(newDiagnostics(t.old.Statement, t.next.Statement)) > 0 || t.refilled && !t.hasStarOverChange() {
		return nil
	}
	old, next := t.old.targets(), t.next.targets()
	if len(old) != len(next) {
		return nil // It only declares a table, under one of the schemas.
	}
	for i := range old {
		if p := cmp.Or(t.shiftOfValues(old[i], next[i]), t.shiftOfRows(old[i], next[i]), lostResult(old[i], next[i])); p != nil {
			return p
		}
	}
	return nil
}

// filling is the same for two statements that put the same columns in the same places.
func (s step) filling() string {
	var text strings.Builder
	for _, t := range s.targets() {
		fmt.Fprint(&text, column{table: t.table}, t.keys, lo.FilterMap(t.flows, func(f flow, _ int) (string, bool) {
			return f.from.String() + ">" + f.to.key, f.to.key != wholeTable
		}))
	}
	return text.String()
}

// hasStarOverChange reports whether the statement reads a column that comes or goes, which under both schemas only a * can.
func (t trial) hasStarOverChange() bool {
	return lo.SomeBy(changesOf(t.old.tablesOf(t.old.Inputs)), func(ch *change) bool { return ch.reshapes() && t.touches(ch) })
}

// feeders are the columns that bear on one column of a target, or on its rows.
type feeders map[column]bool

func (t target) feeders(key string, keep func(flow) bool) feeders {
	return lo.FilterSliceToMap(t.flows, func(f flow) (column, bool, bool) { return f.from, true, f.to.key == key && keep(f) })
}

func anyFlow(flow) bool { return true }

// successors returns the columns under the keys that they would have. One that would be gone has none.
func (f feeders) successors() feeders {
	return lo.MapKeys(f, func(_ bool, c column) column {
		if c.table.has(c.table.before, c.key) {
			c.key = c.table.successor(c.key)
		}
		return c
	})
}

// remaining gives no key to a column that would be gone, and that a broken statement has put into a temporary table.
func (f feeders) remaining() feeders {
	return lo.MapKeys(f, func(_ bool, c column) column {
		if c.table.has(c.table.before, c.key) && c.table.successor(c.key) == "" {
			c.key = ""
		}
		return c
	})
}

func (t trial) shiftOfValues(old, next target) *problem {
	// The columns of a result or of a new table follow from the query. Those of another table wait for their values.
	table := old.table
	fixed := table != nil && !t.old.creates(table)
	var kept []string
	for _, key := range old.keys {
		from, newKey := old.feeders(key, anyFlow).successors(), key
		if fixed && !t.rebuilt[table] && table.has(table.before, key) {
			newKey = table.successor(key)
		}
		filled := slices.Contains(next.keys, newKey)
		gone := lo.SomeBy(lo.Keys(from), func(c column) bool { return c.key == "" })
		switch {
		case filled && maps.Equal(from, next.feeders(newKey, anyFlow).remaining()):
			kept = append(kept, newKey)
		case !filled && (!fixed || gone && !table.has(table.after, newKey)):
		case newKey == "":
			return breaks(ShiftedColumns, "writes by position, and its value for %s would have no column", column{table, key})
		default:
			return breaks(ShiftedColumns, "would no longer fill %s from the same columns", column{table, newKey})
		}
	}
	if fixed && !inOrder(kept, next.keys) {
		return breaks(ShiftedColumns, "writes %s by position, and its columns would be in another order", table.Name)
	}
	for _, key := range lo.Without(next.keys, kept...) {
		if p := next.misfit(key, fixed); p != nil {
			return p
		}
	}
	return nil
}

// misfit says what is wrong with a column that a statement would begin to fill.
func (t target) misfit(key string, fixed bool) *problem {
	to := column{t.table, key}
	if fixed && (!t.table.isNew(key) || !lo.SomeBy(lo.Keys(t.feeders(key, anyFlow)), func(c column) bool { return c.table.isNew(c.key) })) {
		return breaks(ShiftedColumns, "writes by position, and would fill %s with a value that is meant for another column", to)
	}
	ends := lo.Keys(t.feeders(key, func(f flow) bool { return f.kind == sqllineage.Identity }))
	if fixed {
		ends = append(ends, to)
	}
	for _, end := range ends {
		if one, other := ends[0].newType(), end.newType(); one != "" && other != "" && !sqltype.Alike(end.table.platform, one, other) {
			return breaks(ChangedType, "would put values of different types into %s", to)
		}
	}
	return nil
}

func (t trial) shiftOfRows(old, next target) *problem {
	grouping := func(f flow) bool { return f.kind == sqllineage.GroupBy }
	choosing := func(f flow) bool { return !grouping(f) }
	if !maps.Equal(old.feeders(wholeTable, choosing).successors(), next.feeders(wholeTable, choosing).remaining()) {
		return breaks(ShiftedColumns, "would filter, join or sort by other columns")
	}
	was, will := old.feeders(wholeTable, grouping).successors(), next.feeders(wholeTable, grouping).remaining()
	gains := lo.SomeBy(changesOf(t.tables()), func(ch *change) bool { return ch.kind == AddColumn && t.touches(ch) })
	if len(was) > 0 && (gains || !lo.Every(lo.Keys(was), lo.Keys(will))) {
		return doubt(ShiftedColumns, "groups or compares rows whose columns would not be the same")
	}
	return nil
}

func lostResult(old, next target) *problem {
	if lost := lo.Without(old.keys, next.keys...); old.table == nil && len(lost) > 0 {
		return doubt(ChangedResult, "would no longer return %s, which its client may use", lost[0])
	}
	return nil
}
