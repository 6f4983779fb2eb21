package tree

// Expr is an expression. Nil stands for any that names nothing, as a literal.
type Expr interface{ expr() }

func (*ColumnRef) expr()  {}
func (*Operation) expr()  {}
func (*Subquery) expr()   {}
func (*Ordinal) expr()    {}
func (*WindowRef) expr()  {}
func (*Inserted) expr()   {}
func (*Variable) expr()   {}
func (*Routine) expr()    {}
func (*Literal) expr()    {}
func (*Comparison) expr() {}
func (*Field) expr()      {}
func (*Shaped) expr()     {}
func (*Pick) expr()       {}
func (*Star) expr()       {}
func (*EveryItem) expr()  {}

// ColumnRef names a column or, where the dialect has them, a field of one or a whole row.
type ColumnRef struct {
	Qualifier TableName
	Ident
}

// Operation is any operator or function: all that matters of one is its effect.
type Operation struct {
	Args   []Expr
	Effect Effect
	// And is whether it holds only if each of Args does.
	And bool
	// Arithmetic is whether it only adds, subtracts, multiplies or divides Args and numbers.
	Arithmetic bool
	Shape      Shape
}

// Shape says how the structure of an [Operation] follows from that of its first argument.
type Shape uint8

// The shapes.
const (
	Unrelated Shape = iota
	Same
	ArrayOfIt
)

// Literal is an item of a select list that is one string or number.
type Literal struct{ Value string }

// Comparison compares a column with literals.
type Comparison struct {
	Column   *ColumnRef
	Operator Operator
	Values   []string
}

// Operator is that of a [Comparison].
type Operator string

// The operators. Equal holds for any of its values, and Between has two.
const (
	Equal          Operator = "="
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	Between        Operator = "BETWEEN"
)

// Field is the field of Of called Name or, if that is empty, its element at Index.
type Field struct {
	Of, Index Expr
	Name      string
}

// Shaped is a value whose structure its expression shows, spelled as a type.
type Shaped struct {
	Value     Expr
	Structure string
	// RowOf is set instead where the type may be that of a table's rows.
	RowOf TableName
}

// Pick is one of the Width columns of a query that several assignments share.
type Pick struct {
	Query        *Query
	Index, Width int
}

// EveryItem is all the columns of the select list, as in ORDER BY ALL.
type EveryItem struct{}

// Subquery is a query used as a value. With Exists, its columns are not used.
type Subquery struct {
	Query  *Query
	Exists bool
}

// Ordinal is an item of the select list, counted from 1.
type Ordinal struct{ N, Pos int }

// WindowRef stands for the keys of a named window.
type WindowRef struct{ Name string }

// Inserted is a column of the row that met a conflict.
type Inserted struct{ Ident }

// Variable reads a user variable, after assigning Value to it if that is set.
type Variable struct {
	Name  string
	Value Expr
}

// Routine stands for whatever a stored function reads besides its arguments.
type Routine struct{ Ident }

// Apply returns an operation on those of args that name something, or nil if none does.
func Apply(effect Effect, args ...Expr) Expr {
	var named []Expr
	for _, arg := range args {
		if arg != nil {
			named = append(named, arg)
		}
	}
	if named == nil {
		return nil
	}
	return &Operation{Effect: effect, Args: named}
}

// Walk calls visit on e and, for as long as it returns true, on the expressions inside. It does not enter subqueries.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	switch e := e.(type) {
	case *Operation:
		for _, arg := range e.Args {
			Walk(arg, visit)
		}
	case *Comparison:
		Walk(e.Column, visit)
	case *Field:
		Walk(e.Of, visit)
		Walk(e.Index, visit)
	case *Shaped:
		Walk(e.Value, visit)
	}
}
