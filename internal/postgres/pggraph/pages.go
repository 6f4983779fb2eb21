package pggraph

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// EdgePages implements lineage.Record.
func (s *Store) EdgePages(ctx context.Context, tenant catalog.Tenant, queries []lineage.EdgeQuery) ([][]catalog.Edge, error) {
	params := dbsqlc.EdgePagesListParams{Tenant: tenant}
	params.Datasets, params.Directions, params.Times = selections(queries)
	for _, query := range queries {
		params.Sizes = append(params.Sizes, int64(query.First))
		params.AfterNeighbors = append(params.AfterNeighbors, query.After.Neighbor)
		params.AfterEdges = append(params.AfterEdges, query.After.Edge)
	}
	rows, err := s.db.Reads().EdgePagesList(ctx, params)
	if err != nil {
		return nil, postgres.Error(err)
	}
	pages := make([][]catalog.Edge, len(queries))
	for _, e := range rows {
		// A query for both directions has a page of rows from each.
		if i := e.Number - 1; len(pages[i]) < queries[i].First {
			pages[i] = append(pages[i], catalog.Edge{
				ID: e.ID, StatementID: e.StatementID, From: e.FromID, To: e.ToID, Origin: e.Origin,
				ColumnsComplete: e.ColumnsComplete, ValidFrom: e.ValidFrom, ValidTo: e.ValidTo,
			})
		}
	}
	return pages, nil
}

// EdgeCounts implements lineage.Record.
func (s *Store) EdgeCounts(ctx context.Context, tenant catalog.Tenant, queries []lineage.EdgeQuery) ([]int, error) {
	datasets, directions, times := selections(queries)
	counts, err := s.db.Reads().EdgePagesCount(ctx, tenant, datasets, directions, times)
	return lo.Map(counts, func(count int64, _ int) int { return int(count) }), postgres.Error(err)
}

func selections(queries []lineage.EdgeQuery) (datasets []catalog.DatasetID, directions []string, times []time.Time) {
	return lo.UnzipBy3(queries, func(query lineage.EdgeQuery) (catalog.DatasetID, string, time.Time) {
		return query.Dataset, string(query.Direction), query.At()
	})
}
