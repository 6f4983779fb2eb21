package server_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/graph/limits"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/server"
)

func zipped(t *testing.T, text string) string {
	t.Helper()
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, err := writer.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return buffer.String()
}

// repeat joins n copies of format, each with its own number.
func repeat(format string, n int) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format+" ", i)
	}
	return all.String()
}

func TestRequestSize(t *testing.T) {
	a := newAPI(t)
	for target, body := range map[string]string{
		"/graphql":              `{"query": "{ __typename }"}`,
		"/api/v1/lineage":       event,
		"/api/v1/lineage/batch": "[" + event + "]",
	} {
		full := body + strings.Repeat(" ", server.MaxRequestBytes-len(body))
		assert.Less(t, a.post(target, zipped(t, full), "Content-Encoding", "gzip").Code, 300, target)
		requireError(t, a.post(target, full+" "), http.StatusRequestEntityTooLarge, catalog.CodeLimitExceeded, "16 MB")
		requireError(t, a.post(target, zipped(t, full+" "), "Content-Encoding", "gzip"),
			http.StatusRequestEntityTooLarge, catalog.CodeLimitExceeded, "16 MB")
	}
	requireError(t, a.post("/api/v1/lineage/batch", "["+strings.Repeat("0,", server.MaxBatchEvents)+"0]"),
		http.StatusRequestEntityTooLarge, catalog.CodeLimitExceeded, "events")
}

func TestQueryLimits(t *testing.T) {
	a := newAPI(t)
	nested := func(depth int) string {
		return `{ owner(name: "x") ` + strings.Repeat("{ parent ", depth-2) + "{ name " + strings.Repeat("}", depth)
	}
	var doubling strings.Builder
	for i := range 200 {
		fmt.Fprintf(&doubling, "fragment f%d on Query { ...f%d ...f%[2]d } ", i, i+1)
	}
	for cause, test := range map[string]struct{ below, above string }{
		"depth of 21": {nested(limits.MaxDepth), nested(limits.MaxDepth + 1)},
		"nest":        {nested(limits.MaxDepth), nested(5000)},
		"cost of 5":   {"{" + repeat("a%d: sources { id }", 499) + "}", "{" + repeat("a%d: sources { id }", 500) + "}"},
		"cost of":     {"{ ...f } fragment f on Query { __typename }", "{ ...f0 } " + doubling.String() + "fragment f200 on Query { __typename }"},
		"cost of 50": {
			"{" + repeat(`a%d: analyzeSql(input: {dialect: HIVE, sql: ""}) { complete }`, 9) + "}",
			"{" + repeat(`a%d: analyzeSql(input: {dialect: HIVE, sql: ""}) { complete }`, 10) + "}",
		},
		"fields, aliases": {
			"{ status {" + strings.Repeat(" version", limits.MaxNames-1) + "} }", "{ status {" + strings.Repeat(" version", limits.MaxNames) + "} }",
		},
		"tokens": {
			"{ search(filter: {tags: [" + strings.Repeat(`"a" `, 1000) + "]}) { totalCount } }",
			"{ search(filter: {tags: [" + strings.Repeat(`"a" `, limits.MaxTokens) + "]}) { totalCount } }",
		},
		"cost of 1": {
			`{ datasets(ids: ["a", "b"]) { neighbors(direction: BOTH, first: 1000) { nodes { neighbors(direction: BOTH, filter: {}) { totalCount } } } } }`,
			`{ datasets(ids: [` + strings.Repeat(`"a" `, 12) + `]) {
				neighbors(direction: BOTH, first: 1000) { nodes { neighbors(direction: BOTH, filter: {}) { totalCount } } } } }`,
		},
		"lower first": {
			"{ owners(first: 1000) { nodes { datasets(first: 1000) { nodes { id } } } } }",
			"{ owners(first: 1000) { nodes { datasets(first: 1000) { nodes { columns { id } } } } } }",
		},
	} {
		a.must(test.below, nil)
		refused := a.try(test.above, nil)
		requireError(t, refused, http.StatusUnprocessableEntity, catalog.CodeLimitExceeded, cause)
		assert.Zero(t, refused.queries, cause)
	}

	const paged = `query($n: Int!) { tasks(first: $n) { totalCount } }`
	a.must(paged, object{"n": catalog.MaxPageSize})
	requireError(t, a.try(paged, object{"n": catalog.MaxPageSize + 1}), http.StatusOK, catalog.CodeLimitExceeded, "1000 a page")
	requireError(t, a.try(paged, object{"n": -1}), http.StatusOK, catalog.CodeInvalid, "negative")

	const byIDs = `query($ids: [ID!]!) { edgesAmong(datasets: $ids) { truncated } }`
	a.must(byIDs, object{"ids": make([]string, catalog.MaxPageSize)})
	requireError(t, a.try(byIDs, object{"ids": make([]string, catalog.MaxPageSize+1)}), http.StatusOK, catalog.CodeLimitExceeded, "1001 ids")
}

func TestPortalQueriesAreWithinLimits(t *testing.T) {
	a := newAPI(t)
	a.must(introspection.Query, nil)
	a.must(`{ dataset(name: "x") {
			up: lineage(direction: UPSTREAM) { ...graph } down: lineage(direction: DOWNSTREAM) { ...graph }
			columns { lineage(direction: BOTH) { edges { from { name dataset { name } } to { name dataset { name } } kind } } }
			impact { gaps { message } datasets { nodes { dataset { ...card } columns { name } path { ...edge } } }
				tasks { nodes { task { name } statements { sql } } } } } }
		fragment graph on Lineage { nodes { depth hasMore dataset { ...card } } edges { ...edge } }
		fragment card on Dataset { id name description tags owners { role owner { name } } columns { id name type labels { classification { name } } } }
		fragment edge on LineageEdge { id from { id } to { id } columns { from { id name } to { id name } kind }
			statement { sql diagnostics { message } task { name owners { owner { name } } } } }`, nil)
}

func TestExportsAreWithinLimits(t *testing.T) {
	a := newAPI(t)
	const edge = ` fragment edge on LineageEdge { from { name } to { name } columns { kind from { name } to { name } } }`
	a.must(`{ search(first: 100) { nodes { lineage(direction: UPSTREAM) { edges { ...edge } } } } }`+edge, nil)
	a.must(`{ search(first: 1000) { nodes { lineageEdges(direction: UPSTREAM) { nodes { ...edge } } } } }`+edge, nil)
}

func TestAnswerSize(t *testing.T) {
	a := newAPI(t)
	a.must(`mutation($text: String) { upsertDatasets(input: {source: "s", platform: "hive", name: "t", description: $text}) { __typename } }`,
		object{"text": strings.Repeat("x", catalog.MaxTextBytes)})
	copies := func(n int) string { return `{ dataset(name: "t") {` + repeat("a%d: description", n) + "} }" }

	a.must(copies(limits.MaxAnswerBytes/catalog.MaxTextBytes-1), nil)
	refused := a.try(copies(limits.MaxAnswerBytes/catalog.MaxTextBytes), nil)

	requireError(t, refused, http.StatusOK, catalog.CodeLimitExceeded, "64 MB")
	assert.Less(t, refused.Body.Len(), 1000)
}
