package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

// estate is a server, and a PostgreSQL source whose log it reads.
type estate struct {
	*server

	source *loggingPostgres
	etl    *pgx.Conn
	log    string
	marks  int
}

func daysBack(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }

func TestAssetManagement(t *testing.T) {
	t.Parallel()
	secrets, p := t.TempDir(), startLoggingPostgres(t)
	e := &estate{
		server: startHistoryServer(t, "--allow-secrets", secrets), source: p,
		etl: p.connect(p.urlOf("etl", "shop")), log: filepath.Join(t.TempDir(), "server.log"),
	}
	p.run(e.etl, `CREATE USER app PASSWORD 'app'; CREATE SCHEMA old; GRANT USAGE ON SCHEMA old TO app;
		CREATE TABLE staging (id int, total int); CREATE TABLE sales (total int); CREATE TABLE idle (id int);
		CREATE TABLE old.clicks (id serial PRIMARY KEY, page text); CREATE INDEX ON old.clicks (page);
		CREATE TABLE old.pages (page text, clicks int); CREATE VIEW old.top_pages AS SELECT page FROM old.pages WHERE clicks > 10;
		GRANT SELECT ON old.clicks, old.top_pages TO app; GRANT UPDATE (clicks) ON old.pages TO app;
		CREATE TABLE events (day date, id int) PARTITION BY RANGE (day)`)
	for _, back := range []int{300, 200, 100} {
		p.run(e.etl, fmt.Sprintf("CREATE TABLE events_%d PARTITION OF events FOR VALUES FROM ('%s') TO ('%s'); INSERT INTO events VALUES ('%[2]s', 1)",
			back, daysBack(back), daysBack(back-100)))
	}
	e.collect()
	e.coverPast("shop")

	bi := p.connect(p.urlOf("bi", "shop"))
	p.run(e.etl, "SELECT 1", "INSERT INTO sales SELECT total FROM staging",
		"INSERT INTO old.clicks (page) SELECT md5((n % 50)::text) FROM generate_series(1, 2000) n",
		"INSERT INTO old.pages SELECT page, count(*) FROM old.clicks GROUP BY page")
	for range 300 {
		p.run(bi, "SELECT sum(total) FROM sales")
	}
	furthest := "SELECT id FROM events WHERE day >= '" + daysBack(120) + "'"
	p.run(bi, "SELECT id FROM events WHERE day >= '"+daysBack(7)+"'", furthest)
	e.readLog()

	t.Log("a tree is imported, and a team is split and that undone")
	e.importTree()
	e.mustCLI("owners", "rule", "set", "shop", "--source", "shop", "--database", "shop", "--owner", "platform", "--gives-rights")
	e.splitAndUndo("platform", "*pages", 2, func() {})
	owner := e.addUser("ana", fmt.Sprintf("roles: VIEWER, owners: %q", e.text(`{ owner(name: "ana") { id } }`, "owner.id")))

	t.Log("an unread feeder of a busy table scores high and is no candidate, and a dead chain is found")
	feeder := e.valueOf("shop", "shop.public.staging")
	assert.Equal(t, "FEEDS HIGH", feeder.Use+" "+feeder.Band)
	assert.ElementsMatch(t, []string{"UNREAD_TABLE shop.public.idle", "DEAD_CHAIN shop.old.clicks shop.old.pages shop.old.top_pages"}, e.candidates())

	t.Log("advice matches the oldest partition that was really read")
	advice := e.adviceOf("shop", "shop.public.events")
	assert.InDelta(t, 120, advice.FurthestRead.Days, 1) // Midnight may have passed.
	scanned := e.ask("EXPLAIN (FORMAT JSON) " + furthest)
	assert.Contains(t, scanned, `"events_200"`)
	assert.NotContains(t, scanned, `"events_300"`)
	assert.Equal(t, 1, advice.ExpiredPartitions, "only events_300 may go")
	e.acceptAdvice("shop", "shop.public.events")
	assert.Contains(t, e.candidates(), "EXPIRED_PARTITIONS shop.public.events")

	t.Log("clean-up is off until an admin switches it on")
	assert.Contains(t, e.cli("cleanup", "propose", "shop.public.idle").stderr, "has no connection for CLEAN_UP")
	connect := func() {
		e.query(`mutation ($address: AddressInput!) { setConnection(input: {source: "shop", use: CLEAN_UP, address: $address}) { __typename } }`,
			object{"address": secretAddress(t, secrets, p.urlOf("etl", "shop"))}, nil)
	}
	connect()

	t.Log("a plan is stopped by a new reader")
	stopped := e.cleanUp("propose", "shop.public.idle")
	e.query(`mutation { removeConnection(input: {source: "shop", use: CLEAN_UP}) { __typename } }`, nil, nil)
	owner.cleanUp("approve", stopped.ID, "--wait", "0") // It waits for the connection.
	p.run(bi, "SELECT id FROM idle")
	e.readLog()
	e.until("the plan has ended", func() bool { stopped = e.cleanUp("show", stopped.ID); return stopped.State == "STOPPED" })
	connect()
	assert.Contains(t, stopped.Obstacles[0].Message, "shop.public.idle was read on")
	p.run(bi, "SELECT id FROM idle")

	t.Log("another is approved, quarantined, and restored with identical rows and grants")
	chain := []string{"shop.old.clicks", "shop.old.pages", "shop.old.top_pages"}
	before := e.describeOld()
	plan := e.cleanUp(append([]string{"propose"}, chain...)...)
	assert.Positive(t, plan.Bytes)
	assert.NotEmpty(t, plan.Tasks)
	for _, other := range []*server{e.server, e.addUser("bystander", "roles: VIEWER")} {
		assert.Contains(t, other.cli("cleanup", "approve", plan.ID).stderr, "only the owners of a plan's datasets can approve it")
	}
	require.EqualValues(t, "QUARANTINED", owner.cleanUp("approve", plan.ID).State)
	app := p.connect(p.urlOf("app", "shop"))
	_, err := app.Exec(t.Context(), "SELECT FROM old.clicks")
	assert.ErrorContains(t, err, "does not exist")
	_, err = app.Exec(t.Context(), "SELECT FROM "+plan.Items[0].Place+".clicks")
	assert.ErrorContains(t, err, "permission denied")
	assert.Equal(t, "QUARANTINED", e.text(`{ dataset(name: "shop.old.clicks") { lifecycle { stage } } }`, "dataset.lifecycle.stage"))
	e.collect()
	require.EqualValues(t, "RESTORED", owner.cleanUp("restore", plan.ID).State)
	assert.Equal(t, before, e.describeOld())

	t.Log("it is quarantined again by a server that is killed halfway, and purged, as are the expired partitions")
	e.collect()
	e.readLog()
	plans := []client.CleanUp{
		e.cleanUp(append([]string{"propose", "--grace", "1s"}, chain...)...),
		e.cleanUp("propose", "--grace", "1s", "--expired-partitions", "shop.public.events"),
	}
	require.EqualValues(t, "QUARANTINED", owner.cleanUp("approve", plans[1].ID).State)
	e.killHalfway(owner, plans[0].ID, "old.pages")
	e.readLog()
	for _, plan := range plans {
		e.until("the plan has ended", func() bool { plan = e.cleanUp("show", plan.ID); return plan.PurgeAt == nil })
		require.EqualValues(t, "PURGED", plan.State, plan.Obstacles)
	}
	assert.Equal(t, "events events_100 events_200 idle sales staging",
		e.ask(`SELECT string_agg(table_name, ' ' ORDER BY table_name) FROM information_schema.tables WHERE table_schema NOT IN ('pg_catalog', 'information_schema')`))
	var freed struct{ StorageFreed []struct{ Bytes int64 } }
	e.query(`{ storageFreed { bytes } }`, nil, &freed)
	assert.Equal(t, plans[0].Bytes+plans[1].Bytes, lo.SumBy(freed.StorageFreed, func(day struct{ Bytes int64 }) int64 { return day.Bytes }))

	e.collect()
	e.readLog()
	e.settle()
	assert.JSONEq(t, `{"search": {"totalCount": 0}}`,
		string(e.query(`{ search(query: "headwater_quarantine", filter: {presences: [PRESENT, REFERENCED, REMOVED]}) { totalCount } }`, nil, nil).Data))
}

// killHalfway approves a plan, and kills the server while a lock keeps one of its later tables from moving.
func (e *estate) killHalfway(approver *server, plan, table string) {
	e.t.Helper()
	locker := e.source.connect(e.source.urlOf("etl", "shop") + "&log_statement=none")
	e.source.run(locker, "BEGIN", "LOCK "+table+" IN ACCESS SHARE MODE")
	approver.cleanUp("approve", plan, "--wait", "0")
	e.until("one table is aside, and the next is moving", func() bool {
		return lo.Every(
			lo.Map(e.cleanUp("show", plan).Items, func(item client.CleanUpItem, _ int) string { return string(item.State) }),
			[]string{"QUARANTINED", "MOVING"})
	})
	e.signal(syscall.SIGKILL)
	e.source.run(locker, "ROLLBACK")
	e.start()
	e.until("the plan is taken over", func() bool { return e.cleanUp("show", plan).State != "QUARANTINING" })
}

func (e *estate) collect() {
	e.t.Helper()
	e.mustCLI("collect", "postgres", "--source", "shop", "--url", e.source.urlOf("bi", "shop"))
}

// readLog returns once all that has run in the source is counted.
func (e *estate) readLog() {
	e.t.Helper()
	e.marks++
	mark := fmt.Sprintf("SELECT 'mark %d'", e.marks)
	e.source.run(e.etl, mark)
	var text []byte
	e.until("the log is written", func() bool {
		text = e.source.logs(e.server)["postgres"]
		return strings.Contains(string(text), mark) && strings.HasSuffix(string(text), "\n")
	})
	e.ingestLogs("postgres", "shop", "--timezone", "Asia/Tokyo", "--prefix", "%m [%c] %q%u@%d ", writeLog(e.t, e.log, text, time.Minute))
}

func (e *estate) ask(query string) (text string) {
	e.t.Helper()
	conn := e.source.connect(e.source.urlOf("etl", "shop") + "&log_statement=none")
	require.NoError(e.t, conn.QueryRow(e.t.Context(), query).Scan(&text))
	return text
}

// describeOld returns the rows, grants and indexes of the schema old. The log does not see it, or it would be a reader.
func (e *estate) describeOld() string {
	return e.ask(`SELECT concat_ws(E'\n',
		(SELECT md5(array_agg(c ORDER BY id)::text) FROM old.clicks c), (SELECT md5(array_agg(p ORDER BY page)::text) FROM old.pages p),
		(SELECT count(*) FROM old.top_pages), (SELECT array_agg(indexdef ORDER BY indexname) FROM pg_indexes WHERE schemaname = 'old'),
		(SELECT array_agg(concat(relname, relacl, attname, attacl) ORDER BY relname, attnum) FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
			WHERE relnamespace = 'old'::regnamespace))`)
}

func (s *server) cleanUp(args ...string) (plan client.CleanUp) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(s.mustCLI(append(append([]string{"cleanup"}, args...), "--format", "json")...)), &plan))
	return plan
}

func (s *server) candidates() []string {
	s.t.Helper()
	var found struct{ Candidates []client.CleanUpCandidate }
	require.NoError(s.t, json.Unmarshal([]byte(s.mustCLI("cleanup", "candidates", "--format", "json")), &found))
	return lo.Map(found.Candidates, func(c client.CleanUpCandidate, _ int) string {
		return string(c.Kind) + " " + strings.Join(lo.Map(c.Datasets, func(d client.Dataset, _ int) string { return d.Name }), " ")
	})
}
