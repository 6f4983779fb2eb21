// Package retention advises how long to keep a partitioned dataset's data, and keeps what people decide about that:
// bounds by classification, legal holds, and their word on each piece of advice. Advice alone never expires anything.
package retention

import (
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Verdict is the kind of a piece of advice.
type Verdict string

// The verdicts.
const (
	Advised    Verdict = "ADVISED"
	CannotTell Verdict = "CANNOT_TELL"
	Held       Verdict = "HELD"
)

// Advice says how many days of a dataset to keep, with the evidence.
type Advice struct {
	Verdict Verdict
	Doubts  []estate.Doubt
	// Days, and the figures of what would go, are zero unless the verdict is Advised.
	Days, MarginDays                     int
	ExpiredPartitions, UnsizedPartitions int
	FreeableBytes                        int64

	WindowDays                   int
	Coverage                     float64
	BoundedReads, UnboundedReads int64
	Furthest                     *estate.Reach // Nil without a bounded read.
	Unwatched                    []estate.Outflow
	OpaqueTasks                  []catalog.TaskID
	Bounds                       estate.Bounds
	DatedPartitions              int
	UndatedPartitions            int
}

// CutsReads reports that a classification's maximum is less than what is being read.
func (a Advice) CutsReads() bool { return a.Verdict == Advised && a.Furthest.Days > a.Days }

// Advise reports false for a dataset without partitions.
func Advise(e *estate.Estate, d *estate.Dataset) (Advice, bool) {
	layout := d.Particulars().Layout
	if layout == nil || d.Removed {
		return Advice{}, false
	}
	a := Advice{
		Doubts: doubts(d), WindowDays: e.Settings.WindowDays, Coverage: d.Source.Coverage,
		BoundedReads: layout.Bounded, UnboundedReads: layout.Unbounded, Unwatched: layout.Unwatched, OpaqueTasks: d.Particulars().OpaqueTasks,
		Bounds: d.Particulars().Bounds, DatedPartitions: len(layout.Partitions), UndatedPartitions: layout.Undated,
	}
	if layout.Bounded > 0 {
		a.Furthest = &layout.Furthest
	}
	switch {
	case d.Held:
		a.Verdict = Held
	case len(a.Doubts) > 0:
		a.Verdict = CannotTell
	default:
		reach := layout.Furthest.Days
		a.Verdict, a.MarginDays = Advised, max(e.Settings.MarginDays, (reach*e.Settings.MarginPercent+99)/100)
		a.Days = min(max(reach+a.MarginDays, a.Bounds.Least.Days), lo.CoalesceOrEmpty(a.Bounds.Most.Days, MaxDays))
		for _, p := range layout.Partitions {
			if olderThan(p, a.Days, e.Now) {
				a.ExpiredPartitions++
				a.FreeableBytes += max(p.Bytes, 0)
				a.UnsizedPartitions += lo.Ternary(p.Bytes < 0, 1, 0)
			}
		}
	}
	return a, true
}

func doubts(d *estate.Dataset) (all []estate.Doubt) {
	add := func(doubt estate.Doubt, holds bool) {
		if holds {
			all = append(all, doubt)
		}
	}
	layout, bounds := d.Particulars().Layout, d.Particulars().Bounds
	add(d.Blindness(), d.Blindness() != "")
	add(estate.NoDates, len(layout.Partitions) == 0)
	add(estate.UnboundedReads, layout.Unbounded > 0)
	add(estate.UnknownTask, len(layout.Unwatched)+len(d.Particulars().OpaqueTasks) > 0)
	add(estate.NoReads, layout.Bounded+layout.Unbounded == 0 && d.Blindness() == "")
	add(estate.ConflictingBounds, bounds.Most.Days > 0 && bounds.Least.Days > bounds.Most.Days)
	return all
}

// olderThan reports whether a read that goes back so many days from now needs nothing of the partition.
func olderThan(p estate.Partition, days int, now time.Time) bool {
	return int(p.Before) <= int(estate.DayOf(now))-days
}
