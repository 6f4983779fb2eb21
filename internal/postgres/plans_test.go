package postgres_test

import (
	"crypto/md5"
	"fmt"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgsearch"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

// addDatasets gives a tenant the datasets from 1 to a number, each with a label.
const addDatasets = `
	WITH dataset AS (SELECT n, md5($1 || n)::uuid AS id, md5($1)::uuid AS shared FROM generate_series(1, $2::integer) n),
	source AS (INSERT INTO sources SELECT $1, shared, shared, 'dw', 'hive', true FROM dataset WHERE n = 1),
	classification AS (INSERT INTO classifications SELECT $1, shared, 'pii', '', 'SECRET' FROM dataset WHERE n = 1),
	labels AS (INSERT INTO labels SELECT $1, id, '', shared, 'MANUAL', now() FROM dataset),
	names AS (INSERT INTO names SELECT $1, id, id, id, shared, n, n, '[]' FROM dataset)
	INSERT INTO datasets SELECT $1, id, shared, n, 'TABLE', 'PRESENT', '', '{}', id, 1, now(), '{}', id, false, 1 FROM dataset`

// rowsRead needs a pool of one connection.
func rowsRead(t *testing.T, db *postgres.DB) (rows int) {
	t.Helper()
	lo.Must(db.Pool().Exec(t.Context(), `SELECT pg_stat_force_next_flush()`))
	require.NoError(t, db.Pool().QueryRow(t.Context(), `
		SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables) + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)`).Scan(&rows))
	return rows
}

func TestPartitionsAreFoundByKeyBeforeTheirTableIsAnalysed(t *testing.T) {
	ctx, db, table := t.Context(), pgtest.Open(t, func(config *pgxpool.Config) { config.MaxConns = 1 }), uuid.New()
	lo.Must(db.Pool().Exec(ctx, `ALTER TABLE metastore_partitions SET (autovacuum_enabled = false)`))
	lo.Must(db.Pool().Exec(ctx, `
		WITH t AS (INSERT INTO metastore_tables VALUES ('acme', $1, 'dw', 't', '', '', '', ''))
		INSERT INTO metastore_partitions SELECT 'acme', $1, 'dt=' || n || '/hr=' || n % 2, 1, '', false, 0, 0, '' FROM generate_series(1, 10000) n`, table))

	before := rowsRead(t, db)
	assert.Len(t, lo.Must(db.Queries().MetastorePartitionsNamed(ctx, []string{"dt=7/hr=1"}, "acme", table)), 1)
	assert.Len(t, lo.Must(db.Queries().MetastorePartitionSeconds(ctx, 10, "acme", table)), 2)
	assert.Empty(t, lo.Must(db.Queries().MetastorePartitionNamesBySecond(ctx, []string{"hr=2"}, "acme", table)))
	assert.Less(t, rowsRead(t, db)-before, 100)
}

// TestPlansFollowGrowth keeps one connection, and so its plans, while the tables grow from nearly nothing.
func TestPlansFollowGrowth(t *testing.T) {
	t.Run("analysed after the load", func(t *testing.T) { testPlansFollowGrowth(t, false) })
	t.Run("analysed during it too", func(t *testing.T) { testPlansFollowGrowth(t, true) })
}

func testPlansFollowGrowth(t *testing.T, analyzeUncommitted bool) {
	ctx, db := t.Context(), pgtest.Open(t, func(config *pgxpool.Config) { config.MaxConns = 1 })
	exec := func(sql string, args ...any) { require.NoError(t, lo.T2(db.Pool().Exec(ctx, sql, args...)).B) }
	costOfOneDataset := func(tenant catalog.Tenant) int {
		ids, before := []catalog.DatasetID{md5.Sum(fmt.Append(nil, tenant, 1))}, rowsRead(t, db)
		require.Len(t, lo.Must(db.Queries().NamesOfDatasets(ctx, tenant, ids)), 1)
		require.Len(t, lo.Must(pgcatalog.New(db).Datasets(ctx, tenant, ids)), 1)
		require.Len(t, lo.Must(pggovernance.New(db).Labels(ctx, tenant, ids)), 1)
		require.Len(t, lo.Must(pgsearch.NewRecord(db).Read(ctx, tenant, catalog.ConvertIDs[catalog.EntityID](ids))), 1)
		return rowsRead(t, db) - before
	}
	for _, table := range []string{"names", "datasets", "labels"} {
		exec(`ALTER TABLE ` + table + ` SET (autovacuum_enabled = false)`)
	}
	exec(`SET statement_timeout = '1min'`) // An unfit plan can take hours.

	exec(addDatasets, "tiny", 1)
	exec(`ANALYZE`)
	costOfOneDataset("tiny")

	loader, err := pgx.ConnectConfig(ctx, db.Pool().Config().ConnConfig)
	require.NoError(t, err)
	defer loader.Close(ctx)
	require.NoError(t, pgx.BeginFunc(ctx, loader, func(tx pgx.Tx) error {
		lo.Must(tx.Exec(ctx, addDatasets, "large", 10_000))
		if analyzeUncommitted {
			return db.AnalyzeGrown(ctx)
		}
		return nil
	}))
	lo.Must(loader.Exec(ctx, `SELECT pg_stat_force_next_flush()`))
	require.NoError(t, db.AnalyzeGrown(ctx))
	assert.Less(t, costOfOneDataset("large"), 100)
	exec(addDatasets, "new", 5000)
	assert.Less(t, costOfOneDataset("new"), 100, "a tenant that the statistics lack")
}
