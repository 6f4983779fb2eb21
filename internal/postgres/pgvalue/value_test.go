package pgvalue_test

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/usage"
)

func TestValue(t *testing.T) {
	inWorlds(t, map[string]func(*world){
		"an unread feeder of a busy table scores high, through a cycle": func(w *world) {
			w.tables("raw stage loop mart")
			w.cover(100, 0)
			w.ran("etl", 1, 1, "INSERT INTO stage SELECT * FROM raw", "INSERT INTO loop SELECT * FROM stage",
				"INSERT INTO stage SELECT * FROM loop", "INSERT INTO mart SELECT * FROM loop")
			for _, user := range []string{"ann", "bob", "cy"} {
				w.ran(user, 1, 100, "SELECT id FROM mart")
				w.ran(user, 2, 100, "SELECT id FROM mart")
			}
			w.uses("raw FEEDS, stage FEEDS, loop FEEDS, mart READ")
			values := w.values("raw mart")
			mart, raw := values["mart"], values["raw"]
			assert.Equal(w.t, []any{int64(600), int32(3), 85}, []any{mart.Reads, mart.Readers, mart.Score})
			assert.Equal(w.t, []any{int64(0), int64(1), 77, value.BandHigh}, []any{raw.Reads, raw.PipelineReads, raw.Score, raw.Band})
			paths, err := w.store.ValuePaths(w.t.Context(), w.tenant, w.ids("raw"))
			w.must(err)
			assert.Equal(w.t, w.ids("stage", "loop", "mart"), paths[w.id("raw")])
		},

		"reads that only feed dead tables are no use": func(w *world) {
			w.tables("a b c purged exported counted")
			w.cover(100, 0)
			w.ran("etl", 1, 500, "INSERT INTO b SELECT * FROM a", "INSERT INTO c SELECT * FROM b", "INSERT INTO b SELECT * FROM c",
				"DELETE FROM purged WHERE id < 5", "INSERT OVERWRITE DIRECTORY '/out' SELECT * FROM exported")
			w.uses("a UNUSED, b UNUSED, c UNUSED, purged UNUSED, exported READ")
			assert.Equal(w.t, value.BandUnused, w.values("a")["a"].Band)

			// Without SQL, only the account tells what a read was for.
			w.record(usage.Batch{Accesses: []usage.Access{
				{At: w.now, User: "loader", Dataset: "d.a", Reads: 1}, {At: w.now, User: "loader", Dataset: "d.counted", Reads: 1},
			}})
			w.uses("a READ, counted READ")
			w.must(w.value.ChangeSettings(w.t.Context(), w.tenant, func(s *estate.Settings) { s.PipelineAccounts = []string{"loader"} }))
			w.uses("a UNUSED, counted READ")

			w.ran("ann", 95, 1, "SELECT * FROM c")
			w.uses("a UNUSED")
			w.ran("ann", 80, 1, "SELECT * FROM c")
			w.uses("a FEEDS")
		},

		"unknown use is not zero use": func(w *world) {
			w.tables("idle feeder scripted")
			w.uses("idle UNKNOWN NOT_COVERED")
			assert.False(w.t, w.values("idle")["idle"].Scored)
			w.cover(100, 4)
			w.uses("idle UNKNOWN NOT_COVERED")
			w.cover(4, 0)
			w.submit("young", 10, "CREATE TABLE young (id INT)")
			w.submit("report", 10, "SELECT id FROM scripted")
			w.uses("idle UNUSED, young UNKNOWN TOO_NEW, scripted UNKNOWN UNKNOWN_TASK")

			boards, err := w.ingest.UpsertDatasets(w.t.Context(), w.tenant, []ingest.DatasetInput{{Source: "bi", Platform: "superset", Name: "board"}})
			w.must(err)
			w.must(lo.T2(w.ingest.AddEdge(w.t.Context(), w.tenant, ingest.ManualEdge{From: w.id("feeder"), To: boards[0]})).B)
			feeder := w.values("feeder")["feeder"]
			assert.Equal(w.t, []any{value.Unknown, boards[0], false}, []any{feeder.Use, feeder.Because, feeder.Scored})

			w.must(w.value.SetImportance(w.t.Context(), w.tenant, boards[0], estate.Critical))
			feeder = w.values("feeder")["feeder"]
			assert.Equal(w.t, []any{value.Kept, boards[0], 90}, []any{feeder.Use, feeder.Origin, feeder.Score})
		},

		"a gap in coverage": func(w *world) {
			w.tables("idle")
			w.cover(100, 50)
			w.cover(40, 0)
			w.uses("idle UNKNOWN NOT_COVERED")
			w.must(w.value.ChangeSettings(w.t.Context(), w.tenant, func(s *estate.Settings) { s.WindowDays, s.MinCoveragePercent = 30, 100 }))
			w.uses("idle UNUSED")
		},

		"holds and importance keep what feeds them, and follow a rename": func(w *world) {
			w.tables("a held b old")
			w.cover(100, 0)
			w.ran("etl", 1, 1, "INSERT INTO held SELECT * FROM a")
			w.must(lo.T2(w.value.SetDomain(w.t.Context(), w.tenant, estate.Domain{
				Name: "Finance", Importance: estate.Critical, Places: []estate.Place{{Source: "lake", Database: new("D")}},
			})).B)
			w.must(w.retention.PlaceHold(w.t.Context(), w.tenant, w.ids("held", "old"), retention.Hold{Matter: "case"}))
			w.submit("rename", 200, "ALTER TABLE old RENAME TO renamed")
			w.uses("a KEPT, held KEPT, b UNUSED, renamed KEPT")
			b := w.values("b")["b"]
			assert.Equal(w.t, []any{"Finance", 40}, []any{b.Domain, b.Score})
			w.must(lo.T2(w.retention.ReleaseHold(w.t.Context(), w.tenant, w.ids("renamed"), "case")).B)
			w.uses("a KEPT, renamed UNUSED")
		},

		"reads under an alias count": func(w *world) {
			w.tables("main")
			w.cover(100, 0)
			w.ran("ann", 1, 1, "SELECT * FROM other")
			w.uses("main UNUSED, other READ")
			w.must(lo.T2(w.ingest.AddDatasetAlias(w.t.Context(), w.tenant, w.id("main"), catalog.DatasetRef{Source: "lake", Name: "d.other"})).B)
			w.uses("main READ")
			_, total, err := w.store.ValuePage(w.t.Context(), w.tenant, value.Listing{Order: "SCORE"}, nil, 10)
			w.must(err)
			assert.Equal(w.t, 1, total)
		},

		"search is touched only when a band changes": func(w *world) {
			w.tables("busy idle")
			w.cover(100, 0)
			w.ran("ann", 0, 500, "SELECT * FROM busy")
			versions := func() (sum int) {
				w.values("busy")
				w.must(w.db.Pool().QueryRow(w.t.Context(), `SELECT sum(version) FROM datasets WHERE tenant = $1`, w.tenant).Scan(&sum))
				return sum
			}
			before, score := versions(), w.values("busy")["busy"].Score
			w.ran("bob", 0, 500, "SELECT * FROM busy")
			assert.Equal(w.t, before, versions())
			assert.Greater(w.t, w.values("busy")["busy"].Score, score)
			w.ran("bob", 0, 1, "SELECT * FROM idle")
			assert.Equal(w.t, before+1, versions())
		},

		"valuations at once take turns": func(w *world) {
			w.tables("a b")
			var group errgroup.Group
			for range 4 {
				group.Go(func() error { return w.value.Refresh(w.t.Context(), w.tenant) })
			}
			w.must(group.Wait())
			valuation, err := w.store.Valuation(w.t.Context(), w.tenant)
			w.must(err)
			assert.False(w.t, valuation.Stale)
		},
	})
}
