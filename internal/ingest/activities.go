package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/report"
)

// activity is all the events of a run, or one event of another kind, with its lineage.
type activity struct {
	openlineage.Activity
	steps  []report.Step
	stored bool // The record had earlier events of it.
}

func decodeActivity(stored []byte) (*activity, error) {
	a := &activity{stored: true}
	if err := json.Unmarshal(stored, &a.Activity); err != nil {
		return nil, fmt.Errorf("decode a stored run: %w", err)
	}
	return a, nil
}

// mergeActivities adds each event of a run to those that came before. The steps are those without schemas.
func (w *write) mergeActivities(ctx context.Context, events []openlineage.Event) ([]*activity, error) {
	runOf := func(e openlineage.Event) catalog.RunID { return catalog.NewRunID(w.tenant, e.Task, e.RunID) }
	stored, err := w.tx.Activities(ctx, lo.FilterMap(events, func(e openlineage.Event, _ int) (catalog.RunID, bool) {
		return runOf(e), e.Kind == openlineage.RunEvent
	}))
	if err != nil {
		return nil, err
	}
	runs := map[catalog.RunID]*activity{}
	var all []*activity
	for _, event := range events {
		id := runOf(event)
		a := runs[id]
		if a == nil || event.Kind != openlineage.RunEvent {
			if a = new(activity); stored[id] != nil {
				if a, err = decodeActivity(stored[id]); err != nil {
					return nil, err
				}
			}
			runs[id], all = a, append(all, a)
		}
		a.Add(event)
	}
	for _, a := range all {
		a.steps = a.Steps(nil)
	}
	return all, nil
}

// recordActivities stores runs, and takes any other event that names a task as that task's definition.
func (w *write) recordActivities(ctx context.Context, activities []*activity) error {
	if err := w.applySchemas(ctx, activities...); err != nil {
		return err
	}
	var runs []Run
	for _, a := range activities {
		switch {
		case a.Kind == openlineage.RunEvent:
			run, err := w.storedRun(a)
			if err != nil {
				return err
			}
			runs = append(runs, run)
			w.ledger.Record(w.observedReport(a))
		case a.Task != catalog.TaskRef{}:
			definition, err := newDefinition(catalog.NewTaskID(w.tenant, a.Task), a.Last, body{Job: &a.Activity})
			if err != nil {
				return err
			}
			definition.Whole = readInFull(a.steps)
			w.ledger.Define(definition)
			w.ledger.Record(declare(definition, catalog.Declared, a.steps))
		}
	}
	return w.tx.SaveRuns(ctx, runs)
}

// applySchemas gives the activities with SQL the steps that the catalog's schemas allow.
func (w *write) applySchemas(ctx context.Context, activities ...*activity) error {
	activities = lo.Filter(activities, func(a *activity, _ int) bool {
		return lo.SomeBy(a.steps, func(step report.Step) bool { return step.UsesSchemas })
	})
	refs := lo.FlatMap(activities, func(a *activity, _ int) []catalog.DatasetRef { return mentioned(a.steps) })
	names, err := w.registry.Register(ctx, refs...)
	if err != nil {
		return err
	}
	if err := w.registry.LoadSchemas(ctx, names...); err != nil {
		return err
	}
	known := lo.Keyify(refs)
	for _, a := range activities {
		// On wide tables a batch takes many seconds here, with its locks held.
		if err := ctx.Err(); err != nil {
			return err
		}
		a.steps = a.Steps(func(ref catalog.DatasetRef) ([]catalog.Column, bool) {
			if !lo.HasKey(known, ref) {
				return nil, false
			}
			columns := w.registry.Columns(w.registry.Facts(w.registry.ID(ref)).Verdict().Schema)
			return columns, columns != nil
		})
	}
	return nil
}

// observedReport ranks a finished run by its end, so that a late event of another type does not make it the latest.
func (w *write) observedReport(a *activity) ledger.Report {
	run := a.Run()
	id, parent := w.runIDs(run)
	return ledger.Report{
		Task: catalog.NewTaskID(w.tenant, run.Task), ID: catalog.Digest(id), Group: catalog.Digest(cmp.Or(parent, id)),
		Origin: catalog.Observed, OpenedAt: run.First, ReportedAt: lo.FromPtrOr(run.EndedAt, run.Last), LastEventAt: run.Last,
		Steps: a.steps, Replaces: run.State == catalog.RunCompleted && readsAnything(a.steps) && readInFull(a.steps),
	}
}

func (w *write) storedRun(a *activity) (Run, error) {
	encoded, err := json.Marshal(a.Activity)
	if err != nil {
		return Run{}, fmt.Errorf("encode a run: %w", err)
	}
	run := a.Run()
	id, parent := w.runIDs(run)
	byName := func(d report.RunDataset, _ int) catalog.RunDataset {
		return catalog.RunDataset{Name: w.registry.ID(d.Ref), Volume: d.Volume}
	}
	return Run{First: run.First, Activity: encoded, Run: catalog.Run{
		ID: id, TaskID: catalog.NewTaskID(w.tenant, run.Task), ExternalID: run.ExternalID, ParentID: parent,
		State: run.State, StartedAt: run.StartedAt, EndedAt: run.EndedAt, Error: run.Error,
		Inputs: lo.Map(run.Inputs, byName), Outputs: lo.Map(run.Outputs, byName),
	}}, nil
}

func (w *write) runIDs(run report.Run) (id, parent catalog.RunID) {
	if run.Parent != nil {
		parent = catalog.NewRunID(w.tenant, run.Parent.Task, run.Parent.ExternalID)
	}
	return catalog.NewRunID(w.tenant, run.Task, run.ExternalID), parent
}

func readsAnything(steps []report.Step) bool {
	return lo.SomeBy(steps, func(step report.Step) bool {
		return lo.SomeBy(step.Mentions, func(mention report.Mention) bool { return mention.Read })
	})
}

func readInFull(steps []report.Step) bool {
	return lo.NoneBy(steps, func(step report.Step) bool { return step.Unread })
}
