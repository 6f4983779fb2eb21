package ingest

import (
	"cmp"
	"context"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
)

// registrar is the collector that holds a source's registered reports, so that no pass of another takes them for gone.
const registrar = "registerReport"

// Report is all that a BI tool says of one of its reports.
type Report struct {
	Source, Platform string
	Name             string
	URL, Description string
	Tags             []string
	Owners           []collectors.Owner
	Queries          []collectors.Query
	Shows            []string
}

// Registration is what came of a Report.
type Registration struct {
	Dataset     catalog.DatasetID
	Diagnostics []catalog.Diagnostic
	Warnings    []string
}

// RegisterReport records a report and its lineage, in place of what was registered under its name before.
func (s *Service) RegisterReport(ctx context.Context, tenant catalog.Tenant, in Report) (result Registration, err error) {
	ref, err := catalog.NewDatasetRef(in.Source, in.Name)
	if err != nil {
		return result, err
	}
	d := collectors.Dataset{
		Name: in.Name, Platform: in.Platform, Kind: string(catalog.KindDashboard), URL: in.URL, Description: in.Description,
		Tags: in.Tags, Owners: in.Owners, Definition: &collectors.Definition{Queries: in.Queries, Shows: in.Shows},
	}
	if !d.Definition.IsReport() {
		return result, catalog.Invalid("a report needs a query, or another report that it shows")
	}
	// A batch would only name what it refuses, where this caller is owed the error's code.
	if err := d.Check(); err != nil {
		return result, err
	}
	if _, err := script.ParseReport(script.ReportText{Output: ref, Queries: in.Queries}); err != nil {
		return result, err
	}
	err = s.transact(ctx, tenant, func(w *write) error {
		if err := w.registry.StatePlatform(ctx, ref.Source, catalog.NewPlatform(in.Platform)); err != nil {
			return err
		}
		c, id, err := w.asRegistrar(ctx, ref)
		if err != nil {
			return err
		}
		if was := w.registry.Facts(id).Verdict(); was.Presence == catalog.Present && was.Kind != catalog.KindDashboard {
			return catalog.Conflict("%q in %q is not a report; give the report another name, or its tool a source of its own", ref.Name, ref.Source)
		}
		c.batch.Changes = []collectors.Change{collectors.NewChange(d)}
		if err := c.apply(ctx); err != nil {
			return err
		}
		for _, failure := range c.receipt.Failures {
			return catalog.Invalid("%s", failure.Reason)
		}
		result = Registration{Dataset: w.datasetOf(id), Warnings: c.receipt.Warnings}
		for _, step := range c.reportSteps {
			result.Diagnostics = append(result.Diagnostics, step.Diagnostics...)
		}
		return nil
	})
	return result, err
}

// RemoveReport marks a registered report as removed, and closes its edges. Removing it again changes nothing.
func (s *Service) RemoveReport(ctx context.Context, tenant catalog.Tenant, source, name string) (removed catalog.DatasetID, err error) {
	ref, err := catalog.NewDatasetRef(source, name)
	if err != nil {
		return removed, err
	}
	err = s.transact(ctx, tenant, func(w *write) error {
		c, id, err := w.asRegistrar(ctx, ref)
		if err != nil {
			return err
		}
		removed = w.datasetOf(id)
		held, err := w.tx.Holdings(ctx, w.collector, []string{name})
		if len(held) > 0 {
			c.batch.Removed = []string{name}
			return c.apply(ctx)
		}
		if was := w.registry.Facts(id).Verdict(); was.Presence == catalog.Removed && was.Kind == catalog.KindDashboard {
			return err
		}
		return cmp.Or(err, catalog.NotFound("no report %q is registered in %q", ref.Name, ref.Source))
	})
	return removed, err
}

// asRegistrar returns an empty batch of the source's registrar, and locks the report's dataset.
func (w *write) asRegistrar(ctx context.Context, ref catalog.DatasetRef) (*collection, catalog.NameID, error) {
	w.collector = catalog.NewCollectorID(w.tenant, ref.Source, registrar)
	// The collector comes first in every batch, so two reports of one source take turns and never wait for each other.
	if _, err := w.tx.LockCollector(ctx, Collector{ID: w.collector, Source: ref.Source, Name: registrar}); err != nil {
		return nil, catalog.NameID{}, err
	}
	_, err := w.registry.Reserve(ctx, ref)
	return &collection{write: w, batch: collectors.Batch{Source: ref.Source, Collector: registrar}}, w.registry.ID(ref), err
}
