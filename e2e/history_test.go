package e2e

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"fmt"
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

// secret is in the literals, parameters and comments of the logged statements.
const secret = "hunter2"

// startHistoryServer returns a server whose record a test can look into.
func startHistoryServer(t *testing.T, flags ...string) *server {
	t.Helper()
	return startServer(t, func(t *testing.T) []string { return []string{"HEADWATER_POSTGRES_URL=" + testenv.PostgresURL(t)} }, flags...)
}

type logSummary struct{ Files, Unfinished, Executions, Failed, Resolved, Unreadable int }

// ingestLogs runs the command, whose exit status must say whether something was unreadable.
func (s *server) ingestLogs(kind, source string, args ...string) (summary logSummary) {
	s.t.Helper()
	result := s.cli(slices.Concat([]string{"ingest", "logs", kind, "--source", source, "--format", "json"}, args)...)
	require.NoError(s.t, json.Unmarshal([]byte(result.stdout), &summary), result.stderr)
	require.Equal(s.t, min(summary.Unreadable, 1), result.status, result.stderr)
	assert.NotContains(s.t, result.stdout+result.stderr, secret)
	if summary.Unreadable > 0 {
		s.t.Log(result.stderr)
	}
	return summary
}

func (s *server) declare(source, dialect, database, ddl string) {
	s.t.Helper()
	s.query(`mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { __typename } }`, object{"input": object{
		"source": source, "dialect": dialect, "database": database, "task": "ddl", "sql": ddl, "at": "2020-01-01T00:00:00Z",
	}}, nil)
}

// usedBy describes a dataset's use in ten years up to until: each user's reads and writes, the columns that were read,
// the number of unbounded reads, and what it comes from. Without the dataset it is empty.
func (s *server) usedBy(source, name string, until time.Time) string {
	s.t.Helper()
	var data struct {
		Dataset *struct {
			Usage struct {
				Users struct {
					Nodes []struct {
						Name          string
						Reads, Writes int
					}
				}
				Partitions struct{ UnboundedReads int }
			}
			Columns []struct {
				Name  string
				Usage struct{ Reads int }
			}
			Lineage struct {
				Edges []struct{ From struct{ Name string } }
			}
		}
	}
	s.query(`query ($source: String!, $name: String!, $until: Time!) { dataset(source: $source, name: $name) {
		usage(days: 3650, until: $until) { users { nodes { name reads writes } } partitions { unboundedReads } }
		columns { name usage(days: 3650, until: $until) { reads } }
		lineage(direction: UPSTREAM, depth: 1) { edges { from { name } } } } }`, object{"source": source, "name": name, "until": until}, &data)
	if data.Dataset == nil {
		return ""
	}
	var parts, upstream []string
	for _, user := range data.Dataset.Usage.Users.Nodes {
		parts = append(parts, fmt.Sprintf("%s %d/%d", user.Name, user.Reads, user.Writes))
	}
	for _, column := range data.Dataset.Columns {
		if column.Usage.Reads > 0 {
			parts = append(parts, fmt.Sprintf(".%s %d", column.Name, column.Usage.Reads))
		}
	}
	for _, edge := range data.Dataset.Lineage.Edges {
		upstream = append(upstream, "from "+edge.From.Name)
	}
	slices.Sort(upstream)
	return strings.Join(slices.Concat(parts, []string{fmt.Sprint("unbounded ", data.Dataset.Usage.Partitions.UnboundedReads)}, upstream), ", ")
}

// watched returns the ages of a dataset's bounded reads, and whether any period is covered.
func (s *server) watched(source, name string, until time.Time) (ages []int, covered bool) {
	s.t.Helper()
	var data struct {
		Dataset struct {
			Usage struct {
				Partitions struct {
					Ages struct{ Nodes []struct{ Days int } }
				}
				Coverage struct{ Periods struct{ TotalCount int } }
			}
		}
	}
	s.query(`query ($source: String!, $name: String!, $until: Time!) { dataset(source: $source, name: $name) {
		usage(days: 3650, until: $until) { partitions { ages { nodes { days } } } coverage { periods { totalCount } } } } }`,
		object{"source": source, "name": name, "until": until}, &data)
	for _, age := range data.Dataset.Usage.Partitions.Ages.Nodes {
		ages = append(ages, age.Days)
	}
	return ages, data.Dataset.Usage.Coverage.Periods.TotalCount > 0
}

// requireNoSecret looks through every table of the record.
func (s *server) requireNoSecret() {
	s.t.Helper()
	conn, err := pgx.Connect(s.t.Context(), s.setting("HEADWATER_POSTGRES_URL"))
	require.NoError(s.t, err)
	defer conn.Close(s.t.Context())
	var all string
	require.NoError(s.t, conn.QueryRow(s.t.Context(), `SELECT string_agg(query_to_xml(format('SELECT t::text FROM %I t', tablename), true, true, '')::text, '')
		FROM pg_tables WHERE schemaname = 'public'`).Scan(&all))
	require.Contains(s.t, all, "FROM")
	require.NotContains(s.t, all, secret)
}

// writeLog writes a file that last changed some time ago, and gzips it if its name says so.
func writeLog(t *testing.T, path string, text []byte, age time.Duration) string {
	t.Helper()
	if strings.HasSuffix(path, ".gz") {
		var zipped bytes.Buffer
		writer := gzip.NewWriter(&zipped)
		_, err := writer.Write(text)
		require.NoError(t, err)
		require.NoError(t, writer.Close())
		text = zipped.Bytes()
	}
	require.NoError(t, os.WriteFile(path, text, 0o600))
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	return path
}

// ingestGrowing feeds a log as it might be met: cut off in the middle of lines, then whole, then rotated and gzipped.
func (s *server) ingestGrowing(kind, source string, text []byte, args ...string) (total logSummary) {
	s.t.Helper()
	dir := s.t.TempDir()
	live := filepath.Join(dir, "server.log")
	args = append(args, dir)
	const steps = 7
	for step := 1; step <= steps; step++ {
		// A time that is ahead keeps a file fresh, however slow the test is.
		age := -time.Hour
		if step == steps {
			age = time.Minute
		}
		writeLog(s.t, live, text[:len(text)*step/steps], age)
		summary := s.ingestLogs(kind, source, args...)
		require.Zero(s.t, summary.Unreadable)
		total.Executions, total.Failed = total.Executions+summary.Executions, total.Failed+summary.Failed
	}
	writeLog(s.t, live+".1.gz", text, time.Minute)
	writeLog(s.t, live, nil, 0)
	require.Equal(s.t, logSummary{}, s.ingestLogs(kind, source, args...), "after rotation")
	return total
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return text
}

func TestHistoryOfMySQL(t *testing.T) {
	t.Parallel()
	source := testenv.PrivateMySQL(t)
	const ddl = `CREATE TABLE orders (id int, total int, email text); CREATE TABLE daily (total int); CREATE TABLE idle (id int)`
	source.Database(t, "shop", ddl)
	// The server's own account must be able to write there.
	dir, err := os.MkdirTemp("", "headwater-logs") //nolint:usetesting // See above.
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	require.NoError(t, os.Chmod(dir, 0o777))
	source.Account(t, "bi")
	source.Run(t, fmt.Sprintf(`GRANT ALL ON shop.* TO bi; SET GLOBAL general_log_file = '%[1]s/general', slow_query_log_file = '%[1]s/slow',
		long_query_time = 0, general_log = 1, slow_query_log = 1`, dir))

	session, err := sql.Open("mysql", "bi:s3cr/t@tcp("+source.Address+")/information_schema")
	require.NoError(t, err)
	defer session.Close()
	session.SetMaxOpenConns(1)
	for _, statement := range []string{
		"USE shop",
		"SELECT total\nFROM orders # " + secret + "\nWHERE email = \"" + secret + "\"",
		"CREATE TEMPORARY TABLE paid AS SELECT total FROM orders WHERE email <> 'it\\'s " + secret + "'",
		"INSERT INTO daily SELECT sum(total) FROM paid",
	} {
		_, err := session.ExecContext(t.Context(), statement)
		require.NoError(t, err)
	}
	// The connection outlasts a rotation.
	for _, kind := range []string{"general", "slow"} {
		require.NoError(t, os.Rename(filepath.Join(dir, kind), filepath.Join(dir, kind+".1")))
	}
	source.Run(t, "FLUSH LOGS")
	_, err = session.ExecContext(t.Context(), "SELECT id FROM orders WHERE email = ? LIMIT ?", secret, 1)
	require.NoError(t, err)
	require.NoError(t, session.PingContext(t.Context()))
	source.Run(t, "DO SLEEP(1)") // MariaDB writes the time only once it has changed.
	source.Run(t, "SET GLOBAL general_log = 0, slow_query_log = 0")

	s := startHistoryServer(t)
	for _, kind := range []string{"general", "slow"} {
		s.declare(kind, "MYSQL", "shop", ddl)
		for _, name := range []string{kind + ".1", kind} {
			s.ingestGrowing("mysql-"+kind, kind, readFile(t, filepath.Join(dir, name)))
		}
		assert.Equal(t, "bi 3/0, .id 1, .total 2, .email 3, unbounded 3", s.usedBy(kind, "shop.orders", time.Now()), kind)
		assert.Equal(t, "bi 0/1, unbounded 0, from shop.orders", s.usedBy(kind, "shop.daily", time.Now()), kind)
		assert.Empty(t, s.usedBy(kind, "shop.paid", time.Now()), kind)
	}
	_, covered := s.watched("slow", "shop.idle", time.Now())
	assert.False(t, covered, "a slow log need not hold every read")
	s.requireNoSecret()
}

func TestASlowLogThatEndsInsideItsFirstEntryIsReadLater(t *testing.T) {
	t.Parallel()
	const text = "mysqld, Version: 8.4.2 (Source distribution). started with:\nTcp port: 3306  Unix socket: /tmp/mysql.sock\nTime Id Command Argument\n" +
		"# Time: 2025-03-04T09:34:52.000000Z\n# User@Host: bi[bi] @ localhost []  Id:     9\n# Query_time: 0.1\n" +
		"use shop;\nSET timestamp=1741080892;\nselect id from orders;\n"
	s := startHistoryServer(t)
	s.declare("shop", "MYSQL", "shop", "CREATE TABLE orders (id int)")
	path, written := filepath.Join(t.TempDir(), "slow.log"), []byte(nil)
	for line := range strings.Lines(text) {
		written = append(written, line...)
		assert.Zero(t, s.ingestLogs("mysql-slow", "shop", writeLog(t, path, written, -time.Hour)).Unreadable, line)
	}
	assert.Equal(t, 1, s.ingestLogs("mysql-slow", "shop", writeLog(t, path, written, time.Minute)).Executions)
}

// The lines are as MariaDB 10.11 writes them after FLUSH LOGS: without a time until the next second.
func TestHistoryOfMariaDBJustAfterARotation(t *testing.T) {
	t.Parallel()
	const text = "/usr/sbin/mariadbd, Version: 10.11.19-MariaDB-0+deb12u1 (Debian 12). started with:\n" +
		"Tcp port: 3306  Unix socket: /run/mysqld/mysqld.sock\nTime\t\t    Id Command\tArgument\n" +
		"\t\t    19 Connect\tbi@127.0.0.1 on shop using TCP/IP\n\t\t    19 Query\tselect id from orders where id=2\n" +
		"250304  9:34:52\t    19 Query\tanalyze select id from orders\n\t\t    19 Quit\t\n"
	s := startHistoryServer(t)
	s.declare("shop", "MYSQL", "shop", "CREATE TABLE orders (id int)")
	assert.Equal(t, 2, s.ingestGrowing("mysql-general", "shop", []byte(text), "--timezone", "UTC").Executions)
	assert.Equal(t, "bi 2/0, .id 2, unbounded 2", s.usedBy("shop", "shop.orders", loggedDay))
}
