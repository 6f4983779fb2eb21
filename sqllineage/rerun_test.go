package sqllineage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/sqllineage"
)

func rerun(t *testing.T, sql string) []sqllineage.Statement {
	t.Helper()
	script, err := sqllineage.Parse(sql, sqllineage.Options{Dialect: sqllineage.Postgres})
	require.NoError(t, err)
	return script.Rerun(sqllineage.SchemaMap{"t": {{Name: "a", Type: "integer"}, {Name: "b", Type: "numeric(4, 2)"}, {Name: "c", Type: "interval"}}, "u": {{Name: "a"}}})
}

func TestRerunKeepsTheGivenColumns(t *testing.T) {
	for ddl, want := range map[string][]string{
		"CREATE TABLE t (x int)":                                            {"a", "b", "c"},
		"ALTER TABLE t DROP a, ADD x int":                                   {"a", "b", "c"},
		"CREATE TABLE t AS SELECT 1 AS x":                                   {"x"},
		"DROP TABLE t; CREATE TABLE t (x int); ALTER TABLE t ADD y integer": {"x", "y"},
	} {
		statements := rerun(t, ddl+"; SELECT * FROM t")
		assert.Equal(t, want, statements[len(statements)-1].Result.Columns, ddl)
	}
}

func TestRerunListsOperands(t *testing.T) {
	for sql, want := range map[string][]string{
		"SELECT a, sum(b) FROM t WHERE c > 1 AND a = b GROUP BY a ORDER BY a": nil,
		"SELECT a FROM t WHERE current_date - b > c":                          {"b"},
		"SELECT a * (b - 1), sum(a) / 2.5 FROM t WHERE a % 2 = 0":             nil,
		"SELECT c * a FROM t":                                               {"a", "c"},
		"SELECT 1 << a, b + '1'::date FROM t":                               {"a", "b"},
		"SELECT chr(a + 1) FROM t":                                          {"a"},
		"SELECT left('x', m) FROM (SELECT max(a) AS m FROM t) s":            {"a"},
		"SELECT b::boolean, 1 + count(c) FROM t":                            {"b"},
		"CREATE TEMP TABLE x AS SELECT c AS y FROM t; SELECT chr(y) FROM x": {"c"},
	} {
		statements := rerun(t, sql)
		assert.Equal(t, want, statements[len(statements)-1].References[0].Operands, sql)
	}
}

func TestRerunReportsAnAmbiguousNameThatIsNotUsed(t *testing.T) {
	diagnostics := rerun(t, "SELECT b FROM (SELECT a, b FROM t, u) s")[0].Diagnostics
	require.Len(t, diagnostics, 1)
	assert.Equal(t, "AMBIGUOUS_COLUMN", diagnostics[0].Code)
}

func TestRules(t *testing.T) {
	both := []sqllineage.Dialect{sqllineage.Postgres, sqllineage.MySQL}
	postgres, mysql := both[:1], both[1:]
	for _, c := range []struct {
		dialects  []sqllineage.Dialect
		sql, want string
	}{
		{both, "ALTER TABLE t ADD x int, ADD y int NOT NULL DEFAULT 0, ADD z int UNIQUE, DROP a", ""},
		{both, "ALTER TABLE t ADD x int NOT NULL, ADD y int DEFAULT NULL NOT NULL", "REQUIRED t.x, REQUIRED t.y"},
		{both, "ALTER TABLE t ADD x int CHECK (x IS NOT NULL)", "CONSTRAINT t.x"},
		{both, "ALTER TABLE t ADD CONSTRAINT k UNIQUE (a)", "CONSTRAINT t."},
		{both, "ALTER TABLE t ALTER a DROP DEFAULT, ALTER b SET DEFAULT 1", "DEFAULT_DROPPED t.a"},
		{both, "CREATE TABLE t (a int PRIMARY KEY, b int, CHECK (b > 0))", "REQUIRED t.a, CONSTRAINT t.a, CONSTRAINT t."},
		{both, "CREATE UNIQUE INDEX k ON t (a, b)", "CONSTRAINT t."},
		{both, "CREATE INDEX k ON t (a, b)", ""},
		{postgres, "CREATE UNIQUE INDEX CONCURRENTLY ON ONLY s.t USING btree (a) WHERE b > 0", "CONSTRAINT s.t."},
		{mysql, "ALTER TABLE t MODIFY a bigint, MODIFY b bigint DEFAULT 0, MODIFY c int AS (a + 1)", "DEFAULT_DROPPED t.a, CONSTRAINT t.c"},
		{mysql, "ALTER TABLE t CONVERT TO CHARACTER SET latin1", "OTHER t."},
		{both, "CREATE TEMPORARY TABLE t (a int NOT NULL)", ""},
		{postgres, "ALTER TABLE t ADD x serial NOT NULL, ADD y int NOT NULL GENERATED ALWAYS AS IDENTITY, ALTER a DROP NOT NULL", ""},
		{postgres, "ALTER TABLE t ALTER a SET NOT NULL", "CONSTRAINT t.a"},
		{postgres, "ALTER TABLE t DROP CONSTRAINT k, ENABLE ROW LEVEL SECURITY", "OTHER t., OTHER t."},
		{mysql, "ALTER TABLE t ADD INDEX (a), ALGORITHM = INPLACE", ""},
		{mysql, "ALTER TABLE t MODIFY a bigint NOT NULL, DROP PRIMARY KEY", "REQUIRED t.a, OTHER t."},
	} {
		for _, dialect := range c.dialects {
			statements, err := sqllineage.Analyze(c.sql, sqllineage.Options{Dialect: dialect}, nil)
			require.NoError(t, err)
			require.NotEqual(t, sqllineage.KindUnread, statements[0].Kind, c.sql)
			var got []string
			for _, rule := range statements[0].Rules {
				got = append(got, fmt.Sprintf("%s %s.%s", rule.Kind, rule.Table, rule.Column))
			}
			assert.Equal(t, c.want, strings.Join(got, ", "), "%s: %s", dialect, c.sql)
		}
	}
}
