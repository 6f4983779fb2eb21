package changecheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// ownProblem returns what is wrong with, or not known of, a statement of the files. recorded is the same statement as
// the catalog has it, if it does: what was wrong with that is no news.
func (s step) ownProblem(recorded *sqllineage.Statement) *problem {
	if d, found := lo.First(newDiagnostics(s.Statement, lo.FromPtr(recorded))); found {
		code, certain := codeOf(d)
		// A name that no table has leaves a statement incomplete, but so does a function whose columns are not known.
		if certain && (code != MissingColumn || s.Complete) {
			return breaks(code, "%s", d.Message).on(d.Line)
		}
		return doubt(code, "%s", d.Message).on(d.Line)
	}
	if recorded != nil {
		return nil
	}
	if s.Kind == sqllineage.KindOther && len(s.Rules) == 0 && !isHarmless(s.Statement) {
		return doubt(NotChecked, "what such a statement does to others is not checked")
	}
	return cmp.Or(s.unknownTable(), s.refusedView())
}

func (s step) unknownTable() *problem {
	named := lo.Map(s.References, func(r sqllineage.Reference, _ int) sqllineage.Name { return r.Table })
	for _, name := range lo.Union(named, lo.Map(s.Rules, func(r sqllineage.Rule, _ int) sqllineage.Name { return r.Table })) {
		t := s.table(name)
		isNewName := lo.SomeBy(s.Changes, func(c sqllineage.Change) bool { return c.NewName == name })
		switch {
		case t.after.columns != nil || isNewName || s.creates(t):
		case t.touched() && !t.after.exists && t.before.exists:
			if !says(s.Statement, "if exists") {
				return breaks(MissingTable, "uses %s, which would be gone", t.Name)
			}
		case s.Kind == sqllineage.KindDrop && !t.after.exists && s.made[name]:
		case t.after.exists:
			return doubt(UnknownTable, "the catalog does not know the columns of %s", t.Name)
		default:
			return doubt(UnknownTable, "the catalog has no table %s in source %s", t.Name, s.source.Name)
		}
	}
	return nil
}

// refusedView says if PostgreSQL would refuse to replace a view, whose old columns must all stay where they are.
func (s step) refusedView() *problem {
	change, _ := created(s.Statement)
	if !change.View || !change.ColumnsKnown || !says(s.Statement, "or replace") || s.dropped[change.Table] {
		return nil
	}
	view := s.table(change.Table)
	old, next := view.keys(view.before), view.keys(shapeOf(change, true))
	if view.platform != "postgres" || view.destroyed || slices.Equal(old, next[:min(len(old), len(next))]) {
		return nil
	}
	return breaks(DependentView, "PostgreSQL replaces %s only with a view that starts with its present columns: drop it first", view.Name)
}

// newDiagnostics returns those of a statement that another reading of it lacks.
func newDiagnostics(statement, other sqllineage.Statement) []sqllineage.Diagnostic {
	return lo.Reject(statement.Diagnostics, func(d sqllineage.Diagnostic, _ int) bool {
		return slices.ContainsFunc(other.Diagnostics, func(known sqllineage.Diagnostic) bool { return known.Message == d.Message })
	})
}

// codeOf returns the code for a diagnostic, and whether it tells of a mistake and not of a lack of knowledge.
func codeOf(d sqllineage.Diagnostic) (code Code, certain bool) {
	switch d.Code {
	case "UNKNOWN_COLUMN":
		return MissingColumn, true
	case "AMBIGUOUS_COLUMN":
		return AmbiguousColumn, true
	case "COLUMN_COUNT":
		return ShiftedColumns, true
	case "UNKNOWN_TABLE", "UNKNOWN_VARIABLE":
		return UnknownTable, false
	default:
		return UnreadStatement, false
	}
}

// isHarmless reports whether a statement that has no lineage is of a kind by which no other can come to fail.
func isHarmless(statement sqllineage.Statement) bool {
	normalized := strings.ToLower(statement.Normalized) + " "
	return lo.SomeBy([]string{
		"begin", "start", "commit", "end", "savepoint", "release", "lock", "unlock", "reset", "grant", "comment", "analyze", "analyse",
		"vacuum", "optimize", "reindex", "cluster", "msck", "refresh", "compute", "invalidate", "cache", "uncache", "explain", "show",
		"describe", "notify", "add jar", "add file", "create index", "create schema", "create database", "create sequence", "create type",
		"create domain", "create extension", "create statistics", "create role", "create user", "create temporary function",
	}, func(start string) bool { return strings.HasPrefix(normalized, start+" ") }) ||
		strings.HasPrefix(normalized, "alter type ") && says(statement, "add value")
}
