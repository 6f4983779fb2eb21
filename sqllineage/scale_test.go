package sqllineage_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// list joins n items, made each the form with its number for {i} and the next for {i+1}.
func list(n int, form, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(strings.ReplaceAll(form, "{i}", strconv.Itoa(i)), "{i+1}", strconv.Itoa(i+1))
	}
	return strings.Join(items, separator)
}

// shape is a kind of generated SQL whose cost must grow no faster than its size.
type shape struct {
	name string
	size int
	sql  func(n int) string
	// edges is how many column edges the last statement has at that size.
	edges int
}

func shapes() []shape {
	return []shape{
		{"union", 2000, func(n int) string {
			return "INSERT INTO t (a) " + list(n, "SELECT a FROM s{i}", " UNION ")
		}, 4000},
		{"columns", 5000, func(n int) string {
			return "CREATE TABLE s (" + list(n, "c{i} int", ",") + "); CREATE TABLE t AS SELECT " + list(n, "c{i}", ",") + " FROM (SELECT * FROM s) x"
		}, 5000},
		{"ctes", 200, func(n int) string {
			return "INSERT INTO t (a) WITH c0 AS (SELECT a, k FROM s), " +
				list(n, "c{i+1} AS (SELECT l.a + r.a AS a, l.k FROM c{i} l JOIN c{i} r ON l.k = r.k)", ",") + fmt.Sprintf(" SELECT a FROM c%d", n)
		}, 2},
		{"operators", 20000, func(n int) string {
			return "INSERT INTO t (a) SELECT " + list(n, "c{i}", " + ") + " FROM s"
		}, 20000},
		{"temporary", 2000, func(n int) string {
			return "CREATE TEMPORARY TABLE x (a int);" + list(n, "INSERT INTO x SELECT a FROM s WHERE k = {i}", ";") + "; INSERT INTO t (a) SELECT * FROM x"
		}, 2},
		{"sources", 10000, func(n int) string {
			return "CREATE TEMPORARY TABLE x (a int);" + list(n, "INSERT INTO x SELECT a FROM s{i}", ";") + "; INSERT INTO t (a) SELECT * FROM x"
		}, 10000},
		{"rows", 200000, func(n int) string {
			return "INSERT INTO t (a, b) VALUES " + list(n, "({i}, 'x')", ",")
		}, 0},
		{"calls", 100000, func(n int) string {
			return "INSERT INTO t (a, b) VALUES " + list(n, "ROW(b'1', POINT({i}, 0))", ",") + ", ROW(0, (SELECT a FROM s))"
		}, 1},
		{"list", 600000, func(n int) string {
			return "DELETE FROM t WHERE a IN (" + list(n, "{i}", ",") + ", b)"
		}, 2},
		{"statements", 20000, func(n int) string { return list(n, "UPDATE t SET a = b WHERE id = {i}", ";") }, 2},
	}
}

// frontEnds has a dialect of each.
func frontEnds() []sqllineage.Dialect {
	return []sqllineage.Dialect{sqllineage.MySQL, sqllineage.Spark}
}

func TestLargeStatements(t *testing.T) {
	for _, dialect := range frontEnds() {
		testLargeStatements(t, dialect)
	}
}

func testLargeStatements(t *testing.T, dialect sqllineage.Dialect) {
	for _, shape := range shapes() {
		t.Run(string(dialect)+"/"+shape.name, func(t *testing.T) {
			statements := analyzeIn(t, dialect, shape.sql(shape.size), nil)
			last := statements[len(statements)-1]
			require.Empty(t, last.Diagnostics)
			edges := 0
			for _, source := range last.Outputs[0].Sources {
				edges += len(source.Columns)
			}
			require.Equal(t, shape.edges, edges)
		})
	}
}

// BenchmarkScaling runs each shape at a quarter of its size and in full. Linear growth keeps ns/item level.
func BenchmarkScaling(b *testing.B) {
	for _, dialect := range frontEnds() {
		benchmarkScaling(b, dialect)
	}
}

func benchmarkScaling(b *testing.B, dialect sqllineage.Dialect) {
	for _, shape := range shapes() {
		for _, n := range []int{shape.size / 4, shape.size} {
			b.Run(fmt.Sprintf("%s/%s/%d", dialect, shape.name, n), func(b *testing.B) {
				sql := shape.sql(n)
				b.ReportAllocs()
				for b.Loop() {
					analyzeIn(b, dialect, sql, nil)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
			})
		}
	}
}

// Each statement is read at its size, and refused at the next.
func TestLimits(t *testing.T) {
	const mysql, spark = sqllineage.MySQL, sqllineage.Spark
	const lowered, nesting = "joins or operators in it nest more than 3000 deep", "parts of it nest more than 3000 deep"
	const links = "its chains of joins and operators have more than 50000 links"
	repeated := func(before, part, after string) func(int) string {
		return func(n int) string { return before + strings.Repeat(part, n) + after }
	}
	tables := func(separator string) func(int) string {
		return func(n int) string { return "SELECT 1 FROM s" + separator + list(n, "t{i}", separator) }
	}
	brackets := func(n int) string { return "SELECT " + strings.Repeat("(", n) + "1" + strings.Repeat(")", n) }
	words := func(n int) string { return "SELECT 1" + strings.Repeat("+1", n/2-1) + strings.Repeat(" a", n%2) }
	star := func(n int) string { return "SELECT * FROM (SELECT " + list(n, "c{i}", ",") + " FROM s) x" }
	for _, c := range []struct {
		name    string
		dialect sqllineage.Dialect
		most    int
		sql     func(n int) string
		cause   string
	}{
		{"brackets", mysql, 1000, brackets, "brackets in it nest more than 1000 deep"},
		{"brackets", spark, 1000, brackets, "brackets in it nest more than 1000 deep"},
		{"operators", mysql, 3000 - 1, repeated("SELECT ", "NOT ", "1"), lowered}, // The operand is a level,
		{"operators", spark, 3000 - 2, repeated("SELECT ", "NOT ", "1"), nesting}, // and here the query too.
		{"joins", mysql, 1000, tables(" JOIN "), "a query in it has more than 1000 joins"},
		{"commas", mysql, 3000, tables(","), lowered},
		{"commas", spark, 50_000 + 16, tables(","), links},
		{"joins", spark, 50_000 + 16, tables(" CROSS JOIN "), links},
		{"casts", spark, 50_000 + 16, repeated("SELECT 1", "::int", ""), links},
		{"pipes", spark, 50_000, repeated("SELECT 1 AS a", " |> LIMIT 1", ""), links},
		{"words", mysql, 1_000_000, words, "it has more than 1000000 words and symbols"},
		{"columns", mysql, 20_000, star, "a query in it has more than 20000 columns"},
		{"columns", spark, 20_000, star, "a query in it has more than 20000 columns"},
	} {
		t.Run(string(c.dialect)+"/"+c.name, func(t *testing.T) {
			require.Empty(t, analyzeIn(t, c.dialect, c.sql(c.most), nil)[0].Diagnostics)
			requireRefused(t, c.dialect, c.sql(c.most+1), c.cause)
		})
	}
}

func TestWhatIsFarPastALimitIsRefused(t *testing.T) {
	doubling := "WITH c0 AS (SELECT 1), " + list(60, "c{i+1} AS (SELECT * FROM c{i} l, c{i} r)", ",") + " SELECT 1"
	requireRefused(t, sqllineage.MySQL, doubling, "a query in it has more than 20000 columns")
	wide := "CREATE TEMPORARY TABLE t SELECT " + list(4000, "x AS x{i}", ",") + " FROM (SELECT " + list(4000, "c{i}", "+") + " AS x FROM s) c"
	requireRefused(t, sqllineage.MySQL, wide, "tracing its columns takes more than 10000000 steps")
	requireRefused(t, sqllineage.Spark, "SELECT "+strings.Repeat("CASE ", 5000), "parts of it nest more than 3000 deep")
	requireRefused(t, sqllineage.Spark, "SELECT "+strings.Repeat("1,", 5_000_000)+"1", "it has more than 10000000 words and symbols")
}

func requireRefused(t *testing.T, dialect sqllineage.Dialect, sql, cause string) {
	statements := analyzeIn(t, dialect, sql+"; TRUNCATE t2", nil)
	refused, next := statements[len(statements)-2], statements[len(statements)-1]
	require.Equal(t, sqllineage.KindUnread, refused.Kind)
	require.Equal(t, "LIMIT_EXCEEDED", refused.Diagnostics[0].Code)
	require.Equal(t, "the statement is too large: "+cause, refused.Diagnostics[0].Message)
	require.Equal(t, sqllineage.KindTruncate, next.Kind)
}

func TestLimitAfterTemporaryTable(t *testing.T) {
	tooLarge := "INSERT INTO x SELECT a FROM (SELECT " + list(4000, "c{i}", "+") + " AS a FROM s) c; " +
		"CREATE TEMPORARY TABLE y SELECT " + list(4000, "a AS a{i}", ",") + " FROM x"
	statements := analyze(t, "CREATE TEMPORARY TABLE x (a int); "+tooLarge+"; INSERT INTO t (a) TABLE x", nil)
	require.Equal(t, "LIMIT_EXCEEDED", statements[2].Diagnostics[0].Code)
	require.Equal(t, []sqllineage.Reference{{Table: "s"}}, statements[2].References)
	require.False(t, statements[3].Complete)
}

func TestDeepestNesting(t *testing.T) {
	for _, query := range []string{
		"SELECT " + strings.Repeat("(1 + 2 * ", 999) + "a" + strings.Repeat(")", 999) + " FROM s",
		strings.Repeat("SELECT a FROM (", 999) + "SELECT a FROM s" + strings.Repeat(") x", 999),
	} {
		for _, dialect := range frontEnds() {
			statement := analyzeIn(t, dialect, "INSERT INTO t (a) "+query, nil)[0]
			require.Empty(t, statement.Diagnostics)
			require.Len(t, statement.Outputs[0].Sources[0].Columns, 1)
		}
	}
}

func TestAScriptHas64MiBWithItsVariables(t *testing.T) {
	megabyte := strings.Repeat(" ", 1<<20)
	for _, dialect := range frontEnds() {
		opts := sqllineage.Options{Dialect: dialect, Variables: map[string]string{"x": megabyte}}
		for _, sql := range []string{strings.Repeat(megabyte, 64), strings.Repeat("${x}", 64)} {
			_, err := sqllineage.Parse(sql, opts)
			require.NoError(t, err)
			for _, more := range []string{" ", strings.Repeat("${x}", 100_000)} {
				_, err = sqllineage.Parse(sql+more, opts)
				require.ErrorIs(t, err, sqllineage.ErrTooLarge)
				require.EqualError(t, err, "script too large: the limit is 64 MiB")
			}
		}
	}
}
