package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// provenAtomic has the names of the mutations that were tried without their records.
var provenAtomic sync.Map

// tryRecorded is try for the stories, which cover every mutation of the schema. Each that succeeds must leave a record
// of that, and each that fails must leave none. The first time that a story expects one to succeed, it is tried
// beforehand while the log takes no record, and must then change nothing.
func (a api) tryRecorded(t *testing.T, query string, variables object, expected string) reply {
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil || document.Operations[0].Operation != ast.Mutation {
		return a.try(query, variables)
	}
	fields := lo.FilterMap(document.Operations[0].SelectionSet, func(s ast.Selection, _ int) (*ast.Field, bool) {
		field, ok := s.(*ast.Field)
		return field, ok
	})
	if !strings.Contains(expected, " at [") && expected != "" && lo.CountBy(fields, func(field *ast.Field) bool {
		_, before := provenAtomic.LoadOrStore(field.Name, true)
		return !before
	}) > 0 {
		before := a.contents()
		a.execute(`ALTER TABLE audit_inbox ADD CONSTRAINT refuse CHECK (false) NOT VALID`)
		assert.NotEmpty(t, a.try(query, variables).Errors, "without its record: %s", query)
		a.execute(`ALTER TABLE audit_inbox DROP CONSTRAINT refuse`)
		assert.Equal(t, before, a.contents(), "without its record: %s", query)
	}

	earlier := len(a.inbox(a.tenant))
	r := a.try(query, variables)
	failed := map[any]bool{}
	for _, failure := range r.Errors {
		failed[lo.FirstOrEmpty(failure.Path)] = true
	}
	succeeded := lo.FilterMap(fields, func(field *ast.Field, _ int) (string, bool) {
		return field.Name, r.Code == http.StatusOK && !failed[field.Alias]
	})
	recorded := lo.FilterMap(a.inbox(a.tenant)[earlier:], func(e audit.Event, _ int) (string, bool) {
		return e.Action, e.Kind == audit.Mutation && e.Outcome == audit.Succeeded && e.Details["transaction"] == "" &&
			lo.SomeBy(fields, func(field *ast.Field) bool { return field.Name == e.Action })
	})
	assert.Equal(t, succeeded, recorded, "the records of %s", query)
	return r
}

func (a api) execute(sql string) {
	_, err := a.db.Pool().Exec(a.t.Context(), sql)
	require.NoError(a.t, err)
}

// contents returns a digest of each table, but for the change feed's: any request may publish what earlier ones changed.
func (a api) contents() []string {
	rows, _ := a.db.Pool().Query(a.t.Context(), `SELECT tablename || ' ' || md5(query_to_xml(
		format('SELECT (to_jsonb(t) - ''last_used_at'')::text FROM %I t ORDER BY 1', tablename), false, false, '')::text)
		FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('consumers', 'change_inbox', 'change_events', 'change_feeds') ORDER BY 1`)
	digests, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(a.t, err)
	return digests
}

// inbox returns the events that no query of the log has had chained yet.
func (a api) inbox(tenant catalog.Tenant) []audit.Event {
	rows, _ := a.db.Pool().Query(a.t.Context(), `SELECT event FROM audit_inbox WHERE tenant = $1 ORDER BY id`, tenant)
	events, err := pgx.CollectRows(rows, pgx.RowTo[audit.Event])
	require.NoError(a.t, err)
	return events
}

func summary(events []audit.Event) []string {
	return lo.Map(events, func(e audit.Event, _ int) string {
		return fmt.Sprint(e.Outcome, " ", e.Action, " by ", e.Actor.Name, " ", e.Count, "x ", e.Details["reason"], e.Details["error"])
	})
}

func TestRecordsAreSmallAndHoldNoSecrets(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	var made struct{ CreateMyToken struct{ Secret string } }
	require.NoError(t, json.Unmarshal(a.must(`mutation { createMyToken(input: {name: "ci"}) { secret } }`, nil).Data, &made))
	for _, mutation := range []string{
		`submitSql(input: {source: "mysql://root:hunter2@db:3306", dialect: MYSQL, task: "t", sql: "SELECT 'hunter2'", variables: {name: "v", value: "hunter2"}})`,
		`upsertDatasets(input: {source: "shop", platform: "postgres", name: "t", description: "hunter2"})`,
		`addSourceAlias(input: {source: "shop", alias: "jdbc:sqlserver://db;user=sa;password=hunter2"})`,
		`setSchedule(input: {source: "shop", kind: "postgres", address: {via: URL, value: "postgres://a:hunter2@db:5432/shop"}})`,
		`recordUsage(input: {source: "shop", feed: "f", id: "1", dialect: MYSQL, executions: {at: "2026-01-01T00:00:00Z", sql: "SELECT a FROM t WHERE b = 'hunter2'", parameters: "hunter2"}})`,
		`revokeToken(input: {token: "hunter2"})`,
		fmt.Sprintf(`createUser(input: {name: %q, roles: []})`, made.CreateMyToken.Secret),
		fmt.Sprintf(`upsertOwner(input: {name: "%s\u0000", kind: TEAM})`, strings.Repeat("长", 100_000)),
	} {
		require.Equal(t, http.StatusOK, a.try("mutation { "+mutation+" { __typename } }", nil).Code, mutation)
	}
	a.try(`mutation ($ids: [ID!]!) { removeDatasets(input: {datasets: $ids}) { __typename } }`, object{
		"ids": lo.Times(1000, func(i int) catalog.DatasetID { return catalog.NewDatasetID(acme, "shop", fmt.Sprint(i)) }),
	})

	events := a.inbox(acme)
	require.Len(t, events, 11, "one for each mutation, and the read")
	for _, event := range events {
		text := string(lo.Must(json.Marshal(event)))
		assert.NotContains(t, text, "hunter2")
		assert.NotContains(t, text, made.CreateMyToken.Secret)
		assert.Less(t, len(text), 6000, event.Action)
	}
	assert.Equal(t, "900", events[10].Details[audit.MoreDatasets])
}

func TestRoutesAndTokensLeaveTheirRecords(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	const event = `{"eventTime": "2026-03-01T00:00:00Z", "job": {"namespace": "n", "name": "j"}, "outputs": [{"namespace": "db", "name": "t"}]}`
	a.post("/api/v1/lineage/batch", "["+event+","+event+"]")
	a.post("/api/v1/lineage", "no event")
	var made struct {
		CreateMyToken struct {
			Secret string
			Token  struct{ ID string }
		}
	}
	require.NoError(t, json.Unmarshal(a.must(`mutation { createMyToken(input: {name: "ci", scopes: READ}) { secret token { id } } }`, nil).Data, &made))
	reader := a.as(catalog.Tenant(made.CreateMyToken.Secret))
	reader.post("/api/v1/lineage", event)
	reader.try(`{ auditRecords { totalCount } }`, nil)
	a.must(`mutation ($id: ID!) { revokeMyToken(input: {token: $id}) { __typename } }`, object{"id": made.CreateMyToken.Token.ID})
	requireError(t, reader.try(`{ viewer { name } }`, nil), http.StatusUnauthorized, catalog.CodeForbidden, "the token is not valid")

	events := a.inbox(acme)
	assert.Equal(t, []string{
		"SUCCEEDED POST /api/v1/lineage/batch by admin 1x ",
		"FAILED POST /api/v1/lineage by admin 1x INVALID",
		"SUCCEEDED createMyToken by admin 1x ",
		"DENIED POST /api/v1/lineage by admin 1x POST /api/v1/lineage needs the permission INGEST",
		"DENIED auditRecords by admin 1x auditRecords needs the permission AUDIT",
		"SUCCEEDED revokeMyToken by admin 1x ",
		"DENIED POST /graphql by admin 1x the token was revoked",
	}, summary(events))
	assert.Equal(t, []catalog.DatasetID{catalog.NewDatasetID(acme, "db", "t")}, events[0].Datasets)
	assert.Equal(t, audit.Actor{Channel: audit.API, Name: "admin", Token: made.CreateMyToken.Token.ID, Address: "192.0.2.1"}, events[6].Actor)
}

func TestAFloodOfBadTokensIsCountedInFewRecords(t *testing.T) {
	t.Parallel()
	const requests = 600
	a := newAPI(t)
	for i := range requests {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/graphql", nil)
		request.Header.Set("Authorization", fmt.Sprint("Bearer guess-", i))
		request.RemoteAddr = fmt.Sprintf("192.0.2.%d:4000", i%200)
		a.handler.ServeHTTP(httptest.NewRecorder(), request)
	}
	assert.Len(t, a.inbox(catalog.DefaultTenant), 10)

	a.execute(`ALTER TABLE audit_inbox ADD CONSTRAINT refuse CHECK (false) NOT VALID`)
	require.Error(t, a.config.Services.Trail.Flush(t.Context()))
	a.execute(`ALTER TABLE audit_inbox DROP CONSTRAINT refuse`)
	require.NoError(t, a.config.Services.Trail.Flush(t.Context()))
	events := a.inbox(catalog.DefaultTenant)
	assert.LessOrEqual(t, len(events), 21)
	assert.EqualValues(t, requests, lo.SumBy(events, func(e audit.Event) int64 { return e.Count }))
	assert.Empty(t, a.inbox(acme))
}

func TestStatementsAreSummedAndPagesOfTheLogCostTheSame(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	a.must(`mutation ($executions: [ExecutionInput!]) {
		recordUsage(input: {source: "shop", feed: "log", id: "1", dialect: MYSQL, executions: $executions}) { __typename } }`,
		object{"executions": lo.Times(3000, func(i int) object {
			return object{"at": fmt.Sprintf("2026-03-01T10:%02d:00Z", i%60), "user": "app", "sql": fmt.Sprintf("SELECT a FROM dw.t%d WHERE id = %d", i%30, i)}
		})})
	reads := lo.Filter(a.inbox(acme), func(e audit.Event, _ int) bool { return e.Kind == audit.Read })
	require.Len(t, reads, 30)
	assert.Equal(t, "100 10:00 10:30 [a id]", fmt.Sprint(reads[0].Count, " ", reads[0].At.Format("15:04 "), reads[0].LastAt.Format("15:04 "), reads[0].Columns))

	a.settle()
	const query = `query ($n: Int!) { auditRecords(filter: {kinds: READ}, first: $n) { nodes { datasets { name tags } } } }`
	assert.Equal(t, cheapest(a, query, 2).queries, cheapest(a, query, 30).queries)
}

func TestReportFilesKeepNamesAsText(t *testing.T) {
	t.Parallel()
	a := newAPI(t)
	const name = `=cmd|<script>alert(1)</script>;=1`
	a.must(`mutation ($name: String!, $dataset: ID!, $pii: ID!) {
		upsertDatasets(input: {source: "shop", platform: "postgres", name: $name}) { __typename }
		upsertClassification(input: {name: "pii", level: SECRET}) { __typename }
		classify(input: {dataset: $dataset, classification: $pii}) { __typename } }`,
		object{"name": name, "dataset": catalog.NewDatasetID(acme, "shop", name), "pii": catalog.NewClassificationID(acme, "pii")})
	var files struct{ HTML, CSV struct{ Content string } }
	require.NoError(t, json.Unmarshal(a.must(`{ html: securityReportFile(format: HTML) { content } csv: securityReportFile(format: CSV) { content } }`, nil).Data, &files))
	assert.Contains(t, files.CSV.Content, "\nSENSITIVE_DATA,,,shop,\"'"+name+"\",,SECRET,pii,,1\n")
	assert.Contains(t, files.HTML.Content, "=cmd|&lt;script&gt;")
	assert.NotRegexp(t, `<script|https?:|ZgotmplZ`, files.HTML.Content)
}
