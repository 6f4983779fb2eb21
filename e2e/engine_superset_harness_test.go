//go:build engines

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

const supersetWarehouse = `
	CREATE TABLE orders (id int, customer_id int, placed date, region text, status text, amount int, tax int, discount int, shop int, note text);
	CREATE TABLE customers (id int, email text, region text, tier text, fax text);
	CREATE TABLE visits (page text, seconds int, agent text);
	INSERT INTO orders VALUES (1, 1, '2026-01-01', 'north', 'paid', 10, 2, 0, 1, '');
	COMMENT ON TABLE orders IS 'One row for each order.';
	COMMENT ON COLUMN orders.amount IS 'In cents.';`

// The names in the catalog of what newBISite makes.
const (
	ordersDataset  = "datasets.orders (1)"
	buyersDataset  = "datasets.buyers (2)"
	visitsDataset  = "datasets.visits (3)"
	revenueChart   = "charts.Revenue by region (1)"
	buyersChart    = `charts."Buyers v2.0 (2)"`
	visitsChart    = "charts.Visits (3)"
	salesDashboard = "dashboards.Sales (1)"
)

// biSite is a real Superset on a real warehouse, with the catalog that collects both.
type biSite struct {
	*server
	superset  *testenv.Superset
	warehouse shopDatabase
	secrets   string
}

func newBISite(t *testing.T) biSite {
	t.Helper()
	b := biSite{superset: testenv.StartSuperset(t), warehouse: newShopDatabase(t, supersetWarehouse), secrets: t.TempDir()}
	b.server = startServer(t, embedded, "--allow-secrets", b.secrets)
	ada, bo := b.addPerson("ada", "Gamma"), b.addPerson("bo", "Gamma")
	address := lo.Must(url.Parse(b.warehouse.url))
	address.Scheme, address.RawQuery = "postgresql+psycopg2", ""
	database := b.create("database/", object{"database_name": "Warehouse", "sqlalchemy_uri": address.String()})

	b.create("dataset/", object{"database": database, "schema": "public", "table_name": "orders", "owners": []int{bo}})
	b.put("dataset/1", object{
		"columns": append(b.columnsOf(1), object{"column_name": "gross", "expression": "amount + tax"}),
		"metrics": []object{{"metric_name": "revenue", "expression": "SUM(amount)"}, {"metric_name": "id", "expression": "COUNT(DISTINCT id)"}},
	})
	b.create("dataset/", object{
		"database": database, "schema": "public", "table_name": "buyers",
		"sql": "SELECT c.*, o.amount\nFROM customers c JOIN orders o ON o.customer_id = c.id;",
	})
	b.create("dataset/", object{"database": database, "schema": "public", "table_name": "visits"})
	b.create("rowlevelsecurity/", object{"name": "own shop", "filter_type": "Regular", "clause": "shop::text = 'top secret'", "tables": []int{1}, "roles": []int{b.role("Gamma")}})

	b.create("dashboard/", object{"dashboard_title": "Sales", "published": true, "owners": []int{bo}, "json_metadata": jsonText(object{
		"native_filter_configuration": []object{{
			"id": "NATIVE_FILTER-1", "name": "Tier", "filterType": "filter_select", "scope": object{"rootPath": []string{"ROOT_ID"}, "excluded": []int{}},
			"targets": []object{{"datasetId": 2, "column": object{"name": "tier"}}},
		}},
	})})
	b.addChart("Revenue by region", "echarts_timeseries_bar", 1, object{"owners": []int{ada}, "dashboards": []int{1}}, object{
		"x_axis": "placed", "groupby": []string{"region"}, "all_columns": []string{"note"}, // The last is left from another kind of chart.
		"metrics":       []any{"revenue", object{"expressionType": "SIMPLE", "aggregate": "MAX", "column": object{"column_name": "gross"}, "label": "Top order"}},
		"adhoc_filters": []object{{"expressionType": "SIMPLE", "clause": "WHERE", "subject": "status", "operator": "==", "comparator": "paid"}},
	})
	b.addChart("Buyers v2.0", "table", 2, object{"dashboards": []int{1}}, object{"query_mode": "raw", "all_columns": []string{"email", "amount"}})
	b.addChart("Visits", "pie", 3, nil, object{
		"groupby": []string{"page"}, "metric": object{"expressionType": "SQL", "sqlExpression": "SUM({{ url_param('measure') }})", "label": "Total"},
	})
	b.superset.Must(t, http.MethodPost, "tag/2/1/", object{"properties": object{"tags": []string{"finance"}}})
	return b
}

func jsonText(value any) string { return string(lo.Must(json.Marshal(value))) }

func (b biSite) create(path string, body object) int { return b.superset.Create(b.t, path, body) }

func (b biSite) put(path string, body object) { b.superset.Must(b.t, http.MethodPut, path, body) }

func (b biSite) get(path string, result any) {
	b.t.Helper()
	require.NoError(b.t, json.Unmarshal([]byte(jsonText(b.superset.Must(b.t, http.MethodGet, path, nil)["result"])), result))
}

func (b biSite) role(name string) int {
	var roles []struct{ ID int }
	b.get("security/roles/?q=(filters:!((col:name,opr:eq,value:"+name+")))", &roles)
	return roles[0].ID
}

// addRole makes one with permissions such as "can_read on Chart".
func (b biSite) addRole(name string, permissions ...string) {
	var held []struct {
		ID         int
		Permission string `json:"permission_name"`
		Resource   string `json:"view_menu_name"`
	}
	b.get(fmt.Sprintf("security/roles/%d/permissions/", b.role("Admin")), &held)
	var ids []int
	for _, p := range held {
		if slices.Contains(permissions, p.Permission+" on "+p.Resource) {
			ids = append(ids, p.ID)
		}
	}
	require.Len(b.t, ids, len(permissions))
	role := b.create("security/roles/", object{"name": name})
	b.superset.Must(b.t, http.MethodPost, fmt.Sprintf("security/roles/%d/permissions", role), object{"permission_view_menu_ids": ids})
}

func (b biSite) addPerson(name, role string) int {
	return b.create("security/users/", object{
		"username": name, "first_name": name, "last_name": "Doe", "email": name + "@example.com", "password": testenv.SupersetPassword,
		"active": true, "roles": []int{b.role(role)},
	})
}

func (b biSite) addChart(title, kind string, dataset int, fields, settings object) {
	b.create("chart/", lo.Assign(fields, object{
		"slice_name": title, "viz_type": kind, "datasource_id": dataset, "datasource_type": "table", "params": jsonText(settings),
	}))
}

// supersetDataset is what write-back may touch, and some of what it must not.
type supersetDataset struct {
	Description, Extra string
	AlwaysFilter       bool `json:"always_filter_main_dttm"`
	Owners             []struct{ ID int }
	Metrics            []struct{ Expression string }
	Columns            []struct {
		ID                            int
		Name                          string `json:"column_name"`
		Type, Description, Expression string
	}
}

func (b biSite) dataset(id int) (d supersetDataset) {
	b.get(fmt.Sprint("dataset/", id), &d)
	return d
}

func (d supersetDataset) descriptions() map[string]string {
	all := map[string]string{"": d.Description}
	for _, c := range d.Columns {
		all[c.Name] = c.Description
	}
	return lo.OmitByValues(all, []string{""})
}

// columnsOf returns a dataset's columns as an edit lists those that it keeps.
func (b biSite) columnsOf(id int) (columns []object) {
	for _, c := range b.dataset(id).Columns {
		columns = append(columns, object{"id": c.ID, "column_name": c.Name})
	}
	return columns
}

func (b biSite) urlOf(user, options string) string {
	return (&url.URL{Scheme: "http", User: url.UserPassword(user, testenv.SupersetPassword), Host: b.superset.Address, RawQuery: options}).String()
}

// pass collects Superset as its administrator, and returns the counts.
func (b biSite) pass(options string, flags ...string) string {
	b.t.Helper()
	defer b.settle()
	return strings.TrimSpace(b.mustCLI(append([]string{"collect", "superset", "--source", "bi", "--url", b.urlOf("admin", options)}, flags...)...))
}

func (b biSite) table(name string) string { return b.warehouse.name + ".public." + name }

func (b biSite) idOf(name string) string {
	return b.text(fmt.Sprintf(`{ dataset(name: %q) { id } }`, name), "dataset.id")
}

// inflow returns the column edges into a dataset, as "orders.amount>revenue AGGREGATION", and "orders?" for an incomplete edge.
func (b biSite) inflow(name string) (edges []string) {
	var data struct {
		Dataset struct {
			LineageEdges struct {
				Nodes []struct {
					From            struct{ Name string }
					ColumnsComplete bool
					Columns         []struct {
						From, To struct{ Name string }
						Kind     string
					}
				}
			}
		}
	}
	b.query(`query ($name: String!) { dataset(name: $name) { lineageEdges(direction: UPSTREAM) { nodes {
		from { name } columnsComplete columns { from { name } to { name } kind } } } } }`, object{"name": name}, &data)
	for _, edge := range data.Dataset.LineageEdges.Nodes {
		from := strings.TrimPrefix(edge.From.Name, b.table(""))
		for _, c := range edge.Columns {
			edges = append(edges, fmt.Sprintf("%s.%s>%s %s", from, c.From.Name, c.To.Name, c.Kind))
		}
		if !edge.ColumnsComplete {
			edges = append(edges, from+"?")
		}
	}
	return edges
}

func (b biSite) shows(name, fields, expected string) {
	b.t.Helper()
	require.JSONEq(b.t, `{"dataset": `+expected+`}`, string(b.query(`query ($name: String!) { dataset(name: $name) { `+fields+` } }`, object{"name": name}, nil).Data))
}
