package changecheck

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// tables loads what the catalog has of tables. All the names of a dataset lead to one table.
type tables struct {
	store   analysis.Store
	tenant  catalog.Tenant
	sources map[string]catalog.Source
	byID    map[catalog.DatasetID]*table
	all     []*table // In the order of loading, so that a check's work is the same each time.
}

func newTables(store analysis.Store, tenant catalog.Tenant) *tables {
	return &tables{store: store, tenant: tenant, sources: map[string]catalog.Source{}, byID: map[catalog.DatasetID]*table{}}
}

// source returns the main source that a name stands for.
func (ts *tables) source(ctx context.Context, name string) (source catalog.Source, err error) {
	source, known := ts.sources[name]
	if !known {
		source, err = analysis.FindSource(ctx, ts.store, ts.tenant, name)
		ts.sources[name] = source
	}
	return source, err
}

func (ts *tables) id(source catalog.Source, name sqllineage.Name) catalog.DatasetID {
	return catalog.NewDatasetID(ts.tenant, source.Name, source.Platform.Key(string(name)))
}

// named returns a table that has been loaded, or else one that the catalog does not have.
func (ts *tables) named(source catalog.Source, name sqllineage.Name) *table {
	id := ts.id(source, name)
	if ts.byID[id] == nil {
		ts.add(id, newTable(Table{Name: string(name)}, source.ID, source.Platform, shape{}))
	}
	return ts.byID[id]
}

func (ts *tables) add(id catalog.DatasetID, t *table) { ts.byID[id], ts.all = t, append(ts.all, t) }

// load reads those of the datasets that are new, with two queries.
func (ts *tables) load(ctx context.Context, ids []catalog.DatasetID) error {
	ids = lo.Reject(lo.Uniq(ids), func(id catalog.DatasetID, _ int) bool { return ts.byID[id] != nil })
	if len(ids) == 0 {
		return nil
	}
	datasets, err := ts.store.Datasets(ctx, ts.tenant, ids)
	if err != nil {
		return err
	}
	digests := lo.MapToSlice(datasets, func(_ catalog.DatasetID, d catalog.Dataset) catalog.Digest { return d.Schema })
	schemas, err := ts.store.Schemas(ctx, ts.tenant, lo.Compact(lo.Uniq(digests)))
	if err != nil {
		return err
	}
	for _, id := range ids {
		dataset, found := datasets[id]
		if !found {
			continue
		}
		if ts.byID[dataset.ID] == nil {
			ts.add(dataset.ID, newTable(Table{dataset.Name, dataset.ID}, dataset.SourceID, dataset.Platform, storedShape(dataset, schemas[dataset.Schema])))
		}
		ts.byID[id] = ts.byID[dataset.ID]
	}
	return nil
}

func storedShape(dataset catalog.Dataset, columns []catalog.Column) shape {
	if dataset.Presence == catalog.Removed {
		return shape{}
	}
	s := shape{exists: true, view: dataset.Kind == catalog.KindView || dataset.Kind == catalog.KindMaterializedView}
	if columns != nil {
		s.columns = report.ColumnsToSQL(columns)
	}
	return s
}
