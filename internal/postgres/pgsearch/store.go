// Package pgsearch builds search documents from the record, and keeps and searches the copy of them that lives in
// PostgreSQL. It needs no extension.
package pgsearch

import (
	"context"
	"strconv"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/postgres"
)

// Store is the discovery.Store and the projector.Sink of the copy in PostgreSQL.
type Store struct {
	db         *postgres.DB
	lastShares atomic.Pointer[shares]
}

// New returns the Store in db.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// Search implements discovery.Store.
func (s *Store) Search(ctx context.Context, tenant catalog.Tenant, query discovery.Query) (discovery.Answer, error) {
	find := s.browse
	if query.Match != nil {
		match, err := s.spellOut(ctx, tenant, *query.Match)
		if err != nil {
			return discovery.Answer{}, postgres.Error(err)
		}
		query.Match, find = &match, s.rank
	}
	hits, err := find(ctx, tenant, query)
	answer := discovery.Answer{Hits: hits, Total: len(hits)}
	switch {
	case err != nil:
	case query.WithFacets:
		answer.Facets, answer.Total, err = s.facets(ctx, tenant, query)
	case query.WithTotal && (query.After != nil || len(hits) == query.Limit):
		answer.Total, err = s.count(ctx, tenant, query)
	}
	return answer, postgres.Error(err)
}

// plan says which kinds of step a statement may use. Statistics are missing or stale after a bulk load, so each
// statement leaves the planner no choice that depends on them. None may scan a whole table.
type plan struct {
	sort bool
}

// collect runs one statement under a plan, in one round trip.
func collect[T any](ctx context.Context, db *postgres.DB, p plan, sql string, args []any) (found []T, err error) {
	// A batch is one transaction, which is how long these settings last.
	var batch pgx.Batch
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_sort', $1, true),
		set_config('plan_cache_mode', 'force_custom_plan', true), set_config('work_mem', '32MB', true)`,
		strconv.FormatBool(p.sort))
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[T])
		return err
	})
	err = db.ReadPool(ctx).SendBatch(ctx, &batch).Close()
	return found, err
}
