package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

func (b *binder) create(create *tree.Create) {
	transient := b.transient[Definition{b.statement.Start, 0}]
	if create.Existing {
		found := *create
		found.Table = b.nameOf(create.Table)
		found.Temporary = b.local[found.Table.String()] != nil && b.local[found.Table.String()].temporary
		create = &found
	}
	name := b.qualify(create.Table).String()
	if t := b.local[name]; t != nil && create.IfNotExists && t.temporary == create.Temporary {
		return
	}
	local := create.Temporary || transient
	b.definesView = create.View && !local
	r := b.definition(create)
	b.flush()
	if local {
		b.createLocal(name, create, r)
		return
	}
	if create.Query == nil && b.stands(name) {
		return
	}
	b.addRules(name, create.Rules)
	defs, known := definitions(r.columns)
	settings := create.Settings
	if t := b.local[name]; t != nil && !t.temporary {
		delete(b.local, name)
		// pg_dump puts the comments of some views on placeholders, which it replaces later.
		settings.Comment = cmp.Or(settings.Comment, t.comment)
		for i := range defs {
			if place := b.place(t.relation, defs[i].Name); place >= 0 {
				defs[i].Comment = cmp.Or(defs[i].Comment, t.columns[place].definition().Comment)
			}
		}
	}

	d := b.dataset(name)
	t := b.newPermanentTable(d, b.lastingColumns(defs), known)
	if create.Query != nil {
		b.output(&write{table: t, columns: r.columns, rows: r.rows})
	} else {
		b.read(r)
		b.forgetInputs()
		b.result.Outputs = append(b.result.Outputs, Output{Table: name})
	}
	if !create.IfNotExists || !b.permanentTable(name).known {
		d.table = t
	}
	ref := b.reference(d)
	ref.partial = ref.partial || !known
	for _, c := range r.columns {
		if !c.isUnknown() {
			b.mentionName(d, c.name)
		}
	}
	b.change(Change{
		Kind: created, Table: name, View: create.View, Materialized: create.Materialized, IfNotExists: create.IfNotExists,
		Columns: defs, ColumnsKnown: known, Settings: settings,
	})
}

func (b *binder) change(change Change) { b.result.Changes = append(b.result.Changes, change) }

func (b *binder) addRules(table string, rules []tree.Rule) {
	for _, rule := range rules {
		b.result.Rules = append(b.result.Rules, Rule{table, rule})
	}
}

func (b *binder) drop(drop *tree.Drop) {
	for _, table := range drop.Tables {
		full, _ := b.find(table) // One that is nowhere to be found need not exist.
		name := full.String()
		switch t := b.local[name]; {
		case t != nil && (t.temporary || !drop.Temporary):
			b.removeLocal(t)
		case !drop.Temporary:
			b.dropPermanent(name, drop.View)
		}
	}
}

func (b *binder) dropPermanent(name string, view bool) {
	b.reference(b.dataset(name))
	b.removePermanent(name)
	b.change(Change{Kind: dropped, Table: name, View: view})
}

// dropDatabase drops the tables that the script has named. There is no list of the others.
func (b *binder) dropDatabase(database tree.TableName) {
	for name, t := range b.local {
		if inDatabase(name, database) && !t.temporary {
			b.removeLocal(t)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.datasets)) {
		if t := b.datasets[name].table; t != nil && inDatabase(name, database) && t.named && !t.gone {
			b.dropPermanent(name, false)
		}
	}
	if !slices.ContainsFunc(b.droppedDatabases, func(other tree.TableName) bool { return slices.Equal(other, database) }) {
		b.droppedDatabases = append(b.droppedDatabases, database)
	}
	b.result.Complete = false
	b.report(tree.Diagnostic{
		Code: tree.NotAnalyzed, Pos: b.statement.Start,
		Message: fmt.Sprintf("of the tables of %s, only those that the script has named are reported as dropped", database),
		Hint:    "drop the others by name first",
	})
}

func (b *binder) alter(alter *tree.Alter) {
	t := b.table(alter.Table)
	b.spend(len(t.columns) * len(alter.Alterations) / namesPerStep)
	if !t.local {
		b.addRules(t.name, alter.Rules)
	}
	switch {
	case t.local:
		b.alterLocal(t, alter)
	case b.stands(t.name):
	case len(alter.Alterations) > 0 || !alter.IsZero():
		for _, alteration := range alter.Alterations {
			if alteration.Name != "" {
				b.mentionName(t.dataset, b.spelling(t, alteration.Name))
			}
		}
		defs, known := definitions(alterColumns(t.columns, alter.Alterations))
		b.define(t.name, defs, known)
		b.change(Change{
			Kind: altered, Table: t.name, Columns: defs, ColumnsKnown: known,
			Settings: alter.Settings, Alterations: alter.Alterations,
		})
	}
	if alter.NewName != nil {
		b.rename([]tree.Move{{From: alter.Table, To: alter.NewName}})
	}
}

func (b *binder) spelling(t *table, name string) string {
	if place := b.place(t.relation, name); place >= 0 {
		return t.columns[place].name
	}
	return name
}

// rename gives each table an edge from the name that it had before the
// statement to the name that it has after, and none through those between.
func (b *binder) rename(moves []tree.Move) {
	origins := map[string]*table{}
	for _, move := range moves {
		old := b.nameOf(move.From)
		from, to := old.String(), b.renamed(old, move.To).String()
		if from == to {
			continue
		}
		if t := b.local[from]; t != nil {
			b.removeLocal(t)
			t.name = to
			b.addLocal(t)
			continue
		}
		t := b.permanentTable(from)
		origins[to] = t
		if origin := origins[from]; origin != nil {
			origins[to] = origin
			delete(origins, from)
		}
		defs, known := definitions(t.columns)
		b.removePermanent(from)
		b.define(to, defs, known)
		b.change(Change{Kind: renamed, Table: from, NewName: to, Columns: defs, ColumnsKnown: known})
	}
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		if origin := origins[name]; origin.name != name {
			b.reference(origin.dataset)
			b.reference(b.dataset(name))
			b.output(b.copyOf(origin, b.lookUp(name), "RENAME"))
		}
	}
}
