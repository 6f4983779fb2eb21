package online

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/metastore/describe"
)

const (
	// collector is the name under which the metastore reports to the catalog.
	collector = "online metastore"
	// removalBatch bounds the memory of dropping a large database.
	removalBatch = 1000
)

// news is what a change means for the catalog. No name is both published and removed.
type news struct {
	published []*Table
	whole     []*Table // Those of the published whose partitions replace the catalog's.
	removed   []TableName
	renames   []ingest.Rename
}

// publish has the catalog describe a table as it is at the end of the change.
func (c *change) publish(table *Table) { c.news.published = append(c.news.published, table) }

// publishWhole is publish for a table that has come to its name, by being created, renamed or restored.
func (c *change) publishWhole(table *Table) {
	c.publish(table)
	c.news.whole = append(c.news.whole, table)
}

// reflect brings the catalog in line with the change.
func (c *change) reflect(ctx context.Context) error {
	if err := c.reflectTables(ctx); err != nil {
		return err
	}
	for _, table := range c.news.whole {
		if err := c.publishAllPartitions(ctx, table); err != nil {
			return err
		}
	}
	return nil
}

func (c *change) reflectTables(ctx context.Context) error {
	if err := c.publishReferrers(ctx); err != nil {
		return err
	}
	removed := lo.Map(c.news.removed, func(name TableName, _ int) string { return name.String() })
	for len(removed) > removalBatch {
		if _, err := c.mirror(ctx, nil, removed[:removalBatch]); err != nil {
			return err
		}
		removed = removed[removalBatch:]
	}
	datasets, err := lo.MapErr(c.news.published, func(table *Table, _ int) (collectors.Dataset, error) { return c.datasetOf(ctx, table) })
	if err != nil {
		return err
	}
	return c.mirrorWhatFits(ctx, datasets, removed)
}

func (c *change) mirror(ctx context.Context, datasets []collectors.Dataset, removed []string) ([]collectors.Failure, error) {
	if len(datasets)+len(removed) == 0 {
		return nil, nil
	}
	batch := collectors.Batch{Source: c.config.Source, Collector: collector, Removed: removed}
	for _, dataset := range datasets {
		if dataset.Columns == nil { // That would keep the columns that the name had, which may be a dropped table's.
			dataset.Columns = []collectors.Column{}
		}
		change := collectors.NewChange(dataset)
		if !slices.ContainsFunc(c.news.whole, func(table *Table) bool { return table.Name().String() == dataset.Name }) {
			change = change.KeepingPartitions()
		}
		batch.Changes = append(batch.Changes, change)
	}
	receipt, named, err := c.config.Catalog.Mirror(ctx, c.tx.Catalog(), c.config.Tenant, c.alone, ingest.Reflection{Batch: batch, Renames: c.news.renames})
	c.note.Datasets = append(c.note.Datasets, named...)
	return receipt.Failures, err
}

// datasetOf describes a table as the Hive collector would, and adds its creator to its owners.
func (c *change) datasetOf(ctx context.Context, table *Table) (collectors.Dataset, error) {
	dataset, err := describe.Table(table.Table)
	if err != nil {
		c.config.Logger.WarnContext(ctx, "the catalog cannot read a table's columns", "table", table.Name(), "reason", err)
		dataset = describe.Outline(table.Table)
	}
	withoutUnfitComments(&dataset)
	if table.Creator != "" {
		dataset.Owners = append(dataset.Owners, collectors.Owner{Name: table.Creator})
	}
	if dataset.Keys, err = keysOf(ctx, c.tx, table); err != nil {
		return dataset, err
	}
	dataset.Volume, err = c.volumeOf(ctx, table)
	return dataset, err
}
