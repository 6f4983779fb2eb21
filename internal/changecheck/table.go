package changecheck

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changecheck/sqltype"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// table is a name, with what the catalog has under it and what the files would leave there. Its maps are by a
// column's key.
type table struct {
	Table

	source        catalog.SourceID
	platform      catalog.Platform
	before, after shape

	// at is where a file last defined, dropped or renamed it, and alteredAt where one last altered each column.
	at        Place
	alteredAt map[string]Place
	migrated  bool
	// remade is whether a script among the files makes it, and redeclared whether a new one makes it without rows.
	remade, redeclared bool
	// upstream has the tables of the statement through which it changes, if no file changes it.
	upstream  []*table
	rebuiltBy *reader // The script that has given it after, if one has.

	// PostgreSQL's views hold on to tables and columns, not to their names. So origin is the table of the catalog that
	// now has this name, and former has the old keys of its renamed columns, or "" for those that are new.
	origin *table
	former map[string]string
	// These say what became of the catalog's table, under whichever name.
	movedTo   *table
	destroyed bool
	dropped   map[string]Place
	retyped   map[string]retype

	changes []*change
	fed     []feeding
}

// shape is a table at one time.
type shape struct {
	exists, view bool
	columns      []sqllineage.Column // Nil if unknown.
}

// retype is a column's change of type.
type retype struct {
	from, to string
	at       Place
	// computed is whether from and to are the types of a column that this one is worked out from.
	computed bool
}

func newTable(name Table, source catalog.SourceID, platform catalog.Platform, stored shape) *table {
	t := &table{
		Table: name, source: source, platform: platform, before: stored, after: stored,
		alteredAt: map[string]Place{}, former: map[string]string{}, dropped: map[string]Place{}, retyped: map[string]retype{},
	}
	t.origin = t
	return t
}

func (t *table) key(column string) string { return t.platform.ColumnKey(column) }

func (t *table) keys(s shape) []string {
	keys := make([]string, len(s.columns))
	for i, column := range s.columns {
		keys[i] = t.key(column.Name)
	}
	return keys
}

func (t *table) column(s shape, key string) (sqllineage.Column, bool) {
	if i := slices.IndexFunc(s.columns, func(c sqllineage.Column) bool { return t.key(c.Name) == key }); i >= 0 {
		return s.columns[i], true
	}
	return sqllineage.Column{}, false
}

func (t *table) has(s shape, key string) bool {
	_, found := t.column(s, key)
	return found
}

// touched reports whether anything may have happened to it.
func (t *table) touched() bool { return t.at.Line > 0 || t.migrated || t.upstream != nil }

// emptied reports whether the files put a table in its place that may lack its rows.
func (t *table) emptied() bool {
	return (t.migrated || t.redeclared) && (t.destroyed || t.movedTo != nil)
}

// displaced returns the columns that a migration moves in Hive, which leaves the table's files as they are.
func (t *table) displaced() []string {
	if t.platform != "hive" || !t.migrated || t.destroyed || t.origin != t || t.before.view {
		return nil
	}
	now := t.keys(t.after)
	return lo.Filter(t.keys(t.before), func(key string, i int) bool {
		place := slices.Index(now, t.successor(key))
		return place >= 0 && place != i && !t.before.columns[i].Partition
	})
}

// bindsViews reports whether the engine ties a view to the tables and columns that it reads.
func (t *table) bindsViews() bool { return t.platform == "postgres" || t.platform == "redshift" }

// formerKey returns the key that a column had in origin, or "" if a migration has added it.
func (t *table) formerKey(key string) string {
	if former, renamed := t.former[key]; renamed {
		return former
	}
	return key
}

// successor returns the key that one of the catalog's columns would have, or "" if it would be gone.
func (t *table) successor(key string) string {
	if t.after.columns == nil || t.has(t.after, key) {
		return key
	}
	return t.renamedKey(key)
}

// renamedKey returns the key that migrations have renamed a column to, or "".
func (t *table) renamedKey(key string) string {
	for now, former := range t.former {
		if former == key && now != key {
			return now
		}
	}
	return ""
}

// isNew reports whether a column of after has no counterpart in before.
func (t *table) isNew(key string) bool {
	return t.before.columns != nil && !t.has(t.before, key) && !t.has(t.before, t.formerKey(key))
}

// retypeOf returns what happens to the type of one of the catalog's columns.
func (t *table) retypeOf(key string) (retype, bool) {
	if r, altered := t.retyped[key]; altered {
		return r, true
	}
	old, _ := t.column(t.before, key)
	next, _ := t.column(t.after, key)
	return retype{from: old.Type, to: next.Type, at: t.placeOf(key)}, t.typesDiffer(old, next)
}

// typesDiffer takes a type that is not known to have stayed.
func (t *table) typesDiffer(old, next sqllineage.Column) bool {
	return old.Type != next.Type && old.Type != "" && next.Type != "" && sqltype.Compare(t.platform, old.Type, next.Type) != sqltype.Same
}

func (t *table) sameShape(one, other shape) bool {
	return one.exists == other.exists && (one.columns == nil) == (other.columns == nil) &&
		slices.EqualFunc(one.columns, other.columns, func(a, b sqllineage.Column) bool {
			return t.key(a.Name) == t.key(b.Name) && a.Invisible == b.Invisible && !t.typesDiffer(a, b)
		})
}

func (t *table) placeOf(key string) Place {
	if at, altered := t.alteredAt[key]; altered {
		return at
	}
	return t.at
}

// shapeOf returns a table as a CREATE, an ALTER or a RENAME leaves it.
func shapeOf(change sqllineage.Change, view bool) shape {
	s := shape{exists: true, view: view}
	if change.ColumnsKnown {
		s.columns = append([]sqllineage.Column{}, change.Columns...)
	}
	return s
}
