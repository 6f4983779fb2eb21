package e2e

import (
	"context"
	"io"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// shopDatabase is a PostgreSQL database to collect from.
type shopDatabase struct {
	t         *testing.T
	url, name string
	conn      *pgx.Conn
}

func newShopDatabase(t *testing.T, ddl string) shopDatabase {
	t.Helper()
	d := connectTo(t, testenv.PostgresURL(t))
	d.execute(ddl)
	return d
}

func connectTo(t *testing.T, url string) shopDatabase {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return shopDatabase{t, url, conn.Config().Database, conn}
}

func (d shopDatabase) execute(sql string) {
	d.t.Helper()
	_, err := d.conn.Exec(d.t.Context(), sql)
	require.NoError(d.t, err)
}

// turnstile stands before a database, and keeps connections waiting until it is opened.
type turnstile struct {
	url     string
	arrived atomic.Int32
	open    func()
}

func (d shopDatabase) turnstile() *turnstile {
	d.t.Helper()
	listener, err := new(net.ListenConfig).Listen(d.t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(d.t, err)
	d.t.Cleanup(func() { _ = listener.Close() })
	address, err := url.Parse(d.url)
	require.NoError(d.t, err)
	database := address.Host
	address.Host, address.RawQuery = listener.Addr().String(), "sslmode=disable&connect_timeout=600"

	closed, open := context.WithCancel(d.t.Context())
	gate := &turnstile{url: address.String(), open: open}
	admit := func(client net.Conn) {
		defer client.Close()
		gate.arrived.Add(1)
		<-closed.Done()
		if server, err := new(net.Dialer).DialContext(d.t.Context(), "tcp", database); err == nil {
			go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
			_, _ = io.Copy(client, server)
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go admit(client)
		}
	}()
	return gate
}

// sharing is the profile of a replica that has exactly these variables.
func sharing(env ...string) profile {
	return func(*testing.T) []string { return slices.Clone(env) }
}

const scheduleRunFields = `id number state trigger attempts error retryAt startedAt endedAt failures { message }
	summary { incremental added changed removed unchanged withheld unreadable statements changes { name kind } problems { name message } }`

type scheduleRun struct {
	ID, State, Trigger, Error string
	Number, Attempts          int
	RetryAt                   *time.Time
	StartedAt, EndedAt        time.Time
	Failures                  []struct{ Message string }
	Summary                   struct {
		Added, Changed, Removed, Unchanged, Withheld, Unreadable, Statements int

		Incremental bool
		Changes     []struct{ Name, Kind string }
		Problems    []struct{ Name, Message string }
	}
}

const setScheduleMutation = `mutation ($input: ScheduleInput!) { setSchedule(input: $input) { schedule { id } } }`

// scheduleOf returns the input for a PostgreSQL whose URL is in SOURCE_SHOP, with some fields replaced.
func scheduleOf(source string, fields object) object {
	input := object{"source": source, "kind": "postgres", "address": object{"via": "VARIABLE", "value": "SOURCE_SHOP"}, "retries": 0}
	maps.Copy(input, fields)
	return object{"input": input}
}

func (s *server) setSchedule(source string, fields object) string {
	s.t.Helper()
	var data struct {
		SetSchedule struct{ Schedule struct{ ID string } }
	}
	s.query(setScheduleMutation, scheduleOf(source, fields), &data)
	return data.SetSchedule.Schedule.ID
}

// editSchedule calls a mutation that takes only a schedule, and returns its error's code.
func (s *server) editSchedule(mutation, id string) string {
	s.t.Helper()
	answer := s.graphql(`mutation ($id: ID!) { `+mutation+`(input: {schedule: $id}) { __typename } }`, object{"id": id})
	if len(answer.Errors) == 0 {
		return ""
	}
	return answer.Errors[0].Extensions.Code
}

func (s *server) startSchedule(id string, fields object) (run string) {
	s.t.Helper()
	input := object{"schedule": id}
	maps.Copy(input, fields)
	var data struct{ RunSchedule struct{ Run scheduleRun } }
	s.query(`mutation ($input: RunScheduleInput!) { runSchedule(input: $input) { run { id } } }`, object{"input": input}, &data)
	return data.RunSchedule.Run.ID
}

func (s *server) cancelScheduleRun(run string) {
	s.t.Helper()
	s.query(`mutation ($id: ID!) { cancelScheduleRun(input: {run: $id}) { __typename } }`, object{"id": run}, nil)
}

func (s *server) scheduleRun(id string) scheduleRun {
	s.t.Helper()
	var data struct{ Node scheduleRun }
	s.query(`query ($id: ID!) { node(id: $id) { ... on ScheduleRun { `+scheduleRunFields+` } } }`, object{"id": id}, &data)
	return data.Node
}

func (s *server) awaitScheduleRun(id string) (run scheduleRun) {
	s.t.Helper()
	s.until("the run has ended", func() bool {
		run = s.scheduleRun(id)
		return !run.EndedAt.IsZero()
	})
	return run
}

func (s *server) runSchedule(id string, fields object) scheduleRun {
	s.t.Helper()
	return s.awaitScheduleRun(s.startSchedule(id, fields))
}

// runKind gives a source a schedule of some kind, and runs it.
func (s *server) runKind(source, kind string, address object) scheduleRun {
	s.t.Helper()
	return s.runSchedule(s.setSchedule(source, object{"kind": kind, "address": address}), nil)
}

// secretAddress puts a URL into a folder of secrets, and returns the address that refers to it.
func secretAddress(t *testing.T, folder, url string) object {
	t.Helper()
	path := filepath.Join(folder, "url")
	require.NoError(t, os.WriteFile(path, []byte(url), 0o600))
	return object{"via": "SECRET_FILE", "value": path}
}

// stateInShop returns a dataset's presence and then its columns, or nothing if the catalog has never had it.
func (s *server) stateInShop(name string) (state []string) {
	s.t.Helper()
	var data struct {
		Dataset *struct {
			Presence string
			Columns  []struct{ Name string }
		}
	}
	s.query(`query ($name: String) { dataset(source: "shop", name: $name) { presence columns { name } } }`,
		object{"name": name}, &data)
	if data.Dataset != nil {
		state = append(state, data.Dataset.Presence)
		for _, column := range data.Dataset.Columns {
			state = append(state, column.Name)
		}
	}
	return state
}
