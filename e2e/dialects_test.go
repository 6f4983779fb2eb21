package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/sqllineage"
)

func TestDialects(t *testing.T) {
	t.Parallel()
	forEachProfile(t, func(t *testing.T, s *server) {
		for name, test := range map[string]func(*testing.T, *server){
			"each": takesEachDialect, "hive": ingestsHive, "postgres": ingestsPostgres, "pg_dump": ingestsDump,
			"facet": readsFacetInItsDialect, "analyze": analyzesWithoutStoring, "order": keepsDDLInOrder,
		} {
			t.Run(name, func(t *testing.T) { test(t, s.in(t)) })
		}
	})
}

func takesEachDialect(t *testing.T, s *server) {
	folder := folderWith(t, map[string]string{"copy.sql": "CREATE TABLE a (x INT); CREATE VIEW b AS SELECT * FROM a"})
	for _, dialect := range sqllineage.Dialects() {
		source := "on-" + string(dialect)
		s.mustCLI("ingest", "sql", "--source", source, "--dialect", string(dialect), "--database", "each", folder)
		answer := s.query(`query ($source: String) { dataset(source: $source, name: "each.b") { source { platform }
			lineageEdges(direction: UPSTREAM) { nodes { statement { dialect } columns { from { name } } } } } }`, object{"source": source}, nil)
		assert.JSONEq(t, fmt.Sprintf(`{"dataset": {"source": {"platform": %q},
			"lineageEdges": {"nodes": [{"statement": {"dialect": %q}, "columns": [{"from": {"name": "x"}}]}]}}}`,
			dialect, strings.ToUpper(string(dialect))), string(answer.Data))
	}
}

func ingestsHive(t *testing.T, s *server) {
	ingest := []string{"ingest", "sql", "--source", "hive://metastore", "--dialect", "hive", "--database", "dw", "--var", "env=ods"}
	// The tables come last, and one gains a column in another script.
	assert.Equal(t, "3 scripts: 3 changed, 0 unchanged, 0 failed; 0 errors, 0 warnings\n", s.mustCLI(append(ingest, folderWith(t, map[string]string{
		"1_daily.HQL": "\uFEFF-- 每日汇总\r\nSET hive.exec.dynamic.partition=true;\r\n" +
			"INSERT OVERWRITE TABLE daily PARTITION (dt = '$[yyyyMMdd-1]', shop)\r\n" +
			"SELECT item, sum(`金额`), count(buyer), shop FROM ${env}.orders LATERAL VIEW explode(items) i AS item\r\n" +
			"WHERE dt = '${hiveconf:day}' GROUP BY item, shop",
		"2_tables.q": "CREATE TABLE ${env}.orders (`金额` double, buyer string, shop string, items array<string>) PARTITIONED BY (dt string);\n" +
			"CREATE TABLE daily (item string, total double) PARTITIONED BY (dt string, shop string) LOCATION 'hdfs://nn/dw/daily'",
		"3_widen.sql": "ALTER TABLE daily ADD COLUMNS (buyers bigint)",
	}))...))
	s.settle()
	assert.Equal(t, "ods.orders.金额\n└─> dw.daily.total  [aggregation]\n",
		s.mustCLI("lineage", "ODS.Orders", "--column", "金额", "--direction", "downstream"))
	assert.Equal(t, impact{Complete: true, Reached: []string{"dw.daily VALUES [buyers]"}}, s.impact("ods.orders", "buyer"))
	assert.Equal(t, []string{"dw.daily ROWS [shop]"}, s.impact("ods.orders", "shop").Reached)
	assert.Contains(t, s.mustCLI("lineage", "/dw/daily", "--source", "hdfs://nn"), "ods.orders")

	broken := s.cli(append(ingest, folderWith(t, map[string]string{"broken.hql": "INSERT INTO report\n\tSELECT 总额, FROM daily WHERE ("}))...)
	assert.Equal(t, 1, broken.status)
	assert.Contains(t, broken.stderr, "broken.hql:2:")
	s.settle()
	assert.Equal(t, []string{"UNREAD_STATEMENT"}, s.impact("ods.orders", "buyer").Gaps)
}

func ingestsPostgres(t *testing.T, s *server) {
	s.mustCLI("ingest", "sql", "--source", "jdbc:postgresql://db/shop", "--dialect", "postgresql", "--database", "shop.public", "--var", "ds=2026-03-01",
		folderWith(t, map[string]string{
			"load.sql": `SET search_path TO stage, public;
				WITH moved AS (DELETE FROM inbox WHERE day = '{{ ds }}' RETURNING *)
				INSERT INTO "Totals" SELECT id, (body ->> 'sum')::numeric FROM moved
				ON CONFLICT (id) DO UPDATE SET "Sum" = EXCLUDED."Sum"`,
			"tables.sql": `CREATE TABLE stage.inbox (id int, body jsonb, day date); CREATE TABLE "Totals" (id int, "Sum" numeric);
				CREATE MATERIALIZED VIEW best AS SELECT max("Sum") FROM "Totals"`,
		}))
	s.settle()
	assert.Equal(t, impact{Complete: true, Reached: []string{"shop.public.Totals VALUES [Sum]", "shop.public.best VALUES [max]"}},
		s.impact("shop.stage.inbox", "body"))
}

func ingestsDump(t *testing.T, s *server) {
	const folder = "../sqllineage/testdata/pgdump"
	result := s.cli("ingest", "sql", "--source", "museum", "--dialect", "postgres", "--database", "museum.public", filepath.Join(folder, "dump.sql"))
	require.Zero(t, result.status, result.stderr)
	s.settle()

	type relation struct {
		Kind    string
		Columns []string
	}
	var want map[string]relation
	truth, err := os.ReadFile(filepath.Join(folder, "columns.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(truth, &want))

	type column struct{ Name, Description string }
	var data struct {
		Search struct {
			Nodes []struct {
				Name, Kind, Description string
				Columns                 []column
				LineageEdges            struct {
					Nodes []struct{ ColumnsComplete bool }
				}
			}
		}
	}
	s.query(`{ search(filter: {sources: ["museum"], presences: [PRESENT]}, first: 100) { nodes {
		name kind description columns { name description } lineageEdges(direction: UPSTREAM, first: 10) { nodes { columnsComplete } } } } }`, nil, &data)
	got, comments := map[string]relation{}, map[string]string{}
	var incomplete []string
	for _, dataset := range data.Search.Nodes {
		name := strings.TrimPrefix(dataset.Name, "museum.")
		got[name] = relation{
			strings.ToLower(strings.ReplaceAll(dataset.Kind, "_", " ")), lo.Map(dataset.Columns, func(c column, _ int) string { return c.Name }),
		}
		comments[name] = dataset.Description
		for _, c := range dataset.Columns {
			comments[name+"."+c.Name] = c.Description
		}
		for _, edge := range dataset.LineageEdges.Nodes {
			if !edge.ColumnsComplete {
				incomplete = append(incomplete, name)
			}
		}
	}
	assert.Equal(t, want, got)
	assert.ElementsMatch(t, []string{"report.artist_total", "report.owner", "report.room"}, lo.Uniq(incomplete), "these call stored functions")
	assert.Subset(t, comments, map[string]string{
		"collection.object": "藏品主表；每件一行", "Front Desk.Visit.Price (€)": "票价（欧元）", "report.catalogue.artist": "作者",
		"report.artist_total": "按艺术家汇总 /* 保额", "report.daily_visits": "每日客流 $$",
	})
	assert.Subset(t, s.downstream("museum.collection.artist", nil), []string{
		"museum.collection.artist>museum.report.artist_total by dump.sql", "museum.report.artist_total>museum.report.top_artist by dump.sql",
	})
}

func readsFacetInItsDialect(t *testing.T, s *server) {
	const event = `{"eventType": "COMPLETE", "eventTime": "2026-03-01T00:00:00Z", "run": {"runId": "r1"},
		"job": {"namespace": "airflow", "name": "cities", "facets": {"sql": {"query":
			"insert into mart.cities select body:city::string from raw.events qualify row_number() over (order by id) = 1"}}},
		"inputs": [{"namespace": "snowflake://acme", "name": "WEB.RAW.EVENTS"}],
		"outputs": [{"namespace": "snowflake://acme", "name": "WEB.MART.CITIES", "facets": {"schema": {"fields": [{"name": "CITY"}]}}}]}`
	s.mustCLI("ingest", "openlineage", filepath.Join(folderWith(t, map[string]string{"event.json": event}), "event.json"))
	s.settle()
	assert.Equal(t, impact{Complete: true, Reached: []string{"WEB.MART.CITIES VALUES [CITY]"}}, s.impact("web.raw.events", "BODY"))
}

func analyzesWithoutStoring(t *testing.T, s *server) {
	s.submitSQL("known", "CREATE TABLE known (x INT)")
	s.settle()
	before := s.describeCatalog()
	answer := s.query(`{ analyzeSql(input: {source: "dw", dialect: TRINO, sql: "CREATE TABLE fresh AS SELECT * FROM known; DROP TABLE known"}) {
		complete statements { kind outputs { table { name } columns } } } }`, nil, nil)
	assert.JSONEq(t, `{"analyzeSql": {"complete": true, "statements": [
		{"kind": "CREATE_TABLE", "outputs": [{"table": {"name": "fresh"}, "columns": ["x"]}]}, {"kind": "DROP", "outputs": []}]}}`, string(answer.Data))
	assert.Equal(t, before, s.describeCatalog())

	long := s.graphql(`query ($sql: String!) { analyzeSql(input: {dialect: HIVE, sql: $sql}) { complete } }`, object{"sql": strings.Repeat("SELECT 1;", 10_001)})
	require.Len(t, long.Errors, 1)
	assert.Equal(t, "LIMIT_EXCEEDED", long.Errors[0].Extensions.Code)
}

func keepsDDLInOrder(t *testing.T, s *server) {
	files, want := map[string]string{"00.sql": "CREATE TABLE grown (c0 int)"}, `{"name":"c0"}`
	for i := 1; i < 20; i++ {
		files[fmt.Sprintf("%02d.sql", i)] = fmt.Sprintf("ALTER TABLE migrated.GROWN ADD COLUMNS (c%d int)", i)
		files[fmt.Sprintf("%02d_other.sql", i)] = fmt.Sprintf("CREATE TABLE other%d (x int)", i)
		want += fmt.Sprintf(`,{"name":"c%d"}`, i)
	}
	s.mustCLI("ingest", "sql", "--source", "migrations", "--dialect", "spark", "--database", "migrated", folderWith(t, files))
	assert.JSONEq(t, `{"dataset": {"columns": [`+want+`]}}`, string(s.query(`{ dataset(name: "migrated.grown") { columns { name } } }`, nil, nil).Data))
}

// impact has "DATASET EFFECT [COLUMNS]" for each dataset that is reached, and the code of each gap.
type impact struct {
	Complete      bool
	Reached, Gaps []string
}

func (s *server) impact(dataset, column string) (found impact) {
	s.t.Helper()
	type named struct{ Name string }
	var data struct {
		Dataset struct {
			Impact struct {
				Complete bool
				Gaps     []struct{ Code string }
				Datasets struct {
					Nodes []struct {
						Dataset named
						Effect  string
						Columns []named
					}
				}
			}
		}
	}
	s.query(`query ($name: String, $column: String!) { dataset(name: $name) { impact(columns: [$column]) {
		complete gaps { code } datasets { nodes { dataset { name } effect columns { name } } } } } }`, object{"name": dataset, "column": column}, &data)
	found.Complete = data.Dataset.Impact.Complete
	for _, gap := range data.Dataset.Impact.Gaps {
		found.Gaps = append(found.Gaps, gap.Code)
	}
	for _, node := range data.Dataset.Impact.Datasets.Nodes {
		columns := lo.Map(node.Columns, func(c named, _ int) string { return c.Name })
		found.Reached = append(found.Reached, fmt.Sprintf("%s %s %v", node.Dataset.Name, node.Effect, columns))
	}
	return found
}
