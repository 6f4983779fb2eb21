package changecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// listChanges gives each table the changes that lead from the catalog's to the one that the files leave.
func (c *check) listChanges() {
	for _, t := range c.tables.all {
		if t.touched() {
			t.changes = slices.Concat(t.tableChanges(), t.columnChanges())
		} else {
			t.changes = nil
		}
	}
	for _, t := range c.tables.all {
		if t.origin != t { // Whatever now reads the new name meets the new types.
			t.changes = append(t.changes, lo.Filter(t.origin.changes, func(ch *change, _ int) bool { return ch.kind == RetypeColumn })...)
		}
	}
	for _, remark := range c.remarks {
		if remark.table != nil {
			remark.table.take(remark)
		}
	}
}

// take adds a remark to the table's changes. That a new column needs a value is part of adding it.
func (t *table) take(remark *change) {
	added, found := lo.Find(t.changes, func(ch *change) bool { return ch.kind == AddColumn && ch.newKey == remark.newKey })
	if found && remark.rule == sqllineage.RuleRequired {
		added.rule = remark.rule
	} else {
		t.changes = append(t.changes, remark)
	}
}

func (t *table) tableChanges() []*change {
	noun := lo.Ternary(t.before.view || t.after.view, "view", "table")
	ch := &change{at: t.at, table: t}
	switch {
	case !t.before.exists && t.after.exists && !t.origin.before.exists:
		ch.kind, ch.summary = CreateTable, fmt.Sprintf("create %s %s", noun, t.Name)
	case !t.before.exists:
		return nil
	case !t.after.exists && t.movedTo != nil:
		ch.kind, ch.summary = RenameTable, fmt.Sprintf("rename %s %s to %s", noun, t.Name, t.movedTo.Name)
	case !t.after.exists:
		ch.kind, ch.summary = DropTable, fmt.Sprintf("drop %s %s", noun, t.Name)
	case t.at.File != "":
		ch.kind, ch.summary = ReplaceTable, fmt.Sprintf("replace %s %s", noun, t.Name)
		if t.before.columns == nil || t.after.columns == nil {
			ch.add(doubt(UnknownTable, "the old and the new columns of %s are not both known", t.Name).at(Site{}, nil))
		}
	default:
		return nil
	}
	return []*change{ch}
}

func (t *table) columnChanges() (changes []*change) {
	if t.before.columns == nil || t.destroyed && !t.after.exists {
		return nil
	}
	// Under a new name, the table has the fate of its columns too.
	heir := lo.Ternary(t.after.exists || t.movedTo == nil, t, t.movedTo)
	add := func(ch change, format string, args ...any) {
		ch.table = t
		ch.summary = fmt.Sprintf(format, append([]any{ch.column()}, args...)...)
		changes = append(changes, &ch)
	}
	var kept []string
	for _, key := range t.keys(t.before) {
		newKey := heir.successor(key)
		droppedAt, dropped := t.dropped[key]
		switch {
		case newKey == "":
			add(change{kind: DropColumn, key: key, at: cmp.Or(droppedAt, heir.placeOf(key))}, "drop column %s")
			continue
		case dropped:
			add(change{kind: DropColumn, key: key, at: droppedAt, restored: true}, "drop column %s, and give its name to another")
		case newKey == key && heir.renamedKey(key) != "":
			other := heir.renamedKey(key)
			add(change{kind: RenameColumn, key: key, newKey: other, at: heir.placeOf(other), restored: true}, "rename column %s to %s, and give its name to another", other)
		case newKey != key:
			add(change{kind: RenameColumn, key: key, newKey: newKey, at: heir.placeOf(newKey)}, "rename column %s to %s", newKey)
		}
		kept = append(kept, newKey)
		if r, changed := t.retypeOf(key); changed {
			summary := lo.Ternary(r.computed, "compute %s from a column that changes from %s to %s", "change the type of %s from %s to %s")
			add(change{kind: RetypeColumn, key: key, newKey: newKey, retype: r, at: r.at}, summary, cmp.Or(r.from, "unknown"), cmp.Or(r.to, "unknown"))
		}
	}
	if t.after.columns == nil {
		return changes
	}
	now := t.keys(t.after)
	for _, key := range lo.Without(now, kept...) {
		add(change{kind: AddColumn, newKey: key, at: t.placeOf(key)}, "add column %s")
	}
	visible := func(s shape) int {
		return lo.CountBy(s.columns, func(c sqllineage.Column) bool { return !c.Invisible })
	}
	if !inOrder(kept, now) || len(t.displaced()) > 0 || len(changes) == 0 && visible(t.before) != visible(t.after) {
		add(change{kind: ReorderColumns, at: t.placeOf(wholeTable)}, "reorder the columns of %s")
	}
	return changes
}

// inOrder reports whether some keys come in the order that they have among all.
func inOrder(some, all []string) bool {
	return slices.Equal(some, lo.Without(all, lo.Without(all, some...)...))
}
