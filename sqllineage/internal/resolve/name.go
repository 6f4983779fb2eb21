package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// column binds a name to the one column that it can mean, or to a gap.
func (b *binder) column(s *scope, ref *tree.ColumnRef) column {
	if b.dialect.Positions {
		if c, ok := b.atPosition(s, ref); ok {
			return c
		}
	}
	if len(ref.Qualifier) == 0 {
		return b.bareColumn(s, ref.Ident)
	}
	if c, ok := b.qualifiedColumn(s, ref); ok {
		return c
	}
	for n := len(ref.Qualifier); n > 0 && (n == len(ref.Qualifier) || b.dialect.DottedFields); n-- {
		for src, in := range s.matches(ref.Qualifier[:n]) {
			if c, ok := b.columnOf(in, src, ref, n); ok {
				return c
			}
		}
	}
	if src := s.source(ref.Qualifier); src != nil {
		return b.missing(&scope{visible: []*relation{src.relation}}, ref.Ident)
	}
	if s.row != nil && !b.dialect.DottedFields && s.row.table.name == b.qualify(ref.Qualifier).String() {
		c, _ := b.ownColumn(s, ref.Ident)
		return c
	}
	if first := ref.Qualifier[0]; b.dialect.DottedFields && b.mayHave(s, first) {
		return b.fieldsAfter(b.bareColumn(s, tree.Ident{Name: first, Pos: ref.Pos}), ref, 0)
	}
	return column{value: b.unknownQualifier(s, ref.Qualifier, ref.Pos)}
}

// qualifiedColumn searches the scopes from the inside out. In each, the more of a
// name's parts name a table, the better. The parts after the column name its fields.
func (b *binder) qualifiedColumn(s *scope, ref *tree.ColumnRef) (column, bool) {
	for in := s; in != nil; in = in.outer {
		for n := len(ref.Qualifier); n > 0 && (n == len(ref.Qualifier) || b.dialect.DottedFields); n-- {
			b.spend(len(in.sources) / namesPerStep)
			for i := range in.sources {
				// Tables of two databases, or of two blocks, can go by one name.
				if src := &in.sources[i]; src.isCalled(ref.Qualifier[:n]) {
					if c, ok := b.columnOf(in, src, ref, n); ok {
						return c, true
					}
				}
			}
		}
		if first := ref.Qualifier[0]; b.dialect.DottedFields && b.hasStructure(in, first) {
			return b.fieldsAfter(b.bareColumn(in, tree.Ident{Name: first, Pos: ref.Pos}), ref, 0), true
		}
	}
	return column{}, false
}

// hasStructure reports whether a scope has a column with the name that may have fields.
// One whose type is not known gives way to an outer table of that name.
func (b *binder) hasStructure(s *scope, name string) bool {
	var buffer [2]column
	found := b.known(buffer[:0], s, keyOf(name))
	return len(found) > 0 && (b.structureOf(found[0].shape()).kind != opaque || s.outer.source(tree.TableName{name}) == nil)
}

// columnOf binds a name whose first parts name src, if src can have the column that the next one names.
func (b *binder) columnOf(in *scope, src *source, ref *tree.ColumnRef, parts int) (column, bool) {
	id := ref.Ident
	if parts < len(ref.Qualifier) {
		id.Name = ref.Qualifier[parts]
	}
	var buffer [2]column
	found := b.named(buffer[:0], src.relation, keyOf(id.Name))
	switch {
	case len(found) == 1 && in.assigned == nil:
		b.mention(found[0])
		return b.fieldsAfter(found[0], ref, parts), true
	case len(found) > 0 || len(b.indexOf(src.relation).unknown) > 0:
		only := &scope{visible: []*relation{src.relation}, rows: in.rows, assigned: in.assigned}
		return b.fieldsAfter(b.bareColumn(only, id), ref, parts), true
	default:
		return column{}, false
	}
}

// fieldsAfter follows the parts of a name that come after the one that named c.
func (b *binder) fieldsAfter(c column, ref *tree.ColumnRef, part int) column {
	if part == len(ref.Qualifier) {
		return c
	}
	for _, name := range ref.Qualifier[part+1:] {
		c = b.field(c, name)
	}
	return b.field(c, ref.Name)
}

// mayHave reports whether a bare name can have a meaning in the scope.
func (b *binder) mayHave(s *scope, name string) bool {
	key := keyOf(name)
	for in := s; in != nil; in = in.outer {
		if len(b.known(nil, in, key)) > 0 || in.selecting && len(b.earlierAlias(nil, in, key)) > 0 ||
			slices.ContainsFunc(in.visible, func(r *relation) bool { return len(b.indexOf(r).unknown) > 0 }) {
			return true
		}
	}
	return b.isVariable(name)
}

// bareColumn searches the scopes from the inside out. Where a known column has
// the name, an unknown table beside it cannot have it too, or the statement
// would not run. An unknown table further in can, and would hide it.
func (b *binder) bareColumn(s *scope, id tree.Ident) column {
	key := keyOf(id.Name)
	var buffer [2]column
	var unknown []column
	for in := s; in != nil; in = in.outer {
		found := b.known(buffer[:0], in, key)
		place := tree.InSubqueries
		if in == s {
			place = tree.InLaterItems
		}
		if len(found) == 0 && in.selecting && len(unknown) == 0 && b.dialect.Aliases.Has(place) {
			found = b.unlessProved(b.earlierAlias(found, in, key), in, key)
		}
		for _, c := range found {
			b.mention(c)
		}
		switch {
		case len(found) == 1 && len(unknown) == 0:
			return in.afterAssignments(found[0])
		case len(found) > 0:
			return b.ambiguous(id, append(unknown, found...))
		}
		for _, r := range in.visible {
			unknown = append(unknown, b.indexOf(r).unknown...)
		}
	}
	// A scope that has relations but no items stands for the table that qualifies the name.
	if qualified := len(s.sources) == 0 && len(s.visible) > 0; !qualified && b.isVariable(id.Name) {
		return column{value: b.userVariable(s, &tree.Variable{Name: strings.ToLower(id.Name)})}
	}
	if src := b.rowCalled(s, id.Name); src != nil && (src.aliased || len(unknown) == 0) {
		return b.wholeRow(src.relation, id.Pos)
	} else if src != nil {
		return b.ambiguous(id, append(unknown, b.wholeRow(src.relation, id.Pos)))
	}
	switch len(unknown) {
	case 0:
		if c, ok := b.ownColumn(s, id); ok {
			return c
		}
		return b.missing(s, id)
	case 1:
		return s.afterAssignments(b.take(unknown[0], id.Name))
	default:
		return b.ambiguous(id, unknown)
	}
}

// rowCalled returns the item of FROM whose whole row a bare name can stand for, or nil.
func (b *binder) rowCalled(s *scope, name string) *source {
	if !b.dialect.WholeRows {
		return nil
	}
	return s.source(tree.TableName{name})
}

// known appends to an empty list the known columns of one scope that have the key.
func (b *binder) known(found []column, s *scope, key key) []column {
	if s.selectedFirst {
		for _, r := range []*relation{s.grouped, s.selected} {
			if found = b.distinct(found, r, key); len(found) > 0 {
				return found
			}
		}
	}
	b.spend(len(s.visible))
	for _, r := range s.visible {
		if r.mayHold(key) {
			found = b.named(found, r, key)
		}
	}
	if len(found) == 0 {
		return b.unlessProved(b.distinct(found, s.selected, key), s, key)
	}
	if len(found) > 1 { // The select list may say which is meant.
		if selected := b.distinct(nil, s.selected, key); len(selected) == 1 {
			return selected
		}
	}
	return found
}

// distinct is named, for a list that may be missing or have one column twice.
func (b *binder) distinct(found []column, r *relation, key key) []column {
	if r == nil {
		return found
	}
	return slices.CompactFunc(b.named(found, r, key), func(a, b column) bool { return a.value == b.value })
}

// unlessProved returns the aliases, unless the script has shown that one unknown
// table of the scope has a column with their name, which then hides them. Where
// such a table is as likely to be meant, in a window or a later item, it stays a candidate.
func (b *binder) unlessProved(aliases []column, s *scope, key key) []column {
	if len(aliases) == 0 {
		return aliases
	}
	var proved, unknown []column
	for _, r := range s.visible {
		for _, run := range b.indexOf(r).unknown {
			unknown = append(unknown, run)
			if t := run.unknown.table; t != nil && t.undeclared[b.dialect.ColumnKey(key.name)] != nil {
				proved = append(proved, b.take(run, key.name))
			}
		}
	}
	switch {
	case len(proved) == 1:
		return proved
	case s.inWindow || s.selecting && b.dialect.Aliases.Has(tree.InLaterItems):
		return append(aliases, unknown...)
	default:
		return aliases
	}
}

func (b *binder) ambiguous(id tree.Ident, candidates []column) column {
	b.spend(len(candidates))
	diagnostic := tree.Diagnostic{
		Code: tree.AmbiguousColumn, Pos: id.Pos,
		Message: fmt.Sprintf("more than one table has a column %s", id.Name),
		Hint:    "qualify the column with its table",
	}
	var unknownTables []string
	for i, c := range candidates {
		if c.isUnknown() {
			b.mentionUnknown(c)
			candidates[i].value = c.unknown.doubt
			if t := c.unknown.table; t != nil {
				candidates[i].value = b.either(t.rows, c.unknown.doubt)
				unknownTables = append(unknownTables, t.name)
			}
		}
	}
	if len(unknownTables) > 0 {
		slices.Sort(unknownTables)
		diagnostic.Code = tree.UnknownTable
		diagnostic.Message = fmt.Sprintf("finding the table of %s needs the columns of %s, which are not known",
			id.Name, strings.Join(slices.Compact(unknownTables), ", "))
		diagnostic.Hint = "supply the schemas, or qualify the column with its table"
	} else if b.rerun { // It stops the statement even if its value is not used.
		b.report(diagnostic)
	}
	return column{value: b.gap(diagnostic, candidates)}
}

// missing binds a name that no schema has. It keeps its edge if only one table
// can be meant, so that a dropped column still shows what it breaks.
func (b *binder) missing(s *scope, id tree.Ident) column {
	if slices.Contains(b.dialect.PseudoColumns, b.dialect.ColumnKey(id.Name)) {
		return column{}
	}
	var tables []*table
	for in := s; in != nil; in = in.outer {
		for _, r := range in.visible {
			b.spend(len(tables) * len(r.behind))
			tables = union(tables, r.behind)
		}
	}
	if len(tables) == 1 {
		b.report(unknownColumn(tables[0].name, id))
		c := b.undeclared(tables[0], id.Name)
		b.mention(c)
		return c
	}
	for _, t := range tables {
		b.mentionPart(t)
	}
	return column{value: b.broken(s, tree.Diagnostic{
		Code: tree.UnknownColumn, Pos: id.Pos,
		Message: fmt.Sprintf("no table here has a column %s", id.Name), Hint: checkSpelling,
	})}
}

const checkSpelling = "check the spelling, and that the schemas are current"

func unknownColumn(table string, id tree.Ident) tree.Diagnostic {
	return tree.Diagnostic{
		Code: tree.UnknownColumn, Pos: id.Pos,
		Message: fmt.Sprintf("%s has no column %s", table, id.Name), Hint: checkSpelling,
	}
}

func (b *binder) unknownQualifier(s *scope, qualifier tree.TableName, pos int) *node {
	return b.broken(s, tree.Diagnostic{
		Code: tree.UnknownTable, Pos: pos,
		Message: fmt.Sprintf("no table or alias here is called %s", qualifier),
		Hint:    "check the spelling; a table that has an alias goes by it",
	})
}

// broken reports a mistake that stops the statement from running, even if its
// value is not used. It returns a gap that suspects every table of the scope.
func (b *binder) broken(s *scope, diagnostic tree.Diagnostic) *node {
	b.report(diagnostic)
	gap := b.gap(diagnostic, nil)
	for _, r := range s.visible {
		b.link(gap, tree.Doubt, r.rows)
	}
	return gap
}
