package access

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	seatTimeout = 20 * time.Second
	// recheckEvery is how often access that is in force is compared with its source, and the longest wait for a retry.
	recheckEvery = 5 * time.Minute
	// approvalLasts bounds how late an approval can still become a grant.
	approvalLasts = 14 * 24 * time.Hour
)

// Reconcile brings every seat that is due in line with its requests.
func (s *Service) Reconcile(ctx context.Context) error {
	return queue{claim: s.store.ClaimSeat, work: s.reconcile, timeout: seatTimeout}.drain(ctx)
}

// reconcile decides in the record, acts in the source, and records what the source said. People may change the
// requests meanwhile; that wakes the seat again.
func (s *Service) reconcile(ctx, inSource context.Context, claim Claim) error {
	var requests []Request
	var waiting bool
	if err := s.store.Write(ctx, claim.Tenant, func(tx Tx) (err error) {
		requests, waiting, err = review(ctx, tx, claim)
		return err
	}); err != nil {
		return err
	}
	visit := s.visit(inSource, claim, requests)
	return s.store.Write(ctx, claim.Tenant, func(tx Tx) error {
		if stopping(inSource) {
			return tx.ReleaseSeat(ctx, claim, claim.Failures, new(now()))
		}
		open, err := settle(ctx, tx, claim, visit)
		if err != nil {
			return err
		}
		var due []time.Time
		failures := lo.Ternary(visit.failed, claim.Failures+1, 0)
		if visit.failed || waiting {
			due = append(due, now().Add(min(time.Second<<min(claim.Failures, 10), recheckEvery)))
		}
		for _, r := range open {
			if r.State.running() {
				due = append(due, now().Add(recheckEvery), r.deadline())
			}
		}
		return tx.ReleaseSeat(ctx, claim, failures, lo.EmptyableToPtr(lo.Earliest(due...)))
	})
}

// deadline is when an approved request ends by itself.
func (r *Request) deadline() time.Time {
	return lo.FromPtrOr(r.ExpiresAt, r.ApprovedAt.Add(approvalLasts))
}

// review returns the requests of a seat that its source must follow, and whether another waits for pending labels.
func review(ctx context.Context, tx Tx, claim Claim) (requests []Request, waiting bool, err error) {
	open, err := tx.SeatRequests(ctx, claim.Tenant, claim.Seat)
	if err != nil {
		return nil, false, err
	}
	for _, r := range open {
		if r.Ending == nil {
			err = reconsider(ctx, tx, claim.Tenant, &r)
		}
		switch {
		case errors.Is(err, errLabelsPending):
			waiting, err = true, nil
			r.State = Pending // For this visit alone.
		case err != nil:
			return nil, false, err
		}
		if !r.Manual {
			requests = append(requests, r)
		}
	}
	return requests, waiting, nil
}

// reconsider ends a request whose time is up, whose holder is disabled or whose table was purged, and suspends it while
// that is in quarantine. One that has not been granted yet must still meet its level.
func reconsider(ctx context.Context, tx Tx, tenant catalog.Tenant, r *Request) error {
	holder, err := tx.User(ctx, tenant, catalog.NewUserID(tenant, r.Holder))
	if err != nil {
		return err
	}
	cleanUp, err := tx.CleanUp(ctx, tenant, r.Dataset)
	switch {
	case err != nil:
		return err
	case cleanUp.PurgedAt.After(r.CreatedAt): // No approval is for the next table of that name.
		r.end(Ending{State: lo.Ternary(r.State == Pending, Withdrawn, Revoked), At: now(), Reason: "A clean-up purged the table."})
		return record(ctx, tx, tenant, *r, closing)
	case r.State == Pending:
		return nil
	case !now().Before(r.deadline()):
		r.end(Ending{State: Expired, At: r.deadline(), Reason: lo.Ternary(r.GrantedAt == nil, "It was not granted within 14 days of its approval.", "")})
		return record(ctx, tx, tenant, *r, closing)
	case holder.Disabled:
		r.end(Ending{State: Revoked, At: now(), Reason: "The account's holder was disabled."})
		return record(ctx, tx, tenant, *r, closing)
	case cleanUp.Aside && r.State.wanted():
		r.State, r.Failure = Suspending, ""
		return record(ctx, tx, tenant, *r, pausing)
	case cleanUp.Aside:
		return nil
	case !r.State.wanted():
		r.State, r.Failure = Approved, ""
		if err := record(ctx, tx, tenant, *r, resuming); err != nil {
			return err
		}
	}
	if r.GrantedAt != nil {
		return nil
	}
	if err := regrade(ctx, tx, tenant, r); err != nil {
		return err
	}
	if r.nextStep() < 0 {
		return tx.SaveRequest(ctx, tenant, *r)
	}
	r.State, r.Failure = Pending, ""
	return record(ctx, tx, tenant, *r, reopening)
}

// settle records what a visit found, and returns the requests of the seat that were open.
func settle(ctx context.Context, tx Tx, claim Claim, visit visit) ([]Request, error) {
	open, err := tx.SeatRequests(ctx, claim.Tenant, claim.Seat)
	if err != nil {
		return nil, err
	}
	for i := range open {
		r, before := &open[i], open[i]
		result, visited := visit.results[r.ID]
		if !visited || result.state != r.State {
			continue
		}
		r.follow(result)
		// A source's errors can differ at each try, and the log needs only the first.
		if r.State == before.State {
			err = tx.SaveRequest(ctx, claim.Tenant, *r)
		} else {
			err = cmp.Or(record(ctx, tx, claim.Tenant, *r, r.inSource()), tx.WakeSurvey(ctx, claim.Tenant, claim.Source, now()))
		}
		if err != nil {
			return nil, err
		}
	}
	return open, nil
}

// follow moves a request to the state that its source is in.
func (r *Request) follow(result result) {
	r.Failure = result.failure
	switch {
	case r.State.leaving() && result.failure == "":
		r.leave(result.retained)
	case r.State == Suspending:
	case r.State.leaving():
		r.State = RevocationFailed
	case result.failure == "":
		r.start(result.at)
	default:
		r.State = GrantFailed
	}
}

// storable cuts an error's text to what the record can hold and a page can show.
func storable(text string) string {
	return lo.Ellipsis(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"), 1000)
}
