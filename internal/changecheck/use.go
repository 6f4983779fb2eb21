package changecheck

import (
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/changecheck/sqltype"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// use is what a statement does with one table. Its lists are of keys.
type use struct {
	reads, writes bool
	// inserts is whether it is known to add rows, in which it gives values to the columns in written.
	inserts, mayInsert bool
	written            []string
	// upserts is whether it may rely on a key to find the rows that it would repeat.
	upserts bool
	// loads is whether it fills all the columns from a file, by position.
	loads bool
	// named are the columns that it names now, and needed those that it would still ask for.
	named, needed []string
	// reached are the columns that bear on it, named or not. It may compute with operands, and only hands on those in copied.
	reached, operands, copied []string
	// view is whether it defines a view that exists, and bound whether that is all: it follows new names, and never runs.
	view, bound bool
	// remade is whether a script among the files makes that view again.
	remade bool
	// edited is whether the files bring it, so that its author may have allowed for the changes.
	edited bool
	// strict is whether its engine chooses functions by the exact types of their arguments, and recursive whether it has
	// a query whose two halves must agree in theirs.
	strict, recursive bool
}

// strike returns what a change to a table does to a statement that uses it, as far as names can tell.
func (ch *change) strike(u use) *problem {
	t := ch.table
	if u.loads && ch.reshapes() && ch.kind != RenameColumn {
		return doubt(ShiftedColumns, "loads %s by position, so its files would have to change too", t.Name)
	}
	switch ch.kind {
	case DropTable:
		return breaks(MissingTable, "%s %s, which would be gone", u.verb(), t.Name)
	case RenameTable:
		if !u.bound {
			return breaks(MissingTable, "%s %s, which would have another name", u.verb(), t.Name)
		}
	case ReplaceTable:
		if u.view && !u.remade && t.destroyed && t.bindsViews() {
			return breaks(DependentView, "is a view on %s, so it either stops the drop or is dropped too", t.Name)
		}
		if !t.before.view && !u.bound && (u.reads || u.upserts) && t.emptied() {
			return doubt(NotChecked, "%s %s, whose rows and keys go with the old table", u.verb(), t.Name)
		}
	case DropColumn, RenameColumn:
		return ch.strikeByName(u)
	case ReorderColumns:
		if key, found := lo.Find(t.displaced(), func(key string) bool { return u.reads && names(u.named, key) }); found {
			return doubt(ShiftedColumns, "reads %s, whose place in files that go by position would be another", column{t, key})
		}
	case RetypeColumn:
		return ch.strikeByType(u)
	case Constrain, AddColumn:
		return ch.strikeByRule(u)
	case StopWriting:
		if u.reads && (ch.key == wholeTable || names(u.named, ch.key) || names(u.needed, ch.newKey)) {
			return breaks(StaleInput, "reads %s, which would no longer be written", ch.column())
		}
	}
	return nil
}

func (u use) verb() string { return lo.If(u.reads, "reads").ElseIf(u.writes, "writes").Else("uses") }

func (ch *change) strikeByName(u use) *problem {
	// A view's * was spelled out when the view was made.
	inView := u.view && names(u.named, ch.key)
	switch {
	case ch.kind == DropColumn && inView && ch.table.bindsViews():
		return breaks(DependentView, "is a view on %s, so it either stops the drop or is dropped too", ch.column())
	case u.bound || !inView && !names(u.needed, ch.key):
		return nil
	case ch.restored && !u.reads && !u.upserts:
		return nil
	case ch.restored:
		return doubt(NotChecked, "uses %s, a name that would pass to another column, without its values and keys", ch.column())
	case ch.kind == RenameColumn:
		return breaks(MissingColumn, "uses %s, which would be called %s", ch.column(), ch.newKey)
	default:
		return breaks(MissingColumn, "uses %s, which would be gone", ch.column())
	}
}

func (ch *change) strikeByType(u use) *problem {
	isIn := func(keys []string) bool { return names(keys, ch.key) || names(keys, ch.newKey) }
	if !isIn(u.named) && !isIn(u.needed) && !isIn(u.reached) && !isIn(u.operands) {
		return nil
	}
	r := ch.retype
	if u.view && ch.table.bindsViews() && !ch.table.before.view && r.at.File != "" {
		return breaks(DependentView, "is a view on %s, whose type cannot change until the view is dropped", ch.column())
	}
	verdict := breaks
	if u.edited || r.computed {
		verdict = doubt
	}
	switch relation := sqltype.Compare(ch.table.platform, r.from, r.to); {
	case relation == sqltype.Same:
		return nil
	case relation <= sqltype.Promoted && u.strict && u.recursive:
		return doubt(ChangedType, "uses %s, which would be %s, in a recursive query, whose halves must agree in type", ch.column(), r.to)
	case relation == sqltype.Promoted && u.strict && isIn(u.operands):
		return doubt(ChangedType, "computes with %s, and some functions that take %s do not take %s", ch.column(), r.from, r.to)
	case r.to == "":
		return doubt(ChangedType, "uses %s, which would be computed and may no longer be %s", ch.column(), r.from)
	case relation <= sqltype.Promoted || isIn(u.copied) && !r.computed:
		return nil
	case relation == sqltype.Unknown:
		return doubt(ChangedType, "uses %s, and how its new type %s stands to the old is not known", ch.column(), r.to)
	case relation == sqltype.Narrower:
		return verdict(ChangedType, "uses %s, whose values may not all fit %s", ch.column(), r.to)
	default:
		return verdict(ChangedType, "uses %s, which would be %s and no longer %s", ch.column(), r.to, r.from)
	}
}

func (ch *change) strikeByRule(u use) *problem {
	omits := u.writes && !slices.Contains(u.written, ch.newKey)
	switch {
	case ch.rule == sqllineage.RuleOther:
		return doubt(NotChecked, "%s %s, and may rely on what is altered", u.verb(), ch.table.Name)
	case ch.rule == sqllineage.RuleConstraint && u.writes:
		return doubt(NewConstraint, "writes %s, and its rows may not meet the constraint", ch.table.Name)
	case ch.rule == sqllineage.RuleRequired && omits && u.inserts:
		return breaks(NewConstraint, "adds rows without a value for %s", ch.column())
	case (ch.rule == sqllineage.RuleRequired || ch.rule == sqllineage.RuleDefaultDropped) && omits && u.mayInsert:
		return doubt(NewConstraint, "may add rows without a value for %s", ch.column())
	default:
		return nil
	}
}
