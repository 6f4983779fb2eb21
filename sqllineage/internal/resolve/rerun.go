package resolve

import (
	"regexp"
	"slices"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// stands reports whether a script that has run before has left a table as its schema has it, so far.
func (b *binder) stands(table string) bool { return b.rerun && b.lookUp(table).given }

// operate binds the arguments of an operator or a scalar function, and keeps them for [binder.noteOperands].
func (b *binder) operate(s *scope, into *node, effect tree.Effect, args []tree.Expr) {
	operands := b.newNode()
	b.exprs(s, operands, tree.Transform, args)
	b.link(into, effect, operands)
	b.operands = append(b.operands, operands)
}

var numberType = regexp.MustCompile(`(?i)^((tiny|small|medium|big)?(int|serial)|integer|long|numeric|number|decimal|real|float|double( precision)?)\b[ (),\d]*$|^(?i:int|float)\d+$`)

// isNumber reports whether an expression is arithmetic on columns of numbers, which goes for numbers of any width.
func (b *binder) isNumber(s *scope, e tree.Expr) bool {
	b.spend(1)
	switch e := e.(type) {
	case *tree.ColumnRef:
		return numberType.MatchString(b.column(s, e).definition().Type)
	case *tree.Operation:
		return (e.Arithmetic || e.Effect == tree.Aggregate) && !slices.ContainsFunc(e.Args, func(arg tree.Expr) bool { return !b.isNumber(s, arg) })
	default:
		return false
	}
}

// noteOperands gives each table those of its columns whose values reach an operand.
func (b *binder) noteOperands() {
	for _, end := range b.trace(b.operands...) {
		reached := end.reachedAs(tree.Transform) || end.reachedAs(tree.Aggregate)
		if leaf := end.leaf; reached && leaf != nil && leaf.column != "" {
			u := b.usageOf(leaf.of)
			u.operands = append(u.operands, leaf.column)
		}
	}
}
