package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// labelledCase is a script with its right lineage, in lower case. Columns are written DATASET.COLUMN.
type labelledCase struct {
	ID, Dialect, Database, SQL string
	Inputs, Outputs            []string
	Edges                      [][2]string
	Influences                 []string // Columns that decide rows. Reporting more is no fault.
}

// A suite is a folder with schema.sql and cases.jsonl. Those of the library are labelled by engines, and the one here is
// model-labelled. HEADWATER_TEST_SUITES lists others.
func TestParseIsExactOnLabelledSuites(t *testing.T) {
	t.Parallel()
	suites, err := filepath.Glob("../sqllineage/testdata/suites/*")
	require.NoError(t, err)
	require.NotEmpty(t, suites)
	for _, suite := range slices.Concat(suites, []string{"testdata/labelled"}, filepath.SplitList(os.Getenv("HEADWATER_TEST_SUITES"))) {
		t.Run(filepath.Base(suite), func(t *testing.T) {
			settings := func(c labelledCase) [2]string { return [2]string{c.Dialect, c.Database} }
			for _, cases := range lo.PartitionBy(readCases(t, suite), settings) {
				for i, got := range parseCases(t, suite, cases) {
					t.Run(cases[i].ID, func(t *testing.T) { assertExact(t, cases[i], got) })
				}
			}
		})
	}
}

func assertExact(t *testing.T, want, got labelledCase) {
	t.Helper()
	assert.ElementsMatch(t, want.Outputs, lo.Uniq(got.Outputs))
	assert.ElementsMatch(t, lo.Union(want.Inputs, want.Outputs), lo.Union(got.Inputs, got.Outputs))
	assert.ElementsMatch(t, want.Edges, lo.Uniq(got.Edges))
	assert.Subset(t, got.Influences, want.Influences)
}

func readCases(t *testing.T, suite string) (cases []labelledCase) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(suite, "cases.jsonl"))
	require.NoError(t, err)
	for line := range bytes.Lines(text) {
		var c labelledCase
		require.NoError(t, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	require.NotEmpty(t, cases)
	return cases
}

// parseCases returns the lineage that one run of `headwater parse` finds for each case, over all its statements.
// The cases have one dialect and one database.
func parseCases(t *testing.T, suite string, cases []labelledCase) []labelledCase {
	t.Helper()
	files := map[string]string{}
	for i, c := range cases {
		files[fmt.Sprintf("%05d.sql", i)] = c.SQL
	}
	result := run(t, nil, "parse", "--dialect", cases[0].Dialect, "--database", cases[0].Database,
		"--schema", filepath.Join(suite, "schema.sql"), "--format", "json", folderWith(t, files))
	assert.Zero(t, result.status, result.stderr)

	type end struct{ Dataset, Column string }
	all, last := make([]labelledCase, len(cases)), 0
	for line := range strings.Lines(strings.ToLower(result.stdout)) {
		var statement struct {
			File            string
			Inputs, Outputs []string
			Columns         []struct{ From, To end }
		}
		require.NoError(t, json.Unmarshal([]byte(line), &statement))
		i, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(statement.File), ".sql"))
		require.NoError(t, err)
		require.GreaterOrEqual(t, i, last, "files come in order")
		last = i

		found := &all[i]
		found.Inputs, found.Outputs = append(found.Inputs, statement.Inputs...), append(found.Outputs, statement.Outputs...)
		for _, edge := range statement.Columns {
			switch from := edge.From.Dataset + "." + edge.From.Column; {
			case edge.To.Column == "":
				found.Influences = append(found.Influences, from)
			case edge.From != edge.To:
				found.Edges = append(found.Edges, [2]string{from, edge.To.Dataset + "." + edge.To.Column})
			}
		}
	}
	return all
}
