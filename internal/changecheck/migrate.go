package changecheck

import (
	"context"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// migrate runs the migrations' DDL in order, and judges each of their statements where it stands.
func (c *check) migrate(ctx context.Context) error {
	for _, f := range c.files {
		if f.role != Migration {
			continue
		}
		for statement := range f.program.Statements(f.program.after()) { // Each ALTER holds all columns of its table.
			step := step{program: f.program, Statement: statement, at: Place{f.Path, statement.Line, statement.Column}}
			c.remarkOn(step, step.ownProblem(nil))
			c.remarkOnRules(step, statement.Rules)
			c.noteCopies(step, nil)
			step.noteFeedings()
			for _, change := range statement.Changes {
				c.apply(step, change)
			}
			step.passOnTypes()
			if statement.Kind == sqllineage.KindCreateView {
				c.newViews = append(c.newViews, step)
			}
			if says(statement, "drop") && says(statement, "cascade") {
				c.cascaded = true
			}
		}
	}
	return ctx.Err()
}

func (c *check) apply(s step, change sqllineage.Change) {
	t := s.table(change.Table)
	if change.Kind == sqllineage.ChangeCreate && change.IfNotExists && t.after.exists {
		return
	}
	t.migrated = true
	switch change.Kind {
	case sqllineage.ChangeCreate:
		c.define(t, shapeOf(change, change.View), s.at)
	case sqllineage.ChangeDrop:
		if t.after.exists {
			t.origin.destroyed, t.origin.movedTo = true, nil
		}
		t.replace(shape{}, s.at)
	case sqllineage.ChangeRename:
		to := s.table(change.NewName)
		to.replace(shapeOf(change, t.after.view), s.at)
		to.migrated, to.origin, to.former = true, t.origin, t.former
		t.origin.movedTo = to
		t.replace(shape{}, s.at)
	case sqllineage.ChangeAlter:
		for _, alteration := range change.Alterations {
			c.remarkOn(s, t.alter(alteration, s.at))
		}
	}
}

// define gives a name a new table or view.
func (c *check) define(t *table, made shape, at Place) {
	// CASCADE may have taken the old view, and with it those that read it.
	t.destroyed = t.destroyed || c.cascaded && t.before.view
	t.replace(made, at)
}

func (t *table) replace(with shape, at Place) {
	t.after, t.at = with, at
	t.origin, t.former = t, map[string]string{}
}

// alter takes one step of an ALTER TABLE, and says if that does not fit the columns that the table has.
func (t *table) alter(a sqllineage.Alteration, at Place) *problem {
	if t.after.columns == nil {
		return nil // The statement's own problem.
	}
	key, newKey := t.key(a.Name), t.key(a.Column.Name)
	old, exists := t.column(t.after, key)
	switch {
	case a.Kind == sqllineage.AddColumn && t.has(t.after, newKey) && a.Conditional:
		return nil
	case a.Kind != sqllineage.AddColumn && a.Kind != sqllineage.DropAllColumns && !exists:
		return doubt(UnknownColumn, "the catalog knows no column %s of %s", a.Name, t.Name)
	case newKey != "" && newKey != key && t.has(t.after, newKey):
		return doubt(UnknownColumn, "the catalog already has a column %s of %s", a.Column.Name, t.Name)
	}
	former := t.formerKey(key)
	switch a.Kind {
	case sqllineage.AddColumn:
		t.former[newKey] = ""
	case sqllineage.DropColumn:
		t.origin.dropped[former] = at
		delete(t.origin.retyped, former)
		delete(t.former, key)
	case sqllineage.RetypeColumn, sqllineage.ModifyColumn:
		if a.Kind == sqllineage.RetypeColumn || t.typesDiffer(old, a.Column) {
			original, _ := t.origin.column(t.origin.before, former)
			t.origin.retyped[former] = retype{from: original.Type, to: a.Column.Type, at: at}
		}
	case sqllineage.DropAllColumns:
		t.at = at
	}
	if a.Kind != sqllineage.AddColumn && newKey != "" && newKey != key {
		t.former[newKey] = former
		delete(t.former, key)
	}
	t.alteredAt[key], t.alteredAt[newKey], t.alteredAt[wholeTable] = at, at, at
	t.after.columns = append([]sqllineage.Column{}, sqllineage.Alter(t.after.columns, []sqllineage.Alteration{a})...)
	return nil
}

// wholeTable stands among keys for the table itself. No column has it.
const wholeTable = ""
