package changecheck

import (
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// outcome is a table as a script leaves it, and the statement that makes or removes it.
type outcome struct {
	shape

	by      step
	dropped bool // On the way, if not for good.
}

// rerun changes the tables that a script would leave otherwise than it has so far, and returns them.
func (c *check) rerun(r *reader) (changed []*table) {
	var old, next []step
	if r.file != nil {
		old, next = r.recordedSteps(), r.steps(r.Resolve(r.after()))
	} else {
		old = r.steps(r.Rerun(r.before()))
		next = lo.Reject(r.steps(r.Rerun(r.after())), func(s step, _ int) bool { return r.isOutdatedView(s) })
	}
	_, was := outcomes(old)
	order, will := outcomes(next)
	for _, t := range order {
		former, made := was[t], will[t]
		differs := former == nil || !t.sameShape(former.shape, made.shape) || t.rebuiltBy == r
		switch {
		case r.file != nil && c.propose(t, former, made, differs):
		case r.file == nil && differs && made.columns != nil && former != nil && former.columns != nil:
			t.upstream = r.tablesOf(namesIn(made.by.Statement))
		default:
			continue
		}
		if !t.sameShape(t.after, made.shape) {
			changed = append(changed, t)
		}
		t.after, t.rebuiltBy = made.shape, r
	}
	for _, s := range next {
		for _, t := range s.passOnTypes() {
			t.upstream, changed = lo.Union(t.upstream, r.tablesOf(namesIn(s.Statement))), append(changed, t)
		}
	}
	return changed
}

// propose notes what a script among the files does to a table, and reports whether the table takes the shape that it
// is given. former is nil unless the script's recorded version changes the table too.
func (c *check) propose(t *table, former, made *outcome, differs bool) bool {
	hasQuery := len(made.by.Inputs) > 0
	if t.remade = made.exists; t.migrated && !hasQuery { // The migration says what happens, and the script only describes it.
		return false
	}
	takes := differs || t.after.exists != made.exists
	if former != nil && t.doubtTypes(former, made) || takes || made.view && former.by.SQL != made.by.SQL {
		t.destroyed, t.redeclared = t.destroyed || made.dropped, former == nil && !hasQuery
		c.define(t, t.after, made.by.at)
	}
	return takes
}

// doubtTypes notes the columns that a script used to copy and would compute, and reports whether there are any.
func (t *table) doubtTypes(former, made *outcome) (found bool) {
	for _, next := range made.columns {
		key := t.key(next.Name)
		if old, _ := t.column(former.shape, key); next.Type == "" && old.Type != "" && made.by.Complete && len(made.by.Diagnostics) == 0 {
			t.retyped[key], found = retype{from: old.Type, at: made.by.at}, true
		} else if t.retyped[key].to == "" {
			delete(t.retyped, key) // An earlier run may have lacked a table's new columns.
		}
	}
	return found
}

// outcomes returns the tables that statements change, in order, and what becomes of each.
func outcomes(steps []step) (order []*table, all map[*table]*outcome) {
	all = map[*table]*outcome{}
	of := func(t *table, by step) *outcome {
		if all[t] == nil {
			order, all[t] = append(order, t), &outcome{shape: t.before, by: by}
		}
		return all[t]
	}
	for _, s := range steps {
		for _, change := range s.Changes {
			t := s.table(change.Table)
			if change.IfNotExists && lo.FromPtrOr(all[t], outcome{shape: t.before}).columns != nil {
				continue
			}
			switch o := of(t, s); change.Kind {
			case sqllineage.ChangeCreate:
				o.shape, o.by = shapeOf(change, change.View), s
			case sqllineage.ChangeAlter:
				o.shape = shapeOf(change, o.view)
			case sqllineage.ChangeRename:
				to := of(s.table(change.NewName), s)
				to.shape, to.by, o.shape, o.by = shapeOf(change, o.view), o.by, shape{}, s
			case sqllineage.ChangeDrop:
				o.shape, o.by, o.dropped = shape{}, s, true
			}
		}
	}
	return order, all
}

// isOutdatedView reports whether a recorded statement defines a view that has another definition, or would have.
func (r *reader) isOutdatedView(s step) bool {
	change, _ := created(s.Statement)
	if !change.View {
		return false
	}
	view := s.table(change.Table)
	return !r.views[view.Dataset] || view.isRedefined()
}

// isRedefined reports whether the files drop a view or give it another definition. A new name is neither.
func (t *table) isRedefined() bool { return t.at.File != "" && t.movedTo == nil }
