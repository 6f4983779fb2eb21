package resolve

import (
	"fmt"
	"slices"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// table is a permanent table, whose columns are leaves, or a local one, whose
// columns lead to what was put into them.
type table struct {
	name string
	// dataset is that of a permanent table.
	dataset *dataset
	*relation
	// known is whether a permanent table has a schema, and exists whether it has one or the script has created it.
	known, exists bool
	// named is whether the script has named it, and gone whether it has dropped or renamed it.
	named, gone bool
	// given is whether it is the table that the schemas have.
	given       bool
	partitioned bool
	// self is what is behind its relation.
	self [1]*table
	// undeclared has the columns that were named but are in no schema.
	undeclared map[string]*node

	local, temporary bool
	// hidden is the local table that this temporary one hides.
	hidden  *table
	comment *string
	// location is where a local table's files are, which outlast it.
	location string
	// generated computes columns of a local table from the others.
	generated []tree.Assignment
	// view defines a local view, whose names are looked for in path.
	view *tree.Create
	path []tree.TableName
}

// table returns the table that a name means at this point of the script.
func (b *binder) table(name tree.TableName) *table { return b.tableCalled(b.nameOf(name)) }

func (b *binder) tableCalled(full tree.TableName) *table {
	qualified := full.String()
	t := b.local[qualified]
	switch {
	case t == nil:
		t = b.permanentTable(qualified)
	case b.definesView && !t.temporary:
		// mysqldump defines views on top of placeholders, which it replaces later.
		defs, known := definitions(t.columns)
		t = b.newPermanentTable(b.dataset(qualified), b.lastingColumns(defs), known)
	default:
		return t
	}
	b.reference(t.dataset)
	return t
}

// permanentTable returns a table that the script names.
func (s *session) permanentTable(name string) *table {
	t := s.lookUp(name)
	t.named = true
	return t
}

func (s *session) lookUp(name string) *table {
	d := s.dataset(name)
	if d.table != nil {
		return d.table
	}
	var known bool
	s.found, known = s.schemas(s.found[:0], name)
	known = known && !slices.ContainsFunc(s.droppedDatabases, func(database tree.TableName) bool { return inDatabase(name, database) })
	columns := s.lasting.columns.Make(len(s.found))
	for i, def := range s.found {
		columns[i].name, columns[i].declared = def.Name, def
	}
	d.table = s.newPermanentTable(d, columns, known)
	d.table.exists, d.table.given, d.table.named = known, known, false
	return d.table
}

// define gives a name a new table, whose columns may not be known.
func (s *session) define(name string, defs []tree.ColumnDef, known bool) *table {
	d := s.dataset(name)
	d.table = s.newPermanentTable(d, s.lastingColumns(defs), known)
	return d.table
}

func (s *session) removePermanent(name string) {
	t := s.define(name, nil, false)
	t.exists, t.gone = false, true
}

func (s *session) lastingColumns(defs []tree.ColumnDef) []column {
	columns := s.lasting.columns.Make(len(defs))
	for i := range defs {
		columns[i].name, columns[i].declared = defs[i].Name, &defs[i]
	}
	return columns
}

// newPermanentTable gives each of the columns a leaf.
func (s *session) newPermanentTable(d *dataset, columns []column, known bool) *table {
	t := s.tableSlab.New()
	t.name, t.dataset, t.known, t.exists, t.named, t.relation = d.name, d, known, true, true, s.lasting.relations.New()
	if !known {
		columns = nil
	}
	nodes, leaves := s.lasting.nodes.Make(len(columns)+1), s.lasting.leaves.Make(len(columns)+1)
	for i := range nodes {
		leaves[i].of, nodes[i].leaf = d, &leaves[i]
	}
	for i := range columns {
		c := &columns[i]
		leaves[i].column, c.value = c.name, &nodes[i]
		t.partitioned = t.partitioned || c.isPartitionKey()
	}
	t.self[0], t.rows = t, &nodes[len(columns)]
	if t.columns, t.behind = columns, t.self[:]; !known {
		t.columns, t.behind = []column{{unknown: &unknownColumns{table: t}}}, nil
	}
	t.buildIndex(&s.lasting)
	return t
}

// undeclared returns a column of a permanent table that no schema lists.
func (b *binder) undeclared(t *table, name string) column {
	key := b.dialect.ColumnKey(name)
	value := t.undeclared[key]
	if value == nil {
		value = &node{leaf: &leaf{of: t.dataset, column: name}}
		if t.undeclared == nil {
			t.undeclared = map[string]*node{}
		}
		t.undeclared[key] = value
	}
	return column{name: value.leaf.column, value: value}
}

// contents returns what reading the table gives. A local view is bound anew in
// each statement, as the tables under it may have been filled since.
func (b *binder) contents(t *table) *relation {
	if t.view == nil {
		return t.relation
	}
	if r := b.views[t]; r != nil {
		return r
	}
	if b.views == nil {
		b.views = map[*table]*relation{}
	}
	b.views[t] = t.relation // A view that reads itself ends here.
	if b.viewDepth++; b.viewDepth > tree.MaxNesting {
		panic(pastLimit(fmt.Sprintf("views in it nest more than %d deep", tree.MaxNesting)))
	}
	current := b.path
	defer func() { b.path = current }()
	b.path = t.path
	b.views[t] = b.definition(t.view)
	b.viewDepth--
	return b.views[t]
}

// everyColumn returns r for a use that needs all its columns, as * does. Taking
// an unknown table's columns whole is a gap at pos.
func (b *binder) everyColumn(r *relation, pos int, need string) *relation {
	all := b.newRelation(r.rows, len(r.columns))
	b.showEvery(all, r, pos, need)
	return all
}

// showEvery is show, for such a use.
func (b *binder) showEvery(r, from *relation, pos int, need string) {
	first := len(r.columns)
	b.show(r, from)
	for i, c := range from.columns {
		if c.isUnknown() && c.value == nil && c.unknown.table != nil {
			t := c.unknown.table
			r.columns[first+i].value = b.gap(unknownTable(t.name, pos, need), []column{{value: t.rows}})
			b.mentionUnknown(c)
		}
		b.mention(c)
	}
}

func unknownTable(name string, pos int, need string) tree.Diagnostic {
	return tree.Diagnostic{
		Code: tree.UnknownTable, Pos: pos,
		Message: fmt.Sprintf("%s needs the columns of %s, which are not known", need, name),
		Hint:    "supply the table's schema",
	}
}
