package postgres_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestAStandbyGivesUpWhatConflictsWithItsRecovery(t *testing.T) {
	primary := testenv.PrivateStores(t, testenv.Postgres)
	open := func(url string) *postgres.DB {
		db, err := postgres.Open(t.Context(), url)
		require.NoError(t, err)
		t.Cleanup(db.Close)
		return db
	}
	db := open(primary.URL(testenv.Postgres))
	for _, statement := range []string{`ALTER SYSTEM SET max_standby_streaming_delay = 0`, `CREATE DATABASE another`} {
		_, err := db.Pool().Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	another := open(strings.Replace(primary.URL(testenv.Postgres), "/postgres?", "/another?", 1))
	standby, err := db.OpenStandby(t.Context(), primary.Standby().URL(testenv.Postgres), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(standby.Close)
	var running sync.WaitGroup
	running.Go(func() { standby.Run(t.Context()) })
	t.Cleanup(running.Wait)

	var conflict error
	query := func(ctx context.Context) error {
		_, err := postgres.CompareStandby(ctx, another.Pool(), db.ReadPool(ctx))
		assert.ErrorContains(t, err, "another catalog")

		tx, err := db.ReadPool(ctx).Begin(ctx)
		require.NoError(t, err)
		defer tx.Rollback(ctx) //nolint:errcheck // It has failed.
		_, err = tx.Exec(ctx, `SELECT FROM datasets`)
		require.NoError(t, err)
		_, err = db.Pool().Exec(ctx, `ALTER TABLE datasets ADD COLUMN extra int`)
		require.NoError(t, err)
		_, conflict = tx.Exec(ctx, `SELECT pg_sleep(120)`)
		return conflict
	}
	for deadline := time.Now().Add(time.Minute); conflict == nil; time.Sleep(10 * time.Millisecond) {
		require.False(t, standby.Try(t.Context(), query))
		require.True(t, conflict != nil || time.Now().Before(deadline), "the standby was never asked")
	}
	var failure *pgconn.PgError
	require.ErrorAs(t, conflict, &failure)
	assert.Equal(t, pgerrcode.SerializationFailure, failure.Code)
}
