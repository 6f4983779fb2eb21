package sqllineage

// Name is a table's name, qualified as far as [Options.Database] or a USE
// statement goes, with its parts joined by dots. A part that holds a dot or a
// double quote is written in double quotes, with its own quotes doubled.
// Letter case is as the dialect folds it: MySQL, BigQuery and Flink keep it,
// PostgreSQL keeps it in quotes, and the others fold to lower case.
type Name string

// Kind says what sort of statement a [Statement] is.
type Kind string

// The kinds of statement.
const (
	KindSelect      Kind = "SELECT"
	KindInsert      Kind = "INSERT"
	KindReplace     Kind = "REPLACE"
	KindUpdate      Kind = "UPDATE"
	KindDelete      Kind = "DELETE"
	KindMerge       Kind = "MERGE"
	KindLoad        Kind = "LOAD"
	KindTruncate    Kind = "TRUNCATE"
	KindCreateTable Kind = "CREATE_TABLE"
	KindCreateView  Kind = "CREATE_VIEW"
	KindAlter       Kind = "ALTER"
	KindDrop        Kind = "DROP"
	KindRename      Kind = "RENAME"
	KindUse         Kind = "USE"
	KindSet         Kind = "SET"
	// KindOther moves no data and changes no columns, as COMMIT and GRANT.
	KindOther Kind = "OTHER"
	// KindUnread was not analysed. Its diagnostics say why.
	KindUnread Kind = "UNREAD"
)

// Statement is the lineage of one statement. Only permanent tables and views
// appear in it: temporary objects are resolved through. Tables are sorted by name.
type Statement struct {
	Kind Kind
	// SQL is the statement as the script has it, without its delimiter.
	SQL string
	// Line and Column say where SQL starts, from 1, in characters.
	Line, Column int
	// Normalized is SQL without what differs between runs of one job: literals,
	// the length of IN lists and VALUES, comments, white space and the letter
	// case of keywords.
	Normalized string
	// Inputs are the tables that it reads.
	Inputs []Name
	// Outputs are the tables whose rows it writes, and the tables and views that it creates.
	Outputs []Output
	// Result is the rows that it gives its client or writes to Paths, or nil. It has no Table.
	Result *Output
	// Paths are the files and folders that it reads and writes.
	Paths []Path
	// References are the tables that it names, in DDL too. For an unread
	// statement they are taken from its words, and are never complete.
	References []Reference
	// Changes are what its DDL does, in order.
	Changes []Change
	// Rules are what its DDL does to the rows that a table accepts.
	Rules []Rule
	// Complete is false when its lineage may lack something. Diagnostics say why.
	Complete    bool
	Diagnostics []Diagnostic
}

// Output is a table that a statement writes, with the inputs that reach it.
type Output struct {
	Table Name
	// Columns are those that are written, in order, as far as their names are known.
	Columns []string
	// Partitions hold all the rows that are written. With none, any partition may be.
	Partitions []Partitions
	Sources    []Source
}

// Partitions are those of a table whose keys are within every bound.
type Partitions []Bound

// Bound compares a partition key with literals, which are unquoted. A variable
// that has no value is left in them as it was written.
type Bound struct {
	Key      string
	Operator Operator
	// Values has one literal, but for Equal, which holds for any of several.
	Values []string
}

// Operator is that of a [Bound].
type Operator string

// The operators.
const (
	Equal          Operator = "="
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
)

// Path is a file, a folder or a stage, as the statement spells it.
type Path struct {
	Location string
	Written  bool
}

// Source is one table-to-table edge into an [Output].
type Source struct {
	Table Name
	// Columns has one edge for each pair of columns, in the order that the
	// statement writes them, and then the columns that decide rows.
	Columns []ColumnEdge
	// Complete is false when Columns may lack something.
	Complete bool
}

// ColumnEdge says that a column of a [Source] bears on an [Output]. Names are
// spelled as the schema spells them, where it is known.
type ColumnEdge struct {
	// To is empty when From decides which rows arrive, not one column's value.
	From, To string
	Kind     EdgeKind
	// CarriesValues is whether values of From can show in To: true for MAX,
	// false for COUNT, a comparison, a window's keys or a filter.
	CarriesValues bool
}

// EdgeKind is one of OpenLineage's transformation subtypes.
type EdgeKind string

// The kinds of column edge.
const (
	Identity       EdgeKind = "IDENTITY"
	Transformation EdgeKind = "TRANSFORMATION"
	Aggregation    EdgeKind = "AGGREGATION"
	Conditional    EdgeKind = "CONDITIONAL"
	Window         EdgeKind = "WINDOW"
	Filter         EdgeKind = "FILTER"
	Join           EdgeKind = "JOIN"
	GroupBy        EdgeKind = "GROUP_BY"
	Sort           EdgeKind = "SORT"
)

// Reference is a table that a statement names, with the columns that it names
// anywhere. Dropping one breaks the statement even where no value flows.
type Reference struct {
	Table Name
	// Columns is sorted, and has every column behind a *.
	Columns []string
	// Operands is sorted, and has the columns whose values reach a scalar function, a cast, or an operator
	// other than a comparison or arithmetic on numbers. Only [Script.Rerun] fills it.
	Operands []string
	// Partitions hold all the rows that are read. With none, any partition may be.
	Partitions []Partitions
	// Complete is false when Columns may lack something.
	Complete bool
}

// Severity says how much of a statement a [Diagnostic] cost.
type Severity string

// The severities.
const (
	// Warning means that the statement's lineage may lack something.
	Warning Severity = "WARNING"
	// Error means that the statement could not be read.
	Error Severity = "ERROR"
)

// Diagnostic is something that the analysis could not settle.
type Diagnostic struct {
	Severity Severity
	// Code is stable, for programs: SYNTAX, UNKNOWN_TABLE and so on.
	Code    string
	Message string
	// Hint says what to do about it, and may be empty.
	Hint string
	// Line and Column are a place in the script, from 1, in characters.
	Line, Column int
}
