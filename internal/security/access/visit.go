package access

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// visit is what came of one try at a seat's source.
type visit struct {
	results map[catalog.AccessRequestID]result
	failed  bool
}

type result struct {
	state    State // That which the request had before.
	at       time.Time
	failure  string // Redacted.
	retained *bool
}

func (s *Service) visit(ctx context.Context, claim Claim, requests []Request) visit {
	v := visit{results: map[catalog.AccessRequestID]result{}}
	wanted := lo.Filter(requests, func(r Request, _ int) bool { return r.State.wanted() })
	leaving := lo.Filter(requests, func(r Request, _ int) bool { return r.State.leaving() })
	var link connection.Link
	note := func(r Request, err error, retained *bool) {
		res := result{state: r.State, at: now(), retained: retained}
		if err != nil {
			res.failure, v.failed = storable(link.Redact(err.Error())), true
		}
		v.results[r.ID] = res
	}
	// What never reached the source can end while that is down.
	if len(requests) == 0 || len(wanted) == 0 && claim.Ledger.IsEmpty() {
		for _, r := range leaving {
			if r.GrantedAt == nil {
				note(r, nil, nil)
			}
		}
		if len(v.results) == len(leaving) {
			return v
		}
	}

	link, driver, err := s.open(ctx, claim)
	var outcome grant.Outcome
	if err == nil {
		outcome, err = s.enforce(ctx, claim, driver, link, &requests[0], wanted, &claim.Ledger)
	}
	if v.failed = err != nil || len(outcome.Stuck) > 0; err != nil {
		// That a source cannot be asked does not mean that it has dropped what it granted.
		for _, r := range append(lo.Reject(wanted, func(r Request, _ int) bool { return r.State == Granted }), leaving...) {
			note(r, err, nil)
		}
		return v
	}
	for i, r := range wanted {
		note(r, outcome.Unmet[i], nil)
	}
	for _, r := range leaving {
		if stuck := cmp.Or(lo.Map(r.Target.Privileges(), func(p grant.Privilege, _ int) error { return outcome.Stuck[p] })...); stuck != nil || r.Ending == nil {
			note(r, stuck, nil)
			continue
		}
		listing, err := driver.List(ctx, link.Reveal(), []string{r.Target.Database}, r.Target.Table)
		note(r, nil, lo.Ternary(err == nil, new(retains(r, listing, claim.Ledger)), nil))
	}
	return v
}

func (s *Service) open(ctx context.Context, claim Claim) (connection.Link, grant.Driver, error) {
	link, err := s.connections.Open(ctx, claim.Tenant, claim.Source, connection.Grant)
	driver, known := s.drivers[link.Engine]
	if err == nil && !known {
		err = errors.New("the server cannot grant in this kind of source")
	}
	return link, driver, err
}

// enforce reconciles the seat of a request, and keeps ledger as it is saved.
func (s *Service) enforce(
	ctx context.Context, claim Claim, driver grant.Driver, link connection.Link, seat *Request, wanted []Request, ledger *grant.Ledger,
) (grant.Outcome, error) {
	session, err := driver.Open(ctx, link.Reveal(), seat.Target.Database, seat.Account)
	if err != nil {
		return grant.Outcome{}, err
	}
	defer session.Close(ctx)
	needs := lo.Map(wanted, func(r Request, _ int) grant.Need {
		return grant.Need{Privileges: r.Target.Privileges(), InUse: r.GrantedAt != nil}
	})
	return grant.Reconcile(ctx, session, *ledger, needs, func(next grant.Ledger) error {
		*ledger = next
		return s.store.Write(ctx, claim.Tenant, func(tx Tx) error { return tx.SaveLedger(ctx, claim, next) })
	})
}

// retains reports whether the account of a request that has ended can read some of it by a right that is not ours.
func retains(r Request, listing grant.Listing, ledger grant.Ledger) bool {
	ours := lo.FilterMap(ledger.Made, func(e grant.Entry, _ int) (string, bool) {
		return e.Asked.Column, e.Asked.Table == r.Target.Table && e.Asked.Schema == cmp.Or(r.Target.Schema, r.Target.Database)
	})
	return lo.SomeBy(listing.Grants, func(g grant.Grant) bool {
		if g.Grantee == r.Account && g.Kind == grant.Granted && g.Table != "" {
			others := lo.Without(lo.CoalesceSliceOrEmpty(g.Columns, []string{""}), ours...)
			if len(others) == 0 {
				return false
			}
			g.Columns = lo.Ternary(g.Columns == nil, nil, others)
		}
		return g.Opens(r.Account, r.Target)
	})
}
