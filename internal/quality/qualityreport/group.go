package qualityreport

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// History is one rule: where it counts, how it stands now, and its results in the period.
type History struct {
	Dataset   catalog.DatasetID
	Source    catalog.SourceID
	Teams     []catalog.OwnerID
	Dimension quality.Dimension
	Active    bool            // It is switched on, and neither it nor its dataset is removed. Its past results count all the same.
	Verdict   quality.Verdict // Empty until it has run.
	Counts    []Count         // Of the steps in which it ran.
}

// Count is how a rule's results in one step ended.
type Count struct{ Step, Passed, Failed, Errors int }

func (c Count) runs() float64 { return float64(c.Passed + c.Failed + c.Errors) }

func (h History) total() (sum Count) {
	for _, c := range h.Counts {
		sum.Passed, sum.Failed, sum.Errors = sum.Passed+c.Passed, sum.Failed+c.Failed, sum.Errors+c.Errors
	}
	return sum
}

// mean is of rules' shares of passes. Each rule weighs the same, however often it runs.
type mean struct {
	sum   float64
	rules int
}

func (m *mean) add(c Count) {
	if c.runs() > 0 {
		m.sum, m.rules = m.sum+float64(c.Passed)/c.runs(), m.rules+1
	}
}

// value is nil if no rule ran, which is neither good nor bad.
func (m mean) value() *float64 {
	if m.rules == 0 {
		return nil
	}
	return new(m.sum / float64(m.rules))
}

// Group is some rules, and how they did. Its counts are of those that are active, by their latest results.
type Group struct {
	Name                              string // Empty for all rules, and for those whose datasets have no owner.
	Rules, Passing, Failing, Erroring int

	// At most one is set.
	Dimension quality.Dimension
	Source    catalog.SourceID
	Team      catalog.OwnerID

	whole      mean
	steps      []mean
	dimensions []mean
}

func newGroup(p Period) *Group {
	return &Group{steps: make([]mean, p.length()), dimensions: make([]mean, len(quality.Dimensions()))}
}

func (g *Group) add(h History) {
	total := h.total()
	g.whole.add(total)
	g.dimensions[slices.Index(quality.Dimensions(), h.Dimension)].add(total)
	for _, c := range h.Counts {
		g.steps[c.Step].add(c)
	}
	if !h.Active {
		return
	}
	g.Rules++
	switch h.Verdict {
	case quality.Pass:
		g.Passing++
	case quality.Fail:
		g.Failing++
	case quality.Error:
		g.Erroring++
	}
}

// Score returns the mean of its rules' shares of passes in the period, or nil if none ran.
func (g *Group) Score() *float64 { return g.whole.value() }

// Trend returns the score of each step.
func (g *Group) Trend() []*float64 { return values(g.steps) }

// DimensionScores returns the score of each of quality.Dimensions.
func (g *Group) DimensionScores() []*float64 { return values(g.dimensions) }

func values(means []mean) []*float64 {
	return lo.Map(means, func(m mean, _ int) *float64 { return m.value() })
}

// groups has a group for each key that a rule has had.
type groups[K comparable] map[K]*Group

func (all groups[K]) add(key K, p Period, h History) {
	if all[key] == nil {
		all[key] = newGroup(p)
	}
	all[key].add(h)
}

// ranked has label say what each group is, and returns them with the lowest score first.
func (all groups[K]) ranked(label func(K, *Group)) []*Group {
	for key, g := range all {
		label(key, g)
	}
	const unscored = 2
	sorted := lo.Values(all)
	slices.SortFunc(sorted, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(lo.FromPtrOr(a.Score(), unscored), lo.FromPtrOr(b.Score(), unscored)), cmp.Compare(a.Name, b.Name))
	})
	return sorted
}
