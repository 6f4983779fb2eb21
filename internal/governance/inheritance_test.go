package governance_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

// TestWhatBecomesOfACopy starts each case with a labelled a.v, which the task "copy" has put into b.v since day 1.
func TestWhatBecomesOfACopy(t *testing.T) {
	db := pgtest.Open(t)
	const stays, leaves = "a.v x 0, b.v x 1", "a.v x 0"
	redefine := func(sql string) func(*world) { return func(w *world) { w.submit("copy", 2, sql) } }
	succeed := func(sql string) func(*world) { return func(w *world) { w.retire("copy", 2); w.submit("next", 3, sql) } }
	for name, c := range map[string]struct {
		change   func(*world)
		expected string
	}{
		"filled from elsewhere":     {redefine("INSERT INTO b (k, v) SELECT k, v FROM c"), leaves},
		"filled with a constant":    {redefine("INSERT INTO b (k, v) SELECT k, NULL FROM a"), leaves},
		"filled with a count":       {redefine("INSERT INTO b (k, v) SELECT k, COUNT(v) FROM a GROUP BY k"), leaves},
		"only joined and filtered":  {redefine("INSERT INTO b SELECT c.k, c.v FROM c JOIN a ON a.v = c.k WHERE a.v > ''"), leaves},
		"filled with the highest":   {redefine("INSERT INTO b (k, v) SELECT k, MAX(v) FROM a GROUP BY k"), stays},
		"no longer written":         {redefine("INSERT INTO b (k) SELECT k FROM c"), stays},
		"written by unknown means":  {redefine("INSERT INTO b SELECT * FROM unknown"), stays},
		"retired":                   {func(w *world) { w.retire("copy", 2) }, stays},
		"succeeded by another task": {succeed("INSERT INTO b (k, v) SELECT k, v FROM c"), leaves},
		"then updated in place":     {succeed("UPDATE b JOIN c ON b.k = c.k SET b.v = COALESCE(b.v, c.v)"), stays},
		"joined by another task":    {func(w *world) { w.submit("more", 2, "INSERT INTO b SELECT k, v FROM c"); w.retire("copy", 3) }, stays},
		"origin dropped":            {func(w *world) { w.submit("drop", 2, "DROP TABLE a") }, stays},
		"origin's column dropped":   {func(w *world) { w.table("a", "k") }, stays},
		"origin renamed":            {func(w *world) { w.submit("rename", 2, "RENAME TABLE a TO z") }, stays + ", z.v x 0"},
		"a cycle loses its origin": {func(w *world) {
			w.submit("round", 2, "INSERT INTO c SELECT * FROM b; INSERT INTO b SELECT * FROM c; INSERT INTO a SELECT * FROM c")
			require.Len(w.t, w.held(), 3)
			w.must(w.Unclassify(w.t.Context(), w.tenant, w.act("a.v", "x")))
		}, ""},
		"an edge is drawn and taken back": {func(w *world) {
			columns := []catalog.ColumnEdge{{From: "v", To: "v", Kind: catalog.Identity, CarriesValues: true}}
			edge, err := w.ingest.AddEdge(w.t.Context(), w.tenant, ingest.ManualEdge{From: w.id("b"), To: w.id("c"), Columns: &columns})
			w.must(err)
			require.Contains(w.t, w.held(), "c.v x 2")
			w.must(w.ingest.RemoveEdge(w.t.Context(), w.tenant, edge))
		}, stays},
		"a later run reads another table": {func(w *world) {
			w.run("first", 2, "b.v", "c.v")
			require.Contains(w.t, w.held(), "c.v x 2")
			w.run("second", 4, "other.v", "c.v")
		}, stays},
		"a field of it is copied": {func(w *world) { w.run("first", 2, "b.v.city", "c.v") }, stays + ", c.v x 2"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, db, name)
			w.submit("schema", 0, "CREATE TABLE a (k INT, v TEXT); CREATE TABLE b (k INT, v TEXT); CREATE TABLE c (k INT, v TEXT)")
			w.submit("copy", 1, "INSERT INTO b SELECT * FROM a")
			w.define(governance.ClassificationChange{Name: "x"})
			w.must(w.Classify(t.Context(), w.tenant, w.act("a.v", "x")))
			require.Equal(t, stays, strings.Join(w.held(), ", "))
			c.change(w)
			assert.Equal(t, c.expected, strings.Join(w.held(), ", "))
		})
	}
}

// run reports a run of one job that copies a column, from one day to the next.
func (w *world) run(id string, start int, from, to string) {
	input, field, _ := strings.Cut(from, ".")
	output, column, _ := strings.Cut(to, ".")
	events := lo.Map([]string{"START", "COMPLETE"}, func(state string, i int) openlineage.Event {
		return lo.Must(openlineage.Decode(fmt.Appendf(nil, `{"eventType": %q, "eventTime": %q, "run": {"runId": %q},
			"job": {"namespace": "n", "name": "job"}, "inputs": [{"namespace": "db", "name": "d.%[4]s"}],
			"outputs": [{"namespace": "db", "name": "d.%[6]s", "facets": {"columnLineage": {"fields": {%[7]q: {"inputFields": [
				{"namespace": "db", "name": "d.%[4]s", "field": %[5]q, "transformations": [{"type": "DIRECT", "subtype": "IDENTITY"}]}]}}}}}]}`,
			state, day(start+i).Format("2006-01-02T15:04:05Z"), id, input, field, output, column)))
	})
	failures, err := w.ingest.RecordEvents(w.t.Context(), w.tenant, events)
	w.must(err)
	require.Empty(w.t, lo.Compact(failures))
}

func TestADetectionOutlastsItsTable(t *testing.T) {
	w := newWorld(t, pgtest.Open(t), "acme")
	w.must(lo.T2(w.InstallStarterSet(t.Context(), w.tenant)).B)
	w.submit("load", 1, "CREATE TABLE a (email TEXT); CREATE TABLE b AS SELECT email AS v FROM a")
	w.submit("drop", 2, "DROP TABLE a")
	assert.Equal(t, []string{"a.email email 0?", "b.v email 1?"}, w.held())
}

func TestOnlyWhatIsReachedIsWritten(t *testing.T) {
	w := newWorld(t, pgtest.Open(t), "acme")
	w.submit("load", 1, "CREATE TABLE a (v TEXT); CREATE TABLE b AS SELECT v FROM a; CREATE TABLE c AS SELECT v FROM b")
	assert.Empty(t, w.take("labeller", 1), "a tenant without classifications gets no marks")

	w.define(governance.ClassificationChange{Name: "x"})
	w.must(w.Classify(t.Context(), w.tenant, w.act("a.v", "x")))
	versions := func() (all string) {
		w.must(w.db.Pool().QueryRow(t.Context(),
			`SELECT string_agg(xmin::text, ' ' ORDER BY depth) FROM held_labels WHERE column_key = 'v'`).Scan(&all))
		return all
	}
	before := versions()
	w.submit("more", 2, "CREATE TABLE e AS SELECT v AS w FROM b")
	w.table("a", "v", "added")
	assert.Equal(t, []string{"a.v x 0", "b.v x 1", "c.v x 2", "e.w x 2"}, w.held())
	assert.Equal(t, before, versions())
}

func TestStewardsAndPipelinesWorkAtOnce(t *testing.T) {
	const length = 12
	w := newWorld(t, pgtest.Open(t), "acme")
	w.define(governance.ClassificationChange{Name: "x"})
	var expected []string
	for i := range length {
		w.table(fmt.Sprint("t", i), "v")
		expected = append(expected, fmt.Sprintf("t%d.v x %d", i, i))
	}
	var writers sync.WaitGroup
	for i := range length {
		writers.Go(func() {
			act := w.act(fmt.Sprintf("t%d.v", i), "x")
			w.must(w.Classify(t.Context(), w.tenant, act))
			w.submit(fmt.Sprint("task", i), 1, fmt.Sprintf("INSERT INTO t%d SELECT v FROM t%d", (i+1)%length, i))
			w.work(2)
			if i > 0 {
				w.must(w.Unclassify(t.Context(), w.tenant, act))
			}
		})
	}
	writers.Wait()
	assert.ElementsMatch(t, expected, w.held())
}
