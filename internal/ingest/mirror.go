package ingest

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Reflection is what one transaction of a source that lives in the record means for the catalog.
type Reflection struct {
	collectors.Batch
	// Renames lead from names that the batch removes to names that it describes.
	Renames []Rename
}

// Rename says that a dataset goes on under another name.
type Rename struct{ From, To string }

// Mirror is Collect within a transaction of the caller's, which must be run by [Attempt]. It also returns the datasets
// that the batch names.
func (s *Service) Mirror(ctx context.Context, tx Tx, tenant catalog.Tenant, alone bool, r Reflection) (receipt collectors.Receipt, named []catalog.DatasetID, err error) {
	batch, err := tidyBatch(r.Batch)
	if err != nil {
		return receipt, nil, err
	}
	err = s.within(ctx, tx, tenant, alone, func(w *write) error {
		c, err := w.collect(ctx, batch)
		if err != nil {
			return err
		}
		named = lo.Map(c.names(), func(name string, _ int) catalog.DatasetID { return c.datasetOf(c.registry.ID(c.ref(name))) })
		receipt = c.receipt
		return c.followRenames(ctx, r.Renames)
	})
	return receipt, named, err
}

// followRenames links each old name to the new one, until that one is dropped.
func (c *collection) followRenames(ctx context.Context, renames []Rename) error {
	dropped := lo.Without(c.batch.Removed, lo.Map(renames, func(r Rename, _ int) string { return r.From })...)
	ended := lo.Map(dropped, func(name string, _ int) catalog.TaskID { return catalog.NewTaskID(c.tenant, c.renaming(name)) })
	if err := c.ledger.OpenExisting(ctx, ended...); err != nil {
		return err
	}
	for _, id := range ended {
		if task := c.ledger.Stored(id); task != nil && task.RetiredAt == nil {
			c.ledger.Retire(id, c.ledger.Now(id, c.now))
		}
	}
	for _, rename := range renames {
		if err := c.followRename(ctx, rename); err != nil {
			return err
		}
	}
	return nil
}

func (c *collection) followRename(ctx context.Context, rename Rename) error {
	f, accepted := lo.Find(c.findings, func(f finding) bool { return f.Dataset.Name == rename.To })
	if !accepted {
		return nil
	}
	c.registry.Rename(c.registry.ID(c.ref(rename.From)), f.NameID)
	if !f.Task.IsZero() {
		return nil // A view's inputs are those of its query.
	}
	tasks, err := c.ledger.Open(ctx, c.renaming(rename.To))
	if err != nil {
		return err
	}
	return c.derive(ctx, tasks[0], derivation{
		Output: c.ref(rename.To), Inputs: []catalog.DatasetRef{c.ref(rename.From)},
		Copied: lo.Map(f.columns, func(column catalog.Column, _ int) string { return column.Name }),
	})
}

func (c *collection) renaming(to string) catalog.TaskRef {
	return catalog.TaskRef{Namespace: c.batch.Source, Name: "rename to " + to}
}
