package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// follow does what the server does each minute.
func (p plant) follow() {
	p.t.Helper()
	for _, c := range p.config.Services.QualityResults.Chores() {
		require.NoError(p.t, c.Do(p.t.Context()))
	}
}

func TestARemovedDatasetHasNoIncidentUntilItComesBack(t *testing.T) {
	p := newPlant(t, shopScript)
	p.check("raw UNIQUE id FAIL", "clean UNIQUE id FAIL")
	require.Empty(t, p.mutate(`removeDatasets(input: {datasets: [%q]}) { __typename }`, p.id("raw")).Errors)
	p.follow()
	assert.Equal(t, []string{"clean<-clean"}, p.causes())

	p.check("raw UNIQUE id FAIL", "raw ROW_COUNT - FAIL")
	assert.JSONEq(t, `{
		"incidents": {"nodes": [{"dataset": {"name": "raw"}, "failures": [{"passed": false}]}]},
		"qualityReport": {"openIncidents": 1, "overall": {"rules": 1}}
	}`, string(p.must(`{ incidents(open: false) { nodes { dataset { name } failures { passed } } } qualityReport { openIncidents overall { rules } } }`, nil).Data))

	require.Empty(t, p.mutate(`upsertDatasets(input: {source: "s", name: "raw"}) { __typename }`).Errors)
	p.follow()
	assert.Equal(t, []string{"clean<-raw", "raw<-raw"}, p.causes())
}

func TestTheIncidentOfARenamedDatasetLastsUntilItsRowsAreCheckedAgain(t *testing.T) {
	p := newPlant(t, "CREATE TABLE draft (id int)")
	p.check("draft UNIQUE id FAIL")
	p.submitScript("publish", "RENAME TABLE draft TO orders")
	p.check("orders NOT_NULL id PASS")
	p.follow()
	assert.Equal(t, []string{"orders"}, p.atRisk("draft", "orders"))

	p.check("orders UNIQUE id PASS")
	p.follow()
	assert.Empty(t, p.causes())
}

func TestATestThatTwoAliasesHadBecomesOneRule(t *testing.T) {
	p := newPlant(t, "CREATE TABLE a (id int); CREATE TABLE b (id int)")
	p.check("a UNIQUE id FAIL", "b UNIQUE id FAIL")
	require.Empty(t, p.mutate(`addDatasetAlias(input: {dataset: %q, source: "s", name: "b"}) { __typename }`, p.id("a")).Errors)
	p.check("b UNIQUE id PASS")
	assert.JSONEq(t, `{"incidents": {"totalCount": 0}, "qualityRules": {"totalCount": 1}}`,
		string(p.must(`{ incidents(open: true) { totalCount } qualityRules { totalCount } }`, nil).Data))
}

func TestResultsTakeNoMoreQueriesForMoreDatasets(t *testing.T) {
	const tables = 30
	p := newPlant(t, strings.Join(lo.Times(tables, func(i int) string { return fmt.Sprintf("CREATE TABLE t%d (x int)", i) }), ";"))
	report := func(count int) reply {
		return p.must(`mutation ($results: [QualityResultInput!]!) { reportQualityResults(input: {results: $results}) { stored } }`, object{
			"results": lo.Times(count, func(i int) object {
				return object{"dataset": fmt.Sprint("t", i), "rule": "r", "at": p.clock, "verdict": "PASS"}
			}),
		})
	}
	few, many := report(1), report(tables)
	assert.JSONEq(t, `{"reportQualityResults": {"stored": 30}}`, string(many.Data))
	assert.Equal(t, few.queries, many.queries)
}
