package pgscan_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/pgscan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/scantest"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/pgrows"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestPostgres(t *testing.T) {
	url := testenv.PostgresURL(t)
	admin := lo.Must(pgx.Connect(t.Context(), url))
	defer admin.Close(t.Context())
	exec := func(t *testing.T, statement string) {
		_, err := admin.Exec(t.Context(), statement)
		require.NoError(t, err, statement)
	}
	home := connection.Table{Database: admin.Config().Database, Schema: "Shop"}
	// The server's defaults must not change a verdict.
	for _, setting := range []string{"TimeZone = 'Asia/Tokyo'", "DateStyle = German", "standard_conforming_strings = off"} {
		exec(t, "ALTER DATABASE "+home.Database+" SET "+setting)
	}
	exec(t, `CREATE SCHEMA "Shop"; SET search_path = "Shop"; SET TimeZone = UTC`)

	scantest.Run(t, scantest.Engine{
		URL: url, Dial: pgscan.Dial, DialRows: pgrows.Dial, Home: home, Exec: exec,
		Text: "text", Instant: "timestamptz", Clock: "timestamp", Double: "float8", Float: "real", NaN: "'NaN'",
		Partitioned: []string{
			"CREATE TABLE events (id INT, day DATE) PARTITION BY RANGE (day)",
			"CREATE TABLE tenth PARTITION OF events FOR VALUES FROM ('2026-01-10') TO ('2026-01-11')",
			"CREATE TABLE ahead PARTITION OF events FOR VALUES FROM ('2026-01-11') TO ('2026-01-12')",
			"CREATE TABLE years PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('2026-01-10')",
			"CREATE TABLE strays PARTITION OF events DEFAULT",
			"INSERT INTO events VALUES (1, '2026-01-09'), (2, '2026-01-09'), (3, '2026-01-10'), (3, '2026-01-10'), (4, '2026-01-10')",
		},
		Newest: "tenth",
		Slow:   "SELECT 1 FROM generate_series(1, 1000000) a, generate_series(1, 1000000) b",
	})

	t.Run("rows that a policy hides are not taken for none", func(t *testing.T) {
		scanner := scan.Scanner{Table: connection.Table{Database: home.Database, Schema: home.Schema, Name: "guarded"}, TimeLimit: time.Hour}
		scanner.Open = func(ctx context.Context) (scan.Session, error) {
			return pgscan.Dial(ctx, url+lo.Ternary(strings.Contains(url, "?"), "&", "?")+"options=-crole%3Dpg_read_all_data", home)
		}
		run := func() string {
			return scanner.Run(t.Context(), []scan.Check{{Kind: quality.NotNull, Columns: []string{"id"}}})[0].Message
		}
		exec(t, "CREATE TABLE guarded AS SELECT NULL::int AS id; ALTER TABLE guarded ENABLE ROW LEVEL SECURITY")
		assert.Contains(t, run(), "row-level security")
		exec(t, "CREATE POLICY all_rows ON guarded USING (true)")
		assert.Equal(t, "1 of 1 row has a null", run())
	})

	t.Run("the source itself refuses a write, and knows the time limit", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		session := lo.Must(pgscan.Dial(ctx, url, home))
		defer session.Close()
		exec(t, "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM people RETURNING 1'")
		assert.ErrorContains(t, session.Query(ctx, "SELECT wipe()", nil), masking.Denied)
		assert.ErrorContains(t, session.Query(ctx, "COMMIT; SELECT wipe()", nil), masking.Malformed)
		assert.NotContains(t, session.Query(ctx, "SELECT name::int FROM people", nil).Error(), "ann")
		var limit string
		require.NoError(t, session.Query(ctx, "SHOW statement_timeout", func(cells [][]byte) error {
			limit = string(cells[0])
			return nil
		}))
		assert.NotEqual(t, "0", limit)
	})
}
