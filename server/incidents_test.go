package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
)

// plant is a warehouse whose rules' results a test makes up.
type plant struct {
	api

	clock *time.Time
}

func newPlant(t *testing.T, script string) plant {
	t.Parallel()
	p := plant{newAPI(t), new(time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -10))}
	p.submitScript("build", script)
	return p
}

func (p plant) id(table string) catalog.DatasetID { return catalog.NewDatasetID(acme, "s", table) }

// check reports results a minute after the last. Each is "table KIND column,column VERDICT", with - for no column.
func (p plant) check(lines ...string) {
	p.t.Helper()
	*p.clock = p.clock.Add(time.Minute)
	require.NoError(p.t, p.config.Services.QualityResults.Report(p.t.Context(), acme, lo.Map(lines, func(line string, _ int) results.Reported {
		words := strings.Fields(line)
		return results.Reported{
			Rule: quality.Rule{
				Dataset: p.id(words[0]), Name: strings.ToLower(words[1]) + " " + words[2], Kind: quality.Kind(words[1]),
				Columns: lo.Without(strings.Split(words[2], ","), "-"),
			},
			Result: quality.Result{At: *p.clock, Verdict: quality.Verdict(words[3])},
		}
	})))
}

type named struct{ Name string }

// causes gives each open incident as "table<-cause".
func (p plant) causes() []string {
	var data struct {
		Incidents struct {
			Nodes []struct {
				Dataset     named
				LikelyCause struct{ Dataset named }
			}
		}
	}
	require.NoError(p.t, json.Unmarshal(p.must(`{ incidents(open: true) { nodes { dataset { name } likelyCause { dataset { name } } } } }`, nil).Data, &data))
	var all []string
	for _, i := range data.Incidents.Nodes {
		all = append(all, i.Dataset.Name+"<-"+i.LikelyCause.Dataset.Name)
	}
	return slices.Sorted(slices.Values(all))
}

// atRisk gives what a table's incident puts at risk, and checks that those datasets and no others say so.
func (p plant) atRisk(table string, among ...string) (names []string) {
	var data struct {
		Incidents struct {
			Nodes []struct {
				Impact struct {
					Datasets struct{ Nodes []struct{ Dataset named } }
				}
			}
		}
	}
	answer := p.must(`query ($id: ID!) { incidents(open: true, scope: {datasets: [$id]}) { nodes { impact { datasets { nodes { dataset { name } } } } } } }`,
		object{"id": p.id(table).String()})
	require.NoError(p.t, json.Unmarshal(answer.Data, &data))
	require.Len(p.t, data.Incidents.Nodes, 1)
	for _, reached := range data.Incidents.Nodes[0].Impact.Datasets.Nodes {
		names = append(names, reached.Dataset.Name)
	}
	for _, other := range among {
		said := string(p.must(`query ($name: String!) { dataset(name: $name) { risks { incident { dataset { name } } } warnings { message } } }`,
			object{"name": other}).Data)
		assert.Equal(p.t, slices.Contains(names, other), strings.Contains(said, `"name":"`+table+`"`), "%s: %s", other, said)
		assert.Equal(p.t, slices.Contains(names, other), strings.Contains(said, "comes from "+table+","), "%s: %s", other, said)
	}
	return slices.Sorted(slices.Values(names))
}

const shopScript = `
	CREATE TABLE raw (id int, amount int, email text, status text);
	CREATE TABLE clean AS SELECT id, amount, email FROM raw WHERE status = 'paid';
	CREATE TABLE revenue AS SELECT sum(amount) AS total FROM clean;
	CREATE TABLE mailing AS SELECT email FROM clean`

func TestBadValuesPutAtRiskOnlyWhatTheyReach(t *testing.T) {
	p := newPlant(t, shopScript)
	all := []string{"clean", "mailing", "revenue"}
	for _, c := range []struct {
		rule string
		want []string
	}{
		{"NOT_NULL amount", []string{"clean", "revenue"}},
		{"PATTERN EMAIL", []string{"clean", "mailing"}},
		{"RANGE id", []string{"clean"}},
		{"ACCEPTED_VALUES status", all}, // It decides which rows arrive.
		{"UNIQUE id", all},
		{"ROW_COUNT -", all},
		{"NOT_NULL lower(email)", all}, // No such column is known.
	} {
		p.check("raw " + c.rule + " FAIL")
		assert.Equal(t, c.want, p.atRisk("raw", all...), c.rule)
		p.check("raw " + c.rule + " PASS")
	}
	assert.JSONEq(t, `{"dataset": {"risks": [], "warnings": []}}`, string(p.must(`{ dataset(name: "revenue") { risks { depth } warnings { kind } } }`, nil).Data))
}

func TestAReaderThatComesLaterIsAtRiskAtOnce(t *testing.T) {
	p := newPlant(t, shopScript)
	p.check("raw NOT_NULL amount FAIL")
	p.submitScript("later", "CREATE VIEW board AS SELECT total FROM revenue")
	assert.Contains(t, p.atRisk("raw", "board"), "board")
}

func TestTheCauseIsTheFurthestFailureThatCanExplain(t *testing.T) {
	p := newPlant(t, shopScript)
	p.check("revenue RANGE total FAIL", "mailing PATTERN email FAIL")
	p.check("clean RANGE amount FAIL")
	assert.Equal(t, []string{"clean<-clean", "mailing<-mailing", "revenue<-clean"}, p.causes())

	p.check("raw RANGE amount FAIL")
	assert.Equal(t, []string{"clean<-raw", "mailing<-mailing", "raw<-raw", "revenue<-raw"}, p.causes())

	p.check("mailing PATTERN email PASS", "mailing ROW_COUNT - FAIL")
	assert.Contains(t, p.causes(), "mailing<-mailing", "bad amounts add no rows")

	p.check("clean CUSTOM_SQL - FAIL")
	assert.Contains(t, p.causes(), "mailing<-raw", "through the incident between them")
}

func TestIncidentsInACycleBlameTheOldest(t *testing.T) {
	p := newPlant(t, `CREATE TABLE a (x int); CREATE TABLE b (x int); CREATE TABLE c (x int); CREATE TABLE d (x int);
		INSERT INTO b SELECT x FROM a; INSERT INTO c SELECT x FROM b; INSERT INTO a SELECT x FROM c; INSERT INTO d SELECT x FROM c`)
	for _, table := range []string{"b", "d", "c", "a"} {
		p.check(table + " UNIQUE x FAIL")
	}
	assert.Equal(t, []string{"a<-b", "b<-b", "c<-b", "d<-b"}, p.causes())
}

func TestAnIncidentReachesItsOwnerAndThoseDownstreamThroughTheFeed(t *testing.T) {
	p := newPlant(t, shopScript)
	for owner, table := range map[string]string{"sources": "raw", "finance": "revenue"} {
		id := find(t, p.mutate(`upsertOwner(input: {name: %q, kind: TEAM}) { owner { id } }`, owner), "id")
		require.Empty(t, p.mutate(`assignOwner(input: {targets: [%q], owner: %q, role: TECHNICAL}) { __typename }`, p.id(table), id).Errors)
	}
	p.check("raw NOT_NULL amount FAIL")
	p.check("raw NOT_NULL amount FAIL", "raw UNIQUE id FAIL")
	require.Empty(t, p.mutate(`acknowledgeIncident(input: {dataset: %q}) { __typename }`, p.id("raw")).Errors)
	p.check("raw NOT_NULL amount PASS", "raw UNIQUE id PASS")

	incident := find(t, p.must(`{ incidents { nodes { id } } }`, nil), "id")
	assert.JSONEq(t, fmt.Sprintf(`{"changes": {"nodes": [
		{"summary": "raw has an incident, as it failed not_null amount", "details": [{"related": %[1]q}], "watchers": [{"name": "finance"}, {"name": "sources"}]},
		{"summary": "the incident of raw is closed", "details": [{"related": %[1]q}], "watchers": [{"name": "finance"}, {"name": "sources"}]}
	]}}`, incident), string(p.must(`{ changes(filter: {kinds: [INCIDENT_OPENED, INCIDENT_CLOSED]}) { nodes { summary details { related } watchers { name } } } }`, nil).Data))

	assert.JSONEq(t, `{"incidents": {"totalCount": 0}, "incident": null}`,
		string(p.as(rival).must(`query ($id: ID!) { incidents { totalCount } incident(id: $id) { id } }`, object{"id": incident}).Data))
	requireError(t, p.mutate(`acknowledgeIncident(input: {dataset: %q}) { __typename }`, p.id("raw")), http.StatusOK, catalog.CodeNotFound, "no open incident")
}

func TestRisksAndCausesTakeNoMoreQueriesForMoreIncidents(t *testing.T) {
	const tables = 40
	p := newPlant(t, "CREATE TABLE hub (x int);"+strings.Join(lo.Times(tables, func(i int) string { return fmt.Sprintf("CREATE TABLE t%d AS SELECT x FROM hub", i) }), ";"))
	const query = `{ incidents(first: 50) { nodes { likelyCause { id } failures { rule { latest { at } } } dataset { risks { incident { dataset { name } } } } } } }`
	p.check("hub NOT_NULL x FAIL", "t0 NOT_NULL x FAIL")
	few := p.must(query, nil).queries
	p.check(lo.Times(tables, func(i int) string { return fmt.Sprintf("t%d NOT_NULL x FAIL", i) })...)
	assert.Equal(t, few, p.must(query, nil).queries)
}
