package access

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

func (r *Request) awaitsStatements() bool {
	return r.Manual && (r.State == Approved || r.State.leaving())
}

// Statements returns, for each request that waits for a person, what that person must run in the source.
func (s *Service) Statements(ctx context.Context, tenant catalog.Tenant, requests ...Request) (map[catalog.AccessRequestID][]string, error) {
	requests = lo.Filter(requests, func(r Request, _ int) bool { return r.awaitsStatements() })
	if len(requests) == 0 {
		return nil, nil
	}
	open, err := s.store.SeatRequests(ctx, tenant, lo.Uniq(lo.Map(requests, func(r Request, _ int) catalog.Digest { return r.Seat() }))...)
	return lo.SliceToMap(requests, func(r Request) (catalog.AccessRequestID, []string) {
		if r.State == Approved {
			return r.ID, grant.SQLToGrant(r.Target.Engine, r.Account, r.Target.Privileges())
		}
		return r.ID, lo.CoalesceSliceOrEmpty(r.Target.Withdrawal(r.Account, r.overlapping(open)))
	}), err
}

// Confirm takes a person's word that a request's statements were applied. It says which state they were those of, as
// the request may have moved on since they were shown. One whose level has risen becomes pending again instead.
func (s *Service) Confirm(ctx context.Context, id catalog.AccessRequestID, shown State) (Request, error) {
	return s.decide(ctx, "confirmAccess", id, func(d decision) (deed, error) {
		switch reason := d.mayConfirm(*d.Request); {
		case reason != "":
			return deed{}, reason
		case !d.awaitsStatements():
			return deed{}, catalog.Conflict("the request is %s, and has no statements for a person to apply", d.State)
		case d.State != shown:
			return deed{}, catalog.Conflict("the request is %s and not %s: apply the statements that it has now", d.State, shown)
		case d.State.leaving():
			d.leave(nil)
			return d.inSource(), nil
		case d.GrantedAt == nil:
			if err := regrade(ctx, d.tx, d.caller.Tenant, d.Request); err != nil || d.nextStep() >= 0 {
				d.State = Pending
				return reopening, err
			}
		}
		d.start(now())
		return d.inSource(), nil
	})
}
