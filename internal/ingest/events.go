package ingest

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/report"
)

// These bound how long one transaction holds its locks, and its memory. An event with more datasets goes alone.
const (
	eventBatch         = 250
	eventBatchDatasets = 10_000
)

// RecordEvents stores OpenLineage events. failures has, for each event, why it alone was refused, or nil.
// After an error some events may be stored, and sending them all again does no harm.
func (s *Service) RecordEvents(ctx context.Context, tenant catalog.Tenant, events []openlineage.Event) (failures []error, err error) {
	for len(failures) < len(events) {
		refused, err := s.recordBatch(ctx, tenant, firstBatch(events[len(failures):]))
		if err != nil {
			return nil, err
		}
		failures = append(failures, refused...)
	}
	return failures, nil
}

func firstBatch(events []openlineage.Event) []openlineage.Event {
	datasets := 0
	for i, event := range events {
		if datasets += len(event.Datasets()); i == eventBatch || i > 0 && datasets > eventBatchDatasets {
			return events[:i]
		}
	}
	return events
}

// recordBatch finds an event that cannot be stored by halving the batch around it.
func (s *Service) recordBatch(ctx context.Context, tenant catalog.Tenant, events []openlineage.Event) ([]error, error) {
	err := s.transact(ctx, tenant, func(w *write) error { return w.recordEvents(ctx, events) })
	if err == nil {
		err = s.reportAssertions(ctx, tenant, events)
	}
	switch {
	case err == nil:
		return make([]error, len(events)), nil
	case ctx.Err() != nil || catalog.CodeOf(err) == catalog.CodeUnavailable:
		return nil, err
	case len(events) == 1:
		return []error{err}, nil
	}
	first, err := s.recordBatch(ctx, tenant, events[:len(events)/2])
	if err != nil {
		return nil, err
	}
	second, err := s.recordBatch(ctx, tenant, events[len(events)/2:])
	return append(first, second...), err
}

func (w *write) recordEvents(ctx context.Context, events []openlineage.Event) error {
	tasks := lo.Compact(lo.Uniq(lo.Map(events, func(e openlineage.Event, _ int) catalog.TaskRef { return e.Task })))
	if _, err := w.ledger.Open(ctx, tasks...); err != nil {
		return err
	}
	activities, err := w.mergeActivities(ctx, events)
	if err != nil {
		return err
	}

	var said observations
	for _, event := range events {
		said.addEvent(event)
		if about := event.About(); about != (report.About{}) && event.Task != (catalog.TaskRef{}) {
			fact := engineFact(report.Dataset{At: event.Time, About: about}, nil)
			w.ledger.Testify(catalog.NewTaskID(w.tenant, event.Task), fact)
		}
	}
	for _, a := range activities {
		said.addActivity(a)
	}
	if err := w.observe(ctx, said); err != nil {
		return err
	}
	if activities, err = w.withoutPurged(ctx, activities); err != nil {
		return err
	}
	return w.recordActivities(ctx, activities)
}

// observations is what engines said about datasets, as opposed to lineage.
type observations struct {
	refs     []catalog.DatasetRef
	datasets []report.Dataset
	writes   []report.Dataset // Only Ref and At are set.
	links    []report.Link
	renames  []report.Rename
}

func (o *observations) addEvent(event openlineage.Event) {
	o.datasets = append(o.datasets, event.Datasets()...)
	for _, link := range event.Links() {
		o.links, o.refs = append(o.links, link), append(o.refs, link.Alias, link.Table)
	}
}

func (o *observations) addActivity(a *activity) {
	datasets, renames := a.Effects()
	for _, d := range datasets {
		// A drop holds from just after the event that completes it, which may still describe the table.
		d.At = d.At.Add(time.Microsecond)
		o.datasets = append(o.datasets, d)
	}
	for _, rename := range renames {
		o.renames, o.refs = append(o.renames, rename), append(o.refs, rename.From, rename.To)
	}
	if run := a.Run(); run.State == catalog.RunCompleted {
		for _, flow := range lo.FlatMap(a.steps, func(step report.Step, _ int) []report.Flow { return step.Flows }) {
			o.writes = append(o.writes, report.Dataset{Ref: flow.Output, At: *run.EndedAt})
		}
	}
	o.refs = append(o.refs, mentioned(a.steps)...)
}

func (w *write) observe(ctx context.Context, said observations) error {
	named := lo.Map(said.datasets, func(d report.Dataset, _ int) catalog.DatasetRef { return d.Ref })
	if _, err := w.registry.Register(ctx, lo.Union(named, said.refs)...); err != nil {
		return err
	}
	if err := w.registry.ReportLinks(ctx, said.links); err != nil {
		return err
	}
	renamed := lo.Keyify(lo.Map(said.renames, func(rename report.Rename, _ int) catalog.DatasetRef { return rename.From }))
	for _, d := range said.datasets {
		if d == (report.Dataset{Ref: d.Ref, At: d.At}) {
			continue
		}
		name := w.registry.ID(d.Ref)
		var schema *witness.Schema
		if d.Columns != nil {
			schema = w.registry.Schema(name, *d.Columns)
		}
		fact := engineFact(d, schema)
		fact.EndsView = d.Presence == catalog.Removed && !lo.HasKey(renamed, d.Ref)
		w.registry.Testify(name, fact)
	}
	for _, d := range said.writes {
		w.registry.Testify(w.registry.ID(d.Ref), witness.Fact{Witness: catalog.WitnessEngine, Stamp: witness.Stamp{At: d.At}, Written: true})
	}
	for _, rename := range said.renames {
		w.registry.Rename(w.registry.ID(rename.From), w.registry.ID(rename.To))
	}
	return nil
}

// engineFact stamps a fact with its own content, which settles a tie in time and makes a repeat the same fact.
func engineFact(d report.Dataset, schema *witness.Schema) witness.Fact {
	fact := witness.Fact{Witness: catalog.WitnessEngine, Kind: d.Kind, Presence: d.Presence, Schema: schema, About: d.About}
	fact.Stamp = witness.Stamp{At: d.At, Report: catalog.DigestOf(fact)}
	return fact
}

func mentioned(steps []report.Step) []catalog.DatasetRef {
	var refs []catalog.DatasetRef
	for _, step := range steps {
		for _, mention := range step.Mentions {
			refs = append(refs, mention.Ref)
		}
	}
	return refs
}
