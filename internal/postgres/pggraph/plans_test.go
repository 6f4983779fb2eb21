package pggraph_test

import (
	"crypto/md5"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

const warehouseSize = 10_000

// generateWarehouse writes a binary tree of datasets from 1 on, and a hub, 0, that feeds and is fed by all of them.
func generateWarehouse(t *testing.T, db *postgres.DB, tenant catalog.Tenant) {
	t.Helper()
	_, err := db.Pool().Exec(t.Context(), `
		WITH dataset AS (SELECT n, md5($1 || n)::uuid AS id FROM generate_series(0, $2::integer) n),
		edge AS (
			SELECT md5($1 || a || '>' || b)::uuid AS id, md5($1 || a)::uuid AS a, md5($1 || b)::uuid AS b
			FROM generate_series(2, $2::integer) n, LATERAL (VALUES (n / 2, n), (0, n), (n, 0)) AS pair (a, b)
			WHERE b > 0 OR n < $2 / 2),
		edges AS (
			INSERT INTO edges (tenant, id, task_id, statement_id, from_id, to_id, origin, columns, columns_complete, valid_from)
			SELECT $1, id, id, id, a, b, 'DECLARED', '[{"from": "x", "to": "x"}]', true, '2024-01-01' FROM edge),
		statements AS (
			INSERT INTO statements (tenant, id, task_id, origin, sql, dialect, diagnostics, unread, has_errors, uses_schemas,
				reported_at, report_id)
			SELECT $1, id, id, 'DECLARED', '', '', '[]', false, false, false, now(), id FROM edge),
		claims AS (
			INSERT INTO claims (tenant, task_id, report_id, statement_id, output_id, opened_at, group_id, origin, position,
				flow_id, reported_at, replaces, defines_view)
			SELECT $1, id, id, id, b, '2024-01-01', id, 'DECLARED', 0, id, now(), true, false FROM edge),
		mentions AS (
			INSERT INTO mentions (tenant, name_id, statement_id, is_read, is_written, columns, complete)
			SELECT $1, unnest(ARRAY[a, b]), id, true, true, '{x}', true FROM edge)
		INSERT INTO names (tenant, id, base_id, dataset_id, source_id, name, lookup_key, facts)
		SELECT $1, id, id, id, id, n, n, '[]' FROM dataset`, string(tenant), warehouseSize)
	require.NoError(t, err)
}

// blocksUsed counts the pages of tables and indexes that the pool's one connection has touched so far.
func blocksUsed(t *testing.T, db *postgres.DB) (blocks int) {
	t.Helper()
	_, err := db.Pool().Exec(t.Context(), `SELECT pg_stat_force_next_flush()`)
	require.NoError(t, err)
	require.NoError(t, db.Pool().QueryRow(t.Context(), `
		SELECT sum(heap_blks_read + heap_blks_hit + idx_blks_read + idx_blks_hit)::bigint FROM pg_statio_user_tables`).Scan(&blocks))
	return blocks
}

// TestSmallAnswersReadLittle holds the planner to index probes, whatever it knows of the tenant.
func TestSmallAnswersReadLittle(t *testing.T) {
	db := pgtest.Open(t, func(config *pgxpool.Config) { config.MaxConns = 1 })
	exec := func(sql string) {
		_, err := db.Pool().Exec(t.Context(), sql)
		require.NoError(t, err)
	}
	for _, table := range []string{"edges", "statements", "claims", "mentions", "names"} {
		exec(`ALTER TABLE ` + table + ` SET (autovacuum_enabled = false)`)
	}
	check := func(statistics string, tenant catalog.Tenant) {
		for name, ask := range smallQuestions(t, pggraph.New(db), tenant) {
			before := blocksUsed(t, db)
			require.NoError(t, ask())
			assert.Less(t, blocksUsed(t, db)-before, 200, "%s, with %s", name, statistics)
		}
	}

	generateWarehouse(t, db, "first")
	check("no statistics", "first")
	exec(`ANALYZE`)
	check("fresh statistics", "first")
	generateWarehouse(t, db, "second")
	check("another tenant's statistics", "second")
}

func TestAWalkFromTheOnlyHubReadsEachEdgeOnce(t *testing.T) {
	const readers = 2000
	db := pgtest.Open(t, func(config *pgxpool.Config) { config.MaxConns = 1 })
	_, err := db.Pool().Exec(t.Context(), `
		INSERT INTO edges (tenant, id, task_id, statement_id, from_id, to_id, origin, columns, columns_complete, valid_from)
		SELECT 'acme', id, id, id, md5('hub')::uuid, id, 'DECLARED', '[]', true, '2024-01-01'
		FROM generate_series(1, $1::integer) n, LATERAL (SELECT md5(n::text)::uuid AS id) reader`, readers)
	require.NoError(t, err)
	_, err = db.Pool().Exec(t.Context(), `ANALYZE edges`)
	require.NoError(t, err)

	before := blocksUsed(t, db)
	impact, err := lineage.New(pggraph.New(db)).Impact(t.Context(), "acme", lineage.ImpactQuery{Dataset: md5.Sum([]byte("hub"))})

	require.NoError(t, err)
	assert.Len(t, impact.Datasets, readers)
	assert.Less(t, blocksUsed(t, db)-before, 10*readers)
}

func smallQuestions(t *testing.T, store *pggraph.Store, tenant catalog.Tenant) map[string]func() error {
	ctx, service := t.Context(), lineage.New(store)
	dataset := func(n int) catalog.DatasetID { return md5.Sum(fmt.Append(nil, tenant, n)) }
	hub, nearLeaves := dataset(0), dataset(warehouseSize/2)
	middle := lineage.Position{Neighbor: catalog.DatasetID{0x80}}
	questions := map[string]func() error{
		"count": func() error {
			return lo.T2(service.EdgeCounts(ctx, tenant, []lineage.EdgeQuery{{Dataset: nearLeaves, Direction: lineage.Both}})).B
		},
		"page": func() error {
			return lo.T2(service.EdgePages(ctx, tenant, []lineage.EdgeQuery{{Dataset: hub, Direction: lineage.Both, First: 9, After: middle}})).B
		},
		"neighbors": func() error {
			query := lineage.NeighborQuery{Datasets: []catalog.DatasetID{hub}, Direction: lineage.Both}
			query.Filter.ColumnsComplete = new(true)
			return lo.T2(service.Neighbors(ctx, tenant, query, middle.Neighbor, 9)).B
		},
		"among": func() error {
			return lo.T2(service.EdgesAmong(ctx, tenant, []catalog.DatasetID{nearLeaves, dataset(warehouseSize / 4)}, 9, nil)).B
		},
		"impact": func() error {
			impact, err := service.Impact(ctx, tenant, lineage.ImpactQuery{Dataset: nearLeaves, Columns: []string{"x"}})
			if err != nil {
				return err
			}
			return lo.T2(impact.Tasks(ctx)).B
		},
		"document": func() error {
			return lo.T2(store.Read(ctx, tenant, []catalog.EntityID{md5.Sum(fmt.Append(nil, tenant, "1>2"))})).B
		},
	}
	for _, way := range lineage.Both.Ways() {
		questions["datasets "+string(way)] = func() error {
			return lo.T2(service.Datasets(ctx, tenant, lineage.DatasetQuery{Dataset: hub, Direction: way, Depth: 3, MaxDatasets: 5})).B
		}
		questions["columns "+string(way)] = func() error {
			return lo.T2(service.Columns(ctx, tenant, lineage.ColumnQuery{Dataset: hub, Column: "x", Direction: way, Depth: 3, MaxEdges: 5})).B
		}
	}
	return questions
}
