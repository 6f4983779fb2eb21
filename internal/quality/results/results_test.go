package results_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
)

const tenant catalog.Tenant = "acme"

var start = time.Now().Add(-24 * time.Hour).Truncate(time.Hour)

type record struct {
	t       *testing.T
	db      *postgres.DB
	store   *pgquality.Store
	service *results.Service
}

func newRecord(t *testing.T) record {
	t.Helper()
	t.Parallel()
	db := pgtest.Open(t)
	return record{t, db, pgquality.New(db), results.New(pgquality.New(db))}
}

func (r record) table(name string) catalog.DatasetID {
	r.t.Helper()
	_, err := ingest.New(pgingest.New(r.db), ingest.Options{}).UpsertDatasets(r.t.Context(), tenant,
		[]ingest.DatasetInput{{Source: "lake", Platform: "hive", Name: name}})
	require.NoError(r.t, err)
	return catalog.NewDatasetID(tenant, "lake", name)
}

func result(dataset catalog.DatasetID, rule string, minute int, verdict quality.Verdict) results.Reported {
	return results.Reported{
		Rule:   quality.Rule{Dataset: dataset, Name: rule},
		Result: quality.Result{At: start.Add(time.Duration(minute) * time.Minute), Verdict: verdict},
	}
}

func (r record) report(all ...results.Reported) {
	r.t.Helper()
	assert.NoError(r.t, r.service.Report(r.t.Context(), tenant, all))
}

func (r record) lines(query string, args ...any) (lines []string) {
	r.t.Helper()
	require.NoError(r.t, r.db.Transact(r.t.Context(), tenant, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(r.t.Context(), query, args...)
		lines, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	}))
	return lines
}

// incidents gives each as the minutes that it lasted, and its rules.
func (r record) incidents(dataset catalog.DatasetID) []string {
	return r.lines(`
		SELECT format('%s-%s %s', extract(epoch FROM opened_at - $2)::int / 60, extract(epoch FROM closed_at - $2)::int / 60, string_agg(r.name, ' ' ORDER BY r.name))
		FROM incidents i JOIN incident_failures f ON f.incident_id = i.id JOIN quality_rules r ON r.id = f.rule_id
		WHERE i.name_id = $1 GROUP BY i.id, opened_at, closed_at ORDER BY opened_at`, catalog.NameID(dataset), start)
}

func TestADatasetHasOneIncidentUntilAllItsRulesPass(t *testing.T) {
	r := newRecord(t)
	orders := r.table("dw.orders")
	r.report(result(orders, "a", 1, quality.Pass), result(orders, "b", 1, quality.Error))
	assert.Empty(t, r.incidents(orders), "an error opens none")

	r.report(result(orders, "a", 2, quality.Fail))
	r.report(result(orders, "A", 3, quality.Fail))
	r.report(result(orders, "a", 4, quality.Pass), result(orders, "b", 4, quality.Fail))
	r.report(result(orders, "b", 5, quality.Error))
	assert.Equal(t, []string{"2- a b"}, r.incidents(orders), "an error closes none")

	r.report(result(orders, "b", 6, quality.Pass))
	r.report(result(orders, "a", 3, quality.Fail))
	assert.Equal(t, []string{"2-6 a b"}, r.incidents(orders), "old news opens none")

	r.report(result(orders, "b", 7, quality.Fail))
	assert.Equal(t, []string{"2-6 a b", "7- b"}, r.incidents(orders))
}

func TestAWarningOpensNoIncident(t *testing.T) {
	r := newRecord(t)
	orders := r.table("dw.orders")
	r.report(warning(result(orders, "a", 1, quality.Fail)))
	assert.Empty(t, r.incidents(orders))
	r.report(result(orders, "a", 2, quality.Fail))
	assert.Equal(t, []string{"2- a"}, r.incidents(orders))
}

func warning(r results.Reported) results.Reported {
	r.Rule.Severity = quality.Warning
	return r
}

// dbt reports a test that crossed its lower threshold as a warning, and one that it skipped as severe as it can be.
func TestAnErrorChangesNoSeverity(t *testing.T) {
	r := newRecord(t)
	orders := r.table("dw.orders")
	r.report(warning(result(orders, "a", 1, quality.Fail)))
	r.report(result(orders, "a", 2, quality.Error))
	r.report(result(orders, "b", 2, quality.Error))
	r.report(warning(result(orders, "b", 1, quality.Fail)))
	assert.Empty(t, r.incidents(orders))

	r.report(result(orders, "a", 3, quality.Fail))
	r.report(warning(result(orders, "a", 4, quality.Error)))
	assert.Equal(t, []string{"3- a"}, r.incidents(orders))
}

func TestAWarningHidesNoCriticalFailureOfItsNameAndTime(t *testing.T) {
	r := newRecord(t)
	orders := r.table("dw.orders")
	r.report(warning(result(orders, "a", 1, quality.Pass)), result(orders, "a", 1, quality.Fail))
	assert.Equal(t, []string{"1- a"}, r.incidents(orders))
}

func TestASuiteRemovesWhatItLeavesOut(t *testing.T) {
	r := newRecord(t)
	orders, users := r.table("dw.orders"), r.table("dw.users")
	ofDbt := result(orders, "of dbt", 1, quality.Pass)
	ofDbt.Rule.Origin = quality.Dbt
	r.report(result(orders, "Kept", 1, quality.Pass), result(orders, "deleted", 1, quality.Fail), result(orders, "newer", 3, quality.Pass),
		ofDbt, result(users, "elsewhere", 1, quality.Pass))
	suite := results.Suite{Dataset: orders, Origin: quality.Reported, Rules: []string{"KEPT"}, At: start.Add(2 * time.Minute)}
	assert.Equal(t, 1, lo.Must(r.service.Trim(t.Context(), tenant, []results.Suite{suite})))

	const current = `SELECT name FROM quality_rules WHERE removed_at IS NULL ORDER BY lower(name)`
	const open = `SELECT opened_by FROM incidents WHERE closed_at IS NULL`
	soon := func(verdict quality.Verdict) results.Reported {
		later := result(orders, "deleted", 0, verdict)
		later.Result.At = time.Now().Add(30 * time.Minute)
		return later
	}
	r.report(result(orders, "deleted", 1, quality.Fail))
	r.report(soon(quality.Error))
	assert.Equal(t, []string{"elsewhere", "Kept", "newer", "of dbt"}, r.lines(current), "neither old news nor an error brings it back")
	assert.Empty(t, r.lines(open))
	r.report(soon(quality.Fail))
	assert.Equal(t, []string{"deleted"}, r.lines(open))
}

func TestOrderRepeatsAndRacesChangeNothing(t *testing.T) {
	r := newRecord(t)
	verdicts := []quality.Verdict{quality.Pass, quality.Fail, quality.Error}
	state := func(dataset catalog.DatasetID) []string {
		return r.lines(`
			SELECT concat_ws(' ', r.name, r.verdict, r.severity, r.failing, (SELECT concat_ws('/', sum(passed), sum(failed), sum(errors)) FROM quality_days WHERE rule_id = r.id),
				(SELECT count(*) FROM incident_failures WHERE rule_id = r.id AND ended_at IS NULL),
				(SELECT count(*) FROM incidents WHERE name_id = r.name_id AND closed_at IS NULL))
			FROM quality_rules r WHERE r.name_id = $1 ORDER BY r.name`, catalog.NameID(dataset))
	}
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		tidy, untidy := r.table(fmt.Sprint("dw.tidy", seed)), r.table(fmt.Sprint("dw.untidy", seed))
		var all []results.Reported
		for range 12 {
			one := result(tidy, fmt.Sprint("rule", random.IntN(3)), random.IntN(5), verdicts[random.IntN(3)])
			all = append(all, lo.Ternary(random.IntN(3) == 0, warning(one), one))
		}
		r.report(all...)

		all = slices.Concat(all, all)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		var racing sync.WaitGroup
		for part := range slices.Chunk(all, 8) {
			racing.Go(func() {
				for _, one := range part {
					one.Rule.Dataset = untidy
					r.report(one)
				}
			})
		}
		racing.Wait()
		require.NotEmpty(t, state(tidy))
		require.Equal(t, state(tidy), state(untidy), "seed %d", seed)
	}
}

func TestABadResultStoresNone(t *testing.T) {
	r := newRecord(t)
	orders := r.table("dw.orders")
	for cause, bad := range map[string]results.Reported{
		"ahead of the server's clock": result(orders, "b", 48*60, quality.Pass),
		"is no verdict":               result(orders, "b", 1, "OK"),
		"name is empty":               result(orders, " ", 1, quality.Pass),
		"there is no dataset":         result(catalog.DatasetID{1}, "b", 1, quality.Pass),
	} {
		require.ErrorContains(t, r.service.Report(t.Context(), tenant, []results.Reported{result(orders, "a", 1, quality.Fail), bad}), cause)
	}
	assert.Empty(t, r.lines(`SELECT name FROM quality_rules`))
}

func TestPruningSparesWhatAnOpenIncidentRestsOn(t *testing.T) {
	r := newRecord(t)
	orders := r.table("dw.orders")
	for minute, verdict := range []quality.Verdict{quality.Fail, quality.Pass, quality.Fail, quality.Error, quality.Error} {
		r.report(result(orders, "a", minute, verdict))
	}
	require.NoError(t, r.store.Prune(t.Context(), time.Now(), time.Now()))
	assert.Equal(t, []string{"FAIL", "ERROR"}, r.lines(`SELECT verdict FROM quality_results ORDER BY at`))
	r.report(result(orders, "a", 5, quality.Error))
	assert.Equal(t, []string{"2- a"}, r.incidents(orders))
}

func TestPruningReachesEveryRuleButThoseOfAHeldDataset(t *testing.T) {
	r := newRecord(t)
	held, free := r.table("dw.held"), r.table("dw.free")
	for minute, verdict := range []quality.Verdict{quality.Fail, quality.Pass} {
		r.report(append(lo.Times(450, func(i int) results.Reported { return result(free, fmt.Sprint("r", i), minute, verdict) }),
			result(held, "a", minute, verdict))...)
	}
	r.lines(`INSERT INTO legal_holds VALUES ($1, $2, 'a case', '', '', now())`, tenant, catalog.NameID(held))

	require.NoError(t, r.store.Prune(t.Context(), time.Now(), time.Now()))

	rows := func(table string) []string {
		return r.lines(`SELECT left(r.name, 1) || ' ' || count(*) FROM ` + table + ` x JOIN quality_rules r ON r.id = x.rule_id GROUP BY left(r.name, 1) ORDER BY 1`)
	}
	assert.Equal(t, []string{"a 2", "r 450"}, rows("quality_results"))
	assert.Equal(t, []string{"a 1"}, rows("quality_days"))
	assert.Equal(t, []string{"0-1 a"}, r.incidents(held))
	assert.Empty(t, r.incidents(free))
}
