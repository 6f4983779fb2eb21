package analysis

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Store reads the catalog. It follows an alias to what it stands for, and leaves out what it does not find.
type Store interface {
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
	Schemas(context.Context, catalog.Tenant, []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
}

// stored is what the catalog has of some tables.
type stored struct {
	datasets map[sqllineage.Name]catalog.DatasetID
	schemas  sqllineage.SchemaMap // Without those of removed datasets, which a script cannot read any more.
}

func (s *Service) lookUp(ctx context.Context, tenant catalog.Tenant, sourceName string, tables []sqllineage.Name) (stored, error) {
	source, err := FindSource(ctx, s.store, tenant, sourceName)
	if err != nil {
		return stored{}, err
	}
	ids := lo.Map(tables, func(table sqllineage.Name, _ int) catalog.DatasetID {
		return catalog.NewDatasetID(tenant, source.Name, source.Platform.Key(string(table)))
	})
	datasets, err := s.store.Datasets(ctx, tenant, ids)
	if err != nil {
		return stored{}, err
	}
	digests := lo.MapToSlice(datasets, func(_ catalog.DatasetID, d catalog.Dataset) catalog.Digest { return d.Schema })
	schemas, err := s.store.Schemas(ctx, tenant, lo.Compact(lo.Uniq(digests)))
	if err != nil {
		return stored{}, err
	}
	found := stored{datasets: map[sqllineage.Name]catalog.DatasetID{}, schemas: sqllineage.SchemaMap{}}
	for i, table := range tables {
		dataset, exists := datasets[ids[i]]
		if !exists {
			continue
		}
		found.datasets[table] = dataset.ID
		if columns := schemas[dataset.Schema]; columns != nil && dataset.Presence != catalog.Removed {
			found.schemas[table] = report.ColumnsToSQL(columns)
		}
	}
	return found, nil
}

// FindSource returns the main source that a name stands for, or a NotFound error.
func FindSource(ctx context.Context, store Store, tenant catalog.Tenant, name string) (catalog.Source, error) {
	name = catalog.NormalizeSource(name)
	id := catalog.NewSourceID(tenant, name)
	sources, err := store.Sources(ctx, tenant, []catalog.SourceID{id})
	source, exists := sources[id]
	if err == nil && !exists {
		err = catalog.NotFound("there is no source %.200q", name)
	}
	return source, err
}
