// Package pgcatalog reads what was collected: sources, datasets, schemas, tasks, statements, edges and runs.
// A read by ids is one query, whatever their number, and leaves out those that it does not find.
package pgcatalog

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Reader reads the catalog.
type Reader struct {
	queries *dbsqlc.Queries
}

// New returns a reader of db.
func New(db *postgres.DB) *Reader { return In(db.Reads()) }

// In returns a reader within a transaction.
func In(queries *dbsqlc.Queries) *Reader { return &Reader{queries: queries} }

// AllSources returns the main sources, by name.
func (r *Reader) AllSources(ctx context.Context, tenant catalog.Tenant) ([]catalog.Source, error) {
	rows, err := r.queries.SourcesShow(ctx, tenant, true, nil)
	return lo.Map(rows, func(row dbsqlc.SourcesShowRow, _ int) catalog.Source { return toSource(row) }), postgres.Error(err)
}

// Sources returns the main source that each id, an alias's too, stands for.
func (r *Reader) Sources(ctx context.Context, tenant catalog.Tenant, ids []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error) {
	rows, err := r.queries.SourcesShow(ctx, tenant, false, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.SourcesShowRow) (catalog.SourceID, catalog.Source) {
		return row.Asked, toSource(row)
	}), postgres.Error(err)
}

func toSource(row dbsqlc.SourcesShowRow) catalog.Source {
	return catalog.Source{ID: row.ID, Name: row.Name, Platform: row.Platform, Aliases: row.Aliases}
}
