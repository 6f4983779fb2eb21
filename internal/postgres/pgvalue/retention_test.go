package pgvalue_test

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
)

func (w *world) doubts(table string, want ...estate.Doubt) {
	w.t.Helper()
	advice := w.advice(table)
	assert.Equal(w.t, want, advice.Doubts, table)
	assert.Equal(w.t, len(want) == 0, advice.Days > 0, table)
}

func TestRetention(t *testing.T) {
	inWorlds(t, map[string]func(*world){
		"advice follows the furthest read, and counts only once it is accepted": func(w *world) {
			w.daily("events")
			w.tables("summary")
			w.cover(100, 0)
			w.ran("ann", 2, 9, "SELECT id FROM events WHERE dt >= <7>")
			w.ran("old", 95, 1, "SELECT id FROM events")
			w.ran("etl", 20, 1, "INSERT INTO summary SELECT id FROM events WHERE dt BETWEEN <50> AND <1>")
			advice := w.advice("events")
			assert.Equal(w.t, &estate.Reach{Days: 50, Reader: "etl", On: estate.DayOf(w.ago(20))}, advice.Furthest)
			assert.Equal(w.t, []any{60, 10, 39, int64(390)}, []any{advice.Days, advice.MarginDays, advice.ExpiredPartitions, advice.FreeableBytes})
			assert.Empty(w.t, w.expired("events"))

			w.must(w.decide("events", retention.Reject, 0))
			assert.ErrorContains(w.t, w.decide("events", retention.Accept, 59), "the advice is now 60 days")
			assert.Empty(w.t, w.expired("events"))
			w.must(w.decide("events", retention.Accept, 60))
			expired := w.expired("events")
			assert.Equal(w.t, []any{39, w.date(99), w.date(61)}, []any{len(expired), expired[0].Name, lo.LastOrEmpty(expired).Name})

			w.ran("bob", 0, 1, "SELECT id FROM events WHERE dt = <62>")
			reached := lo.FilterMap(w.expired("events"), func(p retention.Partition, _ int) (string, bool) { return p.Name, p.Reached })
			assert.Equal(w.t, []string{w.date(62), w.date(61)}, reached)

			w.must(w.retention.PlaceHold(w.t.Context(), w.tenant, w.ids("events"), retention.Hold{Matter: "case"}))
			assert.Equal(w.t, retention.Held, w.advice("events").Verdict)
			assert.Empty(w.t, w.expired("events"))
			assert.ErrorContains(w.t, w.decide("events", retention.Change, 5), "legal hold")
		},

		"it says when it cannot tell": func(w *world) {
			w.daily("events")
			w.doubts("events", estate.NotCovered)
			w.ran("ann", 1, 1, "SELECT id FROM events WHERE dt = <1>")
			w.doubts("events", estate.NotCovered)
			assert.ErrorContains(w.t, w.decide("events", retention.Accept, 8), "NOT_COVERED")
			w.cover(100, 0)
			w.doubts("events")
			w.ran("ann", 1, 1, "SELECT id FROM events WHERE dt < <1>")
			w.doubts("events", estate.UnboundedReads)

			w.tables("old")
			w.daily("unread")
			w.doubts("unread", estate.NoReads)
			w.partitioned("shops", "shop", []string{"20200101"}, []string{"20200102"})
			w.doubts("shops", estate.TooNew, estate.NoDates)
		},

		"a downstream task's reach is unknown until a log shows it": func(w *world) {
			w.daily("events")
			w.tables("summary")
			w.cover(200, 0)
			w.ran("ann", 1, 1, "SELECT id FROM events WHERE dt = <1>")
			w.submit("view", 300, "CREATE VIEW recent AS SELECT id FROM events")
			w.doubts("events")

			w.submit("nightly", 300, "INSERT INTO summary SELECT id FROM events WHERE dt = '${day}'")
			w.doubts("events", estate.UnknownTask)
			task := catalog.NewTaskID(w.tenant, catalog.TaskRef{Namespace: "lake", Name: "nightly"})
			assert.Equal(w.t, []estate.Outflow{{To: w.id("summary"), Task: task}}, w.advice("events").Unwatched)
			w.ran("etl", 150, 1, "INSERT INTO summary SELECT id FROM events WHERE dt = <3>")
			w.doubts("events", estate.UnknownTask)
			w.ran("etl", 1, 1, "INSERT INTO summary SELECT id FROM events WHERE dt = <3>")
			w.doubts("events")

			w.submit("through the view", 300, "INSERT INTO summary SELECT id FROM recent")
			w.doubts("events", estate.UnknownTask)
		},

		"classifications bound it": func(w *world) {
			w.daily("events")
			w.cover(100, 0)
			w.ran("ann", 1, 1, "SELECT id FROM events WHERE dt = <20>")
			governed := governance.New(pggovernance.New(w.db))
			parent, err := governed.UpsertClassification(w.t.Context(), w.tenant, governance.ClassificationChange{Name: "personal", Level: governance.Secret})
			w.must(err)
			child, err := governed.UpsertClassification(w.t.Context(), w.tenant, governance.ClassificationChange{Name: "id", Level: governance.Secret, Parent: &parent})
			w.must(err)
			w.must(governed.Classify(w.t.Context(), w.tenant, governance.Act{Place: governance.Place{Dataset: w.id("events"), Column: new("id")}, Classification: child}))
			limit := func(id catalog.ClassificationID, least, most int) {
				w.must(w.retention.SetLimits(w.t.Context(), w.tenant, id, retention.Limits{MinDays: lo.EmptyableToPtr(least), MaxDays: lo.EmptyableToPtr(most)}))
			}

			limit(parent, 0, 15)
			advice := w.advice("events")
			assert.Equal(w.t, []any{15, true, parent}, []any{advice.Days, advice.CutsReads(), advice.Bounds.Most.Classification})
			assert.ErrorContains(w.t, w.decide("events", retention.Change, 16), "at most 15")
			w.must(w.decide("events", retention.Accept, 15))

			limit(child, 90, 0)
			w.doubts("events", estate.ConflictingBounds)
			limit(parent, 0, 0)
			assert.Equal(w.t, 90, w.advice("events").Days)
			assert.ErrorContains(w.t, w.decide("events", retention.Change, 89), "at least 90")
			assert.Len(w.t, w.expired("events"), 9, "a minimum that came later wins over what was accepted")
		},

		"a partition expires only once all that it may hold has": func(w *world) {
			for _, c := range []struct {
				table, keys string
				values      [][]string
				want        []string // Each expired one, and the day before which it ends.
			}{
				{"months", "dt", [][]string{{"2020-01"}, {"2020-01-15"}, {"2020-01-16"}}, []string{"2020-01 2020-02-01", "2020-01-15 2020-01-16"}},
				{"ranges", "dt", [][]string{{"2020-01-01"}, {"2020-07-01"}, {"2999-01-01"}}, []string{"2020-01-01 2020-07-01"}},
				{"zoned", "dt", [][]string{{"2020-01-01 16:00:00+00"}, {"2020-02-01 16:00:00+00"}}, []string{"2020-01-01 16:00:00+00 2020-02-02"}},
				{"nested", "shop dt", [][]string{{"1", "20200101"}, {"2", "20200101"}, {"1", "20200102"}, {"1", "__HIVE_DEFAULT_PARTITION__"}},
					[]string{"1/20200101 2020-01-02", "2/20200101 2020-01-02"}},
				{"parts", "year month", [][]string{{"2020", "01"}, {"2020", "none"}, {"2020", "2"}}, []string{"2020/01 2020-02-01"}},
			} {
				w.partitioned(c.table, c.keys, c.values...)
				w.must(w.decide(c.table, retention.Change, 30))
				assert.Equal(w.t, c.want, lo.Map(w.expired(c.table), func(p retention.Partition, _ int) string {
					return p.Name + " " + p.Before.Format("2006-01-02")
				}), c.table)
			}
		},
	})
}
