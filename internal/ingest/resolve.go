package ingest

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/report"
)

// resolveBatch bounds how long one transaction holds its locks, and how many scripts are in memory.
const resolveBatch = 20

// Resolve reads these tasks' SQL again, against the schemas as they are now. Edges that come out differently are
// closed and opened as of the schema change, so history stays as it was. If that changes a schema in turn, as for a
// view, its readers are marked for the next call. Resolving a task whose schemas are the same changes nothing.
func (s *Service) Resolve(ctx context.Context, tenant catalog.Tenant, tasks []catalog.TaskID) error {
	for _, batch := range lo.Chunk(tasks, resolveBatch) {
		if err := s.transact(ctx, tenant, func(w *write) error { return w.resolve(ctx, batch) }); err != nil {
			return err
		}
	}
	return nil
}

func (w *write) resolve(ctx context.Context, tasks []catalog.TaskID) error {
	if err := w.ledger.OpenExisting(ctx, tasks...); err != nil {
		return err
	}
	definitions, err := w.tx.LiveDefinitions(ctx, tasks)
	if err != nil {
		return err
	}
	if err := w.resolveSuperseded(ctx, tasks, definitions); err != nil {
		return err
	}
	for _, definition := range definitions {
		if err := w.resolveDefinition(ctx, definition); err != nil {
			return err
		}
	}
	runs, err := w.tx.LiveActivities(ctx, tasks)
	if err != nil {
		return err
	}
	for _, stored := range runs {
		a, err := decodeActivity(stored)
		if err != nil {
			return err
		}
		since, err := w.resolveActivity(ctx, a)
		if err != nil {
			return err
		}
		w.recordAgain(w.observedReport(a), since)
	}
	return w.history().Resolve(ctx, tasks)
}

func (w *write) resolveDefinition(ctx context.Context, definition ledger.Definition) error {
	switch b, err := decodeBody(definition.Body); {
	case err != nil:
		return err
	case b.Script != nil:
		return w.resolveScript(ctx, definition, *b.Script)
	case b.Report != nil:
		return w.resolveReport(ctx, definition, *b.Report)
	case b.Job != nil:
		a := &activity{Activity: *b.Job}
		since, err := w.resolveActivity(ctx, a)
		w.recordAgain(declare(definition, catalog.Declared, a.steps), since)
		return err
	default:
		return nil
	}
}

func (w *write) resolveScript(ctx context.Context, definition ledger.Definition, text script.Text) error {
	parsed, err := script.Parse(text)
	if err != nil {
		return err
	}
	reading, err := w.read(ctx, definition, parsed)
	if err != nil {
		return err
	}
	since := w.schemasSince(reading.Steps)
	reading.Testify(since)
	w.recordAgain(declare(definition, catalog.Declared, reading.Steps), since)
	// The next script has to see this one's schemas, and what they were inferred from.
	return w.registry.Save(ctx)
}

func (w *write) resolveActivity(ctx context.Context, a *activity) (since time.Time, err error) {
	a.steps = a.Steps(nil)
	if _, err := w.registry.Register(ctx, mentioned(a.steps)...); err != nil {
		return since, err
	}
	return w.schemasSince(a.steps), w.applySchemas(ctx, a)
}

func (w *write) recordAgain(r ledger.Report, since time.Time) {
	r.ResolvedAgain = &since
	w.ledger.Record(r)
}

func (w *write) schemasSince(steps []report.Step) time.Time {
	return w.registry.SchemasSince(lo.Map(mentioned(steps), func(ref catalog.DatasetRef, _ int) catalog.NameID { return w.registry.ID(ref) }))
}
