// Package governance keeps what people say about the catalog: owners, classifications, lifecycles, descriptions and
// tags. It is stored apart from what is collected, so no collection overwrites it.
//
// What is set hangs on a dataset's current id. A dataset shows what hangs on any of its names, so whatever is taken
// off a dataset is taken off them all.
package governance

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Service checks and applies changes. Each is one transaction, and repeating one changes nothing more.
type Service struct {
	store Store
}

// New returns a service that writes to store.
func New(store Store) *Service { return &Service{store: store} }

// Store runs transactions. It may run fn again after a rollback.
type Store interface {
	// Write runs fn beside the tenant's other writes.
	Write(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	// WriteAlone runs fn while the tenant has no other write, so nothing comes to use what it changes or removes.
	WriteAlone(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
}

// Tx is one transaction. A read leaves out the ids that it does not find. Changing an ownership and removing
// a label touch every dataset that shows them; other writes rely on an earlier TouchDataset.
type Tx interface {
	CatalogTx
	OwnerTx
	ClassificationTx
	LabelTx
	LabellerTx
	ReviewTx
	SampleTx
	CurationTx
}

// CatalogTx reads what there is to govern.
type CatalogTx interface {
	// Datasets follows old ids to the current dataset.
	Datasets(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
	Schemas(ctx context.Context, tenant catalog.Tenant, ids []catalog.Digest) (map[catalog.Digest][]catalog.Column, error)
	Tasks(ctx context.Context, tenant catalog.Tenant, ids []catalog.TaskID) (map[catalog.TaskID]catalog.Task, error)
	// TouchDataset has search read the dataset again after the commit, and makes other writes to it wait until then.
	TouchDataset(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) error
}

// editDataset runs edit on the dataset that id now stands for. Edits of one dataset take turns.
func (s *Service) editDataset(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, edit func(Tx, catalog.Dataset) error) error {
	return s.store.Write(ctx, tenant, func(tx Tx) error {
		dataset, err := openDataset(ctx, tx, tenant, id)
		if err != nil {
			return err
		}
		return edit(tx, dataset)
	})
}

func openDataset(ctx context.Context, tx Tx, tenant catalog.Tenant, id catalog.DatasetID) (catalog.Dataset, error) {
	dataset, err := findOne(ctx, tenant, tx.Datasets, id)
	if err != nil {
		return dataset, err
	}
	return dataset, tx.TouchDataset(ctx, tenant, dataset.ID)
}

type reader[K catalog.IDKind, V any] = func(context.Context, catalog.Tenant, []catalog.ID[K]) (map[catalog.ID[K]]V, error)

// findAll reads what each id stands for, in order. An unknown id is a NotFound error.
func findAll[K catalog.IDKind, V any](ctx context.Context, tenant catalog.Tenant, read reader[K, V], ids []catalog.ID[K]) ([]V, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := read(ctx, tenant, ids)
	if err != nil {
		return nil, err
	}
	values := make([]V, len(ids))
	for i, id := range ids {
		var ok bool
		if values[i], ok = found[id]; !ok {
			return nil, catalog.NotFound("%s does not exist", id)
		}
	}
	return values, nil
}

func findOne[K catalog.IDKind, V any](ctx context.Context, tenant catalog.Tenant, read reader[K, V], id catalog.ID[K]) (value V, err error) {
	values, err := findAll(ctx, tenant, read, []catalog.ID[K]{id})
	if err != nil {
		return value, err
	}
	return values[0], nil
}

// update sets *stored to *given, unless given is nil.
func update[T any](stored, given *T) {
	if given != nil {
		*stored = *given
	}
}
