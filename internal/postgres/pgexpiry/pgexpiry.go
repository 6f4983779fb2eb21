// Package pgexpiry is package expiry's store on PostgreSQL.
package pgexpiry

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// schemaGrace outlasts any write that may have been about to use a schema when that was found unused.
const schemaGrace = 12 * time.Hour

// Store implements expiry.Store.
type Store struct {
	db *postgres.DB
}

// New returns a store on db.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// ClaimSweep implements expiry.Store.
func (s *Store) ClaimSweep(ctx context.Context, before time.Time) (catalog.Tenant, error) {
	tenant, err := s.db.Queries().SweepClaim(ctx, before)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", nil
	}
	return tenant, postgres.Error(err)
}

// Expire implements expiry.Store.
func (s *Store) Expire(ctx context.Context, tenant catalog.Tenant, kept time.Duration, now time.Time) error {
	q := s.db.Queries()
	for _, expire := range []func(context.Context, catalog.Tenant, time.Time, int64) (int64, error){
		q.PastOwnershipsExpire, q.AlertsExpire, q.TokensExpire, q.WaiversExpire, q.StorageDaysExpire, q.ViolationDaysExpire,
	} {
		if err := postgres.DeleteInBatches(func(limit int64) (int64, error) { return expire(ctx, tenant, now.Add(-kept), limit) }); err != nil {
			return err
		}
	}
	feeds, err := q.FeedsToExpire(ctx, int32(estate.DefaultSettings().WindowDays), tenant) //nolint:gosec // It is 90.
	if err != nil {
		return postgres.Error(err)
	}
	for _, feed := range feeds {
		// Advice would take a day that is gone for one without a read.
		feedKeeps := max(kept, time.Duration(feed.WindowDays)*usage.Day)
		if err := s.expireFeed(ctx, tenant, feed.ID, feedKeeps, lo.Earliest(feed.LatestAt, now)); err != nil {
			return err
		}
	}
	return s.expireSchemas(ctx, tenant, kept, now)
}

// expireFeed takes the days off the feed's coverage with the first batch, so no answer says that they had no use.
func (s *Store) expireFeed(ctx context.Context, tenant catalog.Tenant, feed catalog.Digest, kept time.Duration, latest time.Time) error {
	before := usage.DayOf(latest.Add(-kept))
	return postgres.DeleteInBatches(func(limit int64) (most int64, err error) {
		err = s.db.Transact(ctx, tenant, func(tx pgx.Tx) error {
			q := dbsqlc.New(tx)
			if err := uncover(ctx, q, tenant, feed, before); err != nil {
				return err
			}
			days, daysErr := q.UsageDaysExpire(ctx, tenant, feed, before, limit)
			statements, statementsErr := q.LoggedStatementsExpire(ctx, tenant, feed, before, limit)
			positions, positionsErr := q.FeedPositionsExpire(ctx, tenant, feed, before, limit)
			most = max(days, statements, positions)
			return lo.CoalesceOrEmpty(daysErr, statementsErr, positionsErr)
		})
		return most, err
	})
}

// uncover locks a feed.
func uncover(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, feed catalog.Digest, before time.Time) error {
	stored, err := q.FeedCoverageLock(ctx, tenant, feed)
	if err != nil {
		return err
	}
	var coverage usage.Coverage
	if err := json.Unmarshal(stored, &coverage); err != nil || len(coverage) == 0 || !coverage[0].From.Before(before) {
		return err
	}
	left := usage.Cover(coverage.Within(usage.Period{From: before, To: coverage[len(coverage)-1].To})...)
	return q.FeedCoverageSave(ctx, lo.Must(json.Marshal(left)), tenant, feed)
}

// expireSchemas deletes a schema only if two sweeps found it unused, and no write has given it since the first.
func (s *Store) expireSchemas(ctx context.Context, tenant catalog.Tenant, kept time.Duration, now time.Time) error {
	q := s.db.Queries()
	if err := postgres.DeleteInBatches(func(limit int64) (int64, error) {
		return q.SchemaVersionsExpire(ctx, tenant, now, kept.Seconds(), limit)
	}); err != nil {
		return err
	}
	if err := q.UnusedSchemasFind(ctx, tenant, now); err != nil {
		return postgres.Error(err)
	}
	return postgres.DeleteInBatches(func(limit int64) (int64, error) {
		return q.UnusedSchemasExpire(ctx, tenant, now.Add(-schemaGrace), limit)
	})
}
