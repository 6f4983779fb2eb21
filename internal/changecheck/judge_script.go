package changecheck

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// trial is one statement, read with the catalog's schemas and with those that the files leave.
type trial struct {
	old, next step
	site      Site
	reader    *reader
	// edited is whether the files bring the statement, and refilled whether it fills its columns as no recorded one did.
	edited, refilled bool
	// rebuilt are the tables that its script has made by then, whatever they were before.
	rebuilt map[*table]bool
}

// trials returns one for each statement of a reader.
func (r *reader) trials() []trial {
	next := r.steps(r.Rerun(r.after()))
	return lo.Map(r.steps(r.Rerun(r.before())), func(old step, i int) trial {
		return trial{old: old, next: next[i], site: old.site(), reader: r}
	})
}

func (c *check) judgeScript(r *reader) {
	recorded, fillings, copied := map[string]*sqllineage.Statement{}, map[string]bool{}, map[[2]column]bool{}
	if r.file != nil && r.file.recorded != nil {
		old := r.file.recorded
		for _, s := range (&reader{program: old}).steps(old.Rerun(old.before())) {
			recorded[s.SQL], fillings[s.filling()] = &s.Statement, true
			s.noteCopied(copied)
		}
	}
	rebuilt := map[*table]bool{}
	for _, t := range r.trials() {
		t.rebuilt, t.edited = rebuilt, r.file != nil && recorded[t.old.SQL] == nil
		t.refilled = t.edited && !fillings[t.old.filling()]
		switch {
		case r.file != nil:
			if !t.judge() {
				c.remarkOn(t.next, t.next.ownProblem(recorded[t.old.SQL]))
			}
			c.noteCopies(t.next, copied)
		case r.isOutdatedView(t.old):
		default:
			t.judge()
			t.old.noteCopied(copied)
			if !r.collected {
				c.noteCopies(t.next, copied)
			}
		}
		if change, ok := created(t.old.Statement); ok && !change.IfNotExists && !r.isOutdatedView(t.old) {
			rebuilt[r.table(change.Table)] = true
		}
	}
	if r.reruns > maxReruns {
		for _, ch := range changesOf(r.allTables()) {
			ch.report(doubt(NotChecked, "is in a cycle of scripts whose tables keep changing"), Site{Task: r.task})
		}
	}
}

// judgeLogged reports whether it has dealt with the statement. A view is left to the lineage that is in force.
func (c *check) judgeLogged(r *reader, replaced map[string]bool) bool {
	t, ok := lo.Last(r.trials())
	if !ok || t.old.Kind == sqllineage.KindCreateView {
		return false
	}
	if t.site.Line, t.site.SQL, t.site.Logged = 0, r.logged.Display, &r.logged.Executions; !replaced[t.old.Normalized] {
		t.judge()
	}
	return true
}

// judge reports the statement to the changes that break it or may, and says whether there are any.
func (t trial) judge() (found bool) {
	report := func(ch *change, p *problem) {
		found = found || p != nil
		ch.report(p, t.site)
	}
	if t.old.Kind == sqllineage.KindOther {
		t.judgeByWords(report)
		return found
	}
	if t.isPlainDDL() {
		return false
	}
	for _, table := range t.tables() {
		if len(table.changes) == 0 {
			continue
		}
		u := t.useOf(table)
		for _, ch := range table.changes {
			if t.next.Kind == sqllineage.KindUnread {
				report(ch, lo.Ternary(t.edited, nil, doubt(UnreadStatement, "may use %s, and could not be read", table.Name)))
			} else if !t.rebuilt[table] || ch.kind == RetypeColumn {
				report(ch, t.placed(ch, ch.strike(u)))
			}
		}
	}
	if t.next.Kind == sqllineage.KindUnread {
		return found
	}
	// A table that is gone has been reported, and so need not be as one that is unknown.
	problems := lo.Reject(t.newProblems(), func(p *problem, _ int) bool { return found && p.code == UnknownTable })
	for _, p := range problems {
		for _, ch := range t.culprits(p) {
			report(ch, p)
		}
	}
	t.judgeGaps(report)
	return found
}

// tables returns those that the statement uses, and does not make.
func (t trial) tables() []*table {
	all := t.old.tablesOf(slices.Concat(namesIn(t.old.Statement), namesIn(t.next.Statement)))
	return lo.Reject(all, func(table *table, _ int) bool { return t.old.creates(table) || t.next.creates(table) })
}

// isPlainDDL reports whether the statement only changes tables, as one does that has run once and for all.
func (t trial) isPlainDDL() bool {
	switch s := t.old; s.Kind {
	case sqllineage.KindDrop, sqllineage.KindRename:
		return true
	case sqllineage.KindCreateTable:
		return len(s.Changes) == 0 && len(s.References) == 0
	case sqllineage.KindAlter:
		return len(s.Changes) > 0 || len(s.Outputs) == 0 && !says(s.Statement, "refresh")
	default:
		return false
	}
}

// judgeByWords finds, in such a statement as CREATE INDEX, a column that a table of the script's own making loses.
func (t trial) judgeByWords(report func(*change, *problem)) {
	for table := range t.rebuilt {
		for _, ch := range table.changes {
			if ch.kind == DropColumn && !ch.restored && says(t.next.Statement, strings.ToLower(ch.key)) {
				report(ch, doubt(NotChecked, "seems to name %s, which would be gone", ch.column()))
			}
		}
	}
}

func (t trial) useOf(table *table) use {
	old, next := t.old.reference(table), t.next.reference(table)
	u := use{
		reads: slices.Contains(t.old.tablesOf(t.old.Inputs), table),
		named: keysOf(table, old.Columns), needed: keysOf(table, next.Columns), operands: keysOf(table, next.Operands),
		view:   t.old.Kind == sqllineage.KindCreateView && !t.edited && !t.rebuilt[table] && t.reader.file == nil,
		edited: t.edited, strict: isStrict(table), recursive: says(t.next.Statement, "recursive"),
	}
	u.bound = u.view && t.reader.collected && table.bindsViews()
	for _, target := range t.next.targets() {
		if kind := t.next.Kind; target.table == table && kind != sqllineage.KindDelete && kind != sqllineage.KindTruncate {
			u.writes, u.written = true, target.keys
			u.inserts = (kind == sqllineage.KindInsert || kind == sqllineage.KindReplace) && next.Complete
			u.mayInsert = kind != sqllineage.KindUpdate
			u.upserts = kind == sqllineage.KindReplace || says(t.next.Statement, "conflict", "duplicate", "ignore", "upsert")
		}
	}
	if u.writes && t.next.Kind == sqllineage.KindLoad && len(u.written) == 0 {
		u.loads, u.named, u.written = true, table.keys(table.before), table.keys(table.after)
	}
	if view, ok := created(t.old.Statement); ok {
		u.remade = t.old.table(view.Table).remade
	}
	u.reached, u.copied = t.next.reached(table), lo.Without(t.next.copied(table, u.needed), u.operands...)
	return u
}

// placed moves a problem with a column to the line that names it.
func (t trial) placed(ch *change, p *problem) *problem {
	if p == nil || p.code != MissingColumn {
		return p
	}
	d, _ := lo.Find(t.next.Diagnostics, func(d sqllineage.Diagnostic) bool { return tellsOf(d.Message, ch) })
	return p.on(d.Line)
}

// tellsOf reports whether a diagnostic's message is about the column of a change.
func tellsOf(message string, ch *change) bool {
	return lo.SomeBy(lo.Compact([]string{ch.key, ch.newKey}), func(key string) bool {
		return strings.HasSuffix(strings.ToLower(message), " column "+strings.ToLower(key))
	})
}

// newProblems returns what is wrong with running the statement under the new schemas alone.
func (t trial) newProblems() []*problem {
	if t.reader.collected {
		return nil
	}
	problems := lo.Map(newDiagnostics(t.next.Statement, t.old.Statement), func(d sqllineage.Diagnostic, _ int) *problem {
		code, certain := codeOf(d)
		return lo.Ternary(certain, breaks, doubt)(code, "%s", d.Message).on(d.Line)
	})
	old, _ := created(t.old.Statement)
	next, _ := created(t.next.Statement)
	for _, name := range lo.Without(repeatedColumns(next), repeatedColumns(old)...) {
		problems = append(problems, breaks(AmbiguousColumn, "would give %s more than one column %s", next.Table, name))
	}
	if len(problems) > 0 {
		return problems
	}
	return lo.Compact([]*problem{t.shift(), lo.Ternary(t.old.refusedView() == nil, t.next.refusedView(), nil)})
}

func repeatedColumns(change sqllineage.Change) []string {
	return lo.FindDuplicates(lo.Map(change.Columns, func(c sqllineage.Column, _ int) string { return c.Name }))
}

// culprits returns the changes that a problem is put down to: the narrowest group that has any.
func (t trial) culprits(p *problem) []*change {
	reshaping := func(tables []*table) []*change {
		return lo.Filter(changesOf(tables), func(ch *change, _ int) bool { return ch.reshapes() })
	}
	own, script := reshaping(t.tables()), t.old.allTables()
	told := lo.Filter(reshaping(script), func(ch *change, _ int) bool { return tellsOf(p.message, ch) })
	return lo.CoalesceSliceOrEmpty(lo.Intersect(told, own), told, lo.Filter(own, func(ch *change, _ int) bool { return t.touches(ch) }),
		own, changesOf(t.tables()), reshaping(script), changesOf(script))
}

// touches reports whether a column that comes or goes is among those that the statement names, or has behind a *.
func (t trial) touches(ch *change) bool {
	if ch.kind == AddColumn {
		return names(keysOf(ch.table, t.next.reference(ch.table).Columns), ch.newKey)
	}
	return ch.kind == ReorderColumns || names(keysOf(ch.table, t.old.reference(ch.table).Columns), ch.key)
}

// judgeGaps reports the changes that the statement may meet in what is not known of it.
func (t trial) judgeGaps(report func(*change, *problem)) {
	// An edited statement need not fit the old schemas, and a view that follows its tables need not fit the new.
	known := lo.Ternary(t.edited, t.next, t.old)
	if known.Complete && (t.next.Complete || t.reader.collected) && lo.EveryBy(known.References, func(r sqllineage.Reference) bool { return r.Complete }) {
		return
	}
	why := "its lineage is incomplete"
	if d, found := lo.First(slices.Concat(known.Diagnostics, t.next.Diagnostics)); found {
		why = d.Message
	}
	doubtful := lo.FlatMap(known.targets(), func(target target, _ int) []*table { return target.doubtful })
	for _, table := range t.tables() {
		hidden := !t.edited && (!known.reference(table).Complete || slices.Contains(doubtful, table))
		for _, ch := range table.changes {
			if ch.bearsOnColumns() && !t.rebuilt[table] && (hidden || ch.reshapes() && t.touches(ch)) {
				report(ch, doubt(IncompleteColumns, "uses %s in a way that is not known in full: %s", table.Name, why))
			}
		}
	}
}
