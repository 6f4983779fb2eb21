package ingest

import (
	"cmp"
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/report"
)

// maxBatchDatasets bounds how long one batch, or one upsert, holds its locks.
const maxBatchDatasets = 10_000

// Catalog returns a tenant's catalog, for passes that run in this process.
func (s *Service) Catalog(tenant catalog.Tenant) collectors.Catalog { return tenantCatalog{s, tenant} }

type tenantCatalog struct {
	service *Service
	tenant  catalog.Tenant
}

func (c tenantCatalog) Collected(ctx context.Context, source, collector string) (collectors.State, error) {
	return c.service.store.Collected(ctx, c.tenant, catalog.NewCollectorID(c.tenant, catalog.NormalizeSource(source), collector))
}

func (c tenantCatalog) Collect(ctx context.Context, batch collectors.Batch) (collectors.Receipt, error) {
	return c.service.Collect(ctx, c.tenant, batch)
}

// Collect stores what a collector found, with its fingerprints, in one transaction. A dataset that cannot be stored is
// in the receipt, stays as it was, and keeps the batch's cursor from being stored.
func (s *Service) Collect(ctx context.Context, tenant catalog.Tenant, batch collectors.Batch) (collectors.Receipt, error) {
	batch, err := tidyBatch(batch)
	if err != nil {
		return collectors.Receipt{}, err
	}
	var c *collection
	err = s.transact(ctx, tenant, func(w *write) (err error) {
		c, err = w.collect(ctx, batch)
		return err
	})
	if err != nil {
		return collectors.Receipt{}, err
	}
	return c.receipt, nil
}

// tidyBatch normalises a batch's sources, and refuses one that cannot be stored at all.
func tidyBatch(batch collectors.Batch) (collectors.Batch, error) {
	batch.Source, batch.Address = catalog.NormalizeSource(batch.Source), catalog.NormalizeSource(batch.Address)
	if size := len(batch.Changes) + len(batch.Removed); size > maxBatchDatasets {
		return batch, catalog.LimitExceeded("the batch has %d datasets, more than the limit of %d", size, maxBatchDatasets)
	}
	err := cmp.Or(
		catalog.CheckName("the source's name", batch.Source),
		catalog.CheckName("the collector's name", batch.Collector),
		catalog.CheckText("the cursor", lo.FromPtr(batch.Cursor)),
		catalog.CheckOptionalName("the source's address", batch.Address))
	for _, name := range batch.Removed {
		err = cmp.Or(err, catalog.CheckName("a removed dataset's name", name))
	}
	return batch, err
}

// collection is one attempt at storing one batch.
type collection struct {
	*write
	batch    collectors.Batch
	receipt  collectors.Receipt
	findings []finding
	held     map[string]Holding // As they were before the batch.

	reportSteps []report.Step
}

func (w *write) collect(ctx context.Context, batch collectors.Batch) (*collection, error) {
	w.collector = catalog.NewCollectorID(w.tenant, batch.Source, batch.Collector)
	c := &collection{write: w, batch: batch}
	return c, c.apply(ctx)
}

// names returns those of the datasets that were accepted or removed.
func (c *collection) names() []string {
	return append(lo.Map(c.findings, func(f finding, _ int) string { return f.Dataset.Name }), c.batch.Removed...)
}

func (c *collection) apply(ctx context.Context) error {
	stored, err := c.tx.LockCollector(ctx, Collector{ID: c.collector, Source: c.batch.Source, Name: c.batch.Collector})
	if err != nil {
		return err
	}
	if err := c.accept(ctx); err != nil {
		return err
	}
	if err := c.advance(ctx, stored); err != nil {
		return err
	}
	if len(c.findings)+len(c.batch.Removed) == 0 {
		return nil
	}
	if c.held, err = c.tx.Holdings(ctx, c.collector, c.names()); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{c.openTasks, c.describe, c.remove, c.define, c.warnOfStrangers, c.retireUnheld, c.saveInferring} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// advance stores the collector's cursor, and makes its address an alias. Doing that only for a new address lets a person
// take the alias back.
func (c *collection) advance(ctx context.Context, stored Collector) error {
	next, refused := stored, len(c.receipt.Failures)
	if c.batch.Cursor != nil && refused == 0 {
		next.Cursor = *c.batch.Cursor
	}
	if address := c.batch.Address; address != "" && address != stored.Address && (refused == 0 || len(c.findings) > 0) {
		next.Address = address
		switch _, err := c.registry.AddSourceAlias(ctx, c.batch.Source, address); {
		case err == nil, catalog.CodeOf(err) == catalog.CodeInvalid: // The latter if it is the source's own name.
		case catalog.CodeOf(err) == catalog.CodeNotFound:
			next.Address = stored.Address
		case catalog.CodeOf(err) == catalog.CodeConflict:
			c.receipt.Warnings = append(c.receipt.Warnings, fmt.Sprintf("%v, so what engines report under it does not reach %q", err, c.batch.Source))
		default:
			return err
		}
	}
	if next == stored {
		return nil
	}
	return c.tx.SaveCollector(ctx, next)
}

func (c *collection) ref(name string) catalog.DatasetRef {
	return catalog.DatasetRef{Source: c.batch.Source, Name: name}
}

// describe records all of the findings but their definitions.
func (c *collection) describe(ctx context.Context) error {
	if _, err := c.registry.Register(ctx, lo.Map(c.findings, func(f finding, _ int) catalog.DatasetRef { return c.ref(f.Dataset.Name) })...); err != nil {
		return err
	}
	own := lo.FilterMap(c.findings, func(f finding, _ int) (catalog.NameID, bool) { return f.NameID, !f.Brief && !f.Dataset.Secondhand })
	if err := c.registry.Detach(ctx, own); err != nil {
		return err
	}
	if err := c.link(ctx, lo.FlatMap(c.findings, func(f finding, _ int) []report.Link { return c.linksOf(f.Dataset) })); err != nil {
		return err
	}
	for _, f := range c.findings {
		// Even a change that adds no fact may have other keys or partitions than another collector gave.
		if !f.Dataset.Secondhand && c.hasSourcesWord(f.NameID) {
			c.overruled = append(c.overruled, c.datasetOf(f.NameID))
		}
		if !f.Brief {
			c.registry.TestifyNow(f.NameID, c.factOf(f), c.now)
		}
	}
	return c.tx.SaveFindings(ctx, c.collector, c.now, lo.Map(c.findings, func(f finding, _ int) Finding { return f.Finding }))
}

func (c *collection) linksOf(d collectors.Dataset) []report.Link {
	aliases := lo.Map(d.Aliases, func(alias string, _ int) catalog.DatasetRef { return c.ref(alias) })
	if folder, ok := catalog.LocationRef(d.Location); ok {
		aliases = append(aliases, folder)
	}
	return lo.Map(aliases, func(alias catalog.DatasetRef, _ int) report.Link {
		return report.Link{Alias: alias, Table: c.ref(d.Name)}
	})
}

func (c *collection) factOf(f finding) witness.Fact {
	d := f.Dataset
	by := lo.Ternary(d.Secondhand, catalog.WitnessSecondhand, catalog.WitnessSource)
	fact := witness.Fact{
		Witness: by, Kind: catalog.DatasetKind(d.Kind), Presence: catalog.Present,
		// Neither list is nil, which would be stored as saying nothing.
		About: report.About{Description: &d.Description, Tags: new(lo.Uniq(append([]string{}, d.Tags...))), Owners: c.ownersOf(d)},
	}
	if d.Columns != nil {
		fact.Schema = c.registry.Schema(f.NameID, f.columns)
	}
	return fact
}

func (c *collection) ownersOf(d collectors.Dataset) *[]report.Owner {
	owners := lo.Map(d.Owners, func(owner collectors.Owner, _ int) report.Owner {
		return report.Owner{Name: owner.Name, Team: owner.Team, Role: "TECHNICAL"}
	})
	return new(lo.UniqBy(owners, func(owner report.Owner) catalog.OwnerID { return catalog.NewOwnerID(c.tenant, owner.Name) }))
}

// remove records that datasets are gone. One that the collector still holds under another name is not.
func (c *collection) remove(ctx context.Context) error {
	if len(c.batch.Removed) == 0 {
		return nil
	}
	secondhand := lo.MapValues(c.held, func(h Holding, _ string) bool { return h.Secondhand })
	for _, f := range c.findings {
		secondhand[f.Dataset.Name] = f.Dataset.Secondhand
	}
	if err := c.tx.ReleaseHoldings(ctx, c.collector, c.batch.Removed); err != nil {
		return err
	}
	names, err := c.registry.Register(ctx, lo.FilterMap(c.batch.Removed, func(name string, _ int) (catalog.DatasetRef, bool) {
		return c.ref(name), !secondhand[name]
	})...)
	if err != nil {
		return err
	}
	// The store has to know what the batch's own names stand for.
	if err := c.registry.Save(ctx); err != nil {
		return err
	}
	datasetOf := func(name catalog.NameID, _ int) catalog.DatasetID { return c.datasetOf(name) }
	held, err := c.tx.HeldNames(ctx, c.collector, lo.Map(names, datasetOf))
	if err != nil {
		return err
	}
	remaining := lo.Keyify(lo.Map(held, datasetOf))
	for _, name := range names {
		// The drop of a partition or a dated table is not that of the dataset that it is an alias of.
		isPart := c.registry.IsAlias(name) && !lo.HasKey(secondhand, c.registry.Ref(name).Name)
		if !isPart && !lo.HasKey(remaining, c.datasetOf(name)) {
			c.overrule(name, witness.Fact{Witness: catalog.WitnessSource, Presence: catalog.Removed, EndsView: true})
		}
	}
	return c.tx.EmptyDatasets(ctx, names)
}
