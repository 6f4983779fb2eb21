package pggraph

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Neighbors implements lineage.Record.
func (s *Store) Neighbors(
	ctx context.Context, tenant catalog.Tenant, query lineage.NeighborQuery, after catalog.DatasetID, limit int,
) (map[catalog.DatasetID][]catalog.DatasetID, error) {
	params := neighborParams(tenant, query)
	params.After, params.Size = after, int64(limit)
	rows, err := s.db.Reads().NeighborsList(ctx, params)
	return lo.SliceToMap(rows, func(row dbsqlc.NeighborsListRow) (catalog.DatasetID, []catalog.DatasetID) {
		slices.SortFunc(row.Neighbors, catalog.DatasetID.Compare)
		return row.DatasetID, row.Neighbors[:min(limit, len(row.Neighbors))] // Each direction gave up to limit.
	}), postgres.Error(err)
}

// NeighborCounts implements lineage.Record.
func (s *Store) NeighborCounts(ctx context.Context, tenant catalog.Tenant, query lineage.NeighborQuery) (map[catalog.DatasetID]int, error) {
	rows, err := s.db.Reads().NeighborsList(ctx, neighborParams(tenant, query))
	return lo.SliceToMap(rows, func(row dbsqlc.NeighborsListRow) (catalog.DatasetID, int) {
		return row.DatasetID, int(row.Total)
	}), postgres.Error(err)
}

func neighborParams(tenant catalog.Tenant, query lineage.NeighborQuery) dbsqlc.NeighborsListParams {
	return dbsqlc.NeighborsListParams{
		Tenant: tenant, Datasets: query.Datasets, At: query.At(),
		Downstream: query.Direction != lineage.Upstream, Upstream: query.Direction != lineage.Downstream,
		NamePart: query.Filter.Name, Complete: query.Filter.ColumnsComplete,
	}
}

// EdgesAmong implements lineage.Record.
func (s *Store) EdgesAmong(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, at time.Time, limit int) ([]catalog.Edge, error) {
	rows, err := s.db.Reads().EdgesAmong(ctx, datasets, tenant, at, int64(limit))
	return lo.Map(rows, func(e dbsqlc.EdgesAmongRow, _ int) catalog.Edge {
		return catalog.Edge{
			ID: e.ID, StatementID: e.StatementID, From: e.FromID, To: e.ToID, Origin: e.Origin,
			ColumnsComplete: e.ColumnsComplete, ValidFrom: e.ValidFrom, ValidTo: e.ValidTo,
		}
	}), postgres.Error(err)
}
