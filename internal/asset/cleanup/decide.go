package cleanup

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Datasets returns those of a plan, for the check of a caller's rights over it.
func (s *Service) Datasets(ctx context.Context, tenant catalog.Tenant, id catalog.CleanUpPlanID) ([]catalog.DatasetID, error) {
	items, err := itemsOf(ctx, s.Store, Plan{Tenant: tenant, ID: id})
	if err == nil && len(items) == 0 {
		err = catalog.NotFound("%s does not exist", id)
	}
	return datasetsOf(items), err
}

// Approver is a person with a say in a plan.
type Approver struct {
	Name    string
	Owned   []catalog.DatasetID // Of the plan's datasets.
	Steward bool                // It stands in for the owner of those that have none.
}

// Approve gives a person's word for the datasets that are theirs. The plan goes on once all have one.
func (s *Service) Approve(ctx context.Context, tenant catalog.Tenant, id catalog.CleanUpPlanID, by Approver) error {
	theirs := by.Owned
	if by.Steward {
		ids, err := s.Datasets(ctx, tenant, id)
		if err != nil {
			return err
		}
		owned, err := s.Store.Owned(ctx, tenant, ids)
		if err != nil {
			return err
		}
		theirs = slices.Concat(theirs, lo.Without(ids, owned...))
	}
	if len(theirs) == 0 {
		return catalog.Forbidden("only the owners of a plan's datasets can approve it, and a steward for those that have none")
	}
	plans, err := s.Store.Plans(ctx, tenant, []catalog.CleanUpPlanID{id})
	if err != nil {
		return err
	}
	if plan := plans[id]; plan.State == Proposed || plan.State == Held {
		items, err := itemsOf(ctx, s.Store, plan)
		if err != nil {
			return err
		}
		v, err := s.check(ctx, plan, items, time.Time{})
		if err := cmp.Or(err, v.without(Waiting).conflict()); err != nil {
			return err
		}
	}
	return s.decide(ctx, tenant, id, "approved", []State{Proposed, Held}, func(tx Tx, plan *Plan) error {
		items, err := itemsOf(ctx, tx, *plan)
		if err != nil {
			return err
		}
		waiting := lo.Filter(items, func(i Item, _ int) bool { return i.ApprovedBy == "" && !i.isSettled() })
		approved := lo.FilterMap(waiting, func(i Item, _ int) (Item, bool) {
			i.ApprovedBy = by.Name
			return i, slices.Contains(theirs, i.DatasetID)
		})
		if len(approved) == 0 {
			return nil
		} else if len(approved) == len(waiting) {
			plan.Obstacles, plan.Stopping = nil, false
			plan.enter(lo.Ternary(plan.State == Held, Quarantining, Approved), now())
		}
		if err := tx.SaveItems(ctx, tenant, approved...); err != nil {
			return err
		}
		return tx.Record(ctx, tenant, event(audit.Approval, "approveCleanUp", *plan, approved...))
	})
}

// Cancel ends a plan that has moved nothing.
func (s *Service) Cancel(ctx context.Context, tenant catalog.Tenant, id catalog.CleanUpPlanID) error {
	return s.decide(ctx, tenant, id, "cancelled", []State{Proposed, Approved}, func(_ Tx, plan *Plan) error {
		plan.Obstacles = nil
		plan.enter(Cancelled, now())
		return nil
	})
}

// Restore has all that is in a plan's quarantine put back. Once it returns, no further item starts to be purged.
func (s *Service) Restore(ctx context.Context, tenant catalog.Tenant, id catalog.CleanUpPlanID) error {
	return s.decide(ctx, tenant, id, "restored", []State{Quarantining, Quarantined, Held, Purging, Restoring}, func(_ Tx, plan *Plan) error {
		if plan.State != Restoring {
			plan.Obstacles, plan.Stopping = nil, false
		}
		plan.enter(Restoring, now())
		return nil
	})
}

func (s *Service) decide(
	ctx context.Context, tenant catalog.Tenant, id catalog.CleanUpPlanID, done string, from []State, change func(Tx, *Plan) error,
) error {
	ctx, note := audit.Noting(ctx)
	return s.Store.Write(ctx, tenant, func(tx Tx) error {
		plan, err := tx.LockPlan(ctx, tenant, id)
		if err != nil {
			return err
		} else if !slices.Contains(from, plan.State) {
			return catalog.Conflict("the plan is %s, and so cannot be %s", plan.State, done)
		}
		if err := change(tx, &plan); err != nil {
			return err
		}
		items, err := itemsOf(ctx, tx, plan)
		if err != nil {
			return err
		}
		*note = audit.Note{Datasets: datasetsOf(items), Details: map[string]string{"state": string(plan.State)}, Whole: true}
		return tx.SavePlan(ctx, plan)
	})
}
