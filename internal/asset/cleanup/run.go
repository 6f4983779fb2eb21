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
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
)

const (
	maxDelay = 5 * time.Minute
	// stepTimeout is for a source that no longer answers. It leaves time to read a large metastore.
	stepTimeout = 30 * time.Minute
)

// run is one replica's turn at a plan.
//
// An item's state is stored before its source is touched and again afterwards, and executors can repeat any step. So
// the next turn goes on from wherever this one ends.
type run struct {
	*Service

	plan      Plan
	items     []Item
	sources   *sources
	postponed bool
}

func (r *run) advance(ctx context.Context) (err error) {
	if r.items, err = itemsOf(ctx, r.Store, r.plan); err != nil {
		return err
	}
	for err == nil && r.plan.DueAt != nil && !r.plan.DueAt.After(now()) {
		switch r.plan.State {
		case Approved, Quarantining:
			err = r.quarantine(ctx)
		case Restoring:
			err = r.restore(ctx)
		default:
			err = r.purge(ctx)
		}
		if err != nil && !errors.Is(err, errOvertaken) && ctx.Err() == nil {
			err = r.fail(ctx, err)
		}
		if errors.Is(err, errOvertaken) {
			err = nil
		}
	}
	return err
}

func (r *run) quarantine(ctx context.Context) error {
	v, err := r.check(ctx, r.plan, r.items, time.Time{})
	if err != nil {
		return err
	} else if len(v.obstacles) > 0 {
		return r.yield(ctx, v.obstacles, Waiting)
	}
	// While a connection is off the plan can still be cancelled, or stopped, without one.
	for _, item := range lo.UniqBy(r.items, func(i Item) catalog.SourceID { return i.Source }) {
		if _, err := r.Links.Open(ctx, r.plan.Tenant, item.Source, connection.CleanUp); err != nil {
			return err
		}
	}
	if err := r.enter(ctx, Quarantining, nil); err != nil {
		return err
	}
	if waiting, err := r.suspendAccess(ctx); err != nil {
		return err
	} else if len(waiting) > 0 {
		return r.postpone(ctx, waiting)
	}
	for i, item := range r.items {
		if item.State != InPlace && item.State != Moving {
			continue
		}
		if err := r.mark(ctx, i, Moving); err != nil {
			return err
		}
		if err := r.execute(ctx, i, Executor.Quarantine); isRefusal(err) {
			return r.stop(ctx, obstacles{{Refused, err.Error()}})
		} else if err != nil {
			return err
		}
		if err := r.mark(ctx, i, Aside); err != nil {
			return err
		}
	}
	return r.enter(ctx, Quarantined, nil)
}

// restore puts back all that it can. If anything has to stay, the plan is held, and nothing is purged without a new approval.
func (r *run) restore(ctx context.Context) error {
	found, held := obstacles(r.plan.Obstacles).without(Waiting), false
	var failure error
	for i, item := range r.items {
		if item.State == InPlace || item.isSettled() {
			continue
		}
		outcome, err := r.putBack(ctx, i)
		switch {
		case isRefusal(err):
			found.add(Refused, "%v", err)
			held = held || outcome != Missing
		case err != nil:
			failure = err // Other sources may be up.
		}
		if outcome != "" {
			if err := r.mark(ctx, i, outcome); err != nil {
				return err
			}
		}
	}
	switch {
	case failure != nil:
		return failure
	case held:
		return r.enter(ctx, Held, found)
	default:
		return r.enter(ctx, lo.Ternary(r.plan.Stopping, Stopped, Restored), found)
	}
}

// putBack returns the item's new state, if it has one.
func (r *run) putBack(ctx context.Context, i int) (ItemState, error) {
	switch err := r.execute(ctx, i, Executor.Restore); {
	case r.items[i].State == Moving && (err == nil || errors.Is(err, ErrGone)):
		return InPlace, nil
	case err == nil:
		return Back, nil
	case r.items[i].State == Dropping && errors.Is(err, ErrGone):
		return Dropped, nil
	case errors.Is(err, ErrGone):
		return Missing, err
	default:
		return "", err
	}
}

func (r *run) purge(ctx context.Context) error {
	switch found, err := r.checkAside(ctx); {
	case err != nil:
		return err
	case now().Before(*r.plan.PurgeAt) && len(found.without(Waiting, Gap)) == 0:
		return r.save(ctx, func(_ Tx, plan *Plan) error {
			plan.Obstacles, plan.Failures = lo.Slice(found, 0, maxObstacles), 0
			plan.watch(now())
			return nil
		})
	case len(found) > 0:
		return r.yield(ctx, found, Waiting, Gap)
	}

	var left []int
	var refusals obstacles
	for i, item := range r.items {
		if !item.isSettled() {
			left = append(left, i)
		}
		if item.State != Aside {
			continue
		}
		if err := r.execute(ctx, i, Executor.CheckPurge); isRefusal(err) {
			refusals.add(Refused, "%v", err)
		} else if err != nil {
			return err
		}
	}
	if len(refusals) > 0 {
		return r.enter(ctx, Held, refusals)
	}
	if err := r.enter(ctx, Purging, nil); err != nil {
		return err
	}
	return r.drop(ctx, left)
}

// checkAside asks for query history up to the quarantine, as only then does a read from just before it show.
func (r *run) checkAside(ctx context.Context) (obstacles, error) {
	v, err := r.check(ctx, r.plan, r.items, *r.plan.QuarantinedAt)
	return v.obstacles, err
}

// drop goes round again while that helps, as a view has to go before what it reads.
func (r *run) drop(ctx context.Context, left []int) error {
	var refused []int
	var refusals obstacles
	for _, i := range left {
		if err := r.mark(ctx, i, Dropping); err != nil {
			return err
		}
		// A large plan takes long, and a legal hold that is placed meanwhile must save what is left.
		if found, err := r.checkAside(ctx); err != nil {
			return err
		} else if len(found) > 0 {
			return r.yield(ctx, found, Waiting, Gap)
		}
		if err := r.execute(ctx, i, Executor.Purge); isRefusal(err) {
			refused = append(refused, i)
			refusals.add(Refused, "%v", err)
		} else if err != nil {
			return err
		} else if err := r.mark(ctx, i, Dropped); err != nil {
			return err
		}
	}
	switch len(refused) {
	case 0:
		return r.enter(ctx, Purged, nil)
	case len(left):
		return r.enter(ctx, Held, refusals)
	default:
		slices.Reverse(refused)
		return r.drop(ctx, refused)
	}
}

func (r *run) execute(ctx context.Context, i int, step func(Executor, context.Context, Job) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return r.sources.call(ctx, r.items[i], func(e Executor) error { return step(e, ctx, r.items[i].job(r.items)) })
}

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
		switch stage := item.FormerStage; {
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
			_, err = setStage(ctx, tx, plan.Tenant, item.DatasetID, stage)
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
