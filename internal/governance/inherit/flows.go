package inherit

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Edge is an edge with what decides whether its copy is still there.
type Edge struct {
	catalog.Edge

	Task catalog.TaskID
	// Written has the keys of the columns that its statement fills, even with a constant. It is needed only if some edge
	// into the same dataset is closed.
	Written []string
}

func (e *Edge) start() int64 { return e.ValidFrom.UnixMicro() }

func (e *Edge) end() int64 {
	if e.ValidTo == nil {
		return math.MaxInt64
	}
	return e.ValidTo.UnixMicro()
}

// flow is values going from one column to another.
type flow struct {
	from, to Column
	edge     catalog.EdgeID
	kind     catalog.ColumnEdgeKind
	closed   bool
}

func (e *Edge) appendFlows(flows []flow, keep func(catalog.ColumnEdge) bool) []flow {
	for _, c := range e.Columns {
		if carries(c) && keep(c) {
			flows = append(flows, flow{Column{e.From, c.From}, Column{e.To, c.To}, e.ID, c.Kind, e.ValidTo != nil})
		}
	}
	return flows
}

func carries(c catalog.ColumnEdge) bool { return c.CarriesValues && c.To != "" }

// standingFlows returns the flows, among all edges into one dataset, whose values may still be in it. Closing an edge
// deletes no data, so its flows stand until their columns are filled anew.
func standingFlows(edges []Edge) (flows []flow) {
	var later *history
	for i := range edges {
		e := &edges[i]
		if e.ValidTo != nil && later == nil {
			later = newHistory(edges)
		}
		flows = e.appendFlows(flows, func(c catalog.ColumnEdge) bool { return e.ValidTo == nil || !later.replaces(e, c.To) })
	}
	return flows
}

// history has the last word on each column of one dataset. Its times are in microseconds.
type history struct {
	filled   map[string]int64              // When the latest statement that fills it began to write.
	refilled map[statementColumn]int64     // When a statement's latest edge that fills it opened.
	observed map[taskColumn]span           // Of the latest statement through which a task's runs filled it.
	complete map[catalog.StatementID]int64 // When a statement's latest complete edge opened.
}

type span struct{ start, end int64 }

type taskColumn struct {
	task   catalog.TaskID
	column string
}

type statementColumn struct {
	statement catalog.StatementID
	column    string
}

func newHistory(edges []Edge) *history {
	kept := map[statementColumn]bool{} // A statement that feeds a column from itself does not fill it from elsewhere.
	unsureUntil := map[catalog.StatementID]int64{}
	for i := range edges {
		e := &edges[i]
		for _, c := range e.Columns {
			if e.From == e.To && c.From == c.To && carries(c) {
				kept[statementColumn{e.StatementID, c.To}] = true
			}
		}
		if !e.ColumnsComplete {
			raise(unsureUntil, e.StatementID, e.end())
		}
	}

	h := &history{map[string]int64{}, map[statementColumn]int64{}, map[taskColumn]span{}, map[catalog.StatementID]int64{}}
	// A new schema closes and opens a statement's edges, but makes no new definition of it. So its time is that of the
	// unbroken series, whether the schema came first or last.
	series := map[catalog.StatementID]span{}
	for _, e := range slices.SortedFunc(slices.Values(lo.ToSlicePtr(edges)), func(a, b *Edge) int { return a.ValidFrom.Compare(b.ValidFrom) }) {
		writing, found := series[e.StatementID]
		if !found || writing.end < e.start() {
			writing = span{e.start(), e.end()}
		}
		series[e.StatementID] = span{writing.start, max(writing.end, e.end())}
		if isTakenBack(e) {
			continue
		}
		fill := func(column string) {
			if !kept[statementColumn{e.StatementID, column}] {
				h.note(e, column, span{writing.start, e.end()})
			}
		}
		for _, c := range e.Columns {
			fill(c.To)
		}
		if until, unsure := unsureUntil[e.StatementID]; !unsure || until <= e.start() {
			raise(h.complete, e.StatementID, e.start())
			for _, column := range e.Written {
				fill(column)
			}
		}
	}
	return h
}

func (h *history) note(e *Edge, column string, writing span) {
	raise(h.filled, column, writing.start)
	raise(h.refilled, statementColumn{e.StatementID, column}, e.start())
	key := taskColumn{e.Task, column}
	last, found := h.observed[key]
	if e.Origin == catalog.Observed && (!found || cmp.Or(cmp.Compare(writing.start, last.start), cmp.Compare(writing.end, last.end)) > 0) {
		h.observed[key] = writing
	}
}

// replaces reports whether what a closed edge put into a column no longer counts.
func (h *history) replaces(e *Edge, column string) bool {
	if isTakenBack(e) || reached(h.filled, column, e.end()) || reached(h.refilled, statementColumn{e.StatementID, column}, e.end()) {
		return true
	}
	// The statement was read again with the schemas that it lacked.
	if !e.ColumnsComplete && reached(h.complete, e.StatementID, e.end()) {
		return true
	}
	// A run's edges open when it starts, and close those of the run before only when it ends.
	next, found := h.observed[taskColumn{e.Task, column}]
	return e.Origin == catalog.Observed && found && next.start > e.start() && next.end > e.end()
}

// isTakenBack reports whether a person has removed or redrawn the edge, and so says that it was wrong.
func isTakenBack(e *Edge) bool { return e.Origin == catalog.Manual && e.ValidTo != nil }

func raise[K comparable](times map[K]int64, key K, at int64) {
	if !reached(times, key, at) {
		times[key] = at
	}
}

func reached[K comparable](times map[K]int64, key K, at int64) bool {
	latest, found := times[key]
	return found && latest >= at
}

// overlap reports whether two keys are one column, or a struct and a field inside it.
func overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return strings.HasPrefix(b, a) && (len(a) == len(b) || b[len(a)] == '.')
}

// outermost returns the part of a key that all keys which overlap it share.
func outermost(key string) string {
	column, _, _ := strings.Cut(key, ".")
	return column
}
