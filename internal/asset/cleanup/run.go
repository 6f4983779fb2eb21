package cleanup

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// stepTimeout is for a source that no longer answers. It leaves time to read a large metastore.
const stepTimeout = 30 * time.Minute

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
