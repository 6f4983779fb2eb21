package resolve

import (
	"cmp"
	"fmt"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// value returns the node of an expression, or nil for a constant.
func (b *binder) value(s *scope, e tree.Expr) *node {
	if e == nil {
		return nil
	}
	n := b.newNode()
	b.expr(s, n, tree.Copy, e)
	if len(n.links) == 0 {
		return nil
	}
	return n
}

func (b *binder) exprs(s *scope, into *node, effect tree.Effect, exprs []tree.Expr) {
	for _, e := range exprs {
		b.expr(s, into, effect, e)
	}
}

// expr links a node to everything that an expression names.
func (b *binder) expr(s *scope, into *node, effect tree.Effect, e tree.Expr) {
	switch e := e.(type) {
	case *tree.ColumnRef:
		b.link(into, effect, b.column(s, e).value)
	case *tree.Operation:
		if e.Effect == tree.WindowKey && s.selecting && b.dialect.Aliases.Has(tree.InWindows) {
			b.link(into, effect.Over(e.Effect), b.bindLater(s, e.Args))
			return
		}
		if b.rerun && e.Effect == tree.Transform && !b.isNumber(s, e) {
			b.operate(s, into, effect, e.Args)
			return
		}
		selectedFirst := s.selectedFirst
		if e.Effect == tree.Aggregate || e.Effect == tree.Count {
			s.selectedFirst = false // In HAVING SUM(x), x is the table's even where it is an alias too.
		}
		b.exprs(s, into, effect.Over(e.Effect), e.Args)
		s.selectedFirst = selectedFirst
	case *tree.Subquery:
		r := b.queryFor(use{rowsOnly: e.Exists}, e.Query, s.inner())
		b.link(s.rows, tree.Copy, r.rows)
		if !e.Exists {
			b.linkColumns(into, effect, r.columns)
		}
	case *tree.Comparison:
		b.link(into, effect.Over(tree.Test), b.column(s, e.Column).value)
	case *tree.Field, *tree.Shaped:
		b.link(into, effect, b.typed(s, e).value)
	case *tree.Pick:
		b.link(into, effect, b.pick(s, e))
	case *tree.Star:
		all := b.newRelation(nil, 0)
		b.star(s, all, e)
		b.linkColumns(into, effect, all.columns)
	case *tree.EveryItem:
		if s.selected != nil {
			b.linkColumns(into, effect, s.selected.columns)
		}
	case *tree.Ordinal:
		b.link(into, effect, b.ordinal(s, e))
	case *tree.WindowRef:
		b.link(into, effect, b.window(s, e.Name))
	case *tree.Inserted:
		b.link(into, effect, b.insertedValue(s, e.Name))
	case *tree.Variable:
		b.link(into, effect, b.userVariable(s, e))
	case *tree.Routine:
		b.link(into, effect, b.gap(tree.Diagnostic{
			Code: tree.NotAnalyzed, Pos: e.Pos,
			Message: fmt.Sprintf("what the stored function %s reads is not analysed", e.Name),
		}, nil))
	}
}

// typed is value, with the type where that is known.
func (b *binder) typed(s *scope, e tree.Expr) column {
	switch e := e.(type) {
	case *tree.ColumnRef:
		return b.column(s, e)
	case *tree.Shaped:
		return column{declared: shapedAs(cmp.Or(e.Structure, b.rowType(e.RowOf))), value: b.value(s, e.Value)}
	case *tree.Field:
		if ref, ok := e.Of.(*tree.ColumnRef); ok && len(ref.Qualifier) == 0 && e.Name != "" && b.isRow(s, ref.Name) {
			return b.column(s, &tree.ColumnRef{Qualifier: tree.TableName{ref.Name}, Ident: tree.Ident{Name: e.Name, Pos: ref.Pos}})
		}
		part := b.field(b.typed(s, e.Of), e.Name)
		part.value = b.either(part.value, b.derive(tree.Transform, b.value(s, e.Index)))
		return part
	case *tree.Operation:
		if e.Shape != tree.Unrelated && !s.selectedFirst {
			return b.shapedBy(s, e)
		}
	}
	return column{value: b.value(s, e)}
}

func (b *binder) shapedBy(s *scope, e *tree.Operation) column {
	first, result := b.typed(s, e.Args[0]), column{value: b.newNode()}
	b.link(result.value, e.Effect, first.value)
	b.exprs(s, result.value, e.Effect, e.Args[1:])
	structure := first.shape()
	if b.structureOf(structure).kind == opaque {
		structure = ""
	}
	if e.Shape == tree.ArrayOfIt {
		structure = "array<" + structure + ">"
	}
	result.declared = shapedAs(structure)
	return result
}

// isRow reports whether a bare name stands for a whole row, and for no known column.
func (b *binder) isRow(s *scope, name string) bool {
	return b.rowCalled(s, name) != nil && len(b.known(nil, s, keyOf(name))) == 0
}

func (b *binder) pick(s *scope, pick *tree.Pick) *node {
	if b.picked.query != pick.Query {
		r := b.query(pick.Query, s.inner())
		b.link(s.rows, tree.Copy, r.rows)
		b.picked.query, b.picked.columns = pick.Query, b.fit(r.columns, pick.Width, "SET")
	}
	return b.picked.columns[pick.Index].value
}

func (b *binder) ordinal(s *scope, ordinal *tree.Ordinal) *node {
	var columns []column
	if s.selected != nil {
		columns = s.selected.columns
	}
	head, _ := knownEnds(columns[:max(0, min(ordinal.N, len(columns)))])
	switch {
	case ordinal.N > 0 && head == ordinal.N:
		return columns[head-1].value
	case ordinal.N > 0 && head < len(columns):
		return b.doubt(columns[head:])
	default:
		return b.broken(s, tree.Diagnostic{
			Code: tree.UnknownColumn, Pos: ordinal.Pos, Hint: checkSpelling,
			Message: fmt.Sprintf("the select list has no column number %d", ordinal.N),
		})
	}
}

func (b *binder) window(s *scope, name string) *node {
	if keys := s.windows[b.dialect.ColumnKey(name)]; keys != nil {
		return keys
	}
	return b.broken(s, tree.Diagnostic{
		Code: tree.UnknownColumn, Pos: b.statement.Start,
		Message: fmt.Sprintf("no window here is called %s", name), Hint: "define it in a WINDOW clause",
	})
}

// insertedValue returns nil for a column that the insert leaves to its default.
func (b *binder) insertedValue(s *scope, name string) *node {
	for ; s != nil; s = s.outer {
		if s.inserted == nil {
			continue
		}
		if place := b.place(s.inserted, name); place >= 0 {
			return s.inserted.columns[place].value
		}
	}
	return nil
}
