package cleanup

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

const maxDelay = 5 * time.Minute

// save changes the plan in one transaction, provided that this replica still holds it, in the state that it knows.
func (r *run) save(ctx context.Context, change func(Tx, *Plan) error) error {
	var plan Plan
	err := r.Store.Write(ctx, r.plan.Tenant, func(tx Tx) (err error) {
		switch plan, err = tx.LockPlan(ctx, r.plan.Tenant, r.plan.ID); {
		case err != nil:
			return err
		case plan.Lease != r.plan.Lease:
			return errLeaseLost
		case plan.State != r.plan.State:
			return errOvertaken
		}
		if err := change(tx, &plan); err != nil {
			return err
		}
		return tx.SavePlan(ctx, plan)
	})
	if err == nil || errors.Is(err, errOvertaken) {
		r.plan = plan
	}
	return err
}

func (r *run) enter(ctx context.Context, state State, why obstacles) error {
	return r.save(ctx, func(tx Tx, plan *Plan) error { return r.transit(ctx, tx, plan, state, why) })
}

// yield waits if all the obstacles are of kinds that pass, and otherwise stops the plan.
func (r *run) yield(ctx context.Context, found obstacles, passing ...ObstacleKind) error {
	if stops := found.without(passing...); len(stops) > 0 {
		return r.stop(ctx, stops)
	}
	return r.postpone(ctx, found)
}

// stop has whatever has moved put back.
func (r *run) stop(ctx context.Context, why obstacles) error {
	return r.save(ctx, func(tx Tx, plan *Plan) error {
		plan.Stopping = true
		return r.transit(ctx, tx, plan, lo.Ternary(plan.State == Approved, Stopped, Restoring), why)
	})
}

func (r *run) transit(ctx context.Context, tx Tx, plan *Plan, state State, why obstacles) error {
	if plan.State == state {
		return nil
	}
	plan.Obstacles = lo.Slice(why, 0, maxObstacles)
	if plan.enter(state, now()); state == Held {
		unapproved := lo.FilterMap(r.items, func(i Item, _ int) (Item, bool) { i.ApprovedBy = ""; return i, !i.isSettled() })
		if err := tx.SaveItems(ctx, plan.Tenant, unapproved...); err != nil {
			return err
		}
	}
	if _, err := tx.WakeAccess(ctx, plan.Tenant, datasetsOf(wholeTables(r.items))); err != nil {
		return err
	}
	if state == Quarantined || state == Held || state.isEnd() {
		if err := tx.RequestValuation(ctx, plan.Tenant); err != nil {
			return err
		}
	}
	step := event(audit.Mutation, "advanceCleanUp", *plan, r.items...).With("state", string(state))
	if len(why) > 0 {
		step = step.With("obstacle", string(why[0].Kind))
	}
	return tx.Record(ctx, plan.Tenant, step)
}

// mark stores an item's state, with what follows from it for the catalog.
func (r *run) mark(ctx context.Context, i int, state ItemState) error {
	var item Item
	err := r.save(ctx, func(tx Tx, plan *Plan) (err error) {
		if item = r.items[i]; item.State == state {
			return nil
		}
		item.State, item.ChangedAt = state, now()
		switch {
		case item.Partition != "" && state == Dropped:
			err = tx.ForgetPartition(ctx, plan.Tenant, item.DatasetID, item.Partition)
		case item.Partition != "" || state == InPlace || state == Moving || state == Dropping:
		case state == Aside:
			item.FormerStage, err = setStage(ctx, tx, plan.Tenant, item.DatasetID, governance.Quarantined)
		case state == Dropped:
			if _, err = setStage(ctx, tx, plan.Tenant, item.DatasetID, governance.Purged); err == nil {
				err = tx.ForgetMasking(ctx, plan.Tenant, item.DatasetID)
			}
		default:
			_, err = setStage(ctx, tx, plan.Tenant, item.DatasetID, item.FormerStage)
		}
		if err != nil {
			return err
		}
		if err := tx.SaveItems(ctx, plan.Tenant, item); err != nil {
			return err
		}
		step := event(audit.Mutation, "moveCleanUpItem", *plan, item).With("state", string(state)).With("place", item.Place().String())
		if item.Partition != "" {
			step = step.With("partition", item.Partition)
		}
		if state == Dropped && item.Bytes != nil {
			step = step.With("bytes", strconv.FormatInt(*item.Bytes, 10))
		}
		return tx.Record(ctx, plan.Tenant, step)
	})
	if err == nil {
		r.items[i] = item
	}
	return err
}

// fail shows what went wrong on the plan, if it is fit to show. Any other error is also returned, for the log.
func (r *run) fail(ctx context.Context, cause error) error {
	if errors.Is(cause, errLeaseLost) {
		return cause
	}
	if isFromSource(cause) || catalog.CodeOf(cause) != catalog.CodeInternal {
		return r.postpone(ctx, obstacles{{Waiting, cause.Error()}})
	}
	if err := r.postpone(ctx, obstacles{{Waiting, "the server failed; its log has the cause"}}); err != nil {
		return err
	}
	r.postponed = true
	return cause
}

// postpone tries again after a second, and then less and less often.
func (r *run) postpone(ctx context.Context, why obstacles) error {
	return r.save(ctx, func(tx Tx, plan *Plan) error {
		shown := slices.Clone(why)
		if plan.State == Restoring {
			shown = append(obstacles(plan.Obstacles).without(Waiting), why...)
		}
		plan.Obstacles, plan.DueAt = lo.Slice(shown, 0, maxObstacles), new(now().Add(min(time.Second<<min(plan.Failures, 10), maxDelay)))
		if plan.Failures++; plan.Failures > 1 {
			return nil
		}
		step := event(audit.Mutation, "advanceCleanUp", *plan, r.items...).With("state", string(plan.State)).With("obstacle", string(why[0].Kind))
		step.Outcome = audit.Failed
		return tx.Record(ctx, plan.Tenant, step)
	})
}
