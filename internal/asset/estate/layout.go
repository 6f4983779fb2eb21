package estate

import (
	"cmp"
	"math"
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Layout is a dataset's partitions, and how far back they are read.
type Layout struct {
	Partitions []Partition // Those with a date, oldest first.
	Undated    int
	// Bounded and Unbounded count all reads, those of pipelines too.
	Bounded, Unbounded int64
	Furthest           Reach
	// Unwatched are the edges out of it whose reads no query log has shown.
	Unwatched []Outflow
}

// Reach is a read, by the age of its oldest partition.
type Reach struct {
	Days   int
	Reader string
	On     Day
}

// Outflow is a task that makes another dataset of this one.
type Outflow struct {
	To   catalog.DatasetID
	Task catalog.TaskID
}

// Partition holds no day before From, and none from Before on.
type Partition struct {
	Name         string
	Bytes        int64 // Negative if unknown.
	From, Before Day
	Late         bool // See usage.Span.
}

// Saw notes a bounded read. Of those that go furthest it keeps the latest.
func (l *Layout) Saw(r Reach) {
	f := l.Furthest
	if cmp.Or(cmp.Compare(r.Days, f.Days), cmp.Compare(r.On, f.On), cmp.Compare(f.Reader, r.Reader)) > 0 {
		l.Furthest = r
	}
}

// Settle orders the partitions and gives them their ends. A source tells only where a range starts, so each is taken to
// last until the next starts, and the newest for ever. That errs only towards keeping data.
func (l *Layout) Settle() {
	slices.SortFunc(l.Partitions, func(a, b Partition) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Name, b.Name)) })
	const never = Day(math.MaxInt32)
	// The partitions of day end by end, and those before them by next.
	day, end, next := never, never, never
	for i := range slices.Backward(l.Partitions) {
		p := &l.Partitions[i]
		if p.From != day {
			day, end, next = p.From, next, p.From+1
		}
		if !p.Late {
			next = p.From
		}
		p.Before = max(p.Before, end)
	}
}
