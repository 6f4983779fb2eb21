package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Airflow 2.11.0 wrote the events, with provider 2.20.3, for one run of a DAG with one SQLExecuteQueryOperator on
// PostgreSQL. Only the database's address and the DAG's path were changed.
func TestAirflowsEventsMeetAScriptsTables(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.declare("shop", "POSTGRES", "bakery.public", "CREATE TABLE orders (id int, cents int, day date, note text); CREATE TABLE daily (day date, total bigint)")
	s.mustCLI("ingest", "openlineage", "testdata/airflow.jsonl")
	s.query(`mutation { addSourceAlias(input: {source: "shop", alias: "postgres://db:5432"}) { __typename } }`, nil, nil)

	assert.Equal(t, []string{"bakery.public.orders.cents > bakery.public.daily.total"}, s.valueSources("shop", "bakery.public.daily", "total"))
	assert.JSONEq(t, `{"search": {"totalCount": 2}, "tasks": {"nodes": [
		{"name": "ddl", "runs": {"nodes": []}},
		{"name": "nightly", "runs": {"nodes": [{"state": "COMPLETED", "parent": null}]}},
		{"name": "nightly.sum_up", "runs": {"nodes": [{"state": "COMPLETED", "parent": {"task": {"name": "nightly"}}}]}}]}}`,
		string(s.query(`{ search { totalCount } tasks { nodes { name runs { nodes { state parent { task { name } } } } } } }`, nil, nil).Data))
}
