package scantest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

// expectation is a check, and the start of what brief makes of its outcome.
type expectation struct {
	name  string
	check scan.Check
	want  string
}

func check(kind quality.Kind, columns string, spec scan.Spec) scan.Check {
	return scan.Check{Kind: kind, Columns: strings.Fields(columns), Spec: spec}
}

func (e Engine) reference(columns, table, theirs string) scan.Check {
	c := check(quality.Reference, columns, scan.Spec{Reference: &scan.Reference{Columns: strings.Fields(theirs)}})
	c.Referenced = e.table(table)
	return c
}

func drift(percent float64, earlier ...int64) scan.Check {
	return scan.Check{Kind: quality.RowCountDrift, Spec: scan.Spec{MaxChangePercent: percent}, Earlier: earlier}
}

func accepts(column string, values ...string) scan.Check {
	return check(quality.AcceptedValues, column, scan.Spec{Values: values})
}

func within(column, low, high string) scan.Check {
	return check(quality.Range, column, scan.Spec{Min: low, Max: high})
}

func custom(sql string) scan.Check { return check(quality.CustomSQL, "", scan.Spec{SQL: sql}) }

func brief(o scan.Outcome) string { return fmt.Sprintf("%s %s", o.Verdict, o.Message) }

func expect(t *testing.T, s scan.Scanner, all []expectation) []scan.Outcome {
	t.Helper()
	outcomes := s.Run(t.Context(), lo.Map(all, func(x expectation, _ int) scan.Check { return x.check }))
	for i, x := range all {
		assert.True(t, strings.HasPrefix(brief(outcomes[i]), x.want), "%s:\nwant %s\ngot  %s", x.name, x.want, brief(outcomes[i]))
	}
	return outcomes
}

func (e Engine) testVerdicts(t *testing.T) {
	none, firstTeam := scan.Spec{}, []scan.Condition{{Column: "team", Values: []string{"1"}}}
	expect(t, e.scanner("people"), []expectation{
		{"no nulls", check(quality.NotNull, "id", none), "PASS 0 of 6 rows have a null"},
		{"a column in another letter case", check(quality.NotNull, "NAME", none), "FAIL 1 of 6 rows has a null"},
		{"an empty text is not null", check(quality.NotNull, "note", none), "FAIL 2 of 6"},
		{"a null in either column", check(quality.NotNull, "name code", none), "FAIL 2 of 6"},
		{"tolerated rows", check(quality.NotNull, "note", scan.Spec{ToleratedRows: 2}), "PASS 2 of 6 rows have a null, which is tolerated"},
		{"too few tolerated rows", check(quality.NotNull, "note", scan.Spec{ToleratedRows: 1}), "FAIL 2 of 6"},
		{"a tolerated share", check(quality.NotNull, "born", scan.Spec{ToleratedPercent: 50}), "PASS 3 of 6"},
		{"too small a share", check(quality.NotNull, "born", scan.Spec{ToleratedPercent: 49.9}), "FAIL 3 of 6"},
		{"rows by value", check(quality.NotNull, "born", scan.Spec{Where: firstTeam}), "PASS 0 of 2"},
		{"rows by bounds and nulls", check(quality.NotNull, "name", scan.Spec{Where: []scan.Condition{
			{Column: "id", Min: "4"}, {Column: "team", IsNull: new(true)},
		}}), "FAIL 1 of 2"},

		{"a key", check(quality.Unique, "id", none), "PASS 0 of 6"},
		{"case, accents and spaces tell keys apart", check(quality.Unique, "name", none), "FAIL 1 of 6 rows has a repeated key"},
		{"padding does not", check(quality.Unique, "code", none), "FAIL 2 of 6"},
		{"long keys that differ at the end, and nulls", check(quality.Unique, "note", none), "PASS 0 of 6"},
		{"a key of two columns, which a null leaves out", check(quality.Unique, "team name", none), "PASS 0 of 6"},
		{"a repeated key of two columns", check(quality.Unique, "code team", none), "FAIL 1 of 6"},
		{"a key among some rows", check(quality.Unique, "name", scan.Spec{Where: firstTeam}), "PASS 0 of 2"},

		{"exact texts", accepts("name", "ann"), "FAIL 3 of 6 rows have a value that is not accepted"},
		{"all texts", accepts("name", "ann", "Ann", "ann ", "änn"), "PASS 0 of 6"},
		{"padded texts", accepts("code", "ab", "cd"), "FAIL 1 of 6"},
		{"texts that need escapes", accepts("note", `it's \ ${x}`, "", `') OR 1=1 -- \`), "FAIL 2 of 6"},
		{"numbers", accepts("team", "1", "2.0"), "FAIL 1 of 6"},
		{"decimals", accepts("amount", "0", "10.5", "-1e-2", "123456789012345678"), "FAIL 1 of 6"},
		{"short floats", accepts("weight", "0.1"), "PASS 0 of 6"},
		{"booleans", accepts("active", "true"), "FAIL 1 of 6"},
		{"dates", accepts("born", "1990-01-01", "2000-02-29"), "FAIL 1 of 6"},
		{"a text for a number", accepts("team", "one"), `ERROR the column "team" has the type int`},

		{"inclusive bounds", within("id", "1", "6"), "PASS 0 of 6"},
		{"bounds between whole numbers", within("id", "1.5", "5.5"), "FAIL 2 of 6 rows have a value out of range"},
		{"exact decimals", within("amount", "0", "123456789012345678"), "FAIL 2 of 6"},
		{"NaN is in no range", within("ratio", "0.1", ""), "FAIL 1 of 6"},
		{"NaN and two bounds", within("ratio", "0.1", "1"), "FAIL 1 of 6"},
		{"the precision of a short float", within("weight", "0.1", "0.1"), "PASS 0 of 6"},
		{"dates in range", within("born", "2000-02-29", "2026-01-09"), "FAIL 1 of 6"},
		{"instants in range", within("seen", "2026-01-09T19:00:00+09:00", "2026-01-10 10:00:00"), "FAIL 1 of 6"},
		{"a range of texts", within("name", "1", ""), `ERROR the column "name" has the type`},
		{"a time for a number", within("id", "2026-01-01", ""), `ERROR the column "id" has the type int`},

		{"a pattern", check(quality.Pattern, "name", scan.Spec{Pattern: "[a-z]+"}), "FAIL 3 of 6 rows have a value that does not fit the pattern"},
		{"a pattern on padded texts", check(quality.Pattern, "code", scan.Spec{Pattern: ".."}), "PASS 0 of 6"},
		{"a pattern on long texts", check(quality.Pattern, "note", scan.Spec{Pattern: `x*\d`}), "FAIL 2 of 6"},
		{"a pattern on numbers", check(quality.Pattern, "id", scan.Spec{Pattern: `\d`}), `ERROR the column "id" has the type int`},

		{"a reference to repeated keys and nulls", e.reference("team", "teams", "id"), "FAIL 1 of 6 rows has a key that leads nowhere"},
		{"a reference by text", e.reference("name", "teams", "lead_name"), "FAIL 3 of 6"},
		{"a reference by two columns", e.reference("team name", "teams", "id lead_name"), "FAIL 3 of 6"},
		{"a reference to its own table", e.reference("team", "people", "id"), "FAIL 1 of 6"},
		{"a reference to an empty table", e.reference("team", "nobody", "id"), "FAIL 4 of 6"},
		{"a reference between types", e.reference("name", "teams", "id"), `ERROR the column "name" has the type`},
		{"a reference to a missing table", e.reference("team", "gone", "id"), "ERROR the source refused"},

		{"a row count", check(quality.RowCount, "", scan.Spec{Min: "6", Max: "6"}), "PASS 6 rows"},
		{"too few rows", check(quality.RowCount, "", scan.Spec{Min: "3", Where: firstTeam}), "FAIL 2 rows, fewer than 3"},
		{"too many rows", check(quality.RowCount, "", scan.Spec{Max: "5"}), "FAIL 6 rows, more than 5"},
		{"a first count", drift(10), "PASS 6 rows, and no earlier count"},
		{"drift within bounds", drift(20, 5), "PASS 6 rows, 20.0% more than the usual 5"},
		{"running again after a bad load", drift(20, 6, 12), "FAIL 6 rows, 50.0% fewer than the usual 12"},
		{"a change that has lasted", drift(20, 6, 6, 6, 12, 12, 12, 12), "PASS 6 rows, as usual"},
		{"drift from nothing", drift(20, 0), "FAIL 6 rows, where there usually are none"},

		{"fresh instants", check(quality.Freshness, "seen", scan.Spec{MaxAge: "2h", TimeZone: "Asia/Tokyo"}), "PASS the newest row is no older than 2h"},
		{"the far future keeps nothing fresh", check(quality.Freshness, "seen", scan.Spec{MaxAge: "119m"}), "FAIL the newest row is older than 119m"},
		{"a fresh clock in its zone", check(quality.Freshness, "noted", scan.Spec{MaxAge: "2h", TimeZone: "Asia/Shanghai"}), "PASS"},
		{"a stale clock in its zone", check(quality.Freshness, "noted", scan.Spec{MaxAge: "2h", TimeZone: "Asia/Tokyo"}), "FAIL"},
		{"a date counts from its start", check(quality.Freshness, "born", scan.Spec{MaxAge: "1d12h"}), "PASS"},
		{"a stale date", check(quality.Freshness, "born", scan.Spec{MaxAge: "35h"}), "FAIL"},
		{"dates as text", check(quality.Freshness, "day", scan.Spec{MaxAge: "12h"}), "PASS"},
		{"stale among some rows", check(quality.Freshness, "born", scan.Spec{MaxAge: "30d", Where: firstTeam}), "FAIL"},
		{"texts that are no times", check(quality.Freshness, "name", scan.Spec{MaxAge: "1h"}), `ERROR the greatest value of the column "name" is no time`},

		{"SQL that finds nothing", custom("SELECT id FROM people WHERE id > 6; -- Nobody."), "PASS the query returned 0 rows"},
		{"SQL that finds rows", custom("WITH big AS (SELECT team FROM people GROUP BY team HAVING count(*) > 1)\nSELECT * FROM big"), "FAIL the query returned 2 rows"},
		{"SQL on a missing column", custom("SELECT nothing_here FROM people"), "ERROR the source refused"},
		{"SQL that counts in place of finding", check(quality.CustomSQL, "", scan.Spec{SQL: "SELECT count(*) FROM people", ToleratedRows: 1}), "ERROR the SQL always"},
		{"SQL that writes", custom("DELETE FROM people"), "ERROR the SQL must be one SELECT"},

		{"a dropped column", check(quality.NotNull, "gone", none), `ERROR the table "people" has no column "gone"`},
		{"no partitions", check(quality.NotNull, "id", scan.Spec{NewestPartition: true}), "ERROR"},
	})
}

// testPatterns holds each engine to what Go's own matcher says.
func (e Engine) testPatterns(t *testing.T) {
	patterns := []string{
		`a`, `^a$`, `a|ab`, `(?i)a`, `(?i)é`, `(?i)k`, `.`, `..`, `a.b`, `a..b`, `a\.b`, `\d+`, `\D`, `\w+`, `\W`, `\s`, `a\s`, `[^a]`, `[^a-z]*`, `(?-s).*`,
		`\p{Han}{2}`, `[[:upper:]]`, `😀`, `a\\b`, `it's`, `\$\{x\}`, `\[a-b\]`, `a?`, `(a|b){2,}`, `a*?b`, `(|a)`, `[\x{100}-\x{10FFFF}]+`,
	}
	expect(t, e.scanner("texts"), lo.Map(patterns, func(pattern string, _ int) expectation {
		whole := regexp.MustCompile(`(?s)\A(?:` + pattern + `)\z`)
		failing := lo.CountBy(texts, func(text string) bool { return !whole.MatchString(text) })
		return expectation{pattern, check(quality.Pattern, "body", scan.Spec{Pattern: pattern}), fmt.Sprintf("FAIL %d of %d", failing, len(texts)+1)}
	}))
}
