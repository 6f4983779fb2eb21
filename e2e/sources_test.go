package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// biography returns a dataset's presence, and what each version of its schema changed, oldest first.
func (s *server) biography(name string) string {
	s.t.Helper()
	var data struct {
		Dataset struct {
			Presence      string
			SchemaHistory struct {
				Nodes []struct {
					Changes []struct{ Kind, Column string }
				}
			}
		}
	}
	s.query(`query ($name: String!) { dataset(name: $name) { presence schemaHistory { nodes { changes { kind column } } } } }`,
		object{"name": name}, &data)
	parts := []string{data.Dataset.Presence}
	for _, version := range slices.Backward(data.Dataset.SchemaHistory.Nodes) {
		parts = append(parts, fmt.Sprint(version.Changes))
	}
	return strings.Join(parts, " ")
}

// valueSources returns "FROM > TO", sorted, for each pair of columns through which values reach one.
func (s *server) valueSources(source, dataset, column string) []string {
	s.t.Helper()
	s.settle()
	type end struct {
		Name    string
		Dataset struct{ Name string }
	}
	var data struct {
		Dataset struct {
			Column struct {
				Lineage struct {
					Edges []struct {
						From, To      end
						CarriesValues bool
					}
				}
			}
		}
	}
	s.query(`query ($source: String!, $dataset: String!, $column: String!) { dataset(source: $source, name: $dataset) { column(name: $column) {
		lineage(direction: UPSTREAM, depth: 6) { edges { from { name dataset { name } } to { name dataset { name } } carriesValues } } } } }`,
		object{"source": source, "dataset": dataset, "column": column}, &data)
	var edges []string
	for _, e := range data.Dataset.Column.Lineage.Edges {
		if e.CarriesValues {
			edges = append(edges, fmt.Sprintf("%s.%s > %s.%s", e.From.Dataset.Name, e.From.Name, e.To.Dataset.Name, e.To.Name))
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

func TestMySQLChangesShowAfterEachPass(t *testing.T) {
	t.Parallel()
	secrets := t.TempDir()
	db, s := testenv.PrivateMySQL(t), startServer(t, embedded, "--allow-secrets", secrets)
	db.Database(t, "crm", "CREATE TABLE leads (id int)")
	db.Database(t, "shop", `CREATE TABLE orders (id int PRIMARY KEY, total int, note text);
		CREATE VIEW revenue AS SELECT SUM(total) AS amount FROM orders`)
	url := db.Account(t, "reader")
	db.Run(t, "GRANT SHOW DATABASES ON *.* TO reader; GRANT SELECT, SHOW VIEW ON shop.* TO reader; GRANT SELECT ON crm.* TO reader")
	collect := []string{"collect", "mysql", "--source", "prod", "--url", url}

	assert.Equal(t, "3 added, 0 changed, 0 removed, 0 unchanged\n", s.mustCLI(collect...))
	assert.Equal(t, []string{"shop.orders.total > shop.revenue.amount"}, s.valueSources("prod", "shop.revenue", "amount"))
	assert.Equal(t, "0 added, 0 changed, 0 removed, 3 unchanged\n", s.mustCLI(collect...))
	scheduled := s.runKind("prod", "mysql", secretAddress(t, secrets, url))
	assert.Equal(t, 3, scheduled.Summary.Unchanged, "a schedule goes on from the command: %+v", scheduled)
	const created = "[{ADDED id} {ADDED total} {ADDED note}]"
	assert.Equal(t, "PRESENT "+created, s.biography("shop.orders"))

	db.Run(t, "ALTER TABLE shop.orders MODIFY total bigint, DROP note, ADD placed date")
	s.mustCLI(collect...)
	const altered = created + " [{REMOVED note} {RETYPED total} {ADDED placed}]"
	assert.Equal(t, "PRESENT "+altered, s.biography("shop.orders"))

	db.Run(t, "REVOKE SELECT, SHOW VIEW ON shop.* FROM reader")
	for _, left := range []string{"DO 0", "GRANT SELECT (id) ON shop.orders TO reader"} {
		db.Run(t, left)
		refused := s.cli(collect...)
		assert.Equal(t, 1, refused.status)
		assert.Contains(t, refused.stderr, "reader@% lacks SELECT on `shop`.*")
		assert.NotContains(t, refused.stderr, "s3cr")
		assert.Equal(t, "PRESENT "+altered, s.biography("shop.orders"))
	}

	db.Run(t, "GRANT SELECT, SHOW VIEW ON shop.* TO reader; DROP TABLE shop.orders; DROP DATABASE crm")
	dropped := s.cli(collect...)
	assert.Equal(t, "0 added, 0 changed, 2 removed, 0 unchanged, 1 failed\n", dropped.stdout)
	assert.Contains(t, dropped.stderr, "shop.revenue: error: the view is broken")
	assert.Equal(t, "REMOVED "+altered, s.biography("shop.orders"))
	assert.Equal(t, "REMOVED [{ADDED id}]", s.biography("crm.leads"))
	assert.Equal(t, "PRESENT [{ADDED amount}] [{RETYPED amount}]", s.biography("shop.revenue"))
}

func TestBadLineOfAFileRemovesNothing(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	for name, c := range map[string]struct{ whole, bad, shorter string }{
		"erp.csv": {
			whole:   "Table;Column;Platform\nerp.a;x;oracle\nerp.a;y\nerp.b;x\n",
			bad:     "Table;Column\nerp.a;x\n\"erp.a;y\nerp.b;x\n",
			shorter: "Table;Column\nerp.a;x\n",
		},
		"crm.jsonl": {
			whole:   `{"name": "crm.a", "platform": "oracle", "columns": [{"name": "x"}, {"name": "y"}]}` + "\n" + `{"name": "crm.b", "columns": [{"name": "x"}]}`,
			bad:     `{"name": "crm.a", "columns": [{"name": "x"}, {"name": "y"}]}` + "\n\n" + `{"name": "crm.b", "colu`,
			shorter: `{"name": "crm.a", "columns": [{"name": "x"}]}`,
		},
	} {
		path := filepath.Join(t.TempDir(), name)
		scope, _, _ := strings.Cut(name, ".")
		collect := func(text string) outcome {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			return s.cli("collect", "file", "--source", "exports", "--url", path)
		}
		assert.Equal(t, "2 added, 0 changed, 0 removed, 0 unchanged\n", collect(c.whole).stdout)

		bad := collect(c.bad)
		assert.Equal(t, 1, bad.status)
		assert.Contains(t, bad.stderr, "line 3: error: ")
		assert.Equal(t, "PRESENT [{ADDED x} {ADDED y}]", s.biography(scope+".a"))
		assert.Equal(t, "PRESENT [{ADDED x}]", s.biography(scope+".b"))

		assert.Equal(t, "0 added, 1 changed, 1 removed, 0 unchanged\n", collect(c.shorter).stdout)
		assert.Equal(t, "PRESENT [{ADDED x} {ADDED y}] [{REMOVED y}]", s.biography(scope+".a"))
		assert.Equal(t, "REMOVED [{ADDED x}]", s.biography(scope+".b"))
	}
}

// requireBakeryLineage checks the project in testdata/dbt, from its sources to its last model.
func (s *server) requireBakeryLineage(source, database string) {
	s.t.Helper()
	for column, want := range map[string][]string{
		"revenue": {
			"DB.dw.sales.amount > DB.dw.revenue.revenue",
			"DB.dw_staging.stg_orders.amount > DB.dw.sales.amount",
			"DB.raw.orders.cents > DB.dw_staging.stg_orders.amount",
		},
		"last_customer": {
			"DB.dw.dim_customers.name > DB.dw.revenue.last_customer",
			"DB.history.customer_history.Name > DB.dw.dim_customers.name",
			"DB.raw.Customers.Name > DB.history.customer_history.Name",
		},
		"country": {
			"DB.dw.countries.country > DB.dw.dim_customers.country",
			"DB.dw.dim_customers.country > DB.dw.revenue.country",
		},
	} {
		require.Equal(s.t, strings.ReplaceAll(strings.Join(want, "\n"), "DB", database),
			strings.Join(s.valueSources(source, database+".dw.revenue", column), "\n"))
	}
}

func TestDBTLeavesTheWarehouseItsViewsAndOwners(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	view := filepath.Join(t.TempDir(), "warehouse.jsonl")
	require.NoError(t, os.WriteFile(view, []byte(`{"name": "bakery.dw.revenue", "platform": "postgres", "owners": [{"name": "etl"}], `+
		`"definition": {"sql": "CREATE VIEW bakery.dw.revenue AS SELECT 1 AS x FROM bakery.dw.dim_customers"}}`), 0o600))
	s.mustCLI("collect", "file", "--source", "dw", "--url", view)
	s.mustCLI("collect", "dbt", "--source", "dw", "--url", "../collectors/dbt/testdata")
	s.settle()
	assert.ElementsMatch(t, []string{
		"bakery.dw.dim_customers>bakery.dw.revenue by bakery.dw.revenue",
		"bakery.dw.dim_customers>bakery.dw.revenue by model.bakery.revenue",
	}, s.downstream("bakery.dw.dim_customers", nil))
	assert.JSONEq(t, `{"dataset": {"owners": [{"owner": {"name": "controlling"}}, {"owner": {"name": "etl"}},
		{"owner": {"name": "finance"}}, {"owner": {"name": "finance@example.com"}}]}}`,
		string(s.query(`{ dataset(name: "bakery.dw.revenue") { owners { owner { name } } } }`, nil, nil).Data))
}

func TestDBTArtifactsGiveColumnLineage(t *testing.T) {
	t.Parallel()
	target, err := filepath.Abs("../collectors/dbt/testdata")
	require.NoError(t, err)
	s := startServer(t, embedded, "--allow-files", target)
	collect := []string{"collect", "dbt", "--source", "dw", "--url", "../collectors/dbt/testdata"}
	scheduled := s.runKind("dw", "dbt", object{"via": "PATH", "value": target})
	assert.Equal(t, 8, scheduled.Summary.Added, scheduled)
	s.requireBakeryLineage("dw", "bakery")
	assert.Equal(t, "0 added, 0 changed, 0 removed, 8 unchanged\n", s.mustCLI(collect...))
}
