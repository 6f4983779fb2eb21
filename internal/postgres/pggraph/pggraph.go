// Package pggraph walks the lineage graph in PostgreSQL, and reads it for a copy.
package pggraph

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Store is a lineage.Record, and the projector's reader of statements.
type Store struct {
	db *postgres.DB
}

// New returns the graph that db holds.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// Follow implements lineage.Store with one query.
func (s *Store) Follow(ctx context.Context, step lineage.Step) ([]catalog.Edge, error) {
	edges, err := s.follow(ctx, step)
	if err != nil {
		// The server reports a query that was cancelled as it does one that an operator ended.
		return nil, cmp.Or(ctx.Err(), postgres.Error(err))
	}
	slices.SortFunc(edges, step.Direction.Compare)
	return edges, nil
}

func (s *Store) follow(ctx context.Context, step lineage.Step) ([]catalog.Edge, error) {
	queries := s.db.Reads()
	upstream := step.Direction == lineage.Upstream
	switch {
	case len(step.Columns) > 0:
		return s.followColumns(ctx, step)
	case len(step.To) > 0 && upstream:
		return bareEdges(queries.EdgesBetween(ctx, step.To, step.From, step.Tenant, step.At))
	case len(step.To) > 0:
		return bareEdges(queries.EdgesBetween(ctx, step.From, step.To, step.Tenant, step.At))
	case upstream:
		return bareEdges(queries.EdgesUpstream(ctx, step.From, step.Tenant, step.At, int64(step.Limit)))
	default:
		return bareEdges(queries.EdgesDownstream(ctx, step.From, step.Tenant, step.At, int64(step.Limit)))
	}
}

func (s *Store) followColumns(ctx context.Context, step lineage.Step) ([]catalog.Edge, error) {
	params := dbsqlc.EdgesDownstreamOfColumnsParams{
		Tenant: step.Tenant, At: step.At, Datasets: step.From, Filters: make([][]byte, len(step.From)),
		OrIncomplete: step.OrIncomplete, PerDataset: int64(step.Limit),
	}
	for i, keys := range step.Columns {
		if slices.Contains(keys, lineage.AnyColumn) {
			continue
		}
		var err error
		if params.Filters[i], err = json.Marshal(map[string][]string{"keys": keys}); err != nil {
			return nil, fmt.Errorf("encode column keys: %w", err)
		}
	}
	if step.Direction == lineage.Upstream {
		return wholeEdges(s.db.Reads().EdgesUpstreamOfColumns(ctx, dbsqlc.EdgesUpstreamOfColumnsParams(params)))
	}
	return wholeEdges(s.db.Reads().EdgesDownstreamOfColumns(ctx, params))
}

// bareEdges converts rows that have no columns.
func bareEdges[Row dbsqlc.EdgesDownstreamRow | dbsqlc.EdgesUpstreamRow | dbsqlc.EdgesBetweenRow](
	rows []Row, err error,
) ([]catalog.Edge, error) {
	edges := make([]catalog.Edge, len(rows))
	for i, row := range rows {
		e := dbsqlc.EdgesBetweenRow(row)
		edges[i] = catalog.Edge{
			ID: e.ID, StatementID: e.StatementID, From: e.FromID, To: e.ToID, Origin: e.Origin,
			ColumnsComplete: e.ColumnsComplete, ValidFrom: e.ValidFrom, ValidTo: e.ValidTo,
		}
	}
	return edges, err
}

type wholeRow = struct{ Edge dbsqlc.Edge }

// wholeEdges converts rows that have columns.
func wholeEdges[Row ~wholeRow](rows []Row, err error) ([]catalog.Edge, error) {
	edges := make([]catalog.Edge, len(rows))
	for i, row := range rows {
		e := wholeRow(row).Edge
		edges[i] = catalog.Edge{
			ID: e.ID, StatementID: e.StatementID, From: e.FromID, To: e.ToID, Origin: e.Origin,
			ColumnsComplete: e.ColumnsComplete, ValidFrom: e.ValidFrom, ValidTo: e.ValidTo,
		}
		if len(e.Columns) > 0 {
			edges[i].Columns = e.Columns
		}
	}
	return edges, err
}
