package changecheck

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
)

// findAffected lists, for each change, what its broken statements write and what lies downstream of that. The changes
// walk side by side, so they share one query a level.
func (c *check) findAffected(ctx context.Context, changes []Change) error {
	walks := make([]*downstreamWalk, len(changes))
	for i := range changes {
		walks[i] = &downstreamWalk{change: &changes[i], limit: c.Limit, seen: map[catalog.DatasetID]bool{{}: true}}
		for _, f := range changes[i].Findings {
			for _, written := range lo.Ternary(f.Verdict == Breaking, f.Writes, nil) {
				walks[i].reach(written.Dataset)
			}
		}
	}
	for {
		from := lo.Uniq(lo.FlatMap(walks, func(w *downstreamWalk, _ int) []catalog.DatasetID { return w.frontier() }))
		if len(from) == 0 {
			return nil
		}
		edges, err := c.Graph.Follow(ctx, lineage.Step{Tenant: c.tenant, Direction: lineage.Downstream, At: lineage.Current(), From: from, Limit: edgesPerDataset})
		if err != nil {
			return err
		}
		byInput := lo.GroupBy(edges, func(e catalog.Edge) catalog.DatasetID { return e.From })
		for _, w := range walks {
			w.expand(byInput)
		}
	}
}

// edgesPerDataset is more than any limit, and spares reading all the edges of a hub.
const edgesPerDataset = 2 * catalog.MaxPageSize

type downstreamWalk struct {
	change   *Change
	limit    int
	seen     map[catalog.DatasetID]bool
	expanded int
}

func (w *downstreamWalk) frontier() []catalog.DatasetID {
	if w.change.AffectedTruncated {
		return nil
	}
	return w.change.Affected[w.expanded:]
}

func (w *downstreamWalk) expand(edges map[catalog.DatasetID][]catalog.Edge) {
	for _, dataset := range w.frontier() {
		w.expanded++
		for _, edge := range edges[dataset] {
			w.reach(edge.To)
		}
		w.change.AffectedTruncated = w.change.AffectedTruncated || len(edges[dataset]) == edgesPerDataset
	}
}

func (w *downstreamWalk) reach(dataset catalog.DatasetID) {
	switch {
	case w.seen[dataset]:
	case len(w.change.Affected) == w.limit:
		w.change.AffectedTruncated = true
	default:
		w.seen[dataset], w.change.Affected = true, append(w.change.Affected, dataset)
	}
}
