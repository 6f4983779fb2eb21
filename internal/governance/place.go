package governance

import (
	"context"
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Place is a dataset, or one of its columns if Column is not nil.
type Place struct {
	Dataset catalog.DatasetID
	Column  *string
}

// located is a Place whose dataset has been read.
type located struct {
	dataset catalog.Dataset
	key     string // Of the column, or empty.
}

// columnName is empty for the dataset itself.
func (p Place) columnName() (string, error) {
	if p.Column == nil {
		return "", nil
	}
	return *p.Column, catalog.CheckName("a column's name", *p.Column)
}

func locate(dataset catalog.Dataset, column string) located {
	return located{dataset: dataset, key: dataset.Platform.ColumnKey(column)}
}

func (s *Service) editPlace(ctx context.Context, tenant catalog.Tenant, place Place, edit func(Tx, located) error) error {
	column, err := place.columnName()
	if err != nil {
		return err
	}
	return s.editDataset(ctx, tenant, place.Dataset, func(tx Tx, dataset catalog.Dataset) error { return edit(tx, locate(dataset, column)) })
}

// is reports whether column, which is empty for the dataset itself, is a spelling of this place.
func (l located) is(column string) bool { return l.dataset.Platform.ColumnKey(column) == l.key }

// checkExists refuses a column that the dataset is known to lack.
func (l located) checkExists(ctx context.Context, tx ColumnReader, tenant catalog.Tenant) error {
	if l.key == "" || l.dataset.Schema.IsZero() {
		return nil
	}
	columns, err := findOne(ctx, tenant, tx.Schemas, l.dataset.Schema)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(columns, func(column catalog.Column) bool { return l.is(column.Name) }) {
		return catalog.NotFound("%s has no column %q", l.dataset.Name, l.key)
	}
	return nil
}

// ColumnReader reads datasets and their schemas.
type ColumnReader interface {
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
	Schemas(context.Context, catalog.Tenant, []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
}

// FindColumn returns the dataset that an id stands for, and the key of its column. One that it is known to lack is NotFound.
func FindColumn(ctx context.Context, r ColumnReader, tenant catalog.Tenant, id catalog.DatasetID, column string) (catalog.Dataset, string, error) {
	if err := catalog.CheckName("a column's name", column); err != nil {
		return catalog.Dataset{}, "", err
	}
	dataset, err := findOne(ctx, tenant, r.Datasets, id)
	if err != nil {
		return dataset, "", err
	}
	found := locate(dataset, column)
	return dataset, found.key, found.checkExists(ctx, r, tenant)
}
