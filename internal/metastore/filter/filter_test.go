package filter_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/metastore/filter"
	"github.com/headwater-catalog/headwater/internal/metastore/partname"
)

var (
	keys = []filter.Key{{"s", "string"}, {"n", "int"}, {"date", "date"}, {"at", "timestamp"}, {"flag", "boolean"}}
	rows = [][]string{
		{"abc", "9", "2025-01-09", "2025-01-09 09:00:00", "true"},
		{"a_c", "10", "2025-1-10", "2025-01-09 10:00:00.5", "true"},
		{"a.c%", "-3", "2025-02-01 00:00:00", "2025-02-01", "false"},
		{"é+1", "010", "2024-12-31", "2024-12-31 23:59:59", "false"},
		{partname.Default, partname.Default, partname.Default, partname.Default, partname.Default},
	}
)

func compile(source string) (*filter.Filter, error) {
	expression, err := filter.Parse(source)
	if err != nil {
		return nil, err
	}
	return expression.Bind(keys)
}

// TestFilters prints, for each line, the s of the rows that it selects.
func TestFilters(t *testing.T) {
	datadriven.RunTest(t, "testdata/filters", func(_ *testing.T, d *datadriven.TestData) string {
		var out strings.Builder
		for source := range strings.SplitSeq(d.Input, "\n") {
			if f, err := compile(source); err != nil {
				fmt.Fprintln(&out, err)
			} else {
				fmt.Fprintln(&out, lo.FilterMap(rows, func(row []string, _ int) (string, bool) { return row[0], f.Matches(row) }))
			}
		}
		return out.String()
	})
}

func TestLimits(t *testing.T) {
	for _, l := range []struct {
		most    int
		source  func(n int) string
		refusal string
	}{
		{1 << 20, func(n int) string { return "s = '" + strings.Repeat("x", n-len("s = ''")) + "'" }, "bytes, more than the limit"},
		{1000, func(n int) string { return strings.Repeat("(", n) + "n = 1" + strings.Repeat(")", n) }, "nested deeper"},
		{10_000, func(n int) string { return strings.Repeat("n > 1 or ", n-1) + "n > 1" }, "comparisons"},
		{10_000, func(n int) string {
			return strings.Repeat("s like 'a%bc' or ", n/4-1) + "s like 'a%bc" + strings.Repeat("d", n%4) + "'"
		}, "patterns"},
	} {
		_, err := compile(l.source(l.most + 1))
		require.ErrorContains(t, err, l.refusal)
		_, err = compile(l.source(l.most))
		require.NoError(t, err)
	}
	_, err := compile(strings.Repeat("(", 500_000) + "n = 1")
	require.ErrorContains(t, err, "nested deeper")

	equalities := lo.Times(50_000, func(i int) string { return fmt.Sprint("n = ", i+10) })
	f, err := compile(strings.Join(equalities, " or "))
	require.NoError(t, err, "one key's equalities are one test")
	assert.True(t, f.Matches(rows[1]))
	assert.False(t, f.Matches(rows[0]))
}

// TestShortcutsNeverLoseAPartition checks what a search relies on to skip names.
func TestShortcutsNeverLoseAPartition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tests := []string{"s = 'abc'", "s != 'abc'", "(s) in ('a_c', 'é+1')", "s > 'a_'", "s like 'a.*'", "n = 10", "(n) not in (9, -3)", "date < 2025-01-10"}
	var generate func(depth int) string
	generate = func(depth int) string {
		if depth == 0 || random.IntN(4) == 0 {
			return tests[random.IntN(len(tests))]
		}
		return "(" + generate(depth-1) + []string{" and ", " or "}[random.IntN(2)] + generate(depth-1) + ")"
	}
	listed := 0
	for range 2000 {
		source := generate(3)
		f, err := compile(source)
		require.NoError(t, err)
		spellings := f.Spellings(0)
		listed += min(len(spellings), 1)
		for _, row := range rows {
			if f.Matches(row) {
				require.True(t, f.Matches(row[:1]), source)
				require.True(t, len(spellings) == 0 || slices.Contains(spellings, row[0]), source)
			}
		}
	}
	assert.Greater(t, listed, 100)
}

func FuzzParse(f *testing.F) {
	f.Add(`(s) in ("a", 'b\'') and (n between -1 and 2 or date '2025-01-01' <= date) or (struct(s, n)) not in (const struct('a', 1))`)
	f.Fuzz(func(_ *testing.T, source string) {
		if compiled, err := compile(source); err == nil {
			compiled.Matches(rows[0])
		}
	})
}
