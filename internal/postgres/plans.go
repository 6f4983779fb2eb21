package postgres

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
)

// growthInterval is how long a table can grow under a plan that was made while it was small.
const growthInterval = 500 * time.Millisecond

// plannerSettings suit queries that look rows up by their keys, as nearly all of ours do.
func plannerSettings() map[string]string {
	return map[string]string{
		// Planning such a query takes longer than running it, and the best plan is the same for all keys. A generic plan
		// also never takes a tenant that the statistics lack for so rare that any index would do for it.
		"plan_cache_mode":  "force_generic_plan",
		"random_page_cost": "1.1",
		"jit":              "off",
	}
}

// KeepPlansFresh runs AnalyzeGrown until ctx ends.
//
// A connection keeps a query's plan until one of its tables is analysed, and autovacuum looks only once a minute. In
// that time a bulk load can fill a table that the plan reads from end to end, because it was empty.
func (db *DB) KeepPlansFresh(ctx context.Context, log *slog.Logger) {
	for ticks := time.Tick(growthInterval); ; {
		if err := db.AnalyzeGrown(ctx); err != nil && ctx.Err() == nil && !isConnectionError(err) {
			log.WarnContext(ctx, "cannot update PostgreSQL's statistics", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// AnalyzeGrown analyses each table that has doubled in size since its statistics were taken. It leaves a table
// of up to ten pages alone: the planner assumes that size until it is told otherwise, and plans for less scale badly.
//
// Pages show growth at once. Rows, which are counted some seconds late, show what an analysis in the middle of a load
// missed: it saw the load's pages but not its uncommitted rows, and so took the table for empty at any size.
func (db *DB) AnalyzeGrown(ctx context.Context) error {
	rows, _ := db.pool.Query(ctx, `
		SELECT oid::regclass::text FROM pg_class, LATERAL (SELECT pg_relation_size(oid) / current_setting('block_size')::bigint AS pages) size
		WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND pg_has_role(relowner, 'USAGE')
			AND pages > 10 AND (pages > 2 * relpages::bigint OR pg_stat_get_live_tuples(oid) > greatest(2 * reltuples, 100))`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	for _, table := range tables {
		// Generic plans use little but counts of rows and of distinct values, for which a small sample will do.
		if _, err := db.pool.Exec(ctx, `SET LOCAL default_statistics_target = 10; ANALYZE (SKIP_LOCKED) `+table); err != nil {
			return err
		}
	}
	return nil
}
