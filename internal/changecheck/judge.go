package changecheck

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// judge gives each change the statements that it breaks, or may.
func (c *check) judge(ctx context.Context) error {
	// A log also has the runs of scripts, and those of the old versions of the files say nothing of the new.
	seen := map[string]bool{}
	for _, r := range slices.Concat(c.readers.proposed, c.readers.recorded) {
		if r.file != nil {
			for _, s := range r.recordedSteps() {
				seen[s.Normalized] = true
			}
		}
		c.judgeScript(r)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	judged := map[loggedKey]bool{}
	for _, r := range c.readers.logged {
		judged[loggedKey{r.task, r.logged.Display}] = c.judgeLogged(r, seen)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for _, r := range c.readers.reported {
		if !judged[loggedKey{r.Task, r.SQL}] {
			c.judgeReported(r)
		}
	}
	for _, ch := range changesOf(c.readers.crowded) {
		ch.report(doubt(NotChecked, "only the latest %d logged statements were checked: look back fewer days", maxLogged), Site{})
	}
	c.judgeNewViews()
	return nil
}

// loggedKey is what a logged statement has in common with the statement that holds its lineage.
type loggedKey struct {
	task catalog.TaskID
	sql  string
}

// judgeReported goes by the columns that a statement is known to name.
func (c *check) judgeReported(r *reported) {
	site := Site{Task: r.Task, SQL: r.SQL, Logged: r.logged}
	for _, id := range r.Writes {
		if view := c.tables.byID[id]; r.DefinesView && view != nil && view.isRedefined() {
			return
		}
		site.Writes = append(site.Writes, Table{Dataset: id})
	}
	tables := lo.Keys(r.mentions)
	slices.SortFunc(tables, func(a, b *table) int { return a.Dataset.Compare(b.Dataset) })
	for _, t := range tables {
		m := r.mentions[t]
		if !m.Used && m.Complete {
			continue
		}
		u := c.reportedUse(r, t, m)
		for _, ch := range t.changes {
			ch.report(c.strikeReported(r, ch, u), site)
		}
	}
}

func (c *check) reportedUse(r *reported, t *table, m lineage.Mention) use {
	u := use{
		reads: slices.Contains(r.Reads, t.Dataset), writes: slices.Contains(r.Writes, t.Dataset),
		named: m.Columns, written: m.Columns, view: r.DefinesView, bound: r.DefinesView && t.bindsViews(),
	}
	u.mayInsert, u.upserts = u.writes, u.writes
	for _, edge := range r.edges {
		for _, e := range lo.Ternary(edge.From == t.Dataset, edge.Columns, nil) {
			if e.Kind == catalog.Transformation {
				u.operands, u.strict = append(u.operands, e.From), isStrict(t)
			}
			// What is passed on is judged where it arrives, if the columns there are known.
			if to := c.tables.byID[edge.To]; e.Kind != catalog.Identity || to == nil || !to.has(to.before, e.To) {
				u.named = append(slices.Clip(u.named), e.From)
			}
		}
	}
	u.needed = u.named
	return u
}

func (c *check) strikeReported(r *reported, ch *change, u use) *problem {
	t := ch.table
	if r.Unread {
		return doubt(UnreadStatement, "may use %s, and could not be read in full", t.Name)
	}
	if p := ch.strike(u); p != nil || !ch.bearsOnColumns() {
		return p
	}
	incomplete := lo.SomeBy(lo.Values(r.edges), func(e catalog.Edge) bool { return e.From == t.Dataset && !e.ColumnsComplete })
	switch {
	case incomplete || !r.mentions[t].Complete:
		return doubt(IncompleteColumns, "%s %s, and does not say which of its columns", u.verb(), t.Name)
	case lo.HasKey(c.readers.pending, r.Task):
		return doubt(PendingStatement, "waits to be resolved against a new schema; check again shortly")
	case ch.kind == AddColumn && len(r.Reads) > 1 && mayNameBare(r.SQL, ch.newKey):
		return doubt(AmbiguousColumn, "may use the bare name %s for a column of another table than %s", ch.newKey, t.Name)
	case ch.key != wholeTable || u.view || !lo.Every(u.named, t.keys(t.before)):
		return nil
	case ch.kind == AddColumn && !u.reads && t.platform == "postgres": // An insert by position may leave out the last columns.
		return nil
	default:
		return doubt(ShiftedColumns, "%s every column of %s, and may do so by position", u.verb(), t.Name)
	}
}

// mayNameBare reports whether SQL has a name without a qualifier, or a join that goes by names that it does not give.
func mayNameBare(sql, name string) bool {
	return regexp.MustCompile("(?i)(^|[^.\\w\"`])[\"`]?(natural|" + regexp.QuoteMeta(name) + `)(\W|$)`).MatchString(sql)
}

// bearsOnColumns reports whether what the change does to a statement depends on the columns that the statement uses.
func (ch *change) bearsOnColumns() bool { return ch.key != wholeTable || ch.reshapes() }

// isStrict reports whether a table's engine refuses a wider integer where a function takes a narrow one.
func isStrict(t *table) bool {
	dialect, _ := sqllineage.ParseDialect(string(t.platform))
	return dialect != sqllineage.MySQL
}

// judgeNewViews holds the views that migrations define to what later migrations do.
func (c *check) judgeNewViews() {
	for _, s := range c.newViews {
		change, _ := created(s.Statement)
		if view := s.table(change.Table); view.at != s.at || !view.after.exists {
			continue
		}
		for _, t := range lo.Reject(s.tablesOf(namesIn(s.Statement)), func(t *table, _ int) bool { return s.creates(t) }) {
			named := keysOf(t, s.reference(t).Columns)
			for _, ch := range t.changes {
				if c.comesAfter(ch.at, s.at) && ch.kind != Constrain {
					ch.report(ch.strike(use{reads: true, view: true, bound: t.bindsViews(), named: named}), s.site())
				}
			}
		}
	}
}

// comesAfter reports whether both places are in migrations, and the first runs later.
func (c *check) comesAfter(one, other Place) bool {
	index := func(at Place) int {
		return slices.IndexFunc(c.files, func(f *file) bool { return f.Path == at.File && f.role == Migration })
	}
	return index(one) > index(other) || one.File == other.File && cmp.Or(one.Line-other.Line, one.column-other.column) > 0
}

func keysOf(t *table, columns []string) []string {
	return lo.Map(columns, func(name string, _ int) string { return t.key(name) })
}
