package rulefile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/rules/rulefile"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

func TestAWrongFileNamesItsLine(t *testing.T) {
	const start = "datasets:\n- name: shop.orders\n  rules:\n  - kind: unique\n    columns: id\n"
	for rest, want := range map[string]string{
		"    colums: a":                                                 `line 6: "colums" is no key`,
		"    columns: a":                                                "line 6: line 5 already has columns",
		"    severity: fatal":                                           `line 6: "fatal" is not one of critical, warning`,
		"    enabled: maybe":                                            `line 6: "maybe" is not true or false`,
		"    toleratedRows: 1.5":                                        `line 6: "1.5" is not a whole number`,
		"    toleratedPercent: NaN":                                     "line 4: toleratedPercent must be at least 0",
		"    min: 1":                                                    "line 4: a rule of the kind UNIQUE takes no min",
		"    where: {column: a}":                                        `line 4: the condition on "a" needs exactly one of`,
		"  - columns: a":                                                "line 6: the rule has no kind",
		"  - {kind: range, columns: a}":                                 "line 6: a rule of the kind RANGE needs min or max",
		"  - {kind: not null}":                                          "line 6: a rule of the kind NOT_NULL needs a column",
		"  - {kind: row_count, min: -1}":                                `line 6: "-1" is no number of rows`,
		"\t- kind: unique":                                              "line 6: this is not YAML",
		"- rules: []":                                                   "line 6: the dataset has no name",
		"---\ndatasets: []":                                             "line 7: a second document",
		"  - {kind: range, columns: a, min: 2, max: 1e0}":               "line 6: min is 2, which is more than max",
		"  - {kind: range, columns: a, min: 1e999999999}":               "line 6: min and max must be numbers",
		"  - {kind: freshness, columns: a, maxAge: 24}":                 "line 6: maxAge is \"24\", and must be a positive duration with a unit",
		"  - {kind: accepted_values, columns: a, values: [x, ~]}":       "line 6: an item of values is empty or null",
		"  - {kind: pattern, columns: a, pattern: [a-z]}":               "line 6: pattern must be a single value",
		"  - {kind: pattern, columns: a, pattern: '(?=a)'}":             "line 6: the pattern is malformed, or has look-arounds",
		`  - {kind: pattern, columns: a, pattern: '\ba'}`:               "line 6: the pattern has \\b",
		"  - {kind: pattern, columns: a, pattern: 'a{256}'}":            "line 6: the pattern repeats something more than the limit",
		"  - {kind: freshness, columns: a, maxAge: 1d, timeZone: Mars}": `line 6: the time zone "Mars" is unknown`,
	} {
		_, err := rulefile.Parse(start + rest + "\n")
		assert.ErrorContains(t, err, "has 1 problem:\n"+want, rest)
	}
	_, err := rulefile.Parse("# Nothing yet.\n")
	assert.ErrorContains(t, err, "line 1: the file names no dataset")
}

func TestAliasesCannotBlowAFileUp(t *testing.T) {
	times := func(anchor string) string { return strings.Repeat(", *"+anchor, 199) + "]" }
	_, err := rulefile.Parse("datasets: [&d {name: a, rules: [&r {kind: accepted_values, columns: a, values: [&v x" + times("v") + "}" + times("r") + "}" + times("d"))
	assert.ErrorContains(t, err, "with its aliases spelled out")
}

func TestAFileMayBeSavedAndSpelledAsPeopleDo(t *testing.T) {
	clean := string(lo.Must(os.ReadFile("../../../../examples/quality.yaml")))
	want, err := rulefile.Parse(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"on Windows":   "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"with an end":  clean + "---\n",
		"in its words": strings.NewReplacer("columns:", "Column:", "not_null", "NOT NULL", "toleratedPercent: 5", "tolerated_percent: 5%", "true", "yes").Replace(clean),
	} {
		got, err := rulefile.Parse(text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	text := rapid.OneOf(rapid.SampledFrom([]string{"no", "null", "~", "007", "1.10", "", " a", "a: b", "*", "<<", "\n a\n", "\ta\nb"}), rapid.StringOfN(rapid.RuneFrom([]rune("a \t\n\r'\"#:-[\\é\u0085")), 0, 8, -1))
	rapid.Check(t, func(t *rapid.T) {
		rule := rules.Definition{Name: "a", Kind: quality.AcceptedValues, Columns: []string{text.Draw(t, "column")}, Severity: quality.Warning, Disabled: true}
		rule.Settings = rules.Settings{Description: text.Draw(t, "description"), Spec: scan.Spec{
			Values: rapid.SliceOfN(text, 1, 3).Draw(t, "values"), ToleratedPercent: 0.1,
			Where: []scan.Condition{{Column: "b", Min: "2026-01-01 12:00:00", Max: "2026-01-02T12:00:00Z"}, {Column: "c", IsNull: new(false)}},
		}}
		file, err := rulefile.Write([]rules.Section{{Source: "shop", Name: "shop.orders", Rules: []rules.Definition{rule}}})
		require.NoError(t, err)
		read, err := rulefile.Parse(file)
		require.NoError(t, err, file)
		rule.Line = read[0].Rules[0].Line
		assert.Equal(t, rule, read[0].Rules[0], file)
	})
}
