// Package estate holds what value and retention are worked out from: a tenant's datasets with their use, their edges
// and their partitions, as one snapshot of the record shows them.
package estate

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Surveyor reads estates from the record, and never from a copy.
type Surveyor interface {
	Survey(ctx context.Context, tenant catalog.Tenant, scope Scope) (*Estate, error)
}

// Scope says which datasets to survey.
type Scope struct {
	Datasets   []catalog.DatasetID // Nil for all.
	Downstream bool                // Also all that they feed, with the edges.
	Names      bool                // Whether partitions are to have their names.
}

// Estate is some or all of a tenant's datasets.
type Estate struct {
	Now      time.Time
	Settings Settings
	Datasets []Dataset // By id.
	Edges    []Link    // The current ones, from input to output.
}

// Link joins two things by their indexes.
type Link struct{ From, To int32 }

// Source is what a source's datasets have in common.
type Source struct {
	ID           catalog.SourceID
	Coverage     float64 // The share of the window in which a feed was looking.
	CoveredUntil time.Time
	Covered      bool     // Well and lately enough to take silence for disuse.
	Price        *float64 // Of a GiB for a month.
}

// Dataset is one dataset's facts. Counts are those of the window. A valuation holds all of them, so each byte counts.
type Dataset struct {
	*Home

	ID    catalog.DatasetID
	Bytes *int64
	rare  *Particulars

	// Reads leaves out PipelineReads, and so do Readers and LastRead.
	Reads, PipelineReads int64
	Readers              int32
	LastRead, LastWrite  Day

	Removed bool
	Cleared bool // A clean-up has set it aside or purged it, which its source may not show yet.
	New     bool // It appeared in its source during the window.
	Held    bool
}

// Home is where a dataset belongs. Many datasets share one, so it is replaced and never changed.
type Home struct {
	Source *Source
	Domain *Domain
	Owner  *Owner
}

// Particulars are the facts that few datasets have.
type Particulars struct {
	Layout     *Layout    // Nil without partitions.
	Importance Importance // Set on the dataset itself.
	Bounds     Bounds
	// OpaqueTasks take it somewhere that no edge shows.
	OpaqueTasks []catalog.TaskID
}

// Particulars returns the dataset's, which may be zero.
func (d *Dataset) Particulars() Particulars { return lo.FromPtr(d.rare) }

// Note returns the dataset's particulars, for changing them.
func (d *Dataset) Note() *Particulars {
	if d.rare == nil {
		d.rare = new(Particulars)
	}
	return d.rare
}

// Owner is the one owner to whom a dataset's size counts, so that sums by owner add up.
type Owner struct {
	ID   catalog.OwnerID
	Team catalog.OwnerID // Itself, or the nearest above that is no person. Zero if there is none.
}

// Bounds is the least and the most that a dataset's classifications allow.
type Bounds struct{ Least, Most Bound }

// Bound is a number of days, or zero for none, with the classification that sets it.
type Bound struct {
	Days           int
	Classification catalog.ClassificationID
}

// Narrow applies one more classification's bounds.
func (b *Bounds) Narrow(by catalog.ClassificationID, least, most int) {
	if least > b.Least.Days {
		b.Least = Bound{least, by}
	}
	if most > 0 && (b.Most.Days == 0 || most < b.Most.Days) {
		b.Most = Bound{most, by}
	}
}

// Doubt is a reason why something cannot be told.
type Doubt string

// The doubts. The first three apply to use, and all of them to retention.
const (
	NotCovered        Doubt = "NOT_COVERED"
	TooNew            Doubt = "TOO_NEW"
	UnknownTask       Doubt = "UNKNOWN_TASK"
	UnboundedReads    Doubt = "UNBOUNDED_READS"
	NoReads           Doubt = "NO_READS"
	NoDates           Doubt = "NO_DATES"
	ConflictingBounds Doubt = "CONFLICTING_BOUNDS"
)

// Blindness says why the dataset may have had reads that are not counted. It is empty if all were seen.
func (d *Dataset) Blindness() Doubt {
	switch {
	case !d.Source.Covered:
		return NotCovered
	case d.New:
		return TooNew
	default:
		return ""
	}
}

// Day counts the days of UTC since 1970. Zero stands for none.
type Day int32

// DayOf returns the day that holds at.
func DayOf(at time.Time) Day { return Day(usage.DayOf(at).Unix() / secondsPerDay) }

const secondsPerDay = int64(usage.Day / time.Second)

// Time returns the day's start, or the zero time for none.
func (d Day) Time() time.Time {
	if d == 0 {
		return time.Time{}
	}
	return time.Unix(int64(d)*secondsPerDay, 0).UTC()
}
