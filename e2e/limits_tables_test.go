package e2e

import (
	"fmt"
	"strings"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
)

func mutation(field, inputType string, input object) call {
	return withInput("mutation", field, inputType, input)
}

func upsert(dataset object) call {
	return withInput("mutation", "upsertDatasets", "[DatasetInput!]", []object{lo.Assign(object{"source": "dw", "platform": "mysql", "name": "shop.t"}, dataset)})
}

func submit(dialect, sql string) call {
	return mutation("submitSql", "SubmitSqlInput", object{"source": "dw", "task": "t", "dialect": dialect, "sql": sql})
}

func ask(format string, args ...any) call { return operation(fmt.Sprintf(format, args...), nil) }

// addTable stores the table shop.t, and returns its id.
func (s *server) addTable(dataset object) string {
	s.t.Helper()
	require.Empty(s.t, s.refusal(upsert(dataset)))
	var data struct{ Dataset struct{ ID string } }
	s.query(`{ dataset(name: "shop.t") { id } }`, nil, &data)
	return data.Dataset.ID
}

func requestLimits(*server) []limit {
	unused := func(list string) call {
		return call{"/graphql", `{"query": "{ __typename }", "variables": {"x": [` + list + `]}}`}
	}
	return []limit{
		{"a request's bytes", 16 * mebibyte, func(n int) call {
			empty := unused(`""`)
			return unused(`"` + letters(n-len(empty.body)) + `"`)
		}, "16 MB"},
		{"its objects", 250_000, func(n int) call { return unused(joined(`{"a":0}`, ",", n-2)) }, ""},
		{"its values", 2_000_000, func(n int) call { return unused(strings.Repeat("0,", n-5) + "0") }, ""},
		{"a query's tokens", 100_000, func(n int) call {
			return ask("{ search(filter: {kinds: [%s]}) @skip(if: true) { totalCount } }", strings.Repeat("TABLE ", n-23))
		}, ""},
		{"its names", 3000, func(n int) call { return ask("{ status {%s} }", strings.Repeat(" version", n-1)) }, ""},
		{"one name", 255, func(n int) call { return ask("{ %s: __typename }", letters(n)) }, ""},
		{"its brackets", 100, func(n int) call {
			return ask("{%s __typename %s", strings.Repeat("... {", n-1), strings.Repeat("}", n))
		}, ""},
		{"its depth", 20, func(n int) call {
			return ask(`{ owner(name: "x") %s { name %s`, strings.Repeat("{ parent ", n-2), strings.Repeat("}", n))
		}, ""},
		{"its cost, by aliases", 499, func(n int) call { return ask("{ %s }", joined("a#: sources { id }", " ", n)) }, "5000000"},
		{"its cost, by fragments", 22, func(n int) call {
			doubling := lo.Times(n, func(i int) string { return fmt.Sprintf("fragment f%d on Status { ...f%d ...f%[2]d }", i, i+1) })
			return ask("{ status { ...f0 } } %s fragment f%d on Status { version }", strings.Join(doubling, " "), n)
		}, "5000000"},
		{"its cost, by lineage within lineage", 2489, func(n int) call {
			return ask(`{ dataset(name: "x") { lineage(direction: BOTH, maxDatasets: %d) {
				nodes { dataset { lineage(direction: BOTH) { truncated } } } } } }`, n)
		}, "5000000"},
	}
}

func answerLimits(s *server) []limit {
	s.addTable(object{"description": letters(mebibyte), "columns": []object{{"name": "c"}}})
	walks := func(n int) call {
		name := fmt.Sprint("wide", n)
		require.Empty(s.t, s.refusal(upsert(object{"name": name, "columns": jsonList(`{"name": "c#"}`, n)})))
		return ask(`{ dataset(name: %q) { columns { lineage(direction: BOTH) { truncated } } } }`, name)
	}
	ofTable := func(fields string) func(int) call {
		return func(n int) call { return ask(`{ dataset(name: "shop.t") {`+fields+`} }`, n) }
	}
	return []limit{
		{"an answer", 63, func(n int) call { return ask(`{ dataset(name: "shop.t") { %s } }`, joined("a#: description", " ", n)) }, "64 MB"},
		{"its cost, by a table's real columns", 2500, walks, "5000000"},
		{"a page", 1000, func(n int) call { return ask("{ search(first: %d) { nodes { id } } }", n) }, ""},
		{"ids", 1000, func(n int) call { return ask("{ datasets(ids: %s) { id } }", jsonList(`"a"`, n)) }, ""},
		{"tables to look up", 1000, func(n int) call {
			return ask("{ lookUpTables(tables: %s) { id } }", jsonList(`{connection: "dw", name: "t#"}`, n))
		}, ""},
		{"a walk's depth", 1000, ofTable("lineage(direction: BOTH, depth: %d) { truncated }"), ""},
		{"its datasets", 10_000, ofTable("lineage(direction: BOTH, maxDatasets: %d) { truncated }"), ""},
		{"its column edges", 50_000, ofTable(`column(name: "c") { lineage(direction: BOTH, maxEdges: %d) { truncated } }`), ""},
		{"a search's bytes", 1024, func(n int) call { return ask(`{ search(query: "%s") { totalCount } }`, letters(n)) }, ""},
		{"its words", 40, func(n int) call { return ask(`{ search(query: "%s") { totalCount } }`, joined("1#", " ", n)) }, ""},
		{"its filter", 1000, func(n int) call { return ask(`{ search(filter: {tags: %s}) { totalCount } }`, jsonList(`"t#"`, n)) }, ""},
	}
}

func datasetLimits(*server) []limit {
	const at = `"at": "2026-03-01T09:00:00Z"`
	return []limit{
		{"a name", 1024, func(n int) call { return upsert(object{"name": letters(n)}) }, ""},
		{"a description", mebibyte, func(n int) call { return upsert(object{"description": letters(n)}) }, ""},
		{"columns", 20_000, func(n int) call { return upsert(object{"columns": jsonList(`{"name": "c#", "type": "int"}`, n)}) }, ""},
		{"tags", 1000, func(n int) call { return upsert(object{"tags": numbered("t#", n)}) }, ""},
		{"the datasets of an upsert", 10_000, func(n int) call {
			return withInput("mutation", "upsertDatasets", "[DatasetInput!]", jsonList(`{"source": "dw", "name": "d#"}`, n))
		}, ""},
		{"a collector's batch", 10_000, func(n int) call {
			return mutation("collect", "CollectInput", object{"source": "dw", "collector": "c", "removed": numbered("gone#", n)})
		}, ""},
		{"usage", 10_000, func(n int) call {
			return mutation("recordUsage", "RecordUsageInput", object{"source": "dw", "feed": "f", "id": "1", "accesses": jsonList(`{`+at+`, "dataset": "d1", "reads": 1}`, n)})
		}, ""},
		{"executions", 10_000, func(n int) call {
			return mutation("recordUsage", "RecordUsageInput", object{
				"source": "dw", "feed": "f", "id": "2", "dialect": "MYSQL", "executions": jsonList(`{`+at+`, "sql": "SELECT # FROM d1"}`, n),
			})
		}, ""},
		{"quality results", 1000, func(n int) call {
			return mutation("reportQualityResults", "ReportQualityResultsInput", object{"results": jsonList(`{`+at+`, "dataset": "d#", "rule": "r", "verdict": "PASS"}`, n)})
		}, ""},
	}
}

func eventLimits(*server) []limit {
	const job = `"eventTime": "2026-03-01T09:00:00Z", "job": {"namespace": "n", "name": "j"}`
	faceted := func(facet, item string) func(int) call {
		return func(n int) call {
			facets := fmt.Sprintf(facet, jsonList(item, n))
			return call{"/api/v1/lineage", `{` + job + `, "run": {"runId": "r"}, "inputs": [{"namespace": "n", "name": "d", "facets": {` + facets + `}}]}`}
		}
	}
	return []limit{
		{"a batch, of events that each fail alone", 100_000, func(n int) call { return call{"/api/v1/lineage/batch", string(jsonList(`{}`, n))} }, ""},
		{"an event's datasets", 20_000, func(n int) call {
			return call{"/api/v1/lineage", fmt.Sprintf(`{%s, "inputs": %s}`, job, jsonList(`{"namespace": "n", "name": "d"}`, n))}
		}, ""},
		{"a job's name", 1024, func(n int) call {
			return call{"/api/v1/lineage", `{` + strings.Replace(job, `"j"`, `"`+letters(n)+`"`, 1) + `}`}
		}, ""},
		{"a dataset's name", 1024, func(n int) call {
			return call{"/api/v1/lineage", fmt.Sprintf(`{%s, "inputs": [{"namespace": "n", "name": %q}]}`, job, letters(n))}
		}, ""},
		{"a field's name", 1024, func(n int) call { return faceted(`"schema": {"fields": %s}`, `{"name": "`+letters(n)+`"}`)(1) }, ""},
		{"a description", mebibyte, func(n int) call {
			return faceted(`"documentation": {"description": "`+letters(n)+`", "x": %s}`, "")(0)
		}, ""},
		{"fields", 20_000, faceted(`"schema": {"fields": %s}`, `{"name": "c#"}`), ""},
		{"tags", 1000, faceted(`"tags": {"tags": %s}`, `{"key": "t#"}`), ""},
		{"owners", 1000, faceted(`"ownership": {"owners": %s}`, `{"name": "o#"}`), ""},
		{"symlinks", 100, faceted(`"symlinks": {"identifiers": %s}`, `{"namespace": "s3://b", "name": "p#", "type": "LOCATION"}`), ""},
		{"assertions", 20_000, faceted(`"dataQualityAssertions": {"assertions": %s}`, `{"assertion": "unique", "success": true}`), ""},
	}
}

func sqlLimits(*server) []limit {
	analyze := func(dialect, sql string) call {
		return withInput("query", "analyzeSql", "AnalyzeSqlInput", object{"dialect": dialect, "sql": sql})
	}
	check := func(files any) call {
		return withInput("query", "previewChange", "PreviewChangeInput", object{"source": "dw", "dialect": "HIVE", "files": files})
	}
	// words returns a query with so many words and symbols.
	words := func(n int) string {
		return "SELECT a" + strings.Repeat(" + a", n/2-2) + strings.Repeat(" b", n%2) + " FROM t;"
	}
	return []limit{
		{"a script's bytes, with its variables", 16 * mebibyte, func(n int) call {
			const start = "SELECT 1"
			return withInput("query", "analyzeSql", "AnalyzeSqlInput", object{
				"dialect": "HIVE", "sql": start + strings.Repeat("${v}", 15) + strings.Repeat(" ", n-15*mebibyte-len(start)),
				"variables": []object{{"name": "v", "value": strings.Repeat(" ", mebibyte)}},
			})
		}, "16 MiB"},
		{"a script's statements", 50_000, func(n int) call { return submit("MYSQL", joined("INSERT INTO t VALUES (#, 'a')", ";", n)) }, ""},
		{"a statement's words, in MySQL", 250_000, func(n int) call { return submit("MYSQL", words(n)) }, ""},
		{"a statement's words", 250_000, func(n int) call { return submit("HIVE", words(n)) }, ""},
		{"a script's words", 2_000_000, func(n int) call { return analyze("HIVE", strings.Repeat(words(1000), n/1000-1)+words(1000+n%1000)) }, ""},
		{"statements to analyse", 10_000, func(n int) call { return analyze("MYSQL", joined("SELECT c# FROM t", ";", n)) }, ""},
		{"columns to analyse", 333, func(n int) call { // Each counts as a result, an edge and a reference.
			return analyze("HIVE", "CREATE TABLE t ("+joined("c# int", ",", 1000)+");"+strings.Repeat("SELECT * FROM t;", n))
		}, "1000000"},
		{"files to check", 5000, func(n int) call { return check(jsonList(`{"path": "#.sql", "sql": "SELECT 1"}`, n)) }, ""},
		{"findings to list", 1000, func(n int) call {
			return ask(`{ previewChange(input: {source: "dw", dialect: HIVE, files: [{path: "a.sql", sql: "SELECT 1"}], limit: %d}) { __typename } }`, n)
		}, ""},
		{"columns to check", 332, func(n int) call { // As above, and the table counts twice.
			return check([]object{{"path": "a.sql", "sql": "CREATE TABLE w (" + joined("c# int", ",", 1000) + ");" + strings.Repeat("SELECT * FROM w;", n)}})
		}, "1000000"},
		{"alterations to check", 498, func(n int) call {
			return check([]object{{"path": "a.sql", "sql": "CREATE TABLE w (" + joined("c# int", ",", 1000) + ");" + joined("ALTER TABLE w CHANGE c# c# bigint", ";", n)}})
		}, "1000000"},
		{"statements to check", 10_000, func(n int) call {
			return check([]object{{"path": "a.sql", "sql": strings.Repeat("SELECT 1;", n-1)}, {"path": "b.sql", "sql": "SELECT 1"}})
		}, ""},
	}
}
