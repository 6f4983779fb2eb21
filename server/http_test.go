package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/testenv"
	"github.com/headwater-catalog/headwater/server"
)

const (
	event = `{"eventTime": "2020-01-01T00:00:00Z", "run": {"runId": "r"}, "job": {"namespace": "air", "name": "load"}}`
	ping  = `{"query": "{ sources { name } }"}`
)

func TestTokens(t *testing.T) {
	a := newAPI(t)
	for _, target := range []string{"/graphql", "/api/v1/lineage", "/api/v1/lineage/batch"} {
		for _, header := range []string{"", "Bearer", "Bearer wrong", "Basic acme", "acme"} {
			r := a.post(target, ping, "Authorization", header)
			requireError(t, r, http.StatusUnauthorized, catalog.CodeForbidden, "token")
			assert.Contains(t, r.Header().Get("WWW-Authenticate"), "Bearer")
		}
	}
	assert.Equal(t, http.StatusOK, a.post("/graphql", ping, "Authorization", "bearer  acme").Code)

	require.NoError(t, a.tokens.InstallAdmin(t.Context(), acme, "changed\r\n"))
	assert.Equal(t, http.StatusUnauthorized, a.post("/graphql", ping).Code)
	assert.Equal(t, http.StatusOK, a.post("/graphql", ping, "Authorization", "Bearer changed").Code)
	assert.Equal(t, http.StatusOK, a.as(rival).post("/graphql", ping).Code)
	require.ErrorContains(t, a.tokens.InstallAdmin(t.Context(), acme, " "), "one word")
}

func TestDemoAnswersOnlyItsOwnPages(t *testing.T) {
	a := newAPI(t).with(func(c *server.Config) { c.DemoTenant = acme })
	for _, host := range []string{"localhost:8080", "127.0.0.1:8080", "[::1]:8080"} {
		assert.Equal(t, http.StatusOK, a.post("http://"+host+"/graphql", ping, "Authorization", "", "Origin", "http://"+host).Code)
	}
	requireError(t, a.post("http://localhost.example.com/graphql", ping), http.StatusForbidden, catalog.CodeForbidden, "Host")
	for _, origin := range []string{"https://example.com", "http://localhost:3000", "null"} {
		requireError(t, a.post("http://localhost:8080/graphql", ping, "Origin", origin), http.StatusForbidden, catalog.CodeForbidden, "Origin")
	}
}

func TestMalformedRequests(t *testing.T) {
	a := newAPI(t)
	for _, test := range []struct{ target, body, cause string }{
		{"/graphql", "", "not valid JSON"},
		{"/graphql", `{"query": `, "not valid JSON"},
		{"/graphql", ping + ping, "more follows"},
		{"/graphql", "[" + ping + "]", "must be a JSON object"},
		{"/graphql", `{"query": "{ __typename }", "variables": "{}"}`, `string as "variables"`},
		{"/graphql", "{\"query\": \"\xff\"}", "UTF-8"},
		{"/api/v1/lineage", `{"eventTime": `, "JSON"},
		{"/api/v1/lineage/batch", event, "JSON array"},
		{"/api/v1/lineage/batch", "[" + event, "not valid JSON"},
	} {
		requireError(t, a.post(test.target, test.body), http.StatusBadRequest, catalog.CodeInvalid, test.cause)
	}
	assert.JSONEq(t, `{"task": null}`, string(a.must(`{ task(name: "load") { id } }`, nil).Data))

	requireError(t, a.post("/graphql", ping, "Content-Encoding", "gzip"), http.StatusBadRequest, catalog.CodeInvalid, "gzip")
	requireError(t, a.post("/graphql", ping, "Content-Encoding", "br"), http.StatusUnsupportedMediaType, catalog.CodeInvalid, "send gzip")
	requireError(t, a.try(`{ sources {`, nil), http.StatusUnprocessableEntity, "GRAPHQL_PARSE_FAILED", "Expected Name")
	requireError(t, a.try(`{ sorces { id } }`, nil), http.StatusUnprocessableEntity, "GRAPHQL_VALIDATION_FAILED", `Did you mean "sources"`)
	requireError(t, a.try(`{ ... @defer { sources { id } } }`, nil), http.StatusUnprocessableEntity, catalog.CodeInvalid, "@defer")
	requireError(t, a.try(`query($n: Int!) { tasks(first: $n) { totalCount } }`, object{"n": 1.5}),
		http.StatusUnprocessableEntity, "GRAPHQL_VALIDATION_FAILED", "Int")
	assert.Equal(t, http.StatusOK, a.post("/graphql", "\uFEFF"+ping+"\r\n").Code)
}

func TestGetOnlyReads(t *testing.T) {
	a := newAPI(t)
	get := func(query string) reply { return a.send(http.MethodGet, "/graphql?query="+url.QueryEscape(query), nil) }

	assert.JSONEq(t, `{"sources": []}`, string(get(`{ sources { id } }`).Data))
	requireError(t, get(`mutation { upsertOwner(input: {name: "x", kind: TEAM}) { __typename } }`),
		http.StatusMethodNotAllowed, catalog.CodeInvalid, "POST")
}

func TestOddNamesStayText(t *testing.T) {
	a := newAPI(t)
	for _, name := range []string{`it's "a.b" c`, "证券代码", "'; DROP TABLE names; --", "x'}) DETACH DELETE n //", `name:* AND \ (%_`, "<script>"} {
		a.must(`mutation($n: String!) { upsertOwner(input: {name: $n, kind: TEAM}) { __typename }
			upsertDatasets(input: {source: $n, platform: "bi", name: $n, tags: [$n], columns: {name: $n}}) { __typename } }`, object{"n": name})
		a.settle()

		got := a.must(`query($n: String!) { owner(name: $n) { name } tasks(filter: {name: $n}) { totalCount }
			dataset(source: $n, name: $n) { name column(name: $n) { name } } search(query: $n, filter: {tags: [$n]}) { totalCount } }`, object{"n": name})

		want, err := json.Marshal(object{
			"owner": object{"name": name}, "tasks": object{"totalCount": 0},
			"dataset": object{"name": name, "column": object{"name": name}}, "search": object{"totalCount": 1},
		})
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got.Data))
	}
}

func TestFaultsReachTheLogAndNotTheClient(t *testing.T) {
	a := newAPI(t)
	_, err := a.db.Pool().Exec(t.Context(), `ALTER TABLE classifications RENAME TO elsewhere`)
	require.NoError(t, err)
	r := a.try(`{ classifications { name } }`, nil)
	requireError(t, r, http.StatusOK, catalog.CodeInternal, "internal error")
	assert.NotContains(t, r.Body.String(), "relation")
	assert.Contains(t, a.log.String(), "relation")

	broken := a.with(func(c *server.Config) { c.Services.Reads.Catalog, c.Services.Ingest = nil, nil })
	requireError(t, broken.try(`{ tasks { totalCount } }`, nil), http.StatusOK, catalog.CodeInternal, "internal error")
	requireError(t, broken.post("/api/v1/lineage", event), http.StatusInternalServerError, catalog.CodeInternal, "internal error")
	assert.Contains(t, a.log.String(), "panic: ")

	hasty := a.with(func(c *server.Config) { c.Timeout = time.Nanosecond })
	assert.Contains(t, hasty.post("/graphql", ping).Body.String(), "took longer than the limit")
}

func TestEventsArePushedBackWhileTheRecordIsDown(t *testing.T) {
	stores := testenv.PrivateStores(t, testenv.Postgres)
	db, err := postgres.Open(t.Context(), stores.URL(testenv.Postgres))
	require.NoError(t, err)
	defer db.Close()
	a := newAPI(t).with(func(c *server.Config) {
		c.Services.Ingest, c.Ready = ingest.New(pgingest.New(db), ingest.Options{}), db.Ping
	})
	require.Equal(t, http.StatusOK, a.post("/api/v1/lineage", event).Code)

	stores.Stop(testenv.Postgres)

	requireError(t, a.post("/api/v1/lineage", event), http.StatusServiceUnavailable, catalog.CodeUnavailable, "PostgreSQL is unavailable")
	requireError(t, a.post("/api/v1/lineage/batch", "["+event+"]"), http.StatusServiceUnavailable, catalog.CodeUnavailable, "PostgreSQL")
	assert.Equal(t, http.StatusServiceUnavailable, a.send(http.MethodGet, "/readyz", nil).Code)
}

func TestOpenRoutes(t *testing.T) {
	a := newAPI(t)
	a.try(`{ dataset { id } }`, nil)
	get := func(a api, target string) reply { return a.send(http.MethodGet, target, nil, "Authorization", "") }
	for target, want := range map[string]string{
		"/healthz": "ok", "/readyz": "ready", "/metrics": `headwater_request_errors_total{code="INVALID"} 1`,
		"/": "<title>Headwater", "/playground": "<title>Headwater",
	} {
		r := get(a, target)
		assert.Equal(t, http.StatusOK, r.Code, target)
		assert.Contains(t, r.Body.String(), want)
	}

	starting := a.with(func(c *server.Config) { c.Ready = func(context.Context) error { return errors.New("starting") } })
	assert.Equal(t, http.StatusServiceUnavailable, get(starting, "/readyz").Code)
	assert.Equal(t, http.StatusOK, get(starting, "/healthz").Code)
}

func TestIntrospectionUsesNoDraftLocation(t *testing.T) {
	directives := string(newAPI(t).must(`{ __schema { directives { name locations } } }`, nil).Data)
	assert.Contains(t, directives, `"deprecated"`)
	assert.NotContains(t, directives, "DIRECTIVE_DEFINITION")
}
