package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

const (
	cheapQuery = `{"query": "{ sources { name } }"}`
	// stuckQuery waits while its table is locked, which no background work reads.
	stuckQuery = `{"query": "{ reorganisations { nodes { id } } }"}`
)

// tableLock holds up every query of one table.
type tableLock struct {
	t     *testing.T
	conn  *pgx.Conn
	table string
}

func (s *server) lock(table string) tableLock {
	s.t.Helper()
	conn, err := postgres.Connect(s.t.Context(), s.setting("HEADWATER_POSTGRES_URL"))
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(s.t.Context())) })
	_, err = conn.Exec(s.t.Context(), "BEGIN; LOCK TABLE "+table)
	require.NoError(s.t, err)
	return tableLock{s.t, conn, table}
}

// waiters leaves out the server's look at the sizes of all tables.
func (l tableLock) waiters() (count int) {
	_, err := l.conn.Exec(l.t.Context(), `SELECT pg_stat_clear_snapshot()`)
	require.NoError(l.t, err)
	require.NoError(l.t, l.conn.QueryRow(l.t.Context(), `
		SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND strpos(query, $1) > 0`,
		l.table).Scan(&count))
	return count
}

func (l tableLock) release() {
	_, err := l.conn.Exec(l.t.Context(), "ROLLBACK")
	require.NoError(l.t, err)
}

func (s *server) postGraphQL(body string) reply {
	s.t.Helper()
	return s.send(http.MethodPost, "/graphql", nil, []byte(body))
}

// meanwhile sends a request several times at once. The function that it returns waits, and requires that all succeeded.
func (s *server) meanwhile(times int, body string) (succeeded func()) {
	replies := make(chan reply, times)
	for range times {
		go func() {
			var answer reply
			defer func() { replies <- answer }()
			answer = s.postGraphQL(body)
		}()
	}
	return func() {
		s.t.Helper()
		for range times {
			answer := <-replies
			require.Equal(s.t, http.StatusOK, answer.status, answer.body)
			require.NotContains(s.t, answer.body, `"errors"`)
		}
	}
}

// reading returns the value of a series that must exist.
func (s *server) reading(series string) float64 {
	s.t.Helper()
	found := regexp.MustCompile(`\n` + regexp.QuoteMeta(series) + ` (\S+)`).FindStringSubmatch(s.send(http.MethodGet, "/metrics", nil, nil).body)
	require.NotNil(s.t, found, series)
	return lo.Must(strconv.ParseFloat(found[1], 64))
}

func (s *server) awaitReading(series string, value float64) {
	s.t.Helper()
	s.until(fmt.Sprint(series, " is ", value), func() bool { return s.reading(series) == value })
}

func assertShed(t *testing.T, r reply) {
	t.Helper()
	assert.Equal(t, http.StatusServiceUnavailable, r.status)
	assert.Equal(t, "1", r.header.Get("Retry-After"))
	assert.Regexp(t, `overloaded.*"code":"UNAVAILABLE"`, r.body)
}

// follow opens a subscription by server-sent events, whose request has so many bytes of padding.
func (s *server) follow(padding int) *http.Response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/graphql",
		strings.NewReader(`{"query": "subscription { changes { nodes { summary } } }"}`+strings.Repeat(" ", padding)))
	require.NoError(s.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Accept": {"text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	require.Equal(s.t, http.StatusOK, response.StatusCode)
	return response
}

func TestAnOverloadedServerShedsRequestsAndStaysHealthy(t *testing.T) {
	t.Parallel()
	record := lo.Must(url.Parse(testenv.PostgresURL(t)))
	record.RawQuery = strings.TrimPrefix(record.RawQuery+"&pool_max_conns=5", "&")
	s := startServer(t, sharing("HEADWATER_POSTGRES_URL="+record.String()), "--max-requests", "4", "--queue-timeout", "50ms")
	defer s.follow(0).Body.Close()
	lock := s.lock("reorganisations")
	var stuck []func()
	for i := range 4 {
		stuck = append(stuck, s.meanwhile(1, stuckQuery))
		s.until("a query has its turn and a connection", func() bool { return lock.waiters() > i })
	}
	s.awaitReading(`headwater_postgres_connections_in_use{pool="primary"}`, 5) // Background work has the last.

	assertShed(t, s.postGraphQL(cheapQuery))
	assertShed(t, s.send(http.MethodPost, "/api/v1/lineage", nil, []byte(strings.Repeat(" ", 15<<20))))
	assert.Equal(t, http.StatusOK, s.send(http.MethodGet, "/healthz", nil, nil).status)
	assert.Equal(t, http.StatusOK, s.send(http.MethodGet, "/readyz", nil, nil).status)
	for series, want := range map[string]float64{
		`headwater_requests_in_flight{lane="ordinary"}`: 4, `headwater_requests_shed_total{lane="ordinary"}`: 2,
		`headwater_postgres_up`: 1, `headwater_streams_open`: 1,
	} {
		assert.Equal(t, want, s.reading(series), series)
	}

	patient := lo.Must(client.New(s.url, client.Options{Token: s.token, Retry: client.Retry{Attempts: 100, Within: patience}}))
	stored := lo.Async(func() error {
		return patient.Do(t.Context(), `mutation { upsertOwner(input: {name: "finance", kind: TEAM}) { __typename } }`, nil, nil)
	})
	s.until("the client has been refused", func() bool { return s.reading(`headwater_requests_shed_total{lane="ordinary"}`) > 2 })
	lock.release()
	for _, succeeded := range stuck {
		succeeded()
	}
	require.NoError(t, <-stored, "even a mutation is sent again")
	assert.NotContains(t, s.output("stderr"), "overloaded")
}

func TestCostlyQueriesLeaveRoomForCheapOnes(t *testing.T) {
	t.Parallel()
	s := startServer(t, external, "--max-costly-requests", "1", "--queue-timeout", "1m")
	// It would take more connections than the pool has.
	costly := `{"query": "{ ` + strings.Join(lo.Times(30, func(i int) string { return fmt.Sprintf("r%d: reorganisations { nodes { id } }", i) }), " ") + ` }"}`
	lock := s.lock("reorganisations")
	succeeded := s.meanwhile(9, costly)
	s.awaitReading(`headwater_requests_waiting{lane="costly"}`, 8)
	s.until("half of the pool waits", func() bool { return lock.waiters() >= 10 })

	assertShed(t, s.postGraphQL(costly))
	s.meanwhile(100, cheapQuery)()
	assert.Equal(t, 10, lock.waiters())

	lock.release()
	succeeded()
	assert.Zero(t, s.reading(`headwater_lane_used_ratio{lane="costly"}`))
}

func TestLargeBodiesTakeTurnsAndHoldUpNoSmallOne(t *testing.T) {
	t.Parallel()
	s := startServer(t, external, "--max-upload-mb", "16", "--queue-timeout", "50ms")
	padded := func(body string, size int) string { return body + strings.Repeat(" ", size-len(body)) }
	defer s.follow(1 << 20).Body.Close()
	lock := s.lock("reorganisations")
	succeeded := s.meanwhile(1, padded(stuckQuery, 12<<20))
	s.until("it has its turn", func() bool { return lock.waiters() == 1 })
	assert.Equal(t, 0.75, s.reading(`headwater_lane_used_ratio{lane="uploads"}`))

	assertShed(t, s.postGraphQL(padded(cheapQuery, 4<<20+1)))
	assertShed(t, s.send(http.MethodPost, "/api/v1/lineage/batch", nil, []byte(padded("[]", 16<<20))))
	s.meanwhile(1, padded(cheapQuery, 4<<20))()
	s.meanwhile(1, cheapQuery)()
	assert.Equal(t, http.StatusBadRequest, s.postGraphQL(padded("{", 1<<20)).status)

	lock.release()
	succeeded()
	s.awaitReading(`headwater_lane_used_ratio{lane="uploads"}`, 0)
	s.meanwhile(1, padded(cheapQuery, 16<<20))()
}
