package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// logged is a batch of one connection's statements on one day.
func logged(on int, statements ...string) usage.Batch {
	batch := usage.Batch{Source: "db", Feed: "log", Dialect: "postgres", Database: "shop"}
	for _, sql := range statements {
		batch.Executions = append(batch.Executions, usage.Execution{At: day(on), Connection: "1", SQL: sql})
	}
	return batch
}

func (r *record) log(batches ...usage.Batch) []usage.Receipt {
	r.t.Helper()
	receipts, err := r.RecordUsage(r.t.Context(), tenant, batches...)
	require.NoError(r.t, err)
	return receipts
}

func (r *record) script(on int, task, sql string) {
	r.t.Helper()
	_, err := r.SubmitSQL(r.t.Context(), tenant, ingest.Script{Source: "db", Dialect: "postgres", Database: "shop.public", Task: task, SQL: sql, At: day(on)})
	require.NoError(r.t, err)
	r.resolve()
}

func (r *record) short(views ...string) string {
	return strings.ReplaceAll(r.show(views...), "shop.public.", "")
}

func TestAnOldLogRevivesNothingAndReplacesNothing(t *testing.T) {
	r := newRecord(t)
	r.script(5, "pipeline", "DROP TABLE old; INSERT INTO b (x) SELECT x FROM a")
	r.log(logged(1, "CREATE TABLE old AS SELECT x FROM a"), logged(9, "INSERT INTO b (x) SELECT y FROM a"))
	assert.Contains(t, r.short("datasets"), "old TABLE REMOVED")
	assert.Equal(t, "a -> b by log/log/b [9,) y>x\na -> b by pipeline [5,) x>x\na -> old by log/log/old [1,) x>x", r.short("edges"))
}

func TestLoggedEdgesLapseInAnyOrder(t *testing.T) {
	const copying = "INSERT INTO b (x) SELECT x FROM a"
	batches := []usage.Batch{logged(1, copying), logged(3, copying), logged(500, "SELECT 1"), logged(600, copying), logged(2, copying)}
	for _, order := range [][]int{{0, 1, 2, 3, 4}, {3, 2, 1, 4, 0}, {2, 4, 0, 1, 3}} {
		r := newRecord(t)
		for _, i := range order {
			r.log(batches[i])
		}
		assert.Equal(t, "a -> b by log/log/b [1,403) x>x\na -> b by log/log/b [600,) x>x", r.short("edges"), order)
		r.log(logged(1001, "SELECT 1"))
		assert.Empty(t, r.show("current"), order)
	}
}

func TestLoggedWritesAreResolvedWhenSchemasArrive(t *testing.T) {
	r := newRecord(t)
	r.log(logged(1, "SET search_path = mart, public", "CREATE TEMP TABLE t AS SELECT * FROM a", "INSERT INTO public.b SELECT * FROM t"))
	r.script(2, "ddl", "CREATE TABLE a (x int); CREATE TABLE b (y int)")
	assert.Equal(t, "a -> b by log/log/b x>y", r.short("current"))
}

func TestALoggedViewHasOnlyItsLastDefinition(t *testing.T) {
	r := newRecord(t)
	r.log(logged(2, "CREATE OR REPLACE VIEW v AS SELECT x FROM b"))
	r.log(logged(1, "CREATE VIEW v AS SELECT x FROM a"))
	assert.Equal(t, "a -> v by log/log/v [1,2) x>x\nb -> v by log/log/v [2,) x>x", r.short("edges"))
}

func TestTemporaryTablesEndWithTheirDropOrConnection(t *testing.T) {
	r := newRecord(t)
	r.log(logged(1, "CREATE TEMP TABLE t (x int)", "INSERT INTO t SELECT x FROM a", "ALTER TABLE t RENAME TO u"))
	r.log(logged(1, "INSERT INTO b (x) SELECT x FROM u", "DROP TABLE u", "INSERT INTO c (x) SELECT x FROM u", "SELECT x INTO TEMP w FROM a"))
	reopened := logged(1, "INSERT INTO d (x) SELECT x FROM w")
	reopened.Executions[0].Opens = true
	r.log(reopened)
	assert.Equal(t, "a -> b by log/log/b x>x\nu -> c by log/log/c x>x\nw -> d by log/log/d x>x", r.short("current"))
}

func TestRepeatsAreResolvedAndStoredOnce(t *testing.T) {
	r := newRecord(t)
	resolved := 0
	for i := range 20 {
		list := strings.Repeat("1, ", i)
		resolved += r.log(logged(1,
			fmt.Sprintf("INSERT INTO b (x) SELECT x FROM a WHERE y IN (%s%d)", list, i),
			fmt.Sprintf("INSERT INTO a VALUES %s(NULL, '%d')", strings.Repeat("(1, 'x'), ", i), i),
			fmt.Sprintf("UPDATE a SET x = x + 1 WHERE y = %d", i),
		))[0].Resolved
	}
	assert.Equal(t, 3, resolved)
	assert.Equal(t, "1 statements, 1 edges, 1 flows, 1 open claims", r.show("size"))
}

// used returns each dataset's reads, writes, unbounded and uncertain reads, and the reads of its columns.
func (r *record) used() string {
	r.t.Helper()
	var used string
	require.NoError(r.t, r.db.Pool().QueryRow(r.t.Context(), `
		SELECT coalesce(string_agg(format('%s r%s w%s unbounded %s uncertain %s %s', d.name, reads, writes, unbounded, uncertain, columns), E'\n' ORDER BY d.name), '')
		FROM usage_days u JOIN names n ON n.id = u.name_id JOIN datasets d ON d.id = n.dataset_id`).Scan(&used))
	return strings.NewReplacer("shop.public.", "", `"`, "").Replace(used)
}

func TestAReadOfAViewCountsForWhatIsBehindIt(t *testing.T) {
	const ddl = `CREATE TABLE orders (id int, total int, note text, paid bool, day date) PARTITION BY RANGE (day);
		CREATE VIEW paid AS SELECT id, total, note FROM orders WHERE paid;
		CREATE VIEW doubled AS SELECT id, total * 2 AS amount FROM paid;
		CREATE VIEW guessed AS SELECT * FROM unknown;
		CREATE MATERIALIZED VIEW kept AS SELECT id FROM orders;
		CREATE VIEW hen AS SELECT x FROM egg; CREATE VIEW egg AS SELECT x FROM hen`
	for sql, want := range map[string][]string{
		"SELECT amount FROM doubled": {
			"doubled r1 w0 unbounded 1 uncertain 0 {amount: 1}",
			"orders r1 w0 unbounded 1 uncertain 0 {paid: 1, total: 1}",
			"paid r1 w0 unbounded 1 uncertain 0 {total: 1}",
		},
		"SELECT d.amount, p.note FROM doubled d, paid p, orders o WHERE o.day = '2020-01-01'": {
			"doubled r1 w0 unbounded 1 uncertain 0 {amount: 1}",
			"orders r1 w0 unbounded 1 uncertain 0 {day: 1, note: 1, paid: 1, total: 1}",
			"paid r1 w0 unbounded 1 uncertain 0 {note: 1, total: 1}",
		},
		"SELECT count(*) FROM guessed": {"guessed r1 w0 unbounded 1 uncertain 0 {}", "unknown r1 w0 unbounded 1 uncertain 1 {}"},
		"SELECT id FROM kept":          {"kept r1 w0 unbounded 1 uncertain 0 {id: 1}"},
		"SELECT x FROM hen":            {"egg r1 w0 unbounded 1 uncertain 0 {x: 1}", "hen r1 w0 unbounded 1 uncertain 0 {x: 1}"},
	} {
		r := newRecord(t)
		r.script(0, "ddl", ddl)
		r.log(logged(1, sql))
		assert.Equal(t, strings.Join(want, "\n"), r.used(), sql)
	}

	r := newRecord(t)
	r.script(0, "ddl", ddl)
	r.log(usage.Batch{Source: "db", Feed: "counts", Accesses: []usage.Access{{At: day(1), Dataset: "shop.public.paid", Reads: 5, Writes: 2}}})
	assert.Equal(t, "orders r5 w0 unbounded 5 uncertain 5 {paid: 5}\npaid r5 w2 unbounded 5 uncertain 5 {}", r.used())
}

func TestQualityRulesAreNoUseOfTheirTables(t *testing.T) {
	r := newRecord(t)
	r.script(0, "ddl", "CREATE TABLE orders (id int); CREATE TABLE buyers (id int)")
	r.log(logged(1,
		`SELECT COUNT(*) AS a0, COUNT(*) FILTER (WHERE (headwater_scan."id" IS NULL)) AS a1 FROM "public"."orders" AS headwater_scan`,
		`SELECT COUNT(*) AS a0 FROM (SELECT id FROM orders EXCEPT SELECT id FROM buyers) AS headwater_scan`,
		`SELECT id AS headwater_scanned FROM buyers`))
	assert.Equal(t, "buyers r1 w0 unbounded 1 uncertain 0 {id: 1}", r.used())
}

func TestBatchesOfOneWriteCountAsTheyWouldApart(t *testing.T) {
	batch := func(id, sql string, moves ...usage.Move) usage.Batch {
		b := logged(1, sql)
		b.ID, b.Moves = id, moves
		return b
	}
	const read = "SELECT x FROM a"
	faulty := batch("3", read)
	faulty.Executions = append(faulty.Executions, usage.Execution{SQL: read})
	batches := []usage.Batch{
		batch("1", "CREATE TEMP TABLE t AS "+read), batch("1", read), batch("2", "INSERT INTO b (x) SELECT x FROM t"), faulty,
		batch("", read, usage.Move{Key: "k", To: "1"}), batch("", read, usage.Move{Key: "k", To: "1"}),
		batch("", read, usage.Move{Key: "k", From: "1", To: "2"}),
	}
	together, apart := newRecord(t), newRecord(t)
	_, err := together.RecordUsage(t.Context(), tenant, batches[0], batches[6])
	require.ErrorContains(t, err, "not where this batch starts", "and it must leave no id behind")

	for i, receipt := range together.log(batches...) {
		alone := apart.log(batches[i])[0]
		assert.Equal(t, alone.Repeated, receipt.Repeated, i)
		assert.Equal(t, alone.Rejections, receipt.Rejections, i)
	}
	for _, r := range []*record{together, apart} {
		assert.Equal(t, "a r4 w0 unbounded 4 uncertain 0 {x: 4}\nb r0 w1 unbounded 0 uncertain 0 {}", r.used())
		assert.Equal(t, "a -> b by log/log/b x>x", r.short("current"))
	}
}
