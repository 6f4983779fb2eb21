// Package pgchangefeed keeps change feeds and their webhooks in PostgreSQL. The triggers that leave its notes are in
// the migration that makes change_inbox.
package pgchangefeed

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// pruneBatch bounds how long pruning keeps the feed's lock.
const pruneBatch = 20_000

// Store implements changefeed.Store.
type Store struct {
	db *postgres.DB
}

// New returns a store on db.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// locked runs fn under a feed's lock. It changes no catalog, so it leaves no audit record and wakes no projector.
func (s *Store) locked(ctx context.Context, tenant catalog.Tenant, fn func(*dbsqlc.Queries, dbsqlc.ChangeFeed) error) error {
	return postgres.Error(pgx.BeginFunc(ctx, s.db.Pool(), func(tx pgx.Tx) error {
		q := dbsqlc.New(tx)
		feed, err := q.ChangeFeedLock(ctx, tenant)
		if err != nil {
			return err
		}
		return fn(q, feed)
	}))
}

// Heads implements changefeed.Store.
func (s *Store) Heads(ctx context.Context) (map[catalog.Tenant]int64, error) {
	rows, err := s.db.Queries().ChangeFeedsShow(ctx)
	return lo.Associate(rows, func(row dbsqlc.ChangeFeedsShowRow) (catalog.Tenant, int64) { return row.Tenant, row.Head }), postgres.Error(err)
}

// Bounds implements changefeed.Store.
func (s *Store) Bounds(ctx context.Context, tenant catalog.Tenant) (changefeed.Bounds, error) {
	bounds, err := readBounds(ctx, s.db.Queries(), tenant)
	return bounds, postgres.Error(err)
}

func readBounds(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant) (changefeed.Bounds, error) {
	row, err := q.ChangeFeedShow(ctx, tenant)
	return changefeed.Bounds{Tenant: tenant, Record: row.Record, Pruned: row.Pruned, Head: row.Head}, err
}

// Prune implements changefeed.Store.
func (s *Store) Prune(ctx context.Context, tenant catalog.Tenant, before time.Time) error {
	for {
		var moved int64
		err := s.locked(ctx, tenant, func(q *dbsqlc.Queries, feed dbsqlc.ChangeFeed) (err error) {
			moved, err = q.ChangeEventsPrune(ctx, tenant, before, feed.Pruned+pruneBatch)
			return err
		})
		if err != nil || moved == 0 {
			return err
		}
	}
}

// DatasetIDs implements changefeed.Store.
func (s *Store) DatasetIDs(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) ([]catalog.DatasetID, error) {
	names, err := s.db.Queries().ChangeDatasetIDs(ctx, tenant, catalog.ConvertIDs[catalog.NameID](ids))
	return catalog.ConvertIDs[catalog.DatasetID](names), postgres.Error(err)
}

// SourceIDs implements changefeed.Store.
func (s *Store) SourceIDs(ctx context.Context, tenant catalog.Tenant, ids []catalog.SourceID) ([]catalog.SourceID, error) {
	found, err := s.db.Queries().ChangeSourceIDs(ctx, tenant, ids)
	return found, postgres.Error(err)
}

// KnownTasks implements changefeed.Store.
func (s *Store) KnownTasks(ctx context.Context, tenant catalog.Tenant, ids []catalog.TaskID) ([]catalog.TaskID, error) {
	found, err := publishing{s.db.Queries(), tenant}.Tasks(ctx, ids)
	return lo.Keys(found), postgres.Error(err)
}

// OwnersBelow implements changefeed.Store.
func (s *Store) OwnersBelow(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) ([]catalog.OwnerID, error) {
	found, err := s.db.Queries().ChangeOwnersBelow(ctx, tenant, ids)
	return found, postgres.Error(err)
}

// OwnersAbove implements changefeed.Store.
func (s *Store) OwnersAbove(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) ([]catalog.OwnerID, error) {
	found, err := s.db.Queries().ChangeOwnersAbove(ctx, tenant, ids)
	return found, postgres.Error(err)
}
