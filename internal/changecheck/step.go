package changecheck

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// step is a statement of a program, as some schemas let it be understood.
type step struct {
	*program
	sqllineage.Statement

	at   Place // It has no file unless the statement is in one of the request's.
	task catalog.TaskID
}

func (s step) site() Site {
	writes := lo.Map(s.Outputs, func(o sqllineage.Output, _ int) Table { return s.table(o.Table).Table })
	return Site{Place: s.at, Task: s.task, SQL: s.SQL, Writes: writes}
}

// creates reports whether the statement makes t anew.
func (s step) creates(t *table) bool {
	change, ok := created(s.Statement)
	return ok && s.table(change.Table) == t
}

// reference returns what the statement names of t.
func (s step) reference(t *table) sqllineage.Reference {
	return lo.FindOrElse(s.References, sqllineage.Reference{Complete: true}, func(r sqllineage.Reference) bool { return s.table(r.Table) == t })
}

// flow is a column edge between tables. A row edge has no to.key, and one into a result no to.table.
type flow struct {
	from, to      column
	kind          sqllineage.EdgeKind
	carriesValues bool
}

// column is one column of a table, by its key.
type column struct {
	table *table
	key   string
}

func (c column) String() string {
	if c.table == nil || c.key == wholeTable {
		return lo.FromPtr(c.table).Name + c.key
	}
	return c.table.Name + "." + c.key
}

func (c column) newType() string {
	found, _ := c.table.column(c.table.after, c.key)
	return found.Type
}

// target is a table that a statement writes, or its result.
type target struct {
	table    *table // Nil for the result.
	keys     []string
	flows    []flow
	doubtful []*table // The sources whose columns are not all known.
}

func (s step) targets() []target {
	outputs := s.Outputs
	if s.Result != nil {
		outputs = append(slices.Clip(outputs), *s.Result)
	}
	return lo.Map(outputs, func(output sqllineage.Output, _ int) (t target) {
		if output.Table != "" {
			t.table = s.table(output.Table)
		}
		key := s.source.Platform.ColumnKey
		t.keys = lo.Map(output.Columns, func(name string, _ int) string { return key(name) })
		for _, source := range output.Sources {
			from := s.table(source.Table)
			if !source.Complete {
				t.doubtful = append(t.doubtful, from)
			}
			for _, edge := range source.Columns {
				t.flows = append(t.flows, flow{column{from, key(edge.From)}, column{t.table, key(edge.To)}, edge.Kind, edge.CarriesValues})
			}
		}
		return t
	})
}

func (s step) flows() []flow {
	return lo.FlatMap(s.targets(), func(t target, _ int) []flow { return t.flows })
}

// passOnTypes gives a table that the statement makes the changes of type of the columns that fill it. It returns the
// tables that gain one.
func (s step) passOnTypes() (changed []*table) {
	if len(s.Changes) == 0 {
		return nil
	}
	for _, f := range s.flows() {
		if !f.carriesValues || f.to.table == nil || f.to.key == wholeTable || f.to.table == f.from.table {
			continue
		}
		if to := f.to.table; s.creates(to) || s.Kind == sqllineage.KindRename || s.Kind == sqllineage.KindAlter {
			if to.inherit(f.to.key, f.from, f.kind != sqllineage.Identity, lo.Ternary(s.at.File == "", Place{}, s.at)) {
				changed = append(changed, to)
			}
		}
	}
	return changed
}

// inherit gives a column any change of type that the column which fills it has, and reports whether that is news.
func (t *table) inherit(key string, from column, computed bool, at Place) bool {
	r, changed := from.table.origin.retypeOf(from.table.formerKey(from.key))
	if _, known := t.retyped[key]; known || !changed {
		return false
	}
	t.retyped[key] = retype{from: r.from, to: r.to, at: at, computed: computed || r.computed}
	return true
}
