package history

import (
	"context"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/report"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// recordLineage reports each statement that moves data once for each day on which it ran. It comes before count,
// which moves the times at which the statement was seen.
func (r *recording) recordLineage(ctx context.Context, groups []*group) error {
	groups = lo.Filter(groups, func(g *group, _ int) bool { return g.Reading.Step != nil && len(g.newDays()) > 0 })
	known, fresh := lo.FilterReject(groups, func(g *group, _ int) bool { return !g.Task.IsZero() })
	if err := r.Ledger.OpenExisting(ctx, lo.Map(known, func(g *group, _ int) catalog.TaskID { return g.Task })...); err != nil {
		return err
	}
	tasks, err := r.Ledger.Open(ctx, lo.Map(fresh, func(g *group, _ int) catalog.TaskRef { return r.taskOf(*g.Reading.Step) })...)
	if err != nil {
		return err
	}
	for i, g := range fresh {
		g.Task = tasks[i]
		r.Ledger.SetKind(g.Task, catalog.TaskLog)
	}
	for _, g := range groups {
		for _, at := range g.newDays() {
			r.Ledger.Record(g.report(at))
		}
	}
	return nil
}

// taskOf gives a feed one task for each table that it writes. A task is the unit that is locked, settled and resolved
// again, so one for a whole log would make each of those cost as much as the log is varied.
func (r *recording) taskOf(step report.Step) catalog.TaskRef {
	table := step.Mentions[0].Ref
	if len(step.Flows) > 0 {
		table = step.Flows[0].Output
	}
	name := "log/" + r.changes.Feed.Name + "/" + table.Name
	if len(name) > catalog.MaxNameBytes {
		name = "log/" + catalog.NewDigest(name).String()
	}
	return catalog.TaskRef{Namespace: r.source, Name: name}
}

// newDays returns the first execution on each day that may not have been reported yet.
func (g *group) newDays() []time.Time {
	first := map[time.Time]time.Time{}
	for _, e := range g.executions {
		day := usage.DayOf(e.at)
		reported := !g.Task.IsZero() && !e.at.Before(g.FirstSeenAt) && (day.Equal(usage.DayOf(g.FirstSeenAt)) || day.Equal(usage.DayOf(g.LastSeenAt)))
		// Which of a view's definitions holds is a matter of their order within the day.
		if definesView(*g.Reading.Step) {
			first[e.at] = e.at
		} else if at, seen := first[day]; !reported && (!seen || e.at.Before(at)) {
			first[day] = e.at
		}
	}
	return lo.Values(first)
}

func definesView(step report.Step) bool {
	return lo.SomeBy(step.Flows, func(flow report.Flow) bool { return flow.DefinesView })
}

// report is a sighting as the ledger takes it. Many statements may rightly write one table, so none replaces another
// unless it defines a view anew.
func (s *Statement) report(at time.Time) ledger.Report {
	r := ledger.Report{Task: s.Task, Group: s.ID, Origin: catalog.Observed, OpenedAt: at, ReportedAt: at}
	if step := s.Reading.Step; step != nil {
		r.Steps, r.Replaces = []report.Step{*step}, definesView(*step)
	}
	r.ID = catalog.NewDigest(s.ID.String(), lo.Ternary(r.Replaces, at, usage.DayOf(at)).UTC().Format(time.RFC3339Nano))
	return r
}

// lapse tells the tasks of long unseen statements how far their feed has come, which ends those statements' edges.
func (r *recording) lapse(ctx context.Context, latest time.Time) error {
	tasks, err := r.Store.LapseStatements(ctx, r.changes.Feed.ID, latest.Add(-r.Ledger.Lapse()))
	if err != nil {
		return err
	}
	if err := r.Ledger.OpenExisting(ctx, tasks...); err != nil {
		return err
	}
	for _, task := range lo.Uniq(tasks) {
		if stored := r.Ledger.Stored(task); stored == nil || stored.RetiredAt == nil {
			r.Ledger.Record(ledger.Report{Task: task, Origin: catalog.Observed, OpenedAt: latest, ReportedAt: latest})
		}
	}
	return nil
}

// Resolve gives the logged statements of these open tasks the edges that the present schemas allow. It leaves their
// stored readings, which belong to their feeds' writes, for their next execution to renew.
func (r Recorder) Resolve(ctx context.Context, tasks []catalog.TaskID) error {
	sightings, err := r.Store.LiveSightings(ctx, tasks)
	if err != nil || len(sightings) == 0 {
		return err
	}
	byStatement := lo.GroupBy(sightings, func(s Sighting) catalog.Digest { return s.Statement })
	statements, err := r.Store.LoggedStatements(ctx, lo.Keys(byStatement))
	if err != nil {
		return err
	}
	if _, _, err := newSchemas(r.Registry, math.MaxInt).refresh(ctx, statements); err != nil {
		return err
	}
	for _, statement := range statements {
		since := r.Registry.SchemasSince(lo.Map(statement.Reading.LookUps, func(ref catalog.DatasetRef, _ int) catalog.NameID { return r.Registry.ID(ref) }))
		for _, sighting := range byStatement[statement.ID] {
			again := statement.report(sighting.At)
			again.ResolvedAgain = &since
			r.Ledger.Record(again)
		}
	}
	return nil
}
