package scan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/sqllineage"
)

var home = connection.Table{Database: "shop", Name: "orders"}

func TestCustomSQLOnlyReads(t *testing.T) {
	const pg, mysql, spark = sqllineage.Postgres, sqllineage.MySQL, sqllineage.Spark
	for _, c := range []struct {
		grammar   sqllineage.Dialect
		sql, want string
	}{
		{pg, "-- Nothing.", "one SELECT"},
		{pg, "SELECT 1; SELECT 2", "a second statement"},
		{pg, "SELECT 1) x, (SELECT 2", "closes a bracket"},
		{pg, "SELECT (1", "cannot be read"},
		{pg, "SELECT 'open", "cannot be read"},
		{pg, "SELECT id FROM orders WHERE false -- Or:\rOR total < 0", "carriage return"},
		{pg, "TRUNCATE orders", "one SELECT"},
		{pg, "SET ROLE admin", "one SELECT"},
		{pg, "COPY orders TO STDOUT", "one SELECT"},
		{pg, "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone", "DELETE"},
		{pg, "WITH made AS (INSERT INTO orders VALUES (1) RETURNING id) SELECT * FROM made", "INTO"},
		{pg, "SELECT * INTO copy FROM orders", "INTO"},
		{pg, "SELECT * FROM orders FOR NO KEY UPDATE", "locks rows"},
		{pg, "SELECT nextval('ids')", "calls nextval"},
		{pg, "SELECT set_config /* a gap */ ('role', 'admin', false)", "calls set_config"},
		{pg, `SELECT "pg_sleep"(1)`, `calls "pg_sleep"`},
		{pg, "SELECT mine.lower(name) FROM orders", "calls lower"},
		{pg, "SELECT x.pg_sleep FROM generate_series(1, 1) x", "may call a function"},
		{pg, `SELECT x.U&"pg\005fsleep" FROM generate_series(1, 1) x`, "escapes"},
		{pg, "SELECT {{ column }} FROM orders", "variables"},
		{mysql, "SELECT * FROM orders INTO OUTFILE 'rows'", "INTO"},
		{mysql, "SELECT * FROM orders LOCK IN SHARE MODE", "locks rows"},
		{mysql, "SELECT 1 /*!50000 , sleep(1) */", "a comment that MySQL would run"},
		{mysql, "SELECT 1 --sleep(1)", "calls sleep"},
		{mysql, "SELECT 1 --/**/ '\n, sleep(1) -- '", "two dashes"},
		{pg, "SELECT $€$ ' $€$, pg_sleep(1) -- '", "dollar sign"},
		{mysql, "SELECT @a := 1", "variables"},
		{mysql, "SELECT load_file('rows')", "calls load_file"},
		{mysql, "SELECT NEXT VALUE FOR ids", "a sequence"},
		{spark, "SELECT TRANSFORM (id) USING 'cat' AS a FROM orders", "calls TRANSFORM"},
		{spark, "FROM orders MAP id USING 'cat' AS a", "a script"},
		{spark, "SELECT reflect('java.lang.Math', 'abs', 1)", "calls reflect"},
		{spark, "SELECT '${env:HOME}'", "${"},
		{spark, "SELECT * FROM parquet.`/data/rows`", "reads only tables"},
		{spark, "INSERT OVERWRITE TABLE orders SELECT 1", "one SELECT"},
		{spark, "INSERT OVERWRITE DIRECTORY 'rows' SELECT 1", "one SELECT"},
		{pg, "SELECT " + strings.Repeat("1 + ", 5000) + "1", "limit of 16 KB"},
	} {
		_, err := scan.ReadSQL(c.sql, c.grammar, home)
		assert.ErrorContains(t, err, c.want, "%.80s", c.sql)
	}
}

func TestCustomSQLLosesItsCommentsAndNamesItsTables(t *testing.T) {
	query, err := scan.ReadSQL("\uFEFF/* Totals. */ WITH sums(id, total) AS (SELECT order_id, ROUND(sum(price), 2) FROM other.items GROUP BY 1)\r\n"+
		"SELECT o.id FROM orders o JOIN sums USING (id) -- Or else?\r\nWHERE o.total <> sums.total AND o.note NOT IN ('; delete -- (');;", sqllineage.MySQL, home)
	require.NoError(t, err)
	assert.Equal(t, scan.Query{
		SQL: "WITH sums(id, total) AS (SELECT order_id, ROUND(sum(price), 2) FROM other.items GROUP BY 1) " +
			"SELECT o.id FROM orders o JOIN sums USING (id) WHERE o.total <> sums.total AND o.note NOT IN ('; delete -- (')",
		Tables: []sqllineage.Name{"other.items", "shop.orders"},
	}, query)
}

func TestCustomSQLMustLeaveTheVerdictToTheData(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT COUNT(*) FROM orders WHERE total < 0":                                          "always returns one row",
		"WITH big AS (SELECT id FROM orders GROUP BY id) SELECT max(id) AS worst FROM big;":    "always returns one row",
		"SELECT id FROM orders WHERE total < 0 LIMIT 10 -- To try it out.":                     "could never fail",
		"SELECT id FROM orders WHERE total < 0 LIMIT 11":                                       "",
		"SELECT count(*) FROM orders HAVING count(*) < 5":                                      "",
		"SELECT sum(total) FROM orders GROUP BY buyer":                                         "",
		"SELECT count(*) OVER () FROM orders WHERE total < 0":                                  "",
		"SELECT count(*) FROM orders EXCEPT SELECT count(*) FROM items":                        "",
		"SELECT count FROM orders WHERE total > (SELECT max(total) FROM items LIMIT 1)":        "",
		"(SELECT id FROM orders LIMIT 10) UNION ALL (SELECT id FROM items ORDER BY 1 LIMIT 1)": "",
	} {
		_, err := scan.Spec{SQL: sql, ToleratedRows: 10}.ReadSQL(sqllineage.Postgres, home)
		if want == "" {
			assert.NoError(t, err, sql)
		} else {
			assert.ErrorContains(t, err, want, sql)
		}
	}
}
