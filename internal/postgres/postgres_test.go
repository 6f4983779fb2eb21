package postgres_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestIDsRoundTrip(t *testing.T) {
	db := pgtest.Open(t)
	want := []catalog.DatasetID{catalog.NewDatasetID("acme", "dw", "a"), {}}

	var all []catalog.DatasetID
	var first catalog.DatasetID
	var none *catalog.OwnerID
	err := db.Pool().QueryRow(t.Context(), `SELECT $1::dataset_id[], $2::dataset_id, $3::owner_id`, want, want[0], none).
		Scan(&all, &first, &none)

	require.NoError(t, err)
	assert.Equal(t, want, all)
	assert.Equal(t, want[0], first)
	assert.Nil(t, none)
}

func TestOpenRefusesNewerRecord(t *testing.T) {
	url := testenv.PostgresURL(t)
	db, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Pool().Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)`)
	require.NoError(t, err)

	_, err = postgres.Open(t.Context(), url)

	assert.ErrorContains(t, err, "the record has format 99999")
}

func TestOpenRefusesNewerJobQueue(t *testing.T) {
	url := testenv.PostgresURL(t)
	db, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Pool().Exec(t.Context(), `INSERT INTO river_migration (line, version) VALUES ('main', 999)`)
	require.NoError(t, err)

	_, err = postgres.Open(t.Context(), url)

	assert.ErrorContains(t, err, "the job queue of the record has format 999")
}

func TestCancelledRequestStopsItsQuery(t *testing.T) {
	db := pgtest.Open(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()

	_, err := db.Pool().Exec(ctx, `SELECT pg_sleep(600)`)

	require.Error(t, err)
	var sleeping int
	require.NoError(t, db.Pool().QueryRow(t.Context(),
		`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`).Scan(&sleeping))
	assert.Zero(t, sleeping)
}

func TestNoQueryIsGivenAConnectionThatWasEnded(t *testing.T) {
	ctx, db := t.Context(), pgtest.Open(t)
	held := lo.Times(5, func(int) *pgxpool.Conn { return lo.Must(db.Pool().Acquire(ctx)) })
	defer held[0].Release()
	_, err := held[0].Exec(ctx, `
		SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	require.NoError(t, err)
	for _, ended := range held[1:] {
		ended.Release()
	}

	assert.NoError(t, db.Ping(ctx))
}

func TestErrorCodesUnstorableText(t *testing.T) {
	_, err := pgtest.Open(t).Pool().Exec(t.Context(), `SELECT $1::text`, "a\x00b")

	assert.Equal(t, catalog.CodeInvalid, catalog.CodeOf(postgres.Error(err)))
}

func TestAServerThatNeverAnswersIsUnavailable(t *testing.T) {
	wire := testenv.NewWire(t)
	wire.Damage(testenv.Damage{Swallow: true}, testenv.Damage{})

	_, err := postgres.Open(t.Context(), wire.LeadTo(testenv.PostgresURL(t))+"&connect_timeout=1")

	assert.Equal(t, catalog.CodeUnavailable, catalog.CodeOf(postgres.Error(err)), err)
}
