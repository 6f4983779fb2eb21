package sqllineage

import "github.com/headwater-catalog/headwater/sqllineage/internal/resolve"

// Column is one column of a table or view.
type Column struct {
	Name string `json:"name"`
	// Type is as the DDL spells it. A column that a query defines has its
	// source's type when it is a plain copy, and otherwise none.
	Type string `json:"type,omitempty"`
	// Structure spells out the fields of a Type that only names them, as in struct<city:text>.
	Structure string `json:"structure,omitempty"`
	Comment   string `json:"comment,omitempty"`
	// Invisible leaves it out of *, of a NATURAL join and of an insert by position.
	Invisible bool `json:"invisible,omitempty"`
	// Virtual leaves it out of an insert by position alone.
	Virtual bool `json:"virtual,omitempty"`
	// Partition is whether it is a partition key.
	Partition bool `json:"partition,omitempty"`
	// Trailing keeps it after the columns that are added later, as Hive keeps partition keys.
	Trailing bool `json:"trailing,omitempty"`
}

// Schemas tells the analysis what exists before a script runs.
type Schemas interface {
	// Columns returns a table's columns in order. The caller does not change them.
	Columns(table Name) (columns []Column, known bool)
}

// ChangeKind says what a [Change] does.
type ChangeKind string

// The kinds of change.
const (
	ChangeCreate ChangeKind = "CREATE"
	ChangeAlter  ChangeKind = "ALTER"
	ChangeDrop   ChangeKind = "DROP"
	ChangeRename ChangeKind = "RENAME"
)

// Change is what DDL does to one permanent table or view.
type Change struct {
	Kind  ChangeKind
	Table Name
	// NewName is set by ChangeRename.
	NewName Name
	// View is whether the statement creates or drops a view, and Materialized whether it creates one that stores its rows.
	View, Materialized bool
	// IfNotExists means that ChangeCreate leaves an existing table as it is.
	IfNotExists bool
	// Columns are the table's columns after the change, if ColumnsKnown.
	Columns      []Column
	ColumnsKnown bool
	// Comment is the table's new comment, or nil if the statement sets none.
	Comment *string
	// Location is where its files are, if the statement says.
	Location string
	// Properties are those that the statement sets. They can hold a connector's password.
	Properties map[string]string
	// Alterations are what ChangeAlter does to the columns. See [Alter].
	Alterations []Alteration
}

// AlterationKind says what an [Alteration] does.
type AlterationKind string

// The kinds of alteration.
const (
	// AddColumn adds Column.
	AddColumn AlterationKind = "ADD"
	// DropColumn removes the column called Name.
	DropColumn AlterationKind = "DROP"
	// ModifyColumn replaces the column called Name with Column.
	ModifyColumn AlterationKind = "MODIFY"
	// RenameColumn gives the column called Name the name of Column.
	RenameColumn AlterationKind = "RENAME"
	// HideColumn makes the column called Name invisible.
	HideColumn AlterationKind = "HIDE"
	// ShowColumn makes the column called Name visible.
	ShowColumn AlterationKind = "SHOW"
	// RetypeColumn gives the column called Name the type of Column.
	RetypeColumn AlterationKind = "RETYPE"
	// CommentColumn gives the column called Name the comment of Column.
	CommentColumn AlterationKind = "COMMENT"
	// MoveColumn only places the column called Name.
	MoveColumn AlterationKind = "MOVE"
	// DropAllColumns removes every column but the trailing ones.
	DropAllColumns AlterationKind = "DROP_ALL"
)

// Alteration is one step of an ALTER TABLE. Its JSON form is stable.
type Alteration struct {
	Kind   AlterationKind `json:"kind"`
	Name   string         `json:"name,omitempty"`
	Column Column         `json:"column,omitzero"`
	// First or After places the column. Without them, a new column goes last
	// and an old one stays where it is.
	First bool   `json:"first,omitempty"`
	After string `json:"after,omitempty"`
	// Conditional is IF NOT EXISTS on AddColumn, and IF EXISTS on ModifyColumn.
	Conditional bool `json:"conditional,omitempty"`
}

// Rule is something that DDL does to a table beside its columns, and by which other statements can come to fail.
type Rule struct {
	Kind  RuleKind
	Table Name
	// Column is empty for a rule of the whole table.
	Column string
}

// RuleKind says what a [Rule] does.
type RuleKind string

// The kinds of rule.
const (
	// RuleRequired defines a column as NOT NULL and without a default, so that each insert must give it a value.
	RuleRequired RuleKind = "REQUIRED"
	// RuleDefaultDropped takes away any value that a column got when an insert gave it none.
	RuleDefaultDropped RuleKind = "DEFAULT_DROPPED"
	// RuleConstraint adds a condition that rows must meet.
	RuleConstraint RuleKind = "CONSTRAINT"
	// RuleOther is any other part of an ALTER TABLE that is not known to be harmless, such as dropping a key.
	RuleOther RuleKind = "OTHER"
)

// Alter returns columns as the alterations leave them, and changes neither
// argument. Names match in any letter case. Steps that were already taken do no
// harm: adding a column that exists replaces it, and dropping or renaming one
// that does not exist does nothing.
func Alter(columns []Column, alterations []Alteration) []Column {
	return convert(resolve.Alter(convert(columns, Column.definition), convert(alterations, Alteration.step)), exportColumn)
}

// SchemaMap is [Schemas] in memory.
type SchemaMap map[Name][]Column

// Columns implements [Schemas].
func (m SchemaMap) Columns(table Name) ([]Column, bool) {
	columns, known := m[table]
	return columns, known
}

// Apply does to the map what the change does to a database. A table whose
// columns are not known is left out.
func (m SchemaMap) Apply(change Change) {
	columns, exists := m[change.Table]
	switch change.Kind {
	case ChangeCreate:
		if exists && change.IfNotExists {
			return
		}
		delete(m, change.Table)
		if change.ColumnsKnown {
			m[change.Table] = change.Columns
		}
	case ChangeAlter:
		if exists {
			m[change.Table] = Alter(columns, change.Alterations)
		}
	case ChangeDrop:
		delete(m, change.Table)
	case ChangeRename:
		delete(m, change.Table)
		delete(m, change.NewName)
		if exists {
			m[change.NewName] = columns
		}
	}
}
