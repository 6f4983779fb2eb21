package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

const loggedShop = `CREATE TABLE orders (id int, total int, email text, day date) PARTITION BY RANGE (day);
	CREATE TABLE idle (id int); CREATE SCHEMA mart; CREATE TABLE mart.daily (total int)`

// loggingPostgres is a server of its own that writes all three kinds of log, and counts statements.
type loggingPostgres struct {
	t       *testing.T
	address *url.URL
	admin   *pgx.Conn
}

func startLoggingPostgres(t *testing.T) *loggingPostgres {
	t.Helper()
	stores := testenv.PrivateStores(t, testenv.Postgres)
	address, err := url.Parse(stores.URL(testenv.Postgres))
	require.NoError(t, err)
	p := &loggingPostgres{t: t, address: address}
	p.admin = p.connect(address.String())
	for _, setting := range []string{
		"shared_preload_libraries = pg_stat_statements", "logging_collector = on", "log_destination = 'stderr,csvlog,jsonlog'",
		"log_filename = 'server.log'", "log_line_prefix = '%m [%c] %q%u@%d '", "log_timezone = 'Asia/Tokyo'", "log_connections = on", "log_disconnections = on",
	} {
		p.run(p.admin, "ALTER SYSTEM SET "+setting)
	}
	p.run(p.admin, "CREATE DATABASE shop", "CREATE USER bi PASSWORD 'bi'", "CREATE USER etl PASSWORD 'etl' SUPERUSER", "GRANT pg_read_all_data TO bi")
	stores.Stop()
	stores.Start()
	p.admin = p.connect(address.String())
	p.run(p.admin, "CREATE EXTENSION pg_stat_statements", "ALTER DATABASE shop SET log_statement = 'all'")
	return p
}

func (p *loggingPostgres) urlOf(user, database string) string {
	address := *p.address
	address.User, address.Path = url.UserPassword(user, user), database
	return address.String()
}

func (p *loggingPostgres) connect(address string) *pgx.Conn {
	p.t.Helper()
	conn, err := pgx.Connect(p.t.Context(), address)
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	return conn
}

func (p *loggingPostgres) run(conn *pgx.Conn, statements ...string) {
	p.t.Helper()
	for _, statement := range statements {
		_, err := conn.Exec(p.t.Context(), statement)
		require.NoError(p.t, err, statement)
	}
}

// logs returns the text of each kind of log, once all that has run is in it.
func (p *loggingPostgres) logs(s *server) map[string][]byte {
	p.t.Helper()
	var dir string
	require.NoError(p.t, p.admin.QueryRow(p.t.Context(), "SHOW data_directory").Scan(&dir))
	p.run(p.admin, "DO $$ BEGIN RAISE LOG 'the end'; END $$")
	logs := map[string][]byte{}
	for kind, name := range map[string]string{"postgres": "server.log", "postgres-csv": "server.csv", "postgres-json": "server.json"} {
		s.until("the log is written", func() bool {
			logs[kind], _ = os.ReadFile(filepath.Join(dir, "log", name))
			return strings.Contains(string(logs[kind]), "the end")
		})
	}
	return logs
}

func TestHistoryOfPostgres(t *testing.T) {
	t.Parallel()
	secrets := t.TempDir()
	p, s := startLoggingPostgres(t), startHistoryServer(t, "--allow-secrets", secrets)
	etl, bi := p.connect(p.urlOf("etl", "shop")), p.connect(p.urlOf("bi", "shop"))
	daysAgo := func(n int) string { return time.Now().UTC().AddDate(0, 0, -n).Format(time.DateOnly) }
	p.run(etl, loggedShop, "SET search_path = mart, public",
		"CREATE TEMP TABLE paid AS\nSELECT total FROM orders /* "+secret+" */\n\tWHERE email <> E'\\'\n"+secret+"' AND day >= '"+daysAgo(40)+"'")
	p.run(bi, "SELECT id FROM orders WHERE email = $x$\""+secret+"$x$; SELECT relname FROM pg_class",
		"PREPARE recent (date) AS SELECT total FROM orders WHERE day > $1", "EXECUTE recent (current_date)")
	for _, age := range []int{20, 10} {
		_, err := bi.Exec(t.Context(), "SELECT total FROM orders WHERE email = $1 AND day = $2", "'"+secret+"', $2 = '", daysAgo(age))
		require.NoError(t, err)
	}
	// The first is not logged, so its error must not be taken for that of the statement before.
	for _, failing := range []string{"SELEC '" + secret + "'", "SELECT * FROM paid", "INSERT INTO idle SELECT id FROM orders"} {
		_, err := bi.Exec(t.Context(), failing)
		require.Error(t, err)
	}
	p.run(etl, "INSERT INTO daily SELECT sum(total) FROM paid", "ALTER USER bi SET application_name = '"+secret+"'")
	logs := p.logs(s)
	settings := []string{"--timezone", "Asia/Tokyo", "--prefix", "%m [%c] %q%u@%d "}

	for kind, text := range logs {
		t.Run(kind, func(t *testing.T) {
			s.declare(kind, "POSTGRES", "shop.public", loggedShop)
			// Wrong settings use up nothing.
			whole := writeLog(t, filepath.Join(t.TempDir(), "whole"), text, time.Minute)
			assert.Equal(t, logSummary{Unreadable: 1}, s.ingestLogs(kind, kind, "--timezone", "UTC", whole))

			assert.Equal(t, 2, s.ingestGrowing(kind, kind, text, settings...).Failed)
			assert.Equal(t, "bi 4/0, etl 1/0, .id 1, .total 4, .email 4, .day 4, unbounded 2", s.usedBy(kind, "shop.public.orders", time.Now()))
			assert.Equal(t, "etl 0/1, unbounded 0, from shop.public.orders", s.usedBy(kind, "shop.mart.daily", time.Now()))
			assert.Equal(t, "unbounded 0", s.usedBy(kind, "shop.public.idle", time.Now()))
			for _, name := range []string{"shop.public.paid", "shop.mart.paid", "shop.public.pg_class"} {
				assert.Empty(t, s.usedBy(kind, name, time.Now()), name)
			}
			ages, covered := s.watched(kind, "shop.public.orders", time.Now())
			assert.InDeltaSlice(t, []int{40, 20, 10}, ages, 1) // Midnight may have passed.
			assert.True(t, covered)
		})
	}

	t.Run("mixed line ends and a blank line", func(t *testing.T) {
		const text = "2025-03-04 10:00:00.000 UTC [7] bi@shop LOG:  statement: SELECT nope\r\n\tFROM orders\n" +
			"2025-03-04 10:00:00.000 UTC [7] bi@shop ERROR:  column \"nope\" does not exist\r\n" +
			"2025-03-04 10:00:00.000 UTC [7] bi@shop STATEMENT:  SELECT nope\n\tFROM orders\r\n  \n"
		assert.Equal(t, logSummary{Files: 1, Failed: 1}, s.ingestLogs("postgres", "mixed", writeLog(t, filepath.Join(t.TempDir(), "log"), []byte(text), time.Minute)))
	})

	t.Run("bad input", func(t *testing.T) {
		dir := t.TempDir()
		writeLog(t, filepath.Join(dir, "a.log"), []byte(strings.Replace(string(logs["postgres"]), "\n", "\n\xff"+secret+"\n", 1)), time.Minute)
		writeLog(t, filepath.Join(dir, "notes.txt"), []byte("not\na log\n"), time.Minute)
		writeLog(t, filepath.Join(dir, "broken"), []byte("\x1f\x8b is not gzip after all"), time.Minute)
		result := s.cli(append([]string{"ingest", "logs", "postgres", "--source", "bad", dir}, settings...)...)
		assert.Equal(t, 1, result.status)
		assert.Contains(t, result.stdout, "2 failed in the log, 3 unreadable")
		for _, place := range []string{"a.log:2: error", "notes.txt: error", "broken: error"} {
			assert.Contains(t, result.stderr, place)
		}
		assert.NotContains(t, result.stderr, secret)
	})

	t.Run("pg_stat_statements", func(t *testing.T) {
		s.declare("counted", "POSTGRES", "shop.public", loggedShop)
		readsAfter := func(times int) string {
			for range times {
				p.run(bi, "SELECT id FROM idle WHERE id::text > '"+secret+"' AND now() > now() - interval '1 day' LIMIT 5")
			}
			s.ingestLogs("pg_stat_statements", "counted", p.address.String())
			return s.usedBy("counted", "shop.public.idle", time.Now())
		}
		assert.Equal(t, "unbounded 0", readsAfter(2), "calls before the first reading have no time")
		p.run(p.admin, "SELECT pg_stat_statements_reset()")
		assert.Equal(t, "bi 3/0, .id 3, unbounded 3", readsAfter(3))
		_, covered := s.watched("counted", "shop.public.idle", time.Now())
		assert.False(t, covered, "a reset loses calls")
		assert.Equal(t, "bi 4/0, .id 4, unbounded 4", readsAfter(1))
		assert.Equal(t, "bi 4/0, .id 4, unbounded 4", readsAfter(0))
		_, covered = s.watched("counted", "shop.public.idle", time.Now())
		assert.True(t, covered)

		record := p.connect(s.setting("HEADWATER_POSTGRES_URL"))
		const ofCounters = ` WHERE value LIKE '%"calls"%'`
		p.run(record, `UPDATE feed_positions SET moved_at = now() - interval '31 days',
			value = jsonb_set(value::jsonb, '{at}', to_jsonb(now() - interval '31 days'))::text`+ofCounters+` AND value LIKE '%"calls":4,%'`)
		assert.Equal(t, "bi 4/0, .id 4, unbounded 4", readsAfter(0))
		var oldest time.Time
		require.NoError(t, record.QueryRow(t.Context(), `SELECT min(moved_at) FROM feed_positions`+ofCounters).Scan(&oldest))
		assert.WithinDuration(t, time.Now(), oldest, time.Hour, "an idle counter's position is kept from the sweep")

		result := s.cli("ingest", "logs", "pg_stat_statements", "--source", "counted", p.urlOf("bi", "postgres"))
		assert.Equal(t, 1, result.status)
		assert.Contains(t, result.stderr, "grant it pg_read_all_stats")

		// The password's slash makes its rest look like a database.
		unescaped := "postgres://" + p.address.Host + "/" + secret + "@" + p.address.Host + "/postgres"
		for _, args := range [][]string{{"pg_stat_statements", unescaped}, {"postgres://bi:" + secret + "@" + p.address.Host, "pg_stat_statements"}} {
			result := s.cli(append([]string{"ingest", "logs", "--source", "counted"}, args...)...)
			assert.Equal(t, 2, result.status)
			assert.NotContains(t, result.stderr, secret)
		}

		p.run(bi, "SELECT id FROM idle")
		run := s.runKind("counted", "logs:pg_stat_statements", secretAddress(t, secrets, p.address.String()))
		assert.Equal(t, "SUCCEEDED", run.State, run.Error)
		assert.Equal(t, "bi 5/0, .id 5, unbounded 5", s.usedBy("counted", "shop.public.idle", time.Now()))
	})
	s.requireNoSecret()
}

func TestALogCoversOnlyTheTimeInWhichEveryReadWasLogged(t *testing.T) {
	t.Parallel()
	const (
		read       = "bi@shop LOG:  statement: SELECT id FROM orders"
		checkpoint = "LOG:  checkpoint starting: time"
	)
	dir, s := t.TempDir(), startHistoryServer(t)
	for name, lines := range map[string][]string{
		"a.log": {
			"00:00", checkpoint, "01:00", read, "02:00", checkpoint,
			"02:30", `LOG:  parameter "log_statement" changed to "none"`, "03:00", checkpoint, "04:00", read, "05:00", checkpoint,
		},
		"b.log": {
			"05:10", checkpoint, "07:00", read, "07:30", "LOG:  database system is ready to accept connections", "08:00", checkpoint,
			"09:00", read, "10:00", read, "10:05", "etl@shop LOG:  statement: ALTER DATABASE shop RESET log_statement", "12:00", checkpoint,
		},
	} {
		var text strings.Builder
		for line := range slices.Chunk(lines, 2) {
			fmt.Fprintf(&text, "2025-03-04 %s:00.000 UTC [7] %s\n", line[0], line[1])
		}
		writeLog(t, filepath.Join(dir, name), []byte(text.String()), time.Minute)
	}
	s.ingestLogs("postgres", "shop", dir)

	var data struct {
		Feed struct {
			Periods struct {
				Nodes []struct{ From, To time.Time }
			}
		}
	}
	s.query(`{ feed(source: "shop", name: "postgres") { periods { nodes { from to } } } }`, nil, &data)
	var periods []string
	for _, period := range slices.Backward(data.Feed.Periods.Nodes) {
		periods = append(periods, period.From.Format("15:04-")+period.To.Format("15:04"))
	}
	assert.Equal(t, []string{"01:00-02:00", "04:00-07:00", "09:00-10:00"}, periods)
}
