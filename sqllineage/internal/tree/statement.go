// Package tree is the dialect-neutral form of SQL that front ends produce and
// the resolver reads. It keeps only what lineage needs: which names a statement
// uses, in which scope, and to what effect. A tree is not changed once it is
// built. Positions are byte offsets into the script.
package tree

// Statement is one statement of a script.
type Statement struct {
	Start, End int
	// Normalized is its text without literals, comments and layout.
	Normalized string
	// Action is nil when it moves no data and changes no columns.
	Action      Action
	Paths       []Path
	Diagnostics []Diagnostic
	// Conditional is whether it may run any number of times, or not at all.
	Conditional bool
	// Model is set when Action is shared with an earlier statement that differs only in its literals.
	Model *Span
}

// Path is a file or a folder that a statement reads or writes.
type Path struct {
	Location string
	Written  bool
}

// Span is a part of the script.
type Span struct{ Start, End int }

// Locate moves a position in the statement's model to the statement itself, and leaves any other as it is.
func (s *Statement) Locate(pos int) int {
	if s.Model != nil && s.Model.Start <= pos && pos < s.Model.End {
		return pos - s.Model.Start + s.Start
	}
	return pos
}

// Action is what a statement does.
type Action interface{ action() }

func (*Query) action()        {}
func (*Insert) action()       {}
func (*Update) action()       {}
func (*Delete) action()       {}
func (*Merge) action()        {}
func (*MultiInsert) action()  {}
func (*Truncate) action()     {}
func (*Exchange) action()     {}
func (*Create) action()       {}
func (*Alter) action()        {}
func (*Constrain) action()    {}
func (*Drop) action()         {}
func (*DropDatabase) action() {}
func (*Rename) action()       {}
func (*Use) action()          {}
func (*Set) action()          {}
func (*Unread) action()       {}

// Main returns the action behind any WITH clause.
func Main(action Action) Action {
	if query, ok := action.(*Query); ok {
		if write, ok := query.Body.(Action); ok {
			return Main(write)
		}
	}
	return action
}

// Lasts reports whether the resolver may hold on to parts of an action after its statement.
func Lasts(action Action) bool {
	switch action := action.(type) {
	case *Create:
		return action.View || action.Generated != nil
	case *Alter:
		return action.Generated != nil
	case *Use:
		return true
	default:
		return false
	}
}

// Ident is a column's name and its place.
type Ident struct {
	Name string
	Pos  int
}

// Use sets the databases in which bare names are looked for, in order. Each is
// qualified by the current one. With Reset, they are those that the script began with.
type Use struct {
	Databases []TableName
	Reset     bool
	// Catalog replaces that of the first database, if it has one.
	Catalog string
}

// Set assigns user variables, in order.
type Set struct{ Bindings []Binding }

// Binding assigns the columns of Query to Variables, by position.
type Binding struct {
	Variables []string
	Query     *Query
}

// Unread is a statement that was not analysed, with what its words suggest.
type Unread struct {
	// Tables and Variables are those that it may read or write.
	Tables    []TableName
	Variables []string
	// Creates has what it may create, with no columns. Alters has what else it may change the columns of.
	Creates []*Create
	Alters  []TableName
	// RunsOthers is whether it runs statements that its words do not show.
	RunsOthers bool
}
