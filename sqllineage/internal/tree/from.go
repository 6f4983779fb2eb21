package tree

// From is an item of a FROM clause.
type From interface{ from() }

func (*Table) from()         {}
func (*Derived) from()       {}
func (*TableFunction) from() {}
func (*Join) from()          {}
func (*Reshape) from()       {}

// Table is a table, a view or a common table expression.
type Table struct {
	Name  TableName
	Alias Alias
	Pos   int
	// Written is set on the target of a write, which no common table expression hides.
	Written bool
}

// Elements returns what the item means if its name is the path to an array.
func (t *Table) Elements() *TableFunction {
	id := Ident{Name: t.Name.Last(), Pos: t.Pos}
	return &TableFunction{Alias: t.Alias, Generators: []Generator{{
		Ident: id, Yields: FieldsAndScalar, Value: &ColumnRef{Qualifier: t.Name.Parent(), Ident: id},
	}}}
}

// Derived is a subquery. A lateral one sees the items before it.
type Derived struct {
	Query   *Query
	Alias   Alias
	Lateral bool
}

// TableFunction computes its columns from the items before it.
type TableFunction struct {
	Alias Alias
	// Generators give its columns, side by side.
	Generators []Generator
	// Ordinality names a last column that numbers the rows.
	Ordinality string
	// Rows is what else its rows depend on.
	Rows Expr
}

// Generator is a function each of whose columns is computed from Value.
type Generator struct {
	Ident
	Yields  Yield
	Columns []string
	Value   Expr
}

// Yield says which columns a [Generator] has.
type Yield uint8

// The yields. Each but Listed follows the columns that the generator lists.
const (
	// Unknown columns can only be taken by name.
	Unknown Yield = iota
	Listed
	// Scalar is one column, which has the name of the alias or of the function.
	Scalar
	// Entries is col for an array, and key and value for a map.
	Entries
	// Fields are those of a structure, or of the structures in an array.
	Fields
	// FieldsOrScalar is Fields or Entries where the value has them, and otherwise Scalar.
	FieldsOrScalar
	// FieldsAndScalar is Scalar, whose fields can also be named as columns.
	FieldsAndScalar
)

// Join is two items joined.
type Join struct {
	Left, Right From
	Kind        JoinKind
	On          Expr
	Using       []Ident
	Natural     bool
	// UsingAlias names the columns of Using.
	UsingAlias string
}

// JoinKind says which side keeps its rows.
type JoinKind uint8

// The kinds of join. Only the left side of a semi or anti join has columns.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Reshape edits the columns of From, and adds others after them, as PIVOT and UNPIVOT do.
type Reshape struct {
	From From
	Edits
	Added  []Item
	Filter Expr
	// Groups is whether the columns that stay are the keys of groups.
	Groups bool
	// Alias hides the names of the items of From.
	Alias Alias
}
