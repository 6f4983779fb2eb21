package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/report"
)

// suggestPlatforms gives a platform to each source of a report's queries whose name implies none.
func (c *collection) suggestPlatforms(ctx context.Context, defined []finding) error {
	for _, f := range defined {
		if f.report == nil {
			continue
		}
		for _, q := range f.report.Queries {
			if catalog.GuessPlatform(q.Source) != catalog.UnknownPlatform {
				continue
			}
			if err := c.registry.SuggestPlatform(ctx, q.Source, catalog.NewPlatform(q.Dialect)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collection) defineByQueries(ctx context.Context, f finding) error {
	definition, changed, err := c.redefine(ctx, f.Task, body{Report: &f.report.ReportText})
	if err != nil {
		return err
	}
	steps, columns, err := f.report.Read(ctx, c.registry)
	if err != nil {
		return err
	}
	c.reportSteps = append(c.reportSteps, steps...)
	if changed {
		definition.Whole = readInFull(steps)
		c.inferColumns(definition, f.NameID, columns, definition.At)
		c.record(definition, steps)
	}
	// Whoever is told that the report breaks is told by its task.
	owned := witness.Fact{Witness: catalog.WitnessSource, About: report.About{Owners: c.ownersOf(f.Dataset)}}
	if !lo.FromPtr(c.ledger.Stored(f.Task)).Facts.Repeats(owned) {
		owned.At = c.ledger.Now(f.Task, c.now)
		c.ledger.Testify(f.Task, owned)
	}
	return nil
}

// inferColumns gives a report the columns of its results, unless its source has said which it has.
func (w *write) inferColumns(definition ledger.Definition, output catalog.NameID, names []string, since time.Time) {
	if !w.registry.Facts(output).From(catalog.WitnessSource).Verdict().Schema.ID.IsZero() {
		return
	}
	_, platform := w.registry.Dataset(output)
	columns := lo.FilterMap(lo.UniqBy(names, platform.ColumnKey), func(name string, i int) (catalog.Column, bool) {
		return catalog.Column{Name: name}, i < catalog.MaxColumns && catalog.CheckName("", name) == nil
	})
	w.registry.Restate(output, definition.ID, []witness.Fact{{
		Witness: catalog.WitnessScript, Stamp: witness.Stamp{At: definition.At, Report: definition.ID}, Task: definition.Task,
		Schema: w.registry.Schema(output, columns),
	}}, since)
}

func (w *write) resolveReport(ctx context.Context, definition ledger.Definition, text script.ReportText) error {
	parsed, err := script.ParseReport(text)
	if err != nil {
		return err
	}
	steps, columns, err := parsed.Read(ctx, w.registry)
	if err != nil {
		return err
	}
	since := w.schemasSince(steps)
	w.inferColumns(definition, w.registry.ID(text.Output), columns, since)
	w.recordAgain(declare(definition, catalog.Declared, steps), since)
	return w.registry.Save(ctx)
}

// warnOfStrangers names each source in which the batch's reports read nothing that the catalog knows. Most often the
// BI tool reaches a known server by another address.
func (c *collection) warnOfStrangers(context.Context) error {
	known := map[string]bool{}
	for _, step := range c.reportSteps {
		for _, m := range step.Mentions {
			if m.Read && m.Ref.Source != c.batch.Source {
				known[m.Ref.Source] = known[m.Ref.Source] || c.registry.Facts(c.registry.ID(m.Ref)).Verdict().Presence != ""
			}
		}
	}
	for _, source := range slices.Sorted(maps.Keys(known)) {
		if !known[source] {
			c.receipt.Warnings = append(c.receipt.Warnings, fmt.Sprintf("the catalog knows none of the tables that are read in %s; "+
				"collect them or, if that is another address of a source, give it to addSourceAlias", source))
		}
	}
	return nil
}
