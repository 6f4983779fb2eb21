package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

const browse = `{ search(query: "orders") { totalCount } sources { name }
		dataset(name: "db.orders") { columns { name labels { __typename } } owners { __typename } lineage(direction: DOWNSTREAM) { nodes { dataset { name } } } } }`

func standbyQueries(outcome string) string {
	return fmt.Sprintf("headwater_postgres_standby_queries_total{outcome=%q}", outcome)
}

// awaitStandby browses until the standby answers it.
func (s *server) awaitStandby() (last answer) {
	s.t.Helper()
	before := s.reading(standbyQueries("answered"))
	s.until("the standby answers", func() bool {
		last = s.query(browse, nil, nil)
		return s.reading(standbyQueries("answered")) > before
	})
	return last
}

func TestReadsFromAStandby(t *testing.T) {
	t.Parallel()
	primary := testenv.PrivateStores(t, testenv.Postgres)
	standby, wire := primary.Standby(), testenv.NewWire(t)
	primaryURL, standbyURL := primary.URL(testenv.Postgres), standby.URL(testenv.Postgres)
	record := sharing("HEADWATER_POSTGRES_URL=" + primaryURL)
	s, other := startServer(t, record, "--postgres-read-url", wire.LeadTo(standbyURL)), startServer(t, record)
	s.submitSQL("first", "CREATE TABLE db.orders (x INT); CREATE TABLE db.sums AS SELECT x FROM db.orders")
	s.settle()
	want := other.query(browse, nil, nil).Data
	require.Contains(t, string(want), "db.sums")
	assertPrimaryStandsIn := func() {
		t.Helper()
		s.until("an answer says that the standby is down", func() bool {
			got := s.query(browse, nil, nil)
			assert.JSONEq(t, string(want), string(got.Data))
			return strings.Contains(fmt.Sprint(got.Extensions.Notices), "COPY_DOWN postgres-standby")
		})
	}
	doctor := func() string {
		return s.tool("doctor", "--listen", "127.0.0.1:0", "--postgres-read-url", standbyURL).stdout
	}

	t.Log("it answers as the primary does, and what decides anything is not asked of it")
	assert.JSONEq(t, string(want), string(s.awaitStandby().Data))
	var seen int
	onStandby := connectTo(t, standbyURL).conn
	require.NoError(t, onStandby.QueryRow(t.Context(), `SELECT count(*) FROM pg_stat_activity WHERE query LIKE '-- name:%' AND query NOT LIKE '%RecordIdentity%'`).Scan(&seen))
	assert.Positive(t, seen)
	offered := func() float64 {
		return lo.SumBy([]string{"answered", "behind", "down", "failed"}, func(outcome string) float64 { return s.reading(standbyQueries(outcome)) })
	}
	before := offered()
	s.query(`{ dataset(name: "db.orders") { ...reach } } fragment reach on Dataset { impact { __typename } }`, nil, nil)
	s.query(`{ sources { name } ... on Query { viewer { __typename } } }`, nil, nil)
	s.mustCLI("changes")
	assert.Equal(t, before, offered())
	s.requireWatchedMetrics(func(name string) bool { return !strings.Contains(name, "kafka") })
	assert.Contains(t, doctor(), "it follows the primary")

	t.Log("while it replays nothing, even another replica's write is read at once")
	execSQL(t, standbyURL, `SELECT pg_wal_replay_pause()`)
	s.until("replay has paused", func() (paused bool) {
		require.NoError(t, onStandby.QueryRow(t.Context(), `SELECT pg_get_wal_replay_pause_state() = 'paused'`).Scan(&paused))
		return paused
	})
	before = s.reading(standbyQueries("answered"))
	other.submitSQL("second", "CREATE TABLE db.fresh (x INT)")
	assert.Equal(t, "db.fresh", s.text(`{ dataset(name: "db.fresh") { name } }`, "dataset.name"))
	assert.Equal(t, before, s.reading(standbyQueries("answered")))
	s.until("the lag shows", func() bool { return s.reading("headwater_postgres_standby_lag_bytes") > 0 })
	execSQL(t, standbyURL, `SELECT pg_wal_replay_resume()`)
	s.settle()
	s.awaitStandby()

	t.Log("a query that fails there, or that waits on a connection gone silent, is asked again")
	for _, damage := range []testenv.Damage{{Cut: true}, {Swallow: true}} {
		wire.Damage(testenv.Damage{}, damage)
		assertPrimaryStandsIn()
		wire.Mend()
		s.awaitStandby()
	}

	t.Log("it is killed, and comes back")
	standby.Kill(testenv.Postgres)
	assertPrimaryStandsIn()
	s.awaitReading("headwater_postgres_standby_up", 0)
	standby.Start()
	s.awaitStandby()

	t.Log("once it is promoted, it is another server")
	execSQL(t, standbyURL, `SELECT pg_promote()`)
	s.awaitReading("headwater_postgres_standby_up", 0)
	assertPrimaryStandsIn()
	assert.Regexp(t, `problem +standby +it is not a standby of this record`, doctor())
	assert.NotContains(t, s.output("stderr"), "a request failed")
	assert.Positive(t, s.reading(standbyQueries("failed")))
	s.stop()
}
