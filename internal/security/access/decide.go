package access

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// How long a decision waits for pending labels, and how often it looks.
const (
	labelPatience = 3 * time.Second
	labelPoll     = 100 * time.Millisecond
)

// decision is one caller's change to one request, in its transaction.
type decision struct {
	panel
	*Request

	tx Tx
}

// decide runs change, and then records the request and has its source follow it.
func (s *Service) decide(ctx context.Context, action string, id catalog.AccessRequestID, change func(decision) (deed, error)) (Request, error) {
	tenant := auth.PrincipalOf(ctx).Tenant
	var r *Request
	attempt := func(tx Tx) (err error) {
		if r, err = tx.Request(ctx, tenant, id); r == nil {
			return cmp.Or(err, catalog.NotFound("%s does not exist", id))
		}
		p, err := convene(ctx, tx, *r)
		if err != nil {
			return err
		}
		if !p.rights(*r).See {
			return refusal("needs a part in the request")
		}
		done, err := change(decision{p, r, tx})
		if err != nil {
			return err
		}
		if r.ApprovedAt != nil {
			if err := tx.WakeSeat(ctx, tenant, r.Source, r.Seat(), now()); err != nil {
				return err
			}
		}
		return record(ctx, tx, tenant, *r, done)
	}
	for deadline := time.Now().Add(labelPatience); ; time.Sleep(labelPoll) {
		switch err := s.store.Write(ctx, tenant, attempt); {
		case err == nil:
			return *r, nil
		case !errors.Is(err, errLabelsPending) || time.Now().After(deadline):
			return Request{}, s.denied(ctx, action, err)
		}
	}
}

// Approve gives the next step of a request. If its level has risen, more steps follow.
func (s *Service) Approve(ctx context.Context, id catalog.AccessRequestID, comment string) (Request, error) {
	if err := checkRemark("the comment", comment); err != nil {
		return Request{}, err
	}
	return s.decide(ctx, "approveAccess", id, func(d decision) (deed, error) { return approval, d.approve(ctx, comment) })
}

func (d decision) approve(ctx context.Context, comment string) error {
	standsIn, err := d.takeTurn()
	if err != nil {
		return err
	}
	if err := checkInPlace(ctx, d.tx, d.caller.Tenant, d.Dataset); err != nil {
		return err
	}
	if err := regrade(ctx, d.tx, d.caller.Tenant, d.Request); err != nil {
		return err
	}
	step := &d.Steps[d.nextStep()]
	step.By, step.At, step.Comment, step.StoodIn = new(actorOf(d.caller)), new(now()), comment, standsIn
	if d.involve(d.twins, d.caller.Name); d.nextStep() >= 0 {
		return nil
	}
	connected, err := d.tx.Connected(ctx, d.caller.Tenant, d.Source)
	if d.ApprovedAt == nil {
		d.Manual = !connected
	}
	d.State, d.ApprovedAt = Approved, step.At
	return err
}

// Reject ends a request. It is for whoever could give the next step.
func (s *Service) Reject(ctx context.Context, id catalog.AccessRequestID, reason string) (Request, error) {
	if err := checkRemark("the reason", reason); err != nil {
		return Request{}, err
	}
	return s.decide(ctx, "rejectAccess", id, func(d decision) (deed, error) {
		_, err := d.takeTurn()
		d.end(Ending{State: Rejected, At: now(), By: d.caller.Name, Reason: reason})
		return rejection, err
	})
}

func (d decision) takeTurn() (standsIn bool, err error) {
	if d.State != Pending {
		return false, catalog.Conflict("the request is %s, and waits for no decision", d.State)
	}
	standsIn, reason := d.mayDecide(*d.Request)
	if reason != "" {
		return false, reason
	}
	return standsIn, nil
}

// Revoke ends a request early. One that is still pending counts as withdrawn.
func (s *Service) Revoke(ctx context.Context, id catalog.AccessRequestID, reason string) (Request, error) {
	if err := checkRemark("the reason", reason); err != nil {
		return Request{}, err
	}
	return s.decide(ctx, "revokeAccess", id, func(d decision) (deed, error) {
		if reason := d.mayRevoke(*d.Request); reason != "" {
			return deed{}, reason
		}
		if d.Ending != nil {
			return deed{}, catalog.Conflict("the request is %s already", d.State)
		}
		d.end(Ending{State: lo.Ternary(d.State == Pending, Withdrawn, Revoked), At: now(), By: d.caller.Name, Reason: reason})
		return closing, nil
	})
}
