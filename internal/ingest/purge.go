package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/timeline"
	"github.com/headwater-catalog/headwater/internal/openlineage"
)

const (
	// purgeBatch bounds the rows of each kind that one transaction deletes, and the tasks that one query looks at.
	purgeBatch = 1000
	// purgeSteps is how many times a task is purged in the time for which its runs are kept.
	purgeSteps = 10
)

// Retention is how much of a task's past is kept. It counts back from the task's latest report, so a task that has
// stopped keeps its last runs. Zero keeps all.
type Retention struct {
	Runs time.Duration
	// History is for definitions and closed edges. They are kept at least as long as runs, and until these have lapsed.
	History time.Duration
}

// PurgeStore is the part of Store that Purge needs.
type PurgeStore interface {
	// TasksToPurge looks at the next limit tasks by id, and returns the last of those, or zero. The due ones have something
	// from more than kept before their latest report, and have reported for a step since their last purge, or that was cut short.
	TasksToPurge(ctx context.Context, tenant catalog.Tenant, query PurgeQuery) (due []catalog.TaskID, last catalog.TaskID, err error)
}

// PurgeQuery has the arguments of TasksToPurge.
type PurgeQuery struct {
	After      catalog.TaskID
	Limit      int
	Now        time.Time
	Kept, Step time.Duration
}

// PurgeTx is the part of Tx that Purge needs. Its tasks must be locked.
type PurgeTx interface {
	// IsHeld reports whether a task has ever named a dataset that is under a legal hold.
	IsHeld(ctx context.Context, task catalog.TaskID) (bool, error)
	// PurgeRuns deletes runs that have no claim in force, by their last events. It sets the task's PurgedBefore.
	PurgeRuns(ctx context.Context, task catalog.TaskID, endedBefore, silentBefore time.Time, limit int) (int, error)
	// PurgeDefinitions deletes the definitions and retirements that later ones had replaced by then, if nothing needs them.
	PurgeDefinitions(ctx context.Context, task catalog.TaskID, before time.Time, limit int) (int, error)
	// ClaimsToFold returns all claims that had ended for good by some time before this. Unless they are the last, limit
	// or more are not folded.
	ClaimsToFold(ctx context.Context, task catalog.TaskID, before time.Time, limit int) ([]timeline.Claim, error)
	// ClaimsOutline returns the claims that timeline.Outdated needs.
	ClaimsOutline(ctx context.Context, task catalog.TaskID) ([]timeline.Claim, error)
	// ClosedEdges returns edges with only their ids, statements, targets and starts.
	ClosedEdges(ctx context.Context, task catalog.TaskID, before time.Time) ([]catalog.Edge, error)
	// Claiming returns those of the reports that have a claim. Each is given with its task.
	Claiming(ctx context.Context, reports map[catalog.Digest]catalog.TaskID) ([]catalog.Digest, error)
}

// Purge deletes what a tenant's tasks keep no longer, in short transactions that lock one task each. It changes no
// current edge and no label, and leaves alone a task that has named a dataset under a legal hold. A task that fails
// holds up no other.
func (s *Service) Purge(ctx context.Context, tenant catalog.Tenant, keep Retention, now time.Time) (failure error) {
	if keep.Runs == 0 {
		return nil
	}
	query := PurgeQuery{Limit: purgeBatch, Now: now, Kept: keep.Runs, Step: keep.Runs / purgeSteps}
	for {
		due, last, err := s.store.TasksToPurge(ctx, tenant, query)
		if err != nil || last.IsZero() {
			return cmp.Or(failure, err)
		}
		for _, task := range due {
			switch err := s.purgeTask(ctx, tenant, task, keep, now); {
			case ctx.Err() != nil, catalog.CodeOf(err) == catalog.CodeUnavailable:
				return cmp.Or(failure, err, ctx.Err())
			case err != nil && failure == nil:
				failure = fmt.Errorf("task %s: %w", task, err)
			}
		}
		query.After = last
	}
}

func (s *Service) purgeTask(ctx context.Context, tenant catalog.Tenant, task catalog.TaskID, keep Retention, now time.Time) (err error) {
	for more := true; more && err == nil; {
		err = s.transact(ctx, tenant, func(w *write) (err error) {
			more, err = w.purge(ctx, task, keep, now)
			return err
		})
	}
	return err
}

func (w *write) purge(ctx context.Context, task catalog.TaskID, keep Retention, now time.Time) (more bool, err error) {
	if err := w.ledger.OpenExisting(ctx, task); err != nil {
		return false, err
	}
	if held, err := w.tx.IsHeld(ctx, task); held || err != nil {
		return false, err
	}
	latest := lo.Earliest(w.ledger.Stored(task).ReportedAt, now)
	// No report that is yet to come can open a claim again once that has lapsed.
	lapsed := latest.Add(-max(keep.Runs, w.ledger.Lapse()))

	runs, err := w.tx.PurgeRuns(ctx, task, latest.Add(-keep.Runs), lapsed, purgeBatch)
	if err != nil {
		return false, err
	}
	closed, err := w.tx.ClaimsToFold(ctx, task, lapsed, purgeBatch)
	if err != nil {
		return false, err
	}
	if err := w.tx.SaveLineage(ctx, ledger.Changes{RemovedClaims: claimsOf(task, closed), Claims: claimsOf(task, timeline.Fold(closed))}); err != nil {
		return false, err
	}
	more = runs == purgeBatch || lo.CountBy(closed, func(c timeline.Claim) bool { return !c.Folded }) >= purgeBatch
	if more || keep.History == 0 {
		return more, nil
	}
	return w.purgeHistory(ctx, task, lo.Earliest(lapsed, latest.Add(-keep.History)))
}

// purgeHistory deletes edges together with their claims, so those that stay are still what the claims give.
func (w *write) purgeHistory(ctx context.Context, task catalog.TaskID, before time.Time) (more bool, err error) {
	claims, err := w.tx.ClaimsOutline(ctx, task)
	if err != nil {
		return false, err
	}
	edges, err := w.tx.ClosedEdges(ctx, task, before)
	if err != nil {
		return false, err
	}
	outdated := timeline.Outdated(claims, before)
	var changes ledger.Changes
	for _, spell := range lo.Flatten(lo.Values(outdated)) {
		changes.RemovedClaims = append(changes.RemovedClaims, claimsOf(task, spell.Claims)...)
	}
	for _, e := range edges {
		if slices.ContainsFunc(outdated[e.StatementID], func(s timeline.Spell) bool { return !e.ValidFrom.Before(s.From) && e.ValidFrom.Before(*s.Until) }) {
			changes.RemovedEdges = append(changes.RemovedEdges, ledger.Edge{Task: task, Edge: e})
		}
	}
	if err := w.tx.SaveLineage(ctx, changes); err != nil {
		return false, err
	}
	definitions, err := w.tx.PurgeDefinitions(ctx, task, before, purgeBatch)
	return definitions == purgeBatch, err
}

func claimsOf(task catalog.TaskID, claims []timeline.Claim) []ledger.Claim {
	return lo.Map(claims, func(c timeline.Claim, _ int) ledger.Claim { return ledger.Claim{Task: task, Claim: c} })
}

// withoutPurged leaves out the runs that were purged. What is sent of one again may be only a part of it, which would
// then pass for the whole. An old run that was never seen stays in, unless it has lapsed.
func (w *write) withoutPurged(ctx context.Context, activities []*activity) ([]*activity, error) {
	reportOf := func(a *activity) catalog.Digest { return catalog.Digest(catalog.NewRunID(w.tenant, a.Task, a.RunID)) }
	var lapsed []catalog.Digest
	doubted := map[catalog.Digest]catalog.TaskID{}
	for _, a := range activities {
		if a.Kind != openlineage.RunEvent || a.stored {
			continue
		}
		switch task := w.ledger.Stored(catalog.NewTaskID(w.tenant, a.Task)); {
		case task == nil || !a.Last.Before(task.PurgedBefore):
		case a.Last.Add(w.ledger.Lapse()).After(task.ReportedAt):
			doubted[reportOf(a)] = task.ID
		default:
			lapsed = append(lapsed, reportOf(a))
		}
	}
	if len(lapsed)+len(doubted) == 0 {
		return activities, nil
	}
	known, err := w.tx.Claiming(ctx, doubted)
	purged := lo.Keyify(append(lapsed, known...))
	return lo.Reject(activities, func(a *activity, _ int) bool { return lo.HasKey(purged, reportOf(a)) }), err
}
