// Package value scores datasets by their importance and their use, lets both flow upstream, and says which datasets
// nobody needs. Beside that it sums up size and cost.
package value

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Use says whether anybody needs a dataset. The first that applies is given.
type Use string

// The uses. All that an Unused dataset feeds is Unused too.
const (
	Read    Use = "READ"
	Feeds   Use = "FEEDS"   // Something downstream is read.
	Kept    Use = "KEPT"    // It, or something downstream, is held or was itself marked as important.
	Unknown Use = "UNKNOWN" // It, or something downstream, may have readers that were not seen.
	Unused  Use = "UNUSED"
)

// Value is what a valuation finds of one dataset. An id that does not apply is zero.
type Value struct {
	Figures

	Dataset catalog.DatasetID
	Source  catalog.SourceID
	Removed bool
	Domain  string
	Owner   estate.Owner

	Use           Use
	Doubt         estate.Doubt
	Because       catalog.DatasetID // The dataset downstream that Use rests on.
	PipelineReads int64

	Scored bool // Whether anything is known that Score could rest on.
	Score  int
	Band   Band
	// Inherited is its share of the own score of Origin, which it feeds by way of Via.
	Inherited   int
	Origin, Via catalog.DatasetID

	Bytes  *int64
	Priced bool
	Cost   float64 // For a month.

	Verdict       retention.Verdict // Empty without partitions.
	AdvisedDays   int
	FreeableBytes int64
}

// The needs that a dataset can have of its own, as ranks for flow.
const (
	needNone uint8 = iota
	needDoubted
	needKept
	needRead
)

// Appraisal is an estate in which value has flowed upstream.
type Appraisal struct {
	*estate.Estate

	today               estate.Day
	scores, needs       []uint8
	scored              []bool
	scoreFrom, needFrom []source
}

// Appraise takes time in proportion to the estate's datasets and edges. It uses up the edges.
func Appraise(e *estate.Estate) *Appraisal {
	size := len(e.Datasets)
	a := &Appraisal{Estate: e, today: estate.DayOf(e.Now), scores: make([]uint8, size), needs: make([]uint8, size), scored: make([]bool, size)}
	for i := range e.Datasets {
		d := &e.Datasets[i]
		_, score, known := figuresOf(d).Parts(&e.Settings, a.today)
		a.scores[i], a.scored[i], a.needs[i] = uint8(score), known, needOf(d)
	}
	inputs := inputsOf(e)
	e.Edges = nil
	a.scoreFrom, a.needFrom = flow(inputs, a.scores), flow(inputs, a.needs)
	return a
}

func figuresOf(d *estate.Dataset) Figures {
	f := Figures{Watched: d.Blindness() == "", Reads: d.Reads, Readers: d.Readers, LastRead: d.LastRead}
	if !d.Removed {
		f.Importance = cmp.Or(d.Particulars().Importance, lo.FromPtr(d.Domain).Importance)
	}
	return f
}

// needOf leaves a domain's importance out: an important domain has its dead tables too.
func needOf(d *estate.Dataset) uint8 {
	switch {
	case d.Reads > 0:
		return needRead
	case d.Held, !d.Removed && slices.Contains([]estate.Importance{estate.High, estate.Critical}, d.Particulars().Importance):
		return needKept
	case doubtOf(d) != "":
		return needDoubted
	default:
		return needNone
	}
}

func doubtOf(d *estate.Dataset) estate.Doubt {
	if d.Removed {
		return ""
	}
	return cmp.Or(d.Blindness(), lo.Ternary(len(d.Particulars().OpaqueTasks) > 0, estate.UnknownTask, ""))
}

// Value returns the value of the dataset with this index.
func (a *Appraisal) Value(i int) Value {
	d := &a.Datasets[i]
	v := Value{
		Figures: figuresOf(d), Dataset: d.ID, Source: d.Source.ID, Removed: d.Removed || d.Cleared,
		Domain: lo.FromPtr(d.Domain).Name, Owner: lo.FromPtr(d.Owner), PipelineReads: d.PipelineReads, Bytes: d.Bytes,
	}
	a.judgeUse(i, &v)

	if from := a.scoreFrom[i]; from.origin != none && int(from.origin) != i {
		v.Inherited = (int(a.scores[from.origin])*a.Settings.UpstreamPercent + 50) / 100
		v.Origin, v.Via = a.Datasets[from.origin].ID, a.Datasets[from.via].ID
	}
	v.Score = max(int(a.scores[i]), v.Inherited)
	// A zero says that nothing needs it, which a doubt downstream leaves open.
	v.Scored = v.Score > 0 || a.scored[i] && v.Use != Unknown
	if !v.Removed {
		v.Band = bandOf(v.Score, v.Scored, v.Use)
	}

	const gib = 1 << 30
	if v.Priced = d.Bytes != nil && d.Source.Price != nil; v.Priced {
		v.Cost = float64(*d.Bytes) / gib * *d.Source.Price
	}
	if d.Particulars().Layout != nil {
		advice, _ := retention.Advise(a.Estate, d)
		v.Verdict, v.AdvisedDays, v.FreeableBytes = advice.Verdict, advice.Days, advice.FreeableBytes
	}
	return v
}

func (a *Appraisal) judgeUse(i int, v *Value) {
	ground := i
	if origin := a.needFrom[i].origin; origin != none && a.needs[origin] > a.needs[i] {
		ground, v.Because = int(origin), a.Datasets[origin].ID
	}
	switch a.needs[ground] {
	case needRead:
		v.Use = lo.Ternary(ground == i, Read, Feeds)
	case needKept:
		v.Use = Kept
	case needDoubted:
		v.Use, v.Doubt = Unknown, doubtOf(&a.Datasets[ground])
	default:
		v.Use = Unused
	}
}
