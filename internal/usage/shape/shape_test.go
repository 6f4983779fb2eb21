package shape_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/usage/shape"
	"github.com/headwater-catalog/headwater/sqllineage"
)

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		dialect   sqllineage.Dialect
		sql, want string
	}{
		{"postgres", `SELECT 'a\', "b'c", E'd\'e', $t$ $$ ; $t$, 1.5e-3 /* x /* y */ z */ FROM t`, `SELECT '1', "b'c", '2', '3', 4 FROM t [[a\] [d\'e] [ $$ ; ] [1.5e-3]]`},
		{"postgres", `BEGIN; SELECT j ? 'k' FROM t WHERE d IN ($2, 'x', -4) AND e = $9; SHOW all`, `SELECT j ? '1' FROM t WHERE d IN ('2') AND e = '3' [[k] [two x -4] []]`},
		{"postgres", `SELECT a, 7 FROM t GROUP BY 2, a + 5 ORDER BY 1 DESC LIMIT 9`, `SELECT a, 1 FROM t GROUP BY 2, a + 2 ORDER BY 1 DESC LIMIT 3 [[7] [5] [9]]`},
		{"postgres", `SELECT x FROM t WHERE y = 'cut sho`, `SELECT x FROM t WHERE y = '1' [[]]`},
		{"postgres", `INSERT INTO t VALUES (1, now(), 'a'::text), (NULL, now(), 'b') RETURNING id`, `INSERT INTO t VALUES (0, 0, 0) RETURNING id []`},
		{"postgres", `INSERT INTO t VALUES (4, (SELECT x FROM u))`, `INSERT INTO t VALUES (1, (SELECT x FROM u)) [[4]]`},
		{"postgres", `SET search_path = 'a', b; SET app.key = 'k'`, `SET search_path = 'a', b []`},
		{"mysql", "SELECT \"a\\\"\", 0xFF, x'00', 2024_sales.id AS 'n' # c\nFROM 2024_sales LIMIT ?", "SELECT '1', 2, '3', 2024_sales.id AS 'n' FROM 2024_sales LIMIT 4 [[a\\\"] [0xFF] [00] []]"},
		{"mysql", `CREATE PROCEDURE p() BEGIN SELECT 1; DELETE FROM t; END`, ``},
		{"hive", `SET fs.s3a.secret.key=abc; SELECT 10L FROM t`, `SELECT 1 FROM t [[10L]]`},
		{"bigquery", `SELECT '''a'b''', r'\' FROM t`, `SELECT '1', '2' FROM t [[a'b] [\]]`},
	} {
		var got []string
		for statement := range shape.NewSplitter(c.dialect).Split(c.sql, []string{"one", "two"}) {
			got = append(got, fmt.Sprint(statement.Script, " ", statement.Values))
		}
		assert.Equal(t, c.want, strings.Join(got, "; "), c.sql)
	}
}

func TestRowsOfLiteralsDoNotCountAsWords(t *testing.T) {
	rows := "INSERT INTO t VALUES " + strings.Repeat("(1, -2, 'a', NULL), ", shape.MaxWords/10) + "(1, 2, 'a', NULL)"
	split := func(sql string) []shape.Statement { return slices.Collect(shape.NewSplitter("mysql").Split(sql, nil)) }
	got := split(rows + " ON DUPLICATE KEY UPDATE a = f(1), b = (2); SELECT 3 FROM u")
	assert.Equal(t, "INSERT INTO t VALUES (0, 0, 0, 0) ON DUPLICATE KEY UPDATE a = f(1), b = (2)", got[0].Script)
	assert.Equal(t, "SELECT 1 FROM u", got[1].Script)
	assert.Contains(t, split(rows + ", (1, 2, 3, (SELECT x FROM u))")[0].Script, "(SELECT x FROM u))")

	words := "SELECT a" + strings.Repeat(", a", shape.MaxWords/2-1)
	assert.False(t, split(words)[0].TooLong)
	assert.Equal(t, []shape.Statement{{TooLong: true}}, split(words+" b"))
}

func FuzzStringsLeaveNoTrace(f *testing.F) {
	f.Add(`it's \ "x" $$ /* -- ;`)
	f.Fuzz(func(t *testing.T, value string) {
		for dialect, escaper := range map[sqllineage.Dialect]*strings.Replacer{
			"postgres": strings.NewReplacer(`'`, `''`), "mysql": strings.NewReplacer(`'`, `\'`, `\`, `\\`),
		} {
			var scripts []string
			for statement := range shape.NewSplitter(dialect).Split("SELECT '"+escaper.Replace(value)+"' FROM t", nil) {
				scripts = append(scripts, shape.Display(dialect, statement.Script))
			}
			assert.Equal(t, []string{"SELECT ? FROM t"}, scripts)
		}
	})
}
