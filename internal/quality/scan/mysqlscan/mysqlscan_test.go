package mysqlscan_test

import (
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan/mysqlscan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/scantest"
	"github.com/headwater-catalog/headwater/internal/security/masking/mysqlrows"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestMySQL(t *testing.T) {
	server := testenv.PrivateMySQL(t)
	server.Database(t, "shop", "DO 0")
	url, home := server.Account(t, "scanner"), connection.Table{Database: "shop"}
	// The server's defaults must not change a verdict.
	server.Run(t, "GRANT ALL ON shop.* TO scanner; SET GLOBAL time_zone = '+09:00', GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'")
	exec := func(t *testing.T, statement string) {
		server.Run(t, "USE shop; SET time_zone = '+00:00', sql_mode = ''; "+statement)
	}

	scantest.Run(t, scantest.Engine{
		URL: url, Dial: mysqlscan.Dial, DialRows: mysqlrows.Dial, Home: home, Exec: exec,
		Text: "text", Instant: "timestamp NULL", Clock: "datetime", Double: "double", Float: "float",
		Partitioned: []string{
			`CREATE TABLE events (id INT, day DATE) PARTITION BY RANGE (to_days(day)) (PARTITION years VALUES LESS THAN (to_days('2026-01-10')),
				PARTITION tenth VALUES LESS THAN (to_days('2026-01-11')), PARTITION ahead VALUES LESS THAN MAXVALUE)`,
			"INSERT INTO events VALUES (1, '2026-01-09'), (2, '2026-01-09'), (3, '2026-01-10'), (3, '2026-01-10'), (4, '2026-01-10')",
		},
		Newest: "tenth",
		Slow:   "SELECT 1 FROM texts a, texts b, texts c, texts d, texts e, texts f, texts g, texts h WHERE a.id + b.id + c.id + d.id + e.id + f.id + g.id + h.id < 0",
	})

	t.Run("the source itself ends a query that was given up", func(t *testing.T) {
		require.Eventually(t, func() bool {
			var running int
			lo.Must0(server.QueryRowContext(t.Context(), "SELECT count(*) FROM information_schema.processlist WHERE user = 'scanner'").Scan(&running))
			return running == 0
		}, time.Minute, 50*time.Millisecond)
	})
	t.Run("the source itself refuses a write", func(t *testing.T) {
		session := lo.Must(mysqlscan.Dial(t.Context(), url, home))
		defer session.Close()
		exec(t, "SET GLOBAL log_bin_trust_function_creators = 1; CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM people; RETURN 1; END")
		assert.ErrorContains(t, session.Query(t.Context(), "SELECT wipe()", nil), "1792")
	})
}
