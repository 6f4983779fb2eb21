package value

import (
	"cmp"
	"slices"
	"time"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Valuation is when and how the stored values were worked out.
type Valuation struct {
	ComputedAt *time.Time // Nil before the first.
	Settings   estate.Settings
	Stale      bool // People have changed something since.
}

// Filter narrows a list of values. Values within a field are alternatives, and every field that has some must match.
type Filter struct {
	Matching        *string
	Sources         []string
	Owners          []string
	Domains         []string
	Bands           []Band
	Uses            []Use
	Verdicts        []retention.Verdict
	Held, Undecided bool
}

// Check refuses a filter that is too large or cannot be stored.
func (f Filter) Check() error {
	names := slices.Concat(f.Sources, f.Owners, f.Domains)
	if size := len(names) + len(f.Bands) + len(f.Uses) + len(f.Verdicts); size > estate.MaxListed {
		return catalog.LimitExceeded("the filter has %d values, more than the limit of %d", size, estate.MaxListed)
	}
	for _, name := range names {
		if err := catalog.CheckName("a name in the filter", name); err != nil {
			return err
		}
	}
	if f.Matching != nil {
		return catalog.CheckText("matching", *f.Matching)
	}
	return nil
}

// Order names the figure that a list is sorted by: SCORE, BYTES, COST or FREEABLE_BYTES.
type Order string

// Listing is a list of values.
type Listing struct {
	Filter    Filter
	Order     Order
	Ascending bool
}

// Position is a dataset's place in a Listing.
type Position struct {
	Rank float64           `json:"r"`
	ID   catalog.DatasetID `json:"i"`
}

// Grouping says what storage is summed by. The empty one sums it all.
type Grouping string

// The groupings.
const (
	ByOwner  Grouping = "OWNER"
	ByTeam   Grouping = "TEAM"
	BySource Grouping = "SOURCE"
	ByDomain Grouping = "DOMAIN"
	ByBand   Grouping = "BAND"
)

// Totals sums up some datasets. Costs are for a month, and nil if none of them has a size and a price.
type Totals struct {
	Datasets, UnsizedDatasets, OwnedDatasets, UnusedDatasets int

	Bytes, UnpricedBytes, OwnedBytes, UnusedBytes int64
	FreeableBytes                                 int64 // By advice, in datasets that are not unused.
	MonthlyCost, UnusedMonthlyCost                *float64
}

// Group is the totals of one owner or source, which have an id, or of one domain or band, which have a name.
type Group struct {
	ID     catalog.EntityID
	Name   string
	Totals Totals
}

// GroupPosition is a group's place in a list, the largest first.
type GroupPosition struct {
	Bytes int64            `json:"b"`
	ID    catalog.EntityID `json:"i"`
	Name  string           `json:"n"`
}

// Position ranks a group by its bytes, or by those that could go.
func (g Group) Position(byWaste bool) GroupPosition {
	if byWaste {
		return GroupPosition{g.Totals.UnusedBytes + g.Totals.FreeableBytes, g.ID, g.Name}
	}
	return GroupPosition{g.Totals.Bytes, g.ID, g.Name}
}

// Compare orders positions.
func (p GroupPosition) Compare(other GroupPosition) int {
	return cmp.Or(cmp.Compare(other.Bytes, p.Bytes), p.ID.Compare(other.ID), cmp.Compare(p.Name, other.Name))
}

// FreedDay is what clean-ups purged on one day.
type FreedDay struct {
	Day   time.Time
	Bytes int64
}

// StorageDay is what a day's last valuation found.
type StorageDay struct {
	Day                time.Time
	Bytes, UnusedBytes int64
	MonthlyCost        *float64
}

// Add counts a dataset in.
func (s *StorageDay) Add(v *Value) {
	if v.Bytes == nil {
		return
	}
	if s.Bytes += *v.Bytes; v.Use == Unused {
		s.UnusedBytes += *v.Bytes
	}
	if v.Priced {
		if s.MonthlyCost == nil {
			s.MonthlyCost = new(float64)
		}
		*s.MonthlyCost += v.Cost
	}
}
