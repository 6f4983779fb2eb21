package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// reader is what the audit log sums a write's reads by, so that it grows with who reads what, and not with statements.
type reader struct {
	dataset     catalog.DatasetID
	user        string
	day         time.Time
	throughView bool
}

// burst is some reads by one user on one day.
type burst struct {
	user        string
	times       int64
	first, last time.Time
}

func (b burst) plus(other burst) burst {
	if b.times == 0 {
		return other
	}
	return burst{b.user, b.times + other.times, lo.Earliest(b.first, other.first), lo.Latest(b.last, other.last)}
}

// readSum is all that a reader read.
type readSum struct {
	burst
	columns   map[string]struct{}
	uncertain bool
}

func (r *recording) noteReads(t *touch, b burst) {
	key := reader{t.dataset, b.user, usage.DayOf(b.first), t.throughView}
	sum := r.reads[key]
	if sum == nil {
		sum = &readSum{columns: map[string]struct{}{}}
		r.reads[key] = sum
	}
	sum.burst, sum.uncertain = sum.plus(b), sum.uncertain || !t.Complete
	for _, column := range t.Columns {
		sum.columns[column] = struct{}{}
	}
}

// readEvents returns the reads in the order of their times.
func (r *recording) readEvents() []audit.Event {
	events := lo.MapToSlice(r.reads, func(key reader, sum *readSum) audit.Event {
		event := audit.Event{
			Kind: audit.Read, Action: "read", Actor: audit.Actor{Channel: audit.Source, Name: key.user},
			Count: sum.times, At: sum.first, LastAt: sum.last, Datasets: []catalog.DatasetID{key.dataset},
			Columns: lo.Keys(sum.columns), Details: map[string]string{"source": r.source, "feed": r.changes.Feed.Name},
		}
		if slices.Sort(event.Columns); sum.uncertain {
			event.Details[audit.MoreColumns] = "true"
		}
		if key.throughView {
			event.Details[audit.ThroughView] = "true"
		}
		return event
	})
	slices.SortFunc(events, func(a, b audit.Event) int {
		return cmp.Or(a.At.Compare(b.At), a.Datasets[0].Compare(b.Datasets[0]), cmp.Compare(a.Actor.Name, b.Actor.Name))
	})
	return events
}
