package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// recordedDbt has what dbt 1.11 and dbt-ol 1.54 wrote for testdata/dbt_tests, less most fields that are not read.
const recordedDbt = "testdata/dbt_results"

var dbtImported = outcome{
	stdout: "8 results stored: 2 passed, 4 failed, 2 did not run\n",
	stderr: "warning: test.bakery.not_null_paid_orders_order_id.1e0cbab794: it tests no table, but an ephemeral model or nothing, and is left out\n",
}

const dbtResults = `shop.dw.revenue DBT not_null_revenue_revenue: NOT_NULL COMPLETENESS CRITICAL [revenue] "not_null(revenue)", ERROR 0 dbt skipped it, as something before it failed
shop.dw_staging.stg_orders DBT accepted_values_stg_orders_status__paid__void: ACCEPTED_VALUES VALIDITY WARNING [status] "accepted_values(status)", FAIL 1
shop.dw_staging.stg_orders DBT no_order_is_lost: CUSTOM_SQL CONSISTENCY CRITICAL [] "the test's query finds no rows", PASS 0
shop.dw_staging.stg_orders DBT not_null_stg_orders_amount: NOT_NULL COMPLETENESS CRITICAL [amount] "Each order has a price.", FAIL 1
shop.dw_staging.stg_orders DBT statuses_are_short: CUSTOM_SQL CONSISTENCY CRITICAL [] "the test's query finds no rows", ERROR 0 dbt could not run it; its own log says why
shop.dw_staging.stg_orders DBT unique_stg_orders_order_id: UNIQUE UNIQUENESS CRITICAL [order_id] "unique(order_id)", PASS 0
shop.raw.orders DBT freshness_till_sold: FRESHNESS TIMELINESS CRITICAL [] "the newest row is no older than 1 day", FAIL 0
shop.raw.orders DBT source_relationships_till_sold_customer_id__id__source_shop_customers_: REFERENCE CONSISTENCY WARNING [customer_id] "relationships(customer_id)", FAIL 1
`

const dbtAssertions = `shop.dw.revenue OPENLINEAGE not_null_revenue_revenue: NOT_NULL COMPLETENESS CRITICAL [revenue] "not_null(revenue)", ERROR 0 the test was skipped, or could not run
shop.dw_staging.paid_orders OPENLINEAGE not_null_paid_orders_order_id: NOT_NULL COMPLETENESS CRITICAL [order_id] "not_null(order_id)", ERROR 0 the test was skipped, or could not run
shop.dw_staging.stg_orders OPENLINEAGE accepted_values_stg_orders_status__paid__void: ACCEPTED_VALUES VALIDITY CRITICAL [status] "accepted_values(status)", FAIL 1
shop.dw_staging.stg_orders OPENLINEAGE not_null_stg_orders_amount: NOT_NULL COMPLETENESS CRITICAL [amount] "not_null(amount)", FAIL 1
shop.dw_staging.stg_orders OPENLINEAGE statuses_are_short: OTHER VALIDITY CRITICAL [] "statuses_are_short", ERROR 0 the test was skipped, or could not run
shop.dw_staging.stg_orders OPENLINEAGE unique_stg_orders_order_id: UNIQUE UNIQUENESS CRITICAL [order_id] "unique(order_id)", PASS 0
shop.raw.orders OPENLINEAGE no_order_is_lost: OTHER VALIDITY CRITICAL [] "no_order_is_lost", PASS 0
shop.raw.sold OPENLINEAGE source_relationships_till_sold_customer_id__id__source_shop_customers_: REFERENCE CONSISTENCY WARNING [customer_id] "relationships(customer_id)", FAIL 1
`

// qualityResults describes each rule in a line, with its results from the oldest.
func (s *server) qualityResults() string {
	s.t.Helper()
	type result struct {
		Verdict, Message string
		FailingRows      int
	}
	var data struct {
		QualityRules struct {
			Nodes []struct {
				Dataset                                          struct{ Name string }
				Origin, Name, Kind, Dimension, Severity, Summary string
				Columns                                          []string
				Results                                          struct{ Nodes []result }
			}
		}
	}
	s.query(`{ qualityRules { nodes { dataset { name } origin name kind dimension severity summary columns
		results { nodes { verdict failingRows message } } } } }`, nil, &data)
	var text strings.Builder
	for _, r := range data.QualityRules.Nodes {
		fmt.Fprintf(&text, "%s %s %s: %s %s %s %v %q", r.Dataset.Name, r.Origin, r.Name, r.Kind, r.Dimension, r.Severity, r.Columns, r.Summary)
		for _, found := range slices.Backward(r.Results.Nodes) {
			text.WriteString(strings.TrimSuffix(fmt.Sprintf(", %s %d %s", found.Verdict, found.FailingRows, found.Message), " "))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestDbtResultsAreImported(t *testing.T) {
	t.Parallel()
	s := startServer(t, external)
	load := func(path string) outcome { return s.cli("quality", "import", "dbt", "--source", "dw", path) }
	early := load(recordedDbt)
	assert.Equal(t, 1, early.status)
	assert.Contains(t, early.stderr, `not_null_stg_orders_amount: error: there is no dataset "shop.dw_staging.stg_orders" in that source; collect it first`)

	s.mustCLI("collect", "dbt", "--source", "dw", "--url", recordedDbt)
	assert.Equal(t, "1 result stored: 0 passed, 1 failed, 0 did not run\n", load(recordedDbt+"/sources.json").stdout)
	for range 2 {
		assert.Equal(t, dbtImported, load(recordedDbt))
		assert.Equal(t, dbtResults, s.qualityResults())
	}

	for want, change := range map[string][2]string{
		`"generate", which runs no tests`: {`"build"`, `"generate"`},
		"is not of the same run":          {"test.bakery.unique", "test.other.unique"},
		"only v5 and v6 can be read":      {"/v6", "/v4"},
		"is cut short":                    {"\n}", ""},
	} {
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, os.DirFS(recordedDbt)))
		path := filepath.Join(folder, "run_results.json")
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte("\uFEFF"+strings.Replace(string(text), change[0], change[1], 1)), 0o600))
		failed := load(path)
		assert.Equal(t, 1, failed.status, want)
		assert.Contains(t, failed.stderr, want)
	}
	assert.Contains(t, load(t.TempDir()).stderr, "run `dbt build`")
	assert.Equal(t, dbtResults, s.qualityResults())

	assert.Equal(t, dbtImported, s.cli("quality", "import", "dbt", "--source", "dw", "--prune", recordedDbt))
	assert.Equal(t, dbtResults, s.qualityResults(), "the project has all these tests")
	const deleted = "not_null_stg_orders_amount"
	later := dbtWithout(t, deleted)
	load(later)
	assert.Contains(t, s.cli("quality", "incidents").stdout, deleted)
	assert.Contains(t, s.mustCLI("quality", "import", "dbt", "--source", "dw", "--prune", later), "; 1 rule removed\n")
	assert.NotContains(t, s.cli("quality", "incidents").stdout, deleted)
	assert.Equal(t, regexp.MustCompile(".*"+deleted+".*\n").ReplaceAllString(dbtResults, ""), s.qualityResults())
}

// dbtWithout returns a folder with the recorded files, as of a day after a test was deleted from the project.
func dbtWithout(t *testing.T, test string) string {
	folder, line := t.TempDir(), regexp.MustCompile(`.*"test\.bakery\.`+test+`\..*\n`)
	for _, name := range []string{"manifest.json", "run_results.json"} {
		text, err := os.ReadFile(filepath.Join(recordedDbt, name))
		require.NoError(t, err)
		changed := line.ReplaceAllString(string(text), "")
		if name == "manifest.json" {
			changed = strings.Replace(changed, `"generated_at": "2026-01-01`, `"generated_at": "2026-01-02`, 1)
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(changed), 0o600))
	}
	return folder
}

func takesAssertions(t *testing.T, stores *testenv.Stores) {
	b := startBusServer(t, stores)
	recorded, err := os.ReadFile(recordedDbt + "/events.jsonl")
	require.NoError(t, err)
	events := strings.Split(strings.TrimSpace(string(recorded)), "\n")
	slices.Reverse(events)
	b.publish(events...)
	b.drain()
	assert.Equal(t, dbtAssertions, b.qualityResults())

	b.mustCLI("ingest", "openlineage", recordedDbt+"/events.jsonl")
	assert.Equal(t, dbtAssertions, b.qualityResults(), "over HTTP they are the same results")
}
