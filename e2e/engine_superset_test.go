//go:build engines

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// The steps share one Superset, which takes a minute to start, and each goes on from the last.
func TestEngineSuperset(t *testing.T) {
	site := newBISite(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T, biSite)
	}{
		{"joins the graph", supersetJoinsTheGraph},
		{"is named by a check", supersetIsNamedByACheck},
		{"writes back", supersetIsWrittenBack},
		{"needs its rights", supersetNeedsItsRights},
		{"is scheduled", supersetIsScheduled},
		{"follows changes", supersetChangesAreFollowed},
	} {
		passed := t.Run(step.name, func(t *testing.T) {
			b := site
			b.server = new(*site.server)
			b.t, b.warehouse.t = t, t
			step.run(t, b)
		})
		if !passed {
			return
		}
	}
}

func supersetJoinsTheGraph(t *testing.T, b biSite) {
	// Superset comes first, and the warehouse under a name of its own. They meet by the warehouse's address.
	first := b.cli("collect", "superset", "--source", "bi", "--url", b.urlOf("admin", ""))
	assert.Equal(t, "7 added, 0 changed, 0 removed, 0 unchanged\n", first.stdout, first.stderr)
	assert.Contains(t, first.stderr, "the catalog knows none of the tables that are read in postgres://127.0.0.1:")
	b.mustCLI("collect", "postgres", "--source", "dw", "--url", b.warehouse.url)
	assert.Equal(t, "0 added, 0 changed, 0 removed, 7 unchanged", b.pass(""))

	passed := func(table, columns string) []string {
		return lo.Map(strings.Fields(columns), func(c string, _ int) string { return fmt.Sprintf("%s.%s>%[2]s IDENTITY", table, c) })
	}
	assert.ElementsMatch(t, append(passed("orders", "id customer_id placed region status amount tax discount shop note"),
		"orders.amount>gross TRANSFORMATION", "orders.tax>gross TRANSFORMATION", "orders.amount>revenue AGGREGATION",
		"orders.id>id (metric) AGGREGATION", "orders.shop> FILTER"), b.inflow(ordersDataset))
	assert.ElementsMatch(t, append(passed("customers", "id email region tier fax"),
		"orders.amount>amount IDENTITY", "orders.customer_id> JOIN", "customers.id> JOIN"), b.inflow(buyersDataset))
	assert.ElementsMatch(t, append(passed(ordersDataset, "placed region revenue"), ordersDataset+".gross>Top order AGGREGATION",
		ordersDataset+".placed> GROUP_BY", ordersDataset+".region> GROUP_BY", ordersDataset+".status> FILTER"), b.inflow(revenueChart))
	assert.Contains(t, b.inflow(visitsChart), visitsDataset+"?", "Jinja may name any column")
	assert.Subset(t, b.inflow(salesDashboard), []string{
		revenueChart + ".revenue>Revenue by region (1) TRANSFORMATION", buyersChart + ".email>Buyers v2.0 (2) TRANSFORMATION",
		buyersDataset + ".tier>Tier (filter) IDENTITY", buyersDataset + ".tier> FILTER",
	})

	home := "http://" + b.superset.Address
	b.shows(revenueChart, "kind url owners { owner { name } } warnings { message }",
		`{"kind": "DASHBOARD", "url": "`+home+`/explore/?slice_id=1", "owners": [{"owner": {"name": "ada@example.com"}}], "warnings": []}`)
	b.shows(salesDashboard, "url owners { owner { name } }", `{"url": "`+home+`/superset/dashboard/1/", "owners": [{"owner": {"name": "bo@example.com"}}]}`)
	everything := string(b.query(`{ sources { name aliases } search(query: "", first: 99) { nodes { url tags } }
		tasks { nodes { statements { nodes { sql } } } } }`, nil, nil).Data)
	assert.Contains(t, everything, `"tags":["finance"]`)
	for _, secret := range []string{"s3cr", "XXXX", "top secret", "paid"} {
		assert.NotContains(t, everything, secret)
	}
}

func supersetIsNamedByACheck(t *testing.T, b biSite) {
	check := func(sql string) outcome {
		folder := folderWith(t, map[string]string{"migration.sql": sql})
		return b.cli("check", "--source", "dw", "--dialect", "postgres", "--database", b.warehouse.name+".public", folder)
	}
	// Each column is used in another way: to group by, in a filter, a metric or a calculated column, or by a rule on rows.
	for _, column := range []string{"region", "status", "amount", "tax", "shop"} {
		result := check("ALTER TABLE orders DROP COLUMN " + column)
		assert.Equal(t, 1, result.status, column)
		for _, named := range []string{"breaking", revenueChart, salesDashboard, "ada@example.com", "bo@example.com"} {
			assert.Contains(t, result.stdout, named, column)
		}
	}
	filtered := check("ALTER TABLE customers DROP COLUMN tier").stdout
	assert.Contains(t, filtered, salesDashboard, "only the dashboard's filter uses it")
	assert.NotContains(t, filtered, "Buyers v2.0")
	templated := check("ALTER TABLE visits DROP COLUMN agent").stdout
	assert.Contains(t, templated, "cannot tell")
	assert.Contains(t, templated, visitsChart)

	// Both datasets list these two, and nothing uses them. Superset bears the verdicts out.
	const unused = "ALTER TABLE orders DROP COLUMN note; ALTER TABLE customers DROP COLUMN fax"
	safe := check(unused)
	require.Zero(t, safe.status, safe.stdout)
	ask := func(dataset int, query object) int {
		status, _ := b.superset.Try(t, http.MethodPost, "chart/data", object{
			"datasource": object{"id": dataset, "type": "table"}, "force": true, "queries": []object{query},
		})
		return status
	}
	revenue := object{"columns": []string{"placed", "region"}, "metrics": []string{"revenue"}}
	b.warehouse.execute(unused)
	assert.Equal(t, http.StatusOK, ask(1, revenue))
	assert.Equal(t, http.StatusOK, ask(2, object{"columns": []string{"email", "amount"}}))
	b.warehouse.execute("ALTER TABLE orders RENAME region TO area")
	assert.NotEqual(t, http.StatusOK, ask(1, revenue))
	b.warehouse.execute("ALTER TABLE orders RENAME area TO region")
}

func supersetIsWrittenBack(t *testing.T, b biSite) {
	const both = "write-back=descriptions,warnings"
	b.put("dataset/1", object{"always_filter_main_dttm": true, "extra": `{"certification": {"certified_by": "Bo"}, "warning_markdown": "Late on Mondays."}`})
	b.put("dataset/3", object{"description": "Ours."})
	b.query(`mutation ($orders: ID!, $visits: ID!) { setLifecycle(input: {dataset: $orders, stage: DEPRECATED}) { __typename }
		setDescription(input: {dataset: $visits, description: "The catalog's."}) { __typename }
		upsertClassification(input: {name: "email", level: RESTRICTED, namePattern: "^email$"}) { __typename } }`,
		object{"orders": b.idOf(b.table("orders")), "visits": b.idOf(b.table("visits"))}, nil)
	// Superset copies a column's comment when it makes a dataset, and that is not Headwater's to replace.
	b.warehouse.execute(`COMMENT ON COLUMN orders.tax IS E'VAT,\nin cents.'; COMMENT ON COLUMN orders.amount IS 'Changed since.'`)
	b.mustCLI("collect", "postgres", "--source", "dw", "--url", b.warehouse.url)
	b.pass("")
	before := b.dataset(1)
	b.pass(both, "--dry-run")
	require.Equal(t, before, b.dataset(1))

	assert.Equal(t, "0 added, 0 changed, 0 removed, 7 unchanged, 2 written back", b.pass(both))
	after := b.dataset(1)
	assert.Regexp(t, `^One row for each order\. \[Headwater \w{6}]$`, after.Description)
	assert.Regexp(t, `^VAT, in cents\. \[Headwater \w{6}]$`, after.descriptions()["tax"])
	assert.Equal(t, "In cents.", after.descriptions()["amount"])
	assert.Regexp(t, `"certified_by":"Bo".*"Late on Mondays\.\\n\\nIt reads \S+orders, which is deprecated\. \[Headwater`, after.Extra)
	assert.Contains(t, b.dataset(2).Extra, "It has sensitive data in email.")
	assert.Equal(t, "Ours.", b.dataset(3).Description)
	assert.Equal(t, "0 added, 0 changed, 0 removed, 7 unchanged", b.pass(both), "its own words are neither collected nor written again")

	// Words that a person has edited are theirs. Those that no longer hold are taken back.
	edited := strings.Replace(after.Description, "each order", "each paid order", 1)
	b.put("dataset/1", object{"description": edited, "always_filter_main_dttm": true})
	b.query(`mutation ($orders: ID!) { setLifecycle(input: {dataset: $orders, stage: ACTIVE}) { __typename } }`, object{"orders": b.idOf(b.table("orders"))}, nil)
	b.pass(both)
	assert.Equal(t, edited, b.dataset(1).Description)
	assert.JSONEq(t, before.Extra, b.dataset(1).Extra)

	b.pass("write-back=clear")
	cleared := b.dataset(1)
	cleared.Description, cleared.Extra = before.Description, before.Extra
	assert.Equal(t, before, cleared, "nothing else of the dataset has changed")
	assert.JSONEq(t, "{}", b.dataset(2).Extra)
}

func supersetNeedsItsRights(t *testing.T, b biSite) {
	try := func(location string) outcome {
		result := b.cli("collect", "superset", "--source", "bi", "--url", location)
		assert.NotContains(t, result.stdout+result.stderr, "s3cr")
		return result
	}
	assert.Contains(t, try(b.urlOf("nobody", "")).stderr, `refused the user "nobody" or its password`)
	assert.Contains(t, try(b.urlOf("ada", "")).stderr, "lacks Superset's permission all_database_access")
	assert.Contains(t, try(b.urlOf("admin", "")+"/superset/welcome").stderr, "there is no Superset at")

	// The role of the documentation is enough to collect, and is told of the drafts that it cannot see.
	b.addRole("Collector", "all_database_access on all_database_access", "can_read on Dataset", "can_read on Chart", "can_read on Dashboard",
		"can_read on Row Level Security", "can_write on Database", "can_read on CurrentUserRestApi")
	b.addPerson("collector", "Collector")
	least := try(b.urlOf("collector", ""))
	assert.Equal(t, "0 added, 0 changed, 0 removed, 7 unchanged\n", least.stdout, least.stderr)
	refused := try(b.urlOf("collector", "write-back=warnings"))
	assert.Equal(t, 1, refused.status)
	assert.Contains(t, refused.stderr, buyersDataset+": error: write back: Superset answered")

	b.put("dashboard/1", object{"published": false})
	hidden := try(b.urlOf("collector", ""))
	assert.Equal(t, "0 added, 0 changed, 0 removed, 6 unchanged, 1 failed\n", hidden.stdout)
	assert.Contains(t, hidden.stderr, salesDashboard+": error: it is hidden from this user")
	b.shows(salesDashboard, "presence", `{"presence": "PRESENT"}`)
}

func supersetIsScheduled(t *testing.T, b biSite) {
	run := b.runKind("bi", "superset", secretAddress(t, b.secrets, b.urlOf("admin", "write-back=warnings&public-url=https://bi.example.com/")))
	require.Equal(t, "SUCCEEDED", run.State, run.Error)
	assert.Contains(t, b.dataset(2).Extra, "It has sensitive data in email.")
	b.shows(revenueChart, "url", `{"url": "https://bi.example.com/explore/?slice_id=1"}`)
	assert.NotContains(t, b.output("stderr"), testenv.SupersetPassword)
	b.pass("")
}

func supersetChangesAreFollowed(t *testing.T, b biSite) {
	id := b.idOf(revenueChart)
	b.put("chart/1", object{"slice_name": "Takings", "params": jsonText(object{"x_axis": "placed", "metrics": []string{"revenue"}})})
	b.superset.Must(t, http.MethodDelete, "chart/2", nil)
	const many = 105 // More than a page.
	for i := range many {
		b.addChart(fmt.Sprint("Copy ", i), "big_number_total", 1, nil, object{"metric": "revenue"})
	}
	assert.Equal(t, fmt.Sprintf("%d added, 1 changed, 2 removed, 4 unchanged", many+1), b.pass(""))

	assert.Equal(t, id, b.idOf("charts.Takings (1)"), "a chart keeps its id under a new title")
	b.shows(revenueChart, "name presence", `{"name": "charts.Takings (1)", "presence": "PRESENT"}`)
	assert.ElementsMatch(t, []string{
		ordersDataset + ".placed>placed IDENTITY", ordersDataset + ".placed> GROUP_BY", ordersDataset + ".revenue>revenue IDENTITY",
	}, b.inflow("charts.Takings (1)"))
	b.shows(buyersChart, "presence lineageEdges(direction: BOTH) { totalCount }", `{"presence": "REMOVED", "lineageEdges": {"totalCount": 0}}`)
}
