//go:build engines

package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// dbtProject is a copy of testdata/dbt, with a database that has its sources.
type dbtProject struct {
	t                  *testing.T
	dir, url, database string
	env                []string
}

func newDBTProject(t *testing.T) dbtProject {
	t.Helper()
	p := dbtProject{t: t, dir: t.TempDir(), url: testenv.PostgresURL(t)}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS("testdata/dbt")))
	address, err := url.Parse(p.url)
	require.NoError(t, err)
	password, _ := address.User.Password()
	p.database = strings.TrimPrefix(address.Path, "/")
	p.env = []string{
		"PGHOST=" + address.Hostname(), "PGPORT=" + address.Port(), "PGUSER=" + address.User.Username(), "PGPASSWORD=" + password,
		"PGDATABASE=" + p.database, "DO_NOT_TRACK=1",
	}
	raw, err := os.ReadFile(filepath.Join(p.dir, "raw.sql"))
	require.NoError(t, err)
	conn, err := pgx.Connect(t.Context(), p.url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(raw))
	require.NoError(t, err)
	return p
}

func (p dbtProject) run(args ...string) {
	p.t.Helper()
	output, err := p.try(args...)
	require.NoError(p.t, err, string(output))
}

func (p dbtProject) try(args ...string) ([]byte, error) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), testenv.DBT(p.t), args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	return cmd.CombinedOutput()
}

func TestEngineDBTMeetsItsWarehouse(t *testing.T) {
	project := newDBTProject(t)
	project.run("build")
	project.run("docs", "generate")
	db := project.database
	urls := map[string]string{"dbt": project.dir, "postgres": project.url}

	var servers []*server
	for _, order := range [][]string{{"dbt", "postgres"}, {"postgres", "dbt"}} {
		s := startServer(t, embedded)
		servers = append(servers, s)
		for _, kind := range order {
			assert.Equal(t, "8 added, 0 changed, 0 removed, 0 unchanged\n", s.mustCLI("collect", kind, "--source", "dw", "--url", urls[kind]))
		}
		s.requireBakeryLineage("dw", db)
		assert.ElementsMatch(t, []string{
			fmt.Sprintf("%[1]s.dw.sales>%[1]s.dw.revenue by model.bakery.revenue", db),
			fmt.Sprintf("%[1]s.dw.sales>%[1]s.dw.revenue by %[1]s.dw.revenue", db),
			fmt.Sprintf("%[1]s.dw.sales>%[1]s.dw.sales by model.bakery.sales", db),
		}, s.downstream(db+".dw.sales", nil), order)

		// The keys are known only to PostgreSQL, and the descriptions and tags only to dbt.
		assert.JSONEq(t, `{"search": {"totalCount": 8},
			"orders": {"description": "One row for each order.", "keys": [{"columns": ["id"]}], "column": {"description": "The price, with tax."}},
			"revenue": {"kind": "MATERIALIZED_VIEW", "tags": ["daily", "money"], "owners": [
				{"owner": {"name": "controlling"}}, {"owner": {"name": "finance"}}, {"owner": {"name": "finance@example.com"}}, {"owner": {"name": "headwater"}}]}}`,
			string(s.query(`query ($orders: String!, $revenue: String!) {
				search(query: "") { totalCount }
				orders: dataset(name: $orders) { description keys { columns } column(name: "cents") { description } }
				revenue: dataset(name: $revenue) { kind tags owners { owner { name } } } }`,
				object{"orders": db + ".raw.orders", "revenue": db + ".dw.revenue"}, nil).Data), order)
	}

	// The view outlives its model, and keeps the lineage that PostgreSQL gives it. Models that are only parsed keep their tables' lineage.
	require.NoError(t, os.Remove(filepath.Join(project.dir, "models/marts/revenue.sql")))
	project.run("parse")
	for _, s := range servers {
		assert.Contains(t, s.mustCLI("collect", "dbt", "--source", "dw", "--url", project.dir), "1 removed")
		s.settle()
		assert.Contains(t, s.biography(db+".dw.revenue"), "PRESENT")
		assert.ElementsMatch(t, []string{
			fmt.Sprintf("%[1]s.dw_staging.stg_orders>%[1]s.dw.sales by model.bakery.sales", db),
			fmt.Sprintf("%[1]s.dw.sales>%[1]s.dw.revenue by %[1]s.dw.revenue", db),
		}, s.downstream(db+".dw_staging.stg_orders", nil))
	}
}

func TestEngineDBTReportsItsTests(t *testing.T) {
	project := newDBTProject(t)
	require.NoError(t, os.CopyFS(project.dir, os.DirFS("testdata/dbt_tests")))
	bad, err := os.ReadFile(filepath.Join(project.dir, "bad.sql"))
	require.NoError(t, err)
	warehouse := connectTo(t, project.url)
	warehouse.execute(string(bad))
	for _, command := range [][]string{{"source", "freshness"}, {"build"}} {
		output, err := project.try(command...)
		require.Error(t, err, string(output))
	}
	s := startServer(t, embedded)
	s.mustCLI("collect", "dbt", "--source", "dw", "--url", project.dir)
	load := func() outcome { return s.cli("quality", "import", "dbt", "--source", "dw", project.dir) }
	openIncidents := func() int {
		var data struct{ Incidents struct{ TotalCount int } }
		s.query(`{ incidents(open: true) { totalCount } }`, nil, &data)
		return data.Incidents.TotalCount
	}
	assert.Equal(t, dbtImported, load())
	assert.Equal(t, dbtResults, strings.ReplaceAll(s.qualityResults(), project.database, "shop"))

	assert.Equal(t, 2, openIncidents(), "a warning opens none")

	warehouse.execute("DELETE FROM raw.orders WHERE id = 3; UPDATE raw.orders SET placed_at = now()")
	project.run("source", "freshness")
	project.run("build")
	assert.Equal(t, "8 results stored: 8 passed, 0 failed, 0 did not run\n", load().stdout)
	mended := s.qualityResults()
	assert.Equal(t, 8, strings.Count(mended, ", PASS 0\n"))
	assert.Zero(t, openIncidents())

	// It compiles the tests, and writes that down as their success.
	project.run("docs", "generate")
	assert.Contains(t, load().stderr, `"generate", which runs no tests`)
	assert.Equal(t, mended, s.qualityResults())
}
