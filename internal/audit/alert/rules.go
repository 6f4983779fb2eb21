package alert

import (
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// A day's volume is unusual if it has minUnusualReads, and more than unusualFactor times those of the busiest day of
// the Baseline before it. It is judged once a dataset has usage from MinHistory before.
const (
	minUnusualReads = 100
	unusualFactor   = 5
	Baseline        = 28 * usage.Day
	MinHistory      = 7 * usage.Day
)

// Subject is an account, and a dataset that it reads.
type Subject struct {
	Dataset catalog.DatasetID
	Account string
}

// SubjectDay is a subject on one day, in UTC.
type SubjectDay struct {
	Subject
	Day int64 // Its start, as a Unix time.
}

// Read is a record of reads that named their dataset itself. One through a view is judged as a read of the view.
type Read struct {
	Subject
	Sequence               int64
	Count                  int64
	At, LastAt, RecordedAt time.Time
	Columns                []string
	MoreColumns            bool
}

func (r Read) day() SubjectDay { return SubjectDay{r.Subject, usage.DayOf(r.At).Unix()} }

func (r Read) alert(tenant catalog.Tenant, kind Kind, occasion string, about Sensitivity) Alert {
	columns := slices.Sorted(maps.Keys(about))
	return Alert{
		ID:   catalog.AlertID(catalog.NewDigest(string(tenant), string(kind), r.Dataset.String(), r.Account, occasion)),
		Kind: kind, Dataset: r.Dataset, Account: r.Account, Reads: r.Count, FirstAt: r.At, LastAt: r.LastAt,
		Level:   lo.Reduce(lo.Values(about), func(most, level governance.Level, _ int) governance.Level { return most.Max(level) }, governance.Public),
		Columns: lo.Compact(columns), Certain: lo.HasKey(about, "") || lo.Some(r.Columns, columns),
	}
}

// Sensitivity is the levels of a dataset's sensitive columns, by their keys. The empty key is the dataset as a whole.
type Sensitivity map[string]governance.Level

// reachedBy returns the part that a read has, or may have, seen.
func (s Sensitivity) reachedBy(r Read) Sensitivity {
	return lo.PickBy(s, func(key string, _ governance.Level) bool {
		return key == "" || r.MoreColumns || slices.Contains(r.Columns, key)
	})
}

// without returns the part that approvals do not allow a read.
func (s Sensitivity) without(approvals []Approval, r Read) Sensitivity {
	allowed := func(key string) bool {
		return covers(lo.Filter(approvals, func(a Approval, _ int) bool { return a.Columns == nil || slices.Contains(a.Columns, key) }), r)
	}
	return lo.OmitBy(s, func(key string, _ governance.Level) bool {
		return allowed(key) || key == "" && !r.MoreColumns && len(r.Columns) > 0 && lo.EveryBy(r.Columns, allowed)
	})
}

// Approval is a period in which an account might read some columns, or all if they are nil.
type Approval struct {
	Columns     []string
	From, Until time.Time
}

// covers reports whether approvals leave no gap during a record's reads. Many logs give only whole seconds.
func covers(approvals []Approval, r Read) bool {
	slices.SortFunc(approvals, func(a, b Approval) int { return a.From.Compare(b.From) })
	uncovered := r.At
	for _, a := range approvals {
		if !a.From.Truncate(time.Second).After(uncovered) {
			uncovered = lo.Latest(uncovered, a.Until)
		}
	}
	return uncovered.After(r.LastAt)
}

// Volume is the reads of a day, and those of the busiest day in the Baseline before it.
type Volume struct{ Reads, Usual int64 }

func (v Volume) unusual() bool { return v.Reads >= minUnusualReads && v.Reads > unusualFactor*v.Usual }
