package e2e

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestASampledPhoneColumnLabelsItsCopies(t *testing.T) {
	t.Parallel()
	const pipeline = `CREATE TABLE staged AS SELECT id, trim("c""1") AS reach FROM "odd; table";
		CREATE TABLE latest AS SELECT max(reach) AS reach, count(reach) AS n FROM staged;
		CREATE VIEW report AS SELECT reach AS shown, n FROM latest`
	shop := newShopDatabase(t, `CREATE TABLE "odd; table" (id bigint, "c""1" text, note text);
		CREATE TABLE private (c1 text); CREATE TABLE gone (c1 text);`+pipeline+`;
		INSERT INTO "odd; table" SELECT n, '1380013' || to_char(n, 'FM0000'), 'order ' || n FROM generate_series(1, 1500) n;
		INSERT INTO private VALUES ('a@shop.example')`)
	record := connectTo(t, testenv.PostgresURL(t))
	s := startServer(t, sharing("HEADWATER_POSTGRES_URL="+record.url, "SOURCE_SHOP="+shop.url, "HEADWATER_ALLOW_ENV=SOURCE_*"))
	require.Equal(t, "SUCCEEDED", s.runSchedule(s.setSchedule("shop", nil), nil).State)
	s.query(`mutation ($sql: String!, $database: String) {
		submitSql(input: {source: "shop", dialect: POSTGRES, database: $database, task: "pipeline", sql: $sql}) { changed }
		installStarterClassifications { added { name } } }`, object{"sql": pipeline, "database": shop.name + ".public"}, nil)
	labelsOfReport := func() string {
		s.settle()
		return string(s.query(`query ($name: String) { dataset(name: $name) { securityLevel columnLabels {
			column { name } classification { name } origin inheritedFrom { name labels { evidence { basis matched sampled } } } path { to { name } }
		} } }`, object{"name": shop.name + ".public.report"}, nil).Data)
	}

	shop.execute(`DROP TABLE gone`)
	sampling := s.setSchedule("shop", object{"kind": "sample:postgres", "exclude": []string{"*.private"}})
	assert.Equal(t, 1, s.runSchedule(sampling, object{"dryRun": true}).Summary.Changed)
	assert.JSONEq(t, `{"dataset": {"securityLevel": null, "columnLabels": []}}`, labelsOfReport(), "no name gives it away")

	run := s.runSchedule(sampling, nil)
	require.Equal(t, "SUCCEEDED", run.State, run.Error)
	assert.Equal(t, 1, run.Summary.Changed)
	assert.Equal(t, fmt.Sprintf("[{%s.public.gone it is gone or has other columns; collect the source again (42P01)}]", shop.name),
		fmt.Sprint(run.Summary.Problems))
	assert.JSONEq(t, `{"dataset": {"securityLevel": "CONFIDENTIAL", "columnLabels": [{
		"column": {"name": "shown"}, "classification": {"name": "phone"}, "origin": "INHERITED",
		"inheritedFrom": {"name": "c\"1", "labels": [{"evidence": {"basis": "VALUES", "matched": 1000, "sampled": 1000}}]},
		"path": [{"to": {"name": "reach"}}, {"to": {"name": "reach"}}, {"to": {"name": "shown"}}]}]}}`, labelsOfReport())
	assert.Zero(t, s.runSchedule(sampling, nil).Summary.Changed)

	const value = "13800130"
	assert.NotContains(t, s.output("stdout")+s.output("stderr"), value)
	rows, _ := record.conn.Query(t.Context(), `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()
		AND strpos(query_to_xml(format('SELECT t::text FROM %I t', tablename), false, false, '')::text, $1) > 0`, value)
	holding, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	assert.Empty(t, holding, "tables of the record with a sampled value")
}
