package changecheck

import (
	"slices"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// Result is what a check found. The schema describes each of its fields.
type Result struct {
	Verdict         Verdict
	Files           []CheckedFile
	Changes         []Change
	Exposures       []Exposure
	Violations      []Violation
	HasQueryHistory bool
}

// Verdict says whether something breaks.
type Verdict string

// The verdicts.
const (
	Safe       Verdict = "SAFE"
	CannotTell Verdict = "CANNOT_TELL"
	Breaking   Verdict = "BREAKING"
)

func (v Verdict) weight() int { return slices.Index([]Verdict{Safe, CannotTell, Breaking}, v) }

func (v Verdict) worse(other Verdict) Verdict {
	if other.weight() > v.weight() {
		return other
	}
	return v
}

// CheckedFile is what a file was taken for.
type CheckedFile struct {
	Path string
	Role Role
	Task catalog.TaskID // Zero unless it is a version of a recorded task.
}

// Role says how a file is read.
type Role string

// The roles.
const (
	Migration Role = "MIGRATION"
	Script    Role = "SCRIPT"
	Ignored   Role = "IGNORED"
)

// Place is a line of one of the files.
type Place struct {
	File string
	Line int

	column int // Tells apart the statements of a line.
}

// Table is a table that the catalog may not have. One that is known only by its id has no Name.
type Table struct {
	Name    string
	Dataset catalog.DatasetID
}

// Change is one thing that the files do.
type Change struct {
	Place

	Kind              Kind
	Verdict           Verdict
	Summary           string
	Table             *Table
	Column            string
	Findings          []Finding
	FindingCount      int
	Affected          []catalog.DatasetID
	AffectedTruncated bool
}

// Kind says what a Change does.
type Kind string

// The kinds of change.
const (
	CreateTable    Kind = "CREATE_TABLE"
	DropTable      Kind = "DROP_TABLE"
	RenameTable    Kind = "RENAME_TABLE"
	ReplaceTable   Kind = "REPLACE_TABLE"
	AddColumn      Kind = "ADD_COLUMN"
	DropColumn     Kind = "DROP_COLUMN"
	RenameColumn   Kind = "RENAME_COLUMN"
	RetypeColumn   Kind = "RETYPE_COLUMN"
	ReorderColumns Kind = "REORDER_COLUMNS"
	Constrain      Kind = "CONSTRAIN"
	StopWriting    Kind = "STOP_WRITING"
	RunStatement   Kind = "RUN_STATEMENT"
)

// Finding is a statement that a change breaks or may break, or another reason why it is not safe.
type Finding struct {
	Site

	Verdict Verdict
	Code    Code
	Message string
	// Path leads from the changed table to the one that the statement uses.
	Path []Table
}

// Site is where a statement is, and what it writes.
type Site struct {
	Place

	Task   catalog.TaskID
	SQL    string
	Logged *Executions
	Writes []Table
}

// Executions are those of a logged statement.
type Executions struct {
	Count      int64
	LastSeenAt time.Time
	LastUser   string
}

// Code classifies a Finding for programs.
type Code string

// The codes.
const (
	MissingTable      Code = "MISSING_TABLE"
	MissingColumn     Code = "MISSING_COLUMN"
	AmbiguousColumn   Code = "AMBIGUOUS_COLUMN"
	ShiftedColumns    Code = "SHIFTED_COLUMNS"
	ChangedResult     Code = "CHANGED_RESULT"
	ChangedType       Code = "CHANGED_TYPE"
	DependentView     Code = "DEPENDENT_VIEW"
	NewConstraint     Code = "NEW_CONSTRAINT"
	StaleInput        Code = "STALE_INPUT"
	UnknownTable      Code = "UNKNOWN_TABLE"
	UnknownColumn     Code = "UNKNOWN_COLUMN"
	UnreadStatement   Code = "UNREAD_STATEMENT"
	PendingStatement  Code = "PENDING_STATEMENT"
	IncompleteColumns Code = "INCOMPLETE_COLUMNS"
	NotChecked        Code = "NOT_CHECKED"
)

// Exposure is sensitive data that a statement would copy somewhere new.
type Exposure struct {
	Place

	Task                 catalog.TaskID
	Classification       catalog.ClassificationID
	Message              string
	From                 Table
	To                   *Table // Nil for a file.
	FromColumn, ToColumn string
}

// Violation is one of the standards that the files would add.
type Violation struct {
	Place

	Kind     standards.Kind
	Severity standards.Severity
	Message  string
	Table    Table
	Column   string
}
