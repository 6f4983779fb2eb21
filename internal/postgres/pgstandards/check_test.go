package pgstandards_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgchangefeed"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgstandards"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
	"github.com/headwater-catalog/headwater/internal/standards"
)

const tenant = catalog.DefaultTenant

type world struct {
	*testing.T

	db      *postgres.DB
	store   *pgstandards.Store
	service *standards.Service
}

func newWorld(t *testing.T) world {
	t.Parallel()
	db := pgtest.Open(t)
	store := pgstandards.New(db)
	return world{t, db, store, standards.New(store, changefeed.New(pgchangefeed.New(db), 30))}
}

// run takes a script of MySQL as a task of its own.
func (w world) run(sql string) {
	w.Helper()
	script := ingest.Script{Source: "dw", Dialect: "MYSQL", Task: catalog.NewDigest(sql).String(), SQL: sql}
	_, err := ingest.New(pgingest.New(w.db), ingest.Options{}).SubmitSQL(w.Context(), tenant, script)
	require.NoError(w, err)
}

func (w world) apply(yaml string) {
	w.Helper()
	_, err := w.service.Apply(w.Context(), tenant, yaml, false)
	require.NoError(w, err)
}

// violations returns all, waived or not, once they are current.
func (w world) violations() []standards.Violation {
	w.Helper()
	require.NoError(w, w.service.Freshen(w.Context(), tenant))
	found, err := w.store.ViolationPage(w.Context(), tenant, standards.Filter{}, standards.Position{}, 10_000)
	require.NoError(w, err)
	return found
}

func (w world) number(sql string) (n int) {
	w.Helper()
	require.NoError(w, w.db.Pool().QueryRow(w.Context(), sql).Scan(&n))
	return n
}

func (w world) execute(sql string, args ...any) {
	w.Helper()
	_, err := w.db.Pool().Exec(w.Context(), sql, args...)
	require.NoError(w, err)
}

// own gives a new owner the datasets whose names are like a pattern.
func (w world) own(like, owner string) {
	w.Helper()
	id := catalog.NewOwnerID(tenant, owner)
	w.execute(`INSERT INTO owners (tenant, id, name, kind) VALUES ($1, $2, $3, 'PERSON')`, tenant, id, owner)
	w.execute(`INSERT INTO ownerships (tenant, subject_id, owner_id, role, origin, since)
		SELECT tenant, id::uuid, $1, 'TECHNICAL', 'MANUAL', now() FROM datasets WHERE name LIKE $2`, id, like)
}

// announced counts the events and the notes that tell of violations.
func (w world) announced() int {
	return w.number(`SELECT (SELECT count(*) FROM change_events WHERE kind = 'VIOLATIONS_CHANGED')
		+ (SELECT coalesce(sum(size), 0) FROM change_inbox WHERE topic = 'violations')`)
}

func TestACheckOfSeveralBatchesRewritesOnlyWhatDiffers(t *testing.T) {
	w := newWorld(t)
	const tables = 2200
	w.run(strings.Join(lo.Times(tables, func(i int) string { return fmt.Sprintf("CREATE TABLE d.%c_%d (id int);", "tx"[i%2], i) }), ""))
	w.apply("layers: {name: all, datasets: {database: d}, table_names: 't_\\d+'}\nfields: {name: id, type: int}")

	first := w.violations()
	require.Len(t, first, tables/2)
	assert.True(t, lo.EveryBy(first, func(v standards.Violation) bool { return strings.HasPrefix(v.DatasetName, "d.x_") }))
	assert.Equal(t, tables, w.number(`SELECT count(*) FROM field_columns`))
	assert.Equal(t, standards.SampledDatasets, w.announced(), "all would flood the feed")

	w.run("DROP TABLE d.x_1; ALTER TABLE d.x_3 MODIFY id text")
	second := w.violations()
	require.Len(t, second, tables/2)
	gone, came := lo.Difference(lo.Map(first, describe), lo.Map(second, describe))
	assert.Equal(t, []int{1, 1}, []int{len(gone), len(came)}, "the others keep their ids and their ages")
	assert.Contains(t, gone[0], "d.x_1 TABLE_NAME")
	assert.Contains(t, came[0], "d.x_3 FIELD_TYPE")
	assert.Equal(t, standards.SampledDatasets+2, w.announced())
	assert.Equal(t, 1, w.number(`SELECT count(*) FROM dataset_standings WHERE xmin = (SELECT xmin FROM standard_checks)`))
}

func TestAFloodOfViolationsLeavesNoOwnerUntold(t *testing.T) {
	w := newWorld(t)
	columns := strings.Join(lo.Times(standards.MaxAnnounced+1, func(i int) string { return fmt.Sprintf("c%d int", i) }), ",")
	w.run("CREATE TABLE d.wide (" + columns + "); CREATE TABLE d.small (id int);" +
		strings.Join(lo.Times(20, func(i int) string { return fmt.Sprintf("CREATE TABLE d.bulk_%d (id int);", i) }), ""))
	w.own("d.wide", "ana")
	w.own("d.small", "bo")
	w.own("d.bulk_%", "cy")
	w.apply("layers: {name: all, datasets: {database: d}, requires: column_descriptions}")
	w.violations()

	require.NoError(t, changefeed.New(pgchangefeed.New(w.db), 30).Publish(t.Context(), tenant))
	told := func(owner string) int {
		return w.number(`SELECT count(*) FROM change_events e, owners o
			WHERE e.kind = 'VIOLATIONS_CHANGED' AND o.id = ANY (e.watchers) AND o.name = '` + owner + `'`)
	}
	assert.Equal(t, []int{1, 1, standards.SampledDatasets}, []int{told("ana"), told("bo"), told("cy")})
}

func TestAnOwnerWhoLeavesOrComesBackMakesACheckStale(t *testing.T) {
	w := newWorld(t)
	w.run("CREATE TABLE d.a (id int)")
	w.own("d.a", "ana")
	w.apply("layers: {name: all, datasets: {database: d}, requires: owner}")
	assert.Empty(t, w.violations())
	w.execute(`UPDATE owners SET left_at = '2020-01-01'`)
	assert.Len(t, w.violations(), 1)
	w.execute(`UPDATE owners SET left_at = now() + interval '1 year'`)
	assert.Empty(t, w.violations())
}

func TestARenamedTableReadsWhatItsFormerNameDid(t *testing.T) {
	w := newWorld(t)
	w.run("CREATE TABLE ods.orders (id int); CREATE TABLE ods.moved (id int)")
	w.run("CREATE TABLE ads.build AS SELECT id FROM ods.orders; RENAME TABLE ads.build TO ads.board")
	w.run("RENAME TABLE ods.moved TO ads.moved")
	w.apply("layers: [{name: ods, datasets: {database: ods}}, {name: ads, datasets: {database: ads}, reads: ads}]")
	assert.Equal(t, []string{"ads.board reads ods.orders of the layer ods, but the layer ads may read only ads"},
		lo.Map(w.violations(), func(v standards.Violation, _ int) string { return v.DatasetName + " " + v.Message }))
}

func describe(v standards.Violation, _ int) string {
	return fmt.Sprintln(v.DatasetName, v.Kind, v.ID, v.Since)
}

func TestChecksAtOnceFindEachViolationOnce(t *testing.T) {
	w := newWorld(t)
	w.run("CREATE TABLE d.a (id text); CREATE TABLE d.b (id text)")
	w.apply("fields: {name: id, type: int}")
	var checks errgroup.Group
	for range 8 {
		checks.Go(func() error { return w.service.Freshen(t.Context(), tenant) })
	}
	require.NoError(t, checks.Wait())
	assert.Len(t, w.violations(), 2)
	assert.Equal(t, 2, w.announced())
}

func TestACheckIsDueOnlyAfterAChangeOrAnHour(t *testing.T) {
	w := newWorld(t)
	isDue := func(after string) bool {
		w.execute(`UPDATE standard_checks SET ` + after)
		return len(lo.Must(w.store.DueChecks(t.Context()))) > 0
	}
	const resting, rested = `rest_until = now() + interval '1 day'`, `rest_until = now()`
	w.run("CREATE TABLE d.a (id text)")
	assert.False(t, isDue(rested), "there are no standards")
	w.apply("fields: {name: id, type: int}")
	assert.True(t, isDue(resting))
	w.violations()
	assert.False(t, isDue(rested), "what it told the feed is no change")
	assert.True(t, isDue(`checked_at = now() - interval '61 minutes'`))
	w.run("CREATE TABLE d.b (id text)")
	assert.False(t, isDue(`checked_at = now(), `+resting))
	assert.True(t, isDue(rested))

	w.apply("fields: []")
	assert.Empty(t, w.violations())
	w.run("CREATE TABLE d.c (id text)")
	assert.False(t, isDue(`checked_at = now() - interval '61 minutes', `+rested), "there are no standards any more")
}

func TestAWaiverEndsByItself(t *testing.T) {
	w := newWorld(t)
	w.run("CREATE TABLE d.a (id text)")
	w.apply("fields: {name: id, type: int}")
	ids := []catalog.ViolationID{w.violations()[0].ID}
	waiver := standards.Waiver{Reason: "Soon", Until: time.Now().Add(time.Hour)}
	assert.Equal(t, catalog.CodeNotFound, catalog.CodeOf(w.service.Waive(t.Context(), tenant, append(ids, catalog.ViolationID{1}), waiver)))
	assert.Nil(t, w.violations()[0].Waiver)

	require.NoError(t, w.service.Waive(t.Context(), tenant, ids, waiver))
	assert.NotNil(t, w.violations()[0].Waiver)
	w.execute(`UPDATE waivers SET until = now()`)
	assert.Nil(t, w.violations()[0].Waiver)
}

func TestAnExportedFileChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.run("CREATE TABLE d.a (id text)")
	w.apply(`
layers:
  - {name: "null", description: "Two\nlines: # and more", datasets: [{pattern: "*"}, {source: dw}], table_names: '[^\s,{]+', reads: []}
  - {name: 明细层, datasets: {database: d}, reads: ["null", 明细层], requires: owner, warnings: missing-owner}
fields:
  - {name: "1.0", type: ["decimal(12, 2)", "array<int>"], values: ["", " a", "~", NO, "it's, so"], aliases: "*", layers: 明细层}`)
	stored := lo.Must(w.store.Standards(t.Context(), tenant))
	applied, err := w.service.Apply(t.Context(), tenant, lo.Must(w.service.Export(t.Context(), tenant)), false)
	require.NoError(t, err)
	assert.Empty(t, append(applied.Layers.Changed, applied.Fields.Changed...))
	assert.Equal(t, stored, lo.Must(w.store.Standards(t.Context(), tenant)))
	assert.Equal(t, []string{"", " a", "~", "NO", "it's, so"}, stored.Fields[0].Values)
}
