package tree

import (
	"cmp"
	"strings"
)

// ColumnDef is a column as DDL declares it. The public Column type explains its fields.
type ColumnDef struct {
	Name, Type, Structure, Comment          string
	Invisible, Virtual, Partition, Trailing bool
}

// Create defines a table or a view.
type Create struct {
	Table                                      TableName
	View, Materialized, Temporary, IfNotExists bool
	// Columns are declared. Query fills those that it has the names of, and adds its others.
	Columns []ColumnDef
	Query   *Query
	// Names replace the names of Query's columns, by position.
	Names []string
	Like  []Like
	// Empty is whether it takes only the columns of Query, and none of its rows.
	Empty bool
	// Existing is whether it gives a new query to a view that is there, temporary or not.
	Existing bool
	// Inferred is whether the engine finds its columns in the data.
	Inferred bool
	// PartitionKeys name columns, which move to the end if KeysTrail.
	PartitionKeys []string
	KeysTrail     bool
	// Generated computes columns from others of their row.
	Generated []Assignment
	Rules     []Rule
	Settings
}

// Settings are what DDL says of a table besides its columns.
type Settings struct {
	Comment    *string
	Location   string
	Properties map[string]string
}

// IsZero reports whether nothing is set.
func (s *Settings) IsZero() bool { return s.Comment == nil && s.Location == "" && s.Properties == nil }

// Like takes the columns of Table, and puts them after the first Place declared ones.
type Like struct {
	Table TableName
	Place int
}

// AlterationKind says what an [Alteration] does.
type AlterationKind string

// The kinds of alteration.
const (
	AddColumn      AlterationKind = "ADD"
	DropColumn     AlterationKind = "DROP"
	ModifyColumn   AlterationKind = "MODIFY"
	RenameColumn   AlterationKind = "RENAME"
	HideColumn     AlterationKind = "HIDE"
	ShowColumn     AlterationKind = "SHOW"
	RetypeColumn   AlterationKind = "RETYPE"
	CommentColumn  AlterationKind = "COMMENT"
	MoveColumn     AlterationKind = "MOVE"
	DropAllColumns AlterationKind = "DROP_ALL"
)

// Alteration turns the column called Name into Column, and may move it.
type Alteration struct {
	Kind   AlterationKind
	Name   string
	Column ColumnDef
	First  bool
	After  string
	// Conditional adds a column only if it is missing, and modifies one only if it is there.
	Conditional bool
}

// Alter changes Table, and then gives it NewName if that is set.
type Alter struct {
	Table       TableName
	Alterations []Alteration
	Generated   []Assignment
	Rules       []Rule
	Settings
	NewName TableName
}

// Drop removes tables or views.
type Drop struct {
	Tables          []TableName
	View, Temporary bool
}

// DropDatabase removes every table of each database.
type DropDatabase struct{ Databases []TableName }

// Rename renames tables, one after the other.
type Rename struct{ Moves []Move }

// Move is one step of a [Rename].
type Move struct{ From, To TableName }

// Record spells the structure that has the fields.
func Record(fields []ColumnDef) string {
	var spelled strings.Builder
	spelled.WriteString("struct<")
	for i, field := range fields {
		if i > 0 {
			spelled.WriteByte(',')
		}
		spelled.WriteString("`" + strings.ReplaceAll(field.Name, "`", "") + "`:" + cmp.Or(field.Structure, field.Type))
	}
	return spelled.String() + ">"
}
