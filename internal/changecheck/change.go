package changecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// change is one that a file makes or, if it has no place, one that follows from others.
type change struct {
	at      Place
	kind    Kind
	summary string
	table   *table // Nil for RunStatement.
	// key is that of its column in the catalog, and newKey the one that the column would have. Either may be empty.
	key, newKey string
	// restored is whether something else takes the name of what is dropped.
	restored bool
	retype   retype
	rule     sqllineage.RuleKind

	findings []Finding
	// These are worked out when they are first needed.
	caused []*change
	routes []route
}

// problem is what a change does to a statement.
type problem struct {
	verdict Verdict
	code    Code
	message string
	line    int // Zero for the statement's first.
}

func breaks(code Code, format string, args ...any) *problem {
	return &problem{verdict: Breaking, code: code, message: fmt.Sprintf(format, args...)}
}

func doubt(code Code, format string, args ...any) *problem {
	return &problem{verdict: CannotTell, code: code, message: fmt.Sprintf(format, args...)}
}

func (p *problem) on(line int) *problem {
	p.line = line
	return p
}

func (p *problem) at(site Site, path []Table) Finding {
	if site.Line > 0 {
		site.Line = max(p.line, site.Line) // A gap in a temporary table is placed where that was filled.
	}
	return Finding{Site: site, Verdict: p.verdict, Code: p.code, Message: p.message, Path: path}
}

func (ch *change) column() column { return column{ch.table, cmp.Or(ch.key, ch.newKey)} }

// reshapes reports whether it bears on what a name or a * stands for.
func (ch *change) reshapes() bool {
	return slices.Contains([]Kind{AddColumn, DropColumn, RenameColumn, ReorderColumns}, ch.kind)
}

// report gives a problem to the changes of the files that ch is, or follows from. Each gets one for a statement.
func (ch *change) report(p *problem, site Site) {
	if p == nil {
		return
	}
	if ch.routes == nil {
		ch.routes = ch.traceRoutes()
	}
	for _, r := range ch.routes {
		r.from.add(p.at(site, r.path))
	}
}

// route leads from a change of the files to one that follows from it.
type route struct {
	from *change
	path []Table
}

// traceRoutes returns a shortest one from each change of the files that ch is, or follows from.
func (ch *change) traceRoutes() (routes []route) {
	leadsTo := map[*change]*change{ch: nil}
	for queue := []*change{ch}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next.at.File != "" {
			r := route{from: next}
			for step := next; step != nil; step = leadsTo[step] {
				r.path = append(r.path, step.table.Table)
			}
			routes = append(routes, r)
			continue
		}
		for _, cause := range next.causes() {
			if !lo.HasKey(leadsTo, cause) {
				leadsTo[cause], queue = next, append(queue, cause)
			}
		}
	}
	return routes
}

// add keeps the first of the worst findings on a statement. Statements are judged one after another.
func (ch *change) add(f Finding) {
	if n := len(ch.findings); n > 0 && f.SQL != "" {
		if last := &ch.findings[n-1]; last.SQL == f.SQL && last.Task == f.Task && last.File == f.File && last.Logged == f.Logged {
			*last = lo.Ternary(f.Verdict.weight() > last.Verdict.weight(), f, *last)
			return
		}
	}
	ch.findings = append(ch.findings, f)
}

// causes returns the changes further up that a derived one may follow from: those of a column of its name, if any is.
func (ch *change) causes() []*change {
	if ch.caused != nil {
		return ch.caused
	}
	upstream := changesOf(lo.Without(ch.table.upstream, ch.table))
	if script := ch.table.rebuiltBy; len(upstream) == 0 && script != nil { // It may come through a temporary table.
		upstream = changesOf(lo.Without(script.allTables(), ch.table))
	}
	alike := lo.Filter(upstream, func(cause *change, _ int) bool {
		return lo.Ternary(ch.kind == RetypeColumn, cause.kind == RetypeColumn, cause.reshapes())
	})
	namesakes := lo.Filter(alike, func(cause *change, _ int) bool {
		return ch.column().key == cause.key || ch.column().key == cause.newKey
	})
	ch.caused = lo.CoalesceSliceOrEmpty(namesakes, alike, upstream)
	return ch.caused
}

func changesOf(tables []*table) []*change {
	return lo.FlatMap(tables, func(t *table, _ int) []*change { return t.changes })
}

// ownChanges returns those that the files make, in the files' order.
func (c *check) ownChanges() []*change {
	statements := lo.Filter(c.remarks, func(ch *change, _ int) bool { return ch.table == nil })
	all := lo.Filter(lo.Union(changesOf(c.tables.all), statements), func(ch *change, _ int) bool {
		saidByOthers := (ch.kind == ReplaceTable || ch.rule == sqllineage.RuleDefaultDropped) && len(ch.findings) == 0 && lo.SomeBy(ch.table.changes, func(other *change) bool {
			return other.key+other.newKey != "" && other.kind != Constrain && other.at.File != ""
		})
		return ch.at.File != "" && !saidByOthers
	})
	order := lo.AssociateI(c.files, func(f *file, i int) (string, int) { return f.Path, i })
	slices.SortStableFunc(all, func(a, b *change) int {
		return cmp.Or(cmp.Compare(order[a.at.File], order[b.at.File]), cmp.Compare(a.at.Line, b.at.Line))
	})
	return all
}

func (ch *change) export() Change {
	exported := Change{
		Place: ch.at, Kind: ch.kind, Verdict: Safe, Summary: ch.summary, Column: ch.column().key,
		Findings: ch.findings, FindingCount: len(ch.findings),
	}
	if ch.table != nil {
		exported.Table = &ch.table.Table
	}
	slices.SortStableFunc(exported.Findings, func(a, b Finding) int {
		return cmp.Or(b.Verdict.weight()-a.Verdict.weight(), len(a.Path)-len(b.Path))
	})
	if len(exported.Findings) > 0 {
		exported.Verdict = exported.Findings[0].Verdict
	}
	return exported
}
