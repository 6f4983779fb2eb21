package pgaccess

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// leased checks the result of an update that names a claim's turn.
func leased(updated int64, err error) error {
	if err == nil && updated == 0 {
		return errors.New("the lease ran out, and another worker has taken over")
	}
	return err
}

func (t tables) WakeSeat(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, seat catalog.Digest, now time.Time) error {
	return t.queries.AccessSeatWake(ctx, tenant, seat, source, now)
}

// Wake has the requests for some datasets reconsidered once q's transaction commits, and returns the datasets on which
// one may give a privilege. It waits for a decision under way, and any later one sees what that transaction saw.
func Wake(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, datasets []catalog.DatasetID) ([]catalog.DatasetID, error) {
	if err := q.AccessLock(ctx, tenant); err != nil {
		return nil, err
	}
	return q.AccessSeatsWake(ctx, tenant, datasets, time.Now())
}

// ClaimSeat implements access.Store.
func (s *Store) ClaimSeat(ctx context.Context, now, until time.Time, busy []catalog.SourceID) (*access.Claim, error) {
	rows, err := s.queries.AccessSeatClaim(ctx, until, now, lo.CoalesceSliceOrEmpty(busy))
	if len(rows) == 0 {
		return nil, postgres.Error(err)
	}
	row := rows[0]
	claim := &access.Claim{Tenant: row.Tenant, Source: row.SourceID, Turn: row.Turn, Seat: row.ID, Failures: int(row.Failures)}
	if err := json.Unmarshal(row.Ledger, &claim.Ledger); err != nil {
		return nil, err
	}
	return claim, nil
}

func (t tables) SaveLedger(ctx context.Context, claim access.Claim, ledger grant.Ledger) error {
	body, err := json.Marshal(ledger)
	if err != nil {
		return err
	}
	return leased(t.queries.AccessSeatSaveLedger(ctx, body, claim.Tenant, claim.Seat, claim.Turn))
}

func (t tables) ReleaseSeat(ctx context.Context, claim access.Claim, failures int, next *time.Time) error {
	return leased(t.queries.AccessSeatRelease(ctx, dbsqlc.AccessSeatReleaseParams{
		Tenant: claim.Tenant, ID: claim.Seat, Turn: claim.Turn, Failures: int32(failures), Next: next,
	}))
}
