package resolve

import "github.com/headwater-catalog/headwater/sqllineage/internal/tree"

// stands reports whether a script that has run before has left a table as its schema has it, so far.
func (b *binder) stands(table string) bool { return b.rerun && b.lookUp(table).given }

// operate binds the arguments of an operator or a scalar function, and keeps them for [binder.noteOperands].
func (b *binder) operate(s *scope, into *node, effect tree.Effect, args []tree.Expr) {
	operands := b.newNode()
	b.exprs(s, operands, tree.Transform, args)
	b.link(into, effect, operands)
	b.operands = append(b.operands, operands)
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
