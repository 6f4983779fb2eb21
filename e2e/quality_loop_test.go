package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
)

const (
	loopPipeline = `TRUNCATE staged, revenue;
		INSERT INTO staged SELECT id, region, amount FROM orders;
		INSERT INTO revenue SELECT region, sum(amount) FROM staged GROUP BY region`
	loopRules = `datasets:
  - source: shop
    name: $DB.public.orders
    rules:
      - {name: no_negative_order, kind: range, columns: [amount], min: 0}
      - {kind: unique, columns: [id]}
  - source: shop
    name: $DB.public.revenue
    rules:
      - {name: no_negative_total, kind: range, columns: [total], min: 0}
      - {kind: row_count, min: 1}
`
)

// loop is a source with a pipeline of two steps, and a dashboard at its end.
type loop struct{ postgresSource }

func TestQualityLoop(t *testing.T) {
	t.Parallel()
	secrets := t.TempDir()
	l := loop{newPostgresSource(startServer(t, embedded, "--allow-secrets", secrets), "shop")}
	badge := l.build(secrets)
	start := time.Now()

	t.Log("good rows pass")
	l.runRules(0)
	assert.Contains(t, l.mustCLI("quality", "incidents"), "No incident is open")
	assert.Contains(t, l.send(http.MethodGet, badge, nil, nil).body, "no warnings")

	t.Log("bad rows enter an upstream table, and rules fail there and two steps down")
	l.exec("INSERT INTO orders VALUES (3, 'north', -500, 'c@example.com');" + loopPipeline)
	l.runRules(1)
	l.runRules(1)
	open := l.incidents(1)
	require.Len(t, open, 2, "a second failure opens no second incident")
	orders, revenue := open[l.name("orders")], open[l.name("revenue")]
	assert.Equal(t, "no_negative_order", orders.Failures[0].Rule.Name)
	assert.Equal(t, "no_negative_total", revenue.Failures[0].Rule.Name)
	assert.Contains(t, lo.Map(orders.Dataset.Owners, func(o client.Ownership, _ int) string { return o.Owner.Name }), "storefront")

	t.Log("the incident names the upstream table, and the dashboard is at risk")
	assert.Equal(t, l.name("orders"), revenue.LikelyCause.Dataset.Name)
	assert.Equal(t, orders.ID, orders.LikelyCause.ID)
	assert.Equal(t, []string{l.name("revenue"), l.name("orders")}, l.risks("Revenue"))
	assert.Empty(t, l.risks("Mailing"), "no amount reaches it")
	assert.Contains(t, l.send(http.MethodGet, badge, nil, nil).body, "at risk")
	fix := l.report(start).Fixes[0]
	assert.Equal(t, fmt.Sprint("MEND_DATA ", l.name("orders"), " 2"), fmt.Sprint(fix.Kind, " ", fix.Dataset.Name, " ", fix.Rules))

	t.Log("the rows are mended, and the incident closes")
	l.exec("UPDATE orders SET amount = 500 WHERE id = 3;" + loopPipeline)
	l.runRules(0)
	assert.Empty(t, l.incidents(0))
	assert.Empty(t, l.risks("Revenue"))
	assert.Contains(t, l.send(http.MethodGet, badge, nil, nil).body, "no warnings")
	heard := l.mustCLI("changes", "--upstream-of", "storefront", "--kind", "incident_opened,incident_closed")
	assert.Contains(t, heard, l.name("orders")+" has an incident, as it failed no_negative_order")
	assert.Contains(t, heard, "the incident of "+l.name("orders")+" is closed")

	t.Log("the report shows the dip")
	report := l.report(start)
	assert.Equal(t, []float64{1, 0, 1}, scores(report.Dimensions[2]), "validity")
	assert.Equal(t, []float64{1}, scores(report.Dimensions[1]), "uniqueness")
	assert.Equal(t, 0.75, *report.Overall.Score)
	assert.Equal(t, 2, report.ClosedIncidents)
	page := filepath.Join(t.TempDir(), "report.html")
	l.mustCLI("quality", "report", "--output", page)
	assert.Contains(t, string(lo.Must(os.ReadFile(page))), "<b>75.0%</b>Score")
	assert.Contains(t, l.mustCLI("quality", "report", "--format", "csv"), "\nTEAM,storefront,,0.75,2,2,0,0,")

	t.Log("assigning owners raises the team's measured maturity")
	before := l.measuredMaturity()
	l.mustCLI("owners", "assign", "storefront", l.name("staged"), l.name("revenue"))
	assert.Greater(t, l.measuredMaturity(), before)
}

func (l loop) name(table string) string { return l.database + ".public." + table }

// build returns the path of the dashboard's badge.
func (l loop) build(secrets string) string {
	l.exec(`CREATE TABLE orders (id int, region text, amount int, email text);
		CREATE TABLE staged (id int, region text, amount int); CREATE TABLE revenue (region text, total bigint);
		INSERT INTO orders VALUES (1, 'north', 100, 'a@example.com'), (2, 'south', 200, 'b@example.com');` + loopPipeline)
	l.pass("+3 ~0 -0 =0")
	folder := l.t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		require.NoError(l.t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "$DB", l.database)), 0o600))
		return path
	}
	l.mustCLI("ingest", "sql", "--source", "shop", "--dialect", "postgres", "--database", l.database+".public", write("pipeline.sql", loopPipeline))
	for name, sql := range map[string]string{"Revenue": "SELECT region, total FROM revenue", "Mailing": "SELECT email FROM orders"} {
		l.query(`mutation ($name: String!, $database: String, $sql: String!) { registerReport(input: {source: "bi", platform: "metabase", name: $name,
			queries: {connection: "shop", dialect: POSTGRES, database: $database, sql: $sql}}) { __typename } }`,
			object{"name": name, "database": l.database + ".public", "sql": sql}, nil)
	}
	l.mustCLI("owners", "import", write("owners.csv", "name,kind\nstorefront,team\n"))
	l.mustCLI("owners", "assign", "storefront", l.name("orders"))
	l.query(`mutation ($address: AddressInput!) { setConnection(input: {source: "shop", use: READ, address: $address}) { __typename } }`,
		object{"address": secretAddress(l.t, secrets, l.address.String())}, nil)
	l.mustCLI("quality", "apply", write("rules.yaml", loopRules))
	dashboard := l.text(`{ dataset(name: "Revenue", source: "bi") { id } }`, "dataset.id")
	return l.text(fmt.Sprintf(`mutation { createBadge(input: {dataset: %q, name: "wiki"}) { path } }`, dashboard), "createBadge.path")
}

// runRules waits for the next second first, so that no two runs share a step of the report.
func (l loop) runRules(status int) {
	l.t.Helper()
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	result := l.cli("quality", "run", "--source", "shop")
	require.Equal(l.t, status, result.status, result.stdout+result.stderr)
}

// incidents returns the open ones by their datasets' names.
func (l loop) incidents(status int) map[string]client.Incident {
	l.t.Helper()
	result := l.cli("quality", "incidents", "--format", "json")
	require.Equal(l.t, status, result.status, result.stderr)
	var listed struct{ Incidents []client.Incident }
	require.NoError(l.t, json.Unmarshal([]byte(result.stdout), &listed))
	byName := lo.KeyBy(listed.Incidents, func(i client.Incident) string { return i.Dataset.Name })
	require.Len(l.t, byName, len(listed.Incidents))
	return byName
}

// risks returns the datasets whose incidents reach a dashboard, the nearest first.
func (l loop) risks(dashboard string) (names []string) {
	var data struct {
		Dataset struct {
			Risks []struct{ Incident client.Incident }
		}
	}
	l.query(`query ($name: String!) { dataset(name: $name, source: "bi") { risks { incident { dataset { name } } } } }`, object{"name": dashboard}, &data)
	for _, risk := range data.Dataset.Risks {
		names = append(names, risk.Incident.Dataset.Name)
	}
	return names
}

func (l loop) report(since time.Time) (report client.QualityReport) {
	text := l.mustCLI("quality", "report", "--from", since.Format(time.RFC3339), "--step", "1s", "--format", "json")
	require.NoError(l.t, json.Unmarshal([]byte(text), &report))
	return report
}

// scores returns a trend without its gaps and repeats.
func scores(g client.QualityGroup) []float64 {
	return slices.Compact(lo.FromSlicePtr(lo.Compact(g.Trend)))
}

func (l loop) measuredMaturity() float64 {
	var data struct {
		Maturity struct {
			Current struct{ MeasuredScore float64 }
		}
	}
	l.query(`query ($team: ID!) { maturity(team: $team, framework: "metadata") { current { measuredScore } } }`,
		object{"team": l.text(`{ owner(name: "storefront") { id } }`, "owner.id")}, &data)
	return data.Maturity.Current.MeasuredScore
}
