package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/internal/expiry"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/postgres/pgexpiry"
	"github.com/headwater-catalog/headwater/internal/usage"
)

var (
	shortRuns    = ingest.Retention{Runs: 30 * usage.Day}
	shortHistory = ingest.Retention{Runs: 30 * usage.Day, History: 450 * usage.Day}
)

// sweep runs as two replicas would if both had claimed the tenant.
func (r *record) sweep(keep ingest.Retention, on int) {
	r.t.Helper()
	service := expiry.Service{Store: pgexpiry.New(r.db), Tasks: r.Service, Keep: keep}
	var replicas errgroup.Group
	for range 2 {
		replicas.Go(func() error { return service.Sweep(r.t.Context(), tenant, day(on)) })
	}
	require.NoError(r.t, replicas.Wait())
}

func (r *record) send(runs ...run) {
	r.t.Helper()
	failures, err := r.RecordEvents(r.t.Context(), tenant, lo.Map(runs, func(e run, _ int) openlineage.Event { return e.event(r.t) }))
	require.NoError(r.t, err)
	require.Empty(r.t, lo.Compact(failures))
}

func (r *record) count(from string) (rows int) {
	r.t.Helper()
	require.NoError(r.t, r.db.Pool().QueryRow(r.t.Context(), "SELECT count(*) FROM "+from).Scan(&rows))
	return rows
}

func (r *record) hold(name string) {
	id := datasetID(name)
	r.exec(fmt.Sprintf(`INSERT INTO legal_holds VALUES ('%s', '%x', 'matter', '', '', now())`, tenant, id[:]))
}

// completed is a run that read one dataset and wrote another.
func completed(job string, on int, from, to string) run {
	return run{Job: job, ID: fmt.Sprint(job, on), Type: "COMPLETE", Day: on, Inputs: []string{from}, Outputs: []string{to}}
}

// live reports the days from one up to another, in which a warehouse does all that adds rows without growing.
func (r *record) live(from, to int) {
	var runs []run
	var logs []usage.Batch
	for on := from; on < to; on++ {
		child := completed("weekly", on, lo.Ternary(on%7 < 5, "weekday", "weekend"), "report")
		child.Parent = fmt.Sprint("parent", on)
		runs = append(runs, completed("steady", on, "a", "b"), child, run{Job: "declared", Day: on, Inputs: []string{"c"}, Outputs: []string{"d"}})

		log := logged(on, "INSERT INTO y (x) SELECT x FROM x", fmt.Sprintf("SELECT x AS adhoc%d FROM y", on))
		log.Covers = []usage.Period{{From: day(on), To: day(on + 1)}}
		logs = append(logs, log)
	}
	r.send(runs...)
	r.log(logs...)
	r.send(completed("reshaping", from, "a", fmt.Sprintf("wide columns=id,c%d", from)))
}

func TestRowsLevelOffOverYearsOfDailyRuns(t *testing.T) {
	t.Parallel()
	const month, year = 28, 13 * 28
	r := newRecord(t)
	// The queues are emptied by work that does not run here.
	rows, _ := r.db.Pool().Query(t.Context(), `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('outbox', 'change_inbox', 'audit_inbox')`)
	tables := lo.Must(pgx.CollectRows(rows, pgx.RowTo[string]))

	var sizes []map[string]int
	for on := month; on <= 4*year; on += month {
		r.live(on-month, on)
		current := r.show("current", "datasets", "statements", "tasks")
		r.sweep(shortHistory, on)
		require.Equal(t, current, r.show("current", "datasets", "statements", "tasks"))
		if on%year == 0 {
			sizes = append(sizes, lo.Associate(tables, func(table string) (string, int) { return table, r.count(table) }))
		}
	}

	assert.Equal(t, sizes[1], sizes[2])
	assert.Equal(t, sizes[1], sizes[3])
	for table := range strings.FieldsSeq("claims definitions edges usage_days logged_statements logged_mentions schema_versions schemas") {
		assert.Less(t, sizes[0][table], sizes[1][table], "%s had not filled up after a year", table)
	}
	assert.Less(t, sizes[3]["runs"], 70)
	assert.Contains(t, r.show("edges"), "a -> b by steady [0,)", "a current edge keeps its start")
}

// randomRuns returns the events of one day. Jobs change their inputs, fail, never end, pause, and share parents.
func randomRuns(random *rand.Rand, on int) (events []run) {
	for _, job := range []string{"j", "k"} {
		if random.IntN(3) == 0 || job == "k" && on > 300 && on < 800 {
			continue
		}
		pick := func(names ...string) []string { return []string{names[random.IntN(1+random.IntN(len(names)))]} }
		start := run{Job: job, ID: fmt.Sprint(job, on), Type: "START", Day: on, Inputs: pick("a", "b", "c"), Outputs: pick("x", "y", "z")}
		end := start
		end.Type, end.Day, end.Inputs = pick("COMPLETE", "COMPLETE", "FAIL", "RUNNING")[0], on+random.IntN(3), pick("a", "b")
		if random.IntN(3) == 0 {
			end.Parent = fmt.Sprint("parent", on/25)
		}
		events = append(events, start, end)
	}
	if random.IntN(4) == 0 {
		events = append(events, run{Job: "declared", Day: on, Inputs: []string{lo.Ternary(random.IntN(3) == 0, "a", "b")}, Outputs: []string{"w"}})
	}
	return events
}

func TestAPurgedRecordGoesOnAsOneThatKeptAll(t *testing.T) {
	t.Parallel()
	whole, folded, short := newRecord(t), newRecord(t), newRecord(t)
	all := []*record{whole, folded, short}
	agree := func(when any) {
		require.Equal(t, whole.show("edges", "tasks"), folded.show("edges", "tasks"), when)
		require.Equal(t, whole.show("current", "statements", "tasks"), short.show("current", "statements", "tasks"), when)
	}

	random := rand.New(rand.NewPCG(1, 2))
	var sent, late []run
	for on := 100; on <= 1500; on += 100 {
		// Some runs arrive months late, and parts of earlier ones arrive again.
		events := append(lo.Times(min(20, len(sent)), func(int) run { return sent[random.IntN(len(sent))] }), late...)
		late = nil
		for today := on - 100; today < on; today += 5 {
			if runs := randomRuns(random, today); random.IntN(8) == 0 {
				late = append(late, runs...)
			} else {
				events = append(events, runs...)
			}
		}
		sent = append(sent, lo.Filter(events, func(e run, _ int) bool { return e.ID != "" })...)
		for _, r := range all {
			r.send(events...)
		}
		agree(on)
		folded.sweep(shortRuns, on)
		short.sweep(shortHistory, on)
		agree(on)
	}
	assert.Less(t, folded.count("runs"), whole.count("runs")/3)
	assert.Less(t, folded.count("claims"), whole.count("claims"))
	assert.Less(t, short.count("edges"), whole.count("edges"))

	// An alias has all of a task's edges derived again, which is also what shows that they still follow from its claims.
	before := short.show("edges")
	for _, r := range all {
		lo.Must(r.AddDatasetAlias(t.Context(), tenant, datasetID("x"), ref("y")))
	}
	assert.Equal(t, whole.show("current"), short.show("current"))
	assert.Zero(t, short.count("edges JOIN datasets d ON d.id = to_id WHERE d.merged"))
	for _, r := range all {
		lo.Must(r.RemoveDatasetAlias(t.Context(), tenant, datasetID("x"), ref("y")))
	}
	agree("without it")
	assert.Equal(t, before, short.show("edges"))
}

func TestAPurgeLeavesWhatIsInForceToLapseOnItsDay(t *testing.T) {
	r := newRecord(t)
	stream := run{Job: "j", ID: "stream", Type: "START", Day: 2, Inputs: []string{"topic"}, Outputs: []string{"b"}}
	r.send(completed("j", 0, "a", "yearly"), completed("j", 1, "a", "b"), stream, completed("j", 3, "a", "b"), completed("j", 399, "a", "b"))
	r.sweep(shortRuns, 5000)
	assert.Equal(t, "run j0 COMPLETED\nrun j399 COMPLETED\nrun stream RUNNING", r.show("runs"), "the wall clock counts for nothing")
	assert.Contains(t, r.show("edges"), "a -> yearly by j [0,)")

	r.send(run{Job: "j", ID: "stream", Type: "COMPLETE", Day: 400})
	assert.Contains(t, r.show("edges"), "a -> yearly by j [0,400)")
	assert.Equal(t, "topic -> b by j incomplete", r.show("current"), "the end of a long run finds its start")

	r.send(completed("j", 2000, "a", "b"))
	r.sweep(shortHistory, 5000)
	assert.Equal(t, "run j2000 COMPLETED", r.show("runs"))
	assert.Contains(t, r.show("edges"), "a -> yearly by j [0,400)", "labels still come through the last time that an edge held")
}

func TestAPartOfAPurgedRunChangesNothingButAnUnseenRunCounts(t *testing.T) {
	r := newRecord(t)
	r.send(completed("j", 0, "a", "b"), completed("j", 500, "c", "b"), completed("j", 600, "d", "b"), completed("j", 700, "e", "b"))
	r.sweep(shortRuns, 700)
	before := r.show("edges", "runs")

	for _, on := range []int{0, 500, 600} {
		r.send(run{Job: "j", ID: fmt.Sprint("j", on), Type: "START", Day: on, Inputs: []string{"a"}, Outputs: []string{"other"}})
	}
	assert.Equal(t, before, r.show("edges", "runs"))

	rerun := completed("j", 701, "f", "b")
	rerun.ID = "j500"
	r.send(completed("j", 550, "a", "rare"), rerun)
	assert.Equal(t, "a -> rare by j incomplete\nf -> b by j incomplete", r.show("current"))
}

func TestALegalHoldKeepsTheHistoryOfItsDatasets(t *testing.T) {
	r := newRecord(t)
	for on := 0; on <= 2000; on += 500 {
		r.send(completed("held", on, "a", fmt.Sprintf("evidence columns=c%d", on)), completed("free", on, "a", fmt.Sprintf("b columns=d%d", on)))
		r.log(logged(on, fmt.Sprintf("SELECT 1 AS n%d FROM evidence", on), fmt.Sprintf("SELECT 1 AS n%d FROM b", on)))
	}
	r.hold("evidence")
	r.hold("shop.public.evidence")
	r.exec(fmt.Sprintf(`INSERT INTO feed_positions SELECT tenant, id, 'old.log', '', '%s' FROM feeds`, day(0).Format(time.RFC3339)))
	sizes := func() []int {
		return lo.Map(strings.Fields("runs schema_versions usage_days logged_statements feed_positions"), func(table string, _ int) int { return r.count(table) })
	}

	r.sweep(shortHistory, 2000)
	assert.Equal(t, []int{5 + 1, 5 + 2, 5 + 1, 5 + 1, 1}, sizes())

	r.exec("DELETE FROM legal_holds")
	r.sweep(shortHistory, 2000)
	assert.Equal(t, []int{2, 4, 2, 2, 0}, sizes())
}

func TestUsageThatIsGoneIsNotCoveredAndOutlastsTheValuationsWindow(t *testing.T) {
	r := newRecord(t)
	first, last := logged(0, "SELECT x FROM a"), logged(1000, "SELECT x FROM a")
	last.Covers = []usage.Period{{From: day(0), To: day(1001)}}
	r.log(first, logged(300, "SELECT x FROM a"), last)
	r.exec(fmt.Sprintf(`INSERT INTO value_settings VALUES ('%s', '{"windowDays": 800}')`, tenant))

	r.sweep(shortHistory, 1000)

	assert.Equal(t, 2, r.count("usage_days"))
	assert.Equal(t, 1, r.count(`feeds WHERE day((coverage -> 0 ->> 'from')::timestamptz) = '200'`))
}

func TestASchemaStaysWhileAWitnessHasItOrOnceItIsGivenAgain(t *testing.T) {
	r := newRecord(t)
	columns := []ingest.ColumnInput{{Name: "believed"}}
	lo.Must(r.UpsertDatasets(t.Context(), tenant, []ingest.DatasetInput{{Source: "db", Platform: "mysql", Name: "b", Columns: &columns}}))
	for on, column := range []string{"gone", "back", "outranked"} {
		r.send(completed("j", on, "a", "b columns="+column))
	}

	r.sweep(shortHistory, 10)
	assert.Equal(t, 4, r.count("schemas"))
	r.send(completed("k", 0, "a", "c columns=back"))
	assert.Equal(t, 1, r.count("unused_schemas"))
	r.sweep(shortHistory, 11)

	assert.Equal(t, 3, r.count("schemas"))
	assert.Zero(t, r.count(`schemas WHERE columns -> 0 ->> 'name' = 'gone'`))
}

func TestAPurgeThatFailsHoldsUpNoOtherTaskAndGoesOnWithTheNextSweep(t *testing.T) {
	t.Parallel()
	r := newRecord(t)
	r.send(lo.Times(1100, func(on int) run { return completed("long", on, "a", "b") })...)
	for _, job := range []string{"c", "d", "e", "f"} {
		r.send(completed(job, 0, "a", job), completed(job, 1100, "a", job))
	}
	r.exec(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF (SELECT count(*) FROM gone) > 1 AND (SELECT count(*) FROM gone) < 1000 THEN RAISE 'refused'; END IF;
			RETURN NULL;
		END $$;
		CREATE TRIGGER second_batch AFTER DELETE ON runs REFERENCING OLD TABLE AS gone EXECUTE FUNCTION refuse()`)

	require.ErrorContains(t, r.Purge(t.Context(), tenant, shortRuns, day(1100)), "refused")
	assert.Equal(t, 100+4, r.count("runs"))

	r.exec(`DROP TRIGGER second_batch ON runs`)
	r.sweep(shortRuns, 1101)
	assert.Equal(t, 31+4, r.count("runs"))
}

func TestABacklogIsPurgedInBatches(t *testing.T) {
	t.Parallel()
	r := newRecord(t)
	r.send(lo.Times(2500, func(on int) run { return completed("j", on, "a", "b") })...)

	r.sweep(shortRuns, 2500)

	assert.Equal(t, 31, r.count("runs"))
	assert.Equal(t, 1, r.count("claims WHERE folded"))
	assert.Equal(t, 403, r.count("claims"))
	assert.Equal(t, "a -> b by j [0,) incomplete", r.show("edges"))
}
