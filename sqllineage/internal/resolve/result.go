package resolve

import "github.com/headwater-catalog/headwater/sqllineage/internal/tree"

// Result is the lineage of one statement, in memory that the next one uses again. Tables are sorted by name.
type Result struct {
	Inputs  []string
	Outputs []Output
	// Returned is what goes to the client. It has no table.
	Returned    *Output
	References  []Reference
	Paths       []tree.Path
	Changes     []Change
	Rules       []Rule
	Complete    bool
	Diagnostics []tree.Diagnostic
}

// Output is a permanent table that is written.
type Output struct {
	Table      string
	Columns    []string
	Partitions []Partitions
	Sources    []Source
}

// Source is a permanent table that reaches an [Output].
type Source struct {
	Table    string
	Edges    []Edge
	Complete bool
}

// Edge is a column's effect on the column To or, if that is empty, on rows.
type Edge struct {
	From, To string
	Effect   tree.Effect
}

// Reference is a permanent table and the columns of it that a statement names.
type Reference struct {
	Table      string
	Columns    []string
	Operands   []string
	Partitions []Partitions
	Complete   bool
}

// Rule is one that DDL gives a permanent table.
type Rule struct {
	Table string
	tree.Rule
}

// ChangeKind says what a [Change] does.
type ChangeKind string

const (
	created ChangeKind = "CREATE"
	altered ChangeKind = "ALTER"
	dropped ChangeKind = "DROP"
	renamed ChangeKind = "RENAME"
)

// Change is what DDL does to a permanent table.
type Change struct {
	Kind                            ChangeKind
	Table, NewName                  string
	View, Materialized, IfNotExists bool
	Columns                         []tree.ColumnDef
	ColumnsKnown                    bool
	tree.Settings
	Alterations []tree.Alteration
}
