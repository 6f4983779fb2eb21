package server_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/server"
)

func TestLookUpMakesTheSameQueriesForAnyNumberOfTables(t *testing.T) {
	const tables, sources = 500, 5
	a := newAPI(t)
	a.must(`mutation { upsertClassification(input: {name: "pii", level: SECRET, namePattern: "email"}) { __typename } }`, nil)
	for source := range sources {
		var ddl strings.Builder
		for i := source; i < tables; i += sources {
			fmt.Fprintf(&ddl, "CREATE VIEW dw.t%d AS SELECT id, email FROM dw.unknown%[1]d;\n", i)
		}
		a.must(`mutation ($source: String!, $sql: String!) { submitSql(input: {source: $source, dialect: MYSQL, task: "ddl", sql: $sql}) { changed } }`,
			object{"source": fmt.Sprint("mysql://db", source), "sql": ddl.String()})
	}
	a.settle()
	lookUp := func(n int) reply {
		wanted := lo.Times(n, func(i int) object {
			return object{"connection": fmt.Sprintf("jdbc:mysql://db%d/dw", i%sources), "name": fmt.Sprint("t", i)}
		})
		// On a busy machine one answer can take a query more, but growth would show in all.
		return lo.MinBy(lo.Times(3, func(int) reply {
			return a.must(`query ($tables: [TableInput!]!) { lookUpTables(tables: $tables) {
				name description url securityLevel source { name } lifecycle { stage } owners { owner { name } } badges { name }
				columns { name description securityLevel } warnings { kind message dataset { name tags } } } }`, object{"tables": wanted})
		}), func(x, y reply) bool { return x.queries < y.queries })
	}

	few, many := lookUp(5), lookUp(tables)
	assert.Equal(t, tables, strings.Count(string(many.Data), `"kind":"SENSITIVE"`))
	assert.Equal(t, tables, strings.Count(string(many.Data), `"kind":"UNKNOWN"`))
	assert.Greater(t, few.queries, int64(5))
	assert.Equal(t, few.queries, many.queries)

	tooMany := lo.Times(catalog.MaxPageSize+1, func(int) object { return object{"connection": "c", "name": "t"} })
	requireError(t, a.try(`query ($tables: [TableInput!]!) { lookUpTables(tables: $tables) { id } }`, object{"tables": tooMany}),
		http.StatusOK, catalog.CodeLimitExceeded, "1001 tables")
}

func TestBadge(t *testing.T) {
	a := newAPI(t)
	a.must(`mutation { submitSql(input: {source: "shop", dialect: MYSQL, task: "ddl",
		sql: "CREATE TABLE dw.hidden (id INT); CREATE VIEW dw.shown AS SELECT id FROM dw.hidden"}) { changed } }`, nil)
	table, view := catalog.NewDatasetID(acme, "shop", "dw.hidden"), catalog.NewDatasetID(acme, "shop", "dw.shown")
	const creation = `mutation ($id: ID!, $name: String!, $label: String) { createBadge(input: {dataset: $id, name: $name, label: $label}) { path } }`
	create := func(name, label string) string {
		var data struct{ CreateBadge struct{ Path string } }
		require.NoError(t, json.Unmarshal(a.must(creation, object{"id": view, "name": name, "label": label}).Data, &data))
		return data.CreateBadge.Path
	}
	// show asks without a token, and returns the image's texts.
	show := func(path string, status int) []string {
		t.Helper()
		r := a.send(http.MethodGet, path, nil, "Authorization", "")
		require.Equal(t, status, r.Code)
		assert.Equal(t, "image/svg+xml; charset=utf-8", r.Header().Get("Content-Type"))
		assert.NotContains(t, r.Body.String(), "hidden")
		var image struct {
			Texts []string `xml:"g>text"`
		}
		require.NoError(t, xml.Unmarshal(r.Body.Bytes(), &image))
		return image.Texts
	}

	const markup = `"></text><script>alert(1)</script>&amp; 订单 %s`
	plain, marked := create("wiki", ""), create("other", markup+"\x01\u202e")
	assert.Regexp(t, `^/badges/[0-9a-f]{64}\.svg$`, plain)
	assert.Equal(t, []string{"shown", "no warnings"}, show(plain, http.StatusOK))
	assert.Equal(t, []string{markup, "no warnings"}, show(marked, http.StatusOK))
	requireError(t, a.try(creation, object{"id": view, "name": "long", "label": strings.Repeat("é", 61)}), http.StatusOK, catalog.CodeLimitExceeded, "61 characters")

	for _, step := range [][2]string{
		{fmt.Sprintf(`setLifecycle(input: {dataset: %q, stage: DEPRECATED})`, table), "reads deprecated data"},
		{fmt.Sprintf(`setLifecycle(input: {dataset: %q, stage: DEPRECATED})`, view), "deprecated"},
		{fmt.Sprintf(`removeDatasets(input: {datasets: [%q]})`, table), "reads missing data"},
		{fmt.Sprintf(`removeDatasets(input: {datasets: [%q]})`, view), "gone"},
	} {
		a.must("mutation { "+step[0]+" { __typename } }", nil)
		assert.Equal(t, []string{"shown", step[1]}, show(plain, http.StatusOK))
	}

	// The secret is no token, and is kept nowhere.
	secret := strings.TrimSuffix(strings.TrimPrefix(plain, "/badges/"), ".svg")
	assert.Equal(t, http.StatusUnauthorized, a.post("/graphql", `{"query": "{ sources { name } }"}`, "Authorization", "Bearer "+secret).Code)
	assert.NotContains(t, fmt.Sprint(a.inbox(acme), a.log, a.send(http.MethodGet, "/metrics", nil).Body), secret)

	a.must(`mutation ($id: ID!) { revokeBadge(input: {dataset: $id, name: "wiki"}) { __typename } }`, object{"id": view})
	for _, path := range []string{plain, "/badges/" + strings.Repeat("0", 64) + ".svg", "/badges/x"} {
		assert.Equal(t, []string{"Headwater", "no such badge"}, show(path, http.StatusNotFound))
	}
	assert.Equal(t, []string{markup, "gone"}, show(marked, http.StatusOK))

	limited := a.with(func(config *server.Config) { config.RateLimit = 1 })
	assert.Contains(t, lo.Times(200, func(int) int { return limited.send(http.MethodGet, "/badges/x", nil).Code }), http.StatusTooManyRequests)
	assert.Contains(t, lo.Times(20, func(int) string { return limited.send(http.MethodGet, "/badges/x", nil).Header().Get("Retry-After") }), "1")
	limited.must(`{ sources { name } }`, nil)
}
