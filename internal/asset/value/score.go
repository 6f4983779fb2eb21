package value

import (
	"math"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
)

// MaxScore is the score of a dataset that could not matter more.
const MaxScore = 100

// The counts at which a part is full. Below them it grows with the logarithm, so the first reads count most.
const (
	fullReads   = 1000
	fullReaders = 10
)

// Figures is what a dataset's own score is made of.
type Figures struct {
	Importance estate.Importance // Its own, or else its domain's.
	Watched    bool              // No read can have been missed.
	Reads      int64
	Readers    int32
	LastRead   estate.Day
}

// PartKind names a part of a score.
type PartKind string

// The parts.
const (
	PartImportance PartKind = "IMPORTANCE"
	PartReads      PartKind = "READS"
	PartReaders    PartKind = "READERS"
	PartRecency    PartKind = "RECENCY"
)

// Part is one term of the weighted mean that is a dataset's own score. One that is not known has no say in it.
type Part struct {
	Kind   PartKind
	Weight int
	Known  bool
	Level  float64 // From 0 to 1.
	Points float64 // What it adds to the score.
}

// Parts returns the parts of the own score, and that score. It reports false if no part that has a weight is known.
func (f Figures) Parts(s *estate.Settings, today estate.Day) (parts [4]Part, score int, known bool) {
	read, recency := f.Reads > 0, 0.0
	if read {
		recency = 1 - float64(max(0, today-f.LastRead))/float64(s.WindowDays)
	}
	parts = [...]Part{
		{Kind: PartImportance, Weight: s.ImportanceWeight, Known: f.Importance != "", Level: levelOf(f.Importance)},
		{Kind: PartReads, Weight: s.ReadsWeight, Known: read || f.Watched, Level: saturate(float64(f.Reads), fullReads)},
		// Some feeds name no users.
		{Kind: PartReaders, Weight: s.ReadersWeight, Known: f.Readers > 0 || f.Watched && !read, Level: saturate(float64(f.Readers), fullReaders)},
		{Kind: PartRecency, Weight: s.RecencyWeight, Known: read || f.Watched, Level: recency},
	}
	weights, total := 0, 0.0
	for _, p := range parts {
		if p.Known {
			weights += p.Weight
		}
	}
	if weights == 0 {
		return parts, 0, false
	}
	for i, p := range parts {
		parts[i].Points = MaxScore * p.Level * float64(p.Weight) / float64(weights)
		total += parts[i].Points
	}
	return parts, int(math.Round(total)), true
}

func saturate(count, full float64) float64 {
	if count == 0 {
		return 0
	}
	return min(1, math.Log1p(count)/math.Log1p(full))
}

func levelOf(importance estate.Importance) float64 {
	switch importance {
	case estate.Low:
		return 0.25
	case estate.Medium:
		return 0.5
	case estate.High:
		return 0.75
	case estate.Critical:
		return 1
	default:
		return 0
	}
}

// Band is a range of scores. Search documents hold it in place of the score, as it seldom changes.
type Band string

// The bands. A dataset whose score is not known has none.
const (
	BandHigh   Band = "HIGH"
	BandMedium Band = "MEDIUM"
	BandLow    Band = "LOW"
	BandUnused Band = "UNUSED"
)

func bandOf(score int, known bool, use Use) Band {
	switch {
	case use == Unused:
		return BandUnused
	case !known:
		return ""
	case score >= 60:
		return BandHigh
	case score >= 30:
		return BandMedium
	default:
		return BandLow
	}
}
