package loaders

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/page"
)

// EdgeSet is the edges among some datasets.
type EdgeSet struct {
	Edges     []*LineageEdge
	Truncated bool
}

// Neighbors returns a page of the other datasets one statement away.
func (d *Dataset) Neighbors(
	ctx context.Context, direction lineage.Direction, filter *lineage.NeighborFilter, asOf *time.Time, first int, after *string,
) (*DatasetConnection, error) {
	wanted := lo.FromPtr(filter)
	args := [...]any{"neighbors", direction, moment(asOf), wanted.Name, wanted.ColumnsComplete == nil, lo.FromPtr(wanted.ColumnsComplete)}
	query := func(c *datasets) lineage.NeighborQuery {
		return lineage.NeighborQuery{Datasets: c.ids, Direction: direction, Filter: wanted, AsOf: asOf}
	}
	return pagedList[catalog.DatasetID, Dataset, catalog.DatasetID, catalog.DatasetID, *Dataset]{
		name: "neighbors",
		args: args,
		rows: func(c *datasets, window page.Window[catalog.DatasetID]) (map[catalog.DatasetID][]catalog.DatasetID, error) {
			return c.stores.Lineage.Neighbors(ctx, c.tenant, query(c), lo.FromPtr(window.After), window.Limit())
		},
		position: func(id catalog.DatasetID) catalog.DatasetID { return id },
		load:     d.loader().Datasets,
		count: func(ctx context.Context) (int, error) {
			return related(d.in, args, func(c *datasets) (map[catalog.DatasetID]int, error) {
				return c.stores.Lineage.NeighborCounts(ctx, c.tenant, query(c))
			})
		},
	}.open(ctx, d.in, first, after)
}

// EdgesAmong returns the edges whose ends are both among some datasets. It ignores those that are nil.
func (l *Loader) EdgesAmong(ctx context.Context, among []*Dataset, maxEdges int, asOf *time.Time) (*EdgeSet, error) {
	ends := lo.KeyBy(lo.Compact(among), func(d *Dataset) catalog.DatasetID { return d.ID })
	found, err := l.stores.Lineage.EdgesAmong(ctx, l.tenant, lo.Keys(ends), maxEdges, asOf)
	if err != nil {
		return nil, err
	}
	return &EdgeSet{Edges: l.newEdges(found.Edges, ends), Truncated: found.HasNext}, nil
}
