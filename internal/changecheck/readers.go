package changecheck

import (
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// readers are what may use a changed table.
type readers struct {
	proposed, recorded, logged []*reader
	reported                   []*reported

	asked      map[column]bool // What has been looked for.
	statements map[catalog.StatementID]*reported
	tasks      map[catalog.TaskID]*reader
	loggedIDs  map[catalog.Digest]bool
	pending    map[catalog.TaskID]struct{}
	// crowded are the tables that have more than maxLogged logged statements.
	crowded []*table
}

// reader is SQL that can be read again.
type reader struct {
	*program

	task   catalog.TaskID
	file   *file   // Nil unless it is one of the request's.
	logged *Logged // Nil unless its last statement is from a query log.
	// collected is whether it is a view as its engine prints it, which nobody runs.
	collected bool
	// views are those whose definitions in it are in force, as far as they read a changed table.
	views  map[catalog.DatasetID]bool
	reruns int
	// foundAgain is whether another of its tables has changed since it was last run.
	foundAgain bool
}

// reported is a statement that is known only by what it names.
type reported struct {
	Statement

	mentions map[*table]lineage.Mention
	edges    map[catalog.EdgeID]catalog.Edge // Those that carry a changed column, or may.
	logged   *Executions
}

func (r *reader) steps(statements []sqllineage.Statement) []step {
	return lo.Map(statements, func(statement sqllineage.Statement, _ int) step {
		s := step{program: r.program, Statement: statement, at: Place{Line: statement.Line}, task: r.task}
		if r.file != nil {
			s.at.File = r.file.Path
		}
		return s
	})
}

// recordedSteps returns the version of a file that the catalog has, with the catalog's schemas.
func (r *reader) recordedSteps() []step {
	if old := r.file.recorded; old != nil && r.file.resolved == nil {
		r.file.resolved = (&reader{program: old, task: r.task}).steps(old.Resolve(old.before()))
	}
	return r.file.resolved
}
