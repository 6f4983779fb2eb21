package lineage

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// NeighborQuery asks for the other datasets that are one statement away from each of some datasets.
type NeighborQuery struct {
	Datasets  []catalog.DatasetID // Without repeats.
	Direction Direction
	Filter    NeighborFilter
	AsOf      *time.Time
}

// At returns the time at which the edges must be valid.
func (q NeighborQuery) At() time.Time { return validAt(q.AsOf) }

// NeighborFilter keeps the neighbors that match all of its fields.
type NeighborFilter struct {
	Name            string // Part of the name, in any letter case.
	ColumnsComplete *bool  // Of at least one edge that leads there.
}

func (q NeighborQuery) check() error {
	return cmp.Or(q.Direction.check(), catalog.CheckText("the filter's name", q.Filter.Name),
		checkRange("the length of the filter's name", len(q.Filter.Name), 0, catalog.MaxNameBytes))
}

// Neighbors returns for each dataset up to limit neighbors whose ids follow after, in order, with one query of the
// record. Without a filter it reads no more of a hub than that.
func (s *Service) Neighbors(
	ctx context.Context, tenant catalog.Tenant, query NeighborQuery, after catalog.DatasetID, limit int,
) (map[catalog.DatasetID][]catalog.DatasetID, error) {
	if err := query.check(); err != nil {
		return nil, err
	}
	return s.record.Neighbors(ctx, tenant, query, after, limit)
}

// NeighborCounts returns how many neighbors each dataset has, with one query of the record, which reads them all.
func (s *Service) NeighborCounts(ctx context.Context, tenant catalog.Tenant, query NeighborQuery) (map[catalog.DatasetID]int, error) {
	if err := query.check(); err != nil {
		return nil, err
	}
	return s.record.NeighborCounts(ctx, tenant, query)
}

// EdgesAmong returns the first edges whose ends are both among datasets, by To and From, and whether there are more.
func (s *Service) EdgesAmong(
	ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, maxEdges int, asOf *time.Time,
) (EdgePage, error) {
	if err := checkRange("maxEdges", maxEdges, 0, MaxColumnEdges); err != nil {
		return EdgePage{}, err
	}
	edges, err := s.record.EdgesAmong(ctx, tenant, lo.Uniq(datasets), validAt(asOf), maxEdges+1)
	return EdgePage{Edges: edges[:min(maxEdges, len(edges))], HasNext: len(edges) > maxEdges}, err
}
