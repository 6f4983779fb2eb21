package storetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

const (
	coreDatasets    = 7 // Few enough that cycles, self-loops and parallel edges are common.
	queriesPerGraph = 3
)

func columnKeys() []string { return []string{"x", "y", "z"} }

func drawDataset(t *rapid.T) string {
	return fmt.Sprint("d", rapid.IntRange(0, coreDatasets-1).Draw(t, "dataset"))
}

// drawEdges gives one edge, or now and then more parallel edges or neighbors than a walk reads at first.
func drawEdges(t *rapid.T) []string {
	from, to := drawDataset(t), drawDataset(t)
	columns := rapid.SliceOfNDistinct(rapid.StringMatching(`[xyz]>(x|y|z|x|y|z|)`), 0, 4, rapid.ID).Draw(t, "columns")
	rest := strings.Join(columns, " ") +
		rapid.SampledFrom([]string{"", "", "", "", " ?"}).Draw(t, "incomplete") +
		rapid.SampledFrom([]string{"", "", "", " @0..1", " @1..2", " @2.."}).Draw(t, "span")
	many := func(format string) []string {
		return lo.Times(30, func(i int) string { return fmt.Sprintf(format, i, from, to, rest) })
	}
	switch rapid.IntRange(0, 40).Draw(t, "shape") {
	case 21, 22:
		return many("many.%[1]d %[2]s->%[3]s %[4]s")
	case 23, 24:
		return many("out.%[1]d %[2]s->c%[1]d %[4]s")
	case 25, 26:
		return many("in.%[1]d c%[1]d->%[3]s %[4]s")
	default: // Edges that share a statement give it several inputs and outputs.
		return []string{fmt.Sprintf("A.%d %s->%s %s", rapid.IntRange(0, 5).Draw(t, "statement"), from, to, rest)}
	}
}

func (s *suite) testProperties(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		lines := slices.Concat(rapid.SliceOfN(rapid.Custom(drawEdges), 8, 30).Draw(t, "graph")...)
		w := s.load(t.Context(), t, lines...)
		for range queriesPerGraph {
			asOf := rapid.SampledFrom([]*time.Time{nil, Day(0), Day(1), Day(2)}).Draw(t, "asOf")
			start := Dataset(drawDataset(t))
			direction := rapid.SampledFrom([]lineage.Direction{lineage.Both, lineage.Downstream, lineage.Upstream}).Draw(t, "direction")
			depth := rapid.SampledFrom([]int{3, 2, 1, 9, 0}).Draw(t, "depth")
			budget := rapid.SampledFrom([]int{5, 3, 100, 8, 2, 1, 20}).Draw(t, "budget")
			columns := rapid.SliceOfNDistinct(rapid.SampledFrom(columnKeys()), 1, 2, rapid.ID).Draw(t, "changed")
			want := newReference(w.Edges, asOf)

			w.checkDatasets(t, want, lineage.DatasetQuery{Dataset: start, Direction: direction, Depth: depth, MaxDatasets: budget, AsOf: asOf})
			w.checkColumns(t, want, lineage.ColumnQuery{
				Dataset: start, Column: columns[0], Direction: direction, Depth: depth, MaxEdges: budget, AsOf: asOf,
			})
			if rapid.IntRange(0, 3).Draw(t, "whole") == 3 {
				columns = nil
			}
			w.checkImpact(t, want, lineage.ImpactQuery{Dataset: start, Columns: columns, AsOf: asOf})
			w.checkArrival(t, lineage.ImpactQuery{Dataset: start, Columns: columns}, Dataset(drawDataset(t)))
		}
	})
}

func (w world) checkDatasets(t *rapid.T, r reference, query lineage.DatasetQuery) {
	got, err := w.service.Datasets(t.Context(), w.Tenant, query)
	require.NoError(t, err)
	want := r.datasets(query)
	require.Equal(t, want.Nodes, got.Nodes)
	require.Equal(t, want.Truncated, got.Truncated)
	slices.SortFunc(want.Edges, lineage.Downstream.Compare)
	slices.SortFunc(got.Edges, lineage.Downstream.Compare)
	require.Equal(t, want.Edges, append([]catalog.Edge{}, got.Edges...))
}

func (w world) checkColumns(t *rapid.T, r reference, query lineage.ColumnQuery) {
	got, err := w.service.Columns(t.Context(), w.Tenant, query)
	require.NoError(t, err)
	left := r.columns(query)
	require.Equal(t, len(left) > query.MaxEdges, got.Truncated)
	require.Len(t, got.Edges, min(len(left), query.MaxEdges))
	for _, edge := range got.Edges {
		link := columnLink{edge.Edge.ID, edge.ColumnEdge}
		require.Contains(t, left, link)
		require.Equal(t, slices.Min(lo.Values(left)), left[link], "nearest first")
		delete(left, link)
	}
}

func (w world) checkImpact(t *rapid.T, r reference, query lineage.ImpactQuery) {
	got, err := w.service.Impact(t.Context(), w.Tenant, query)
	require.NoError(t, err)

	changed := func(key string, _ int) state { return state{query.Dataset, key, lineage.Values} }
	starts := lo.Map(query.Columns, changed)
	if len(starts) == 0 {
		starts = append(lo.Map(columnKeys(), changed), state{dataset: query.Dataset, effect: lineage.Rows})
	}
	distance := r.impact(starts)
	byDataset := lo.GroupBy(lo.Keys(distance), func(at state) catalog.DatasetID { return at.dataset })
	nearest := func(states []state) int {
		return slices.Min(lo.Map(states, func(at state, _ int) int { return distance[at] }))
	}

	require.Len(t, got.Datasets, len(byDataset)-1)
	require.True(t, slices.IsSortedFunc(got.Datasets, func(a, b lineage.ImpactedDataset) int { return a.Compare(b.Rank) }))
	for _, dataset := range got.Datasets {
		require.Contains(t, byDataset, dataset.Dataset)
		require.NotEqual(t, query.Dataset, dataset.Dataset)
		states := byDataset[dataset.Dataset]
		byEffect := lo.GroupBy(states, func(at state) lineage.Effect { return at.effect })
		effect, _ := lo.Find([]lineage.Effect{lineage.Rows, lineage.Unknown, lineage.Values},
			func(effect lineage.Effect) bool { return lo.HasKey(byEffect, effect) })
		require.Equal(t, effect, dataset.Effect)
		require.Equal(t, nearest(states), dataset.Depth)

		columns, err := dataset.Columns(t.Context())
		require.NoError(t, err)
		require.ElementsMatch(t, lo.Map(byEffect[lineage.Values], func(at state, _ int) string { return at.column }), columns)

		require.Len(t, dataset.Path(), nearest(byEffect[effect]))
		require.NotEmpty(t, lo.Intersect(r.replay(starts, dataset.Path()), byEffect[effect]), "the path shows the effect")
	}
}

// checkArrival holds what a dataset's ancestry says of a change to what the change's impact says of the dataset.
func (w world) checkArrival(t *rapid.T, change lineage.ImpactQuery, dataset catalog.DatasetID) {
	impact, err := w.service.Impact(t.Context(), w.Tenant, change)
	require.NoError(t, err)
	ancestry, err := w.service.Ancestry(t.Context(), w.Tenant, []catalog.DatasetID{dataset})
	require.NoError(t, err)
	arrivals, err := ancestry.Arrivals(t.Context(), []lineage.ImpactQuery{change}, []catalog.DatasetID{dataset})
	require.NoError(t, err)

	got, arrives := arrivals[0][dataset]
	want, impacted := lo.Find(impact.Datasets, func(d lineage.ImpactedDataset) bool { return d.Dataset == dataset })
	require.Equal(t, impacted || dataset == change.Dataset, arrives)
	require.Equal(t, want.Depth, got.Depth)
	if impacted {
		require.Equal(t, want.Effect, got.Effect)
	}
	if impacted && len(change.Columns) > 0 {
		columns, err := want.Columns(t.Context())
		require.NoError(t, err)
		require.Equal(t, columns, got.Columns)
	}
}
