package openlineage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/openlineage"
)

type object = map[string]any

// clashingEvents draws from so few times and names that events often contradict each other at the same instant.
func clashingEvents() *rapid.Generator[[]openlineage.Event] {
	word := rapid.SampledFrom([]string{"a", "b", "c"})
	some := func(t *rapid.T, facets object) object {
		for _, key := range slices.Sorted(slices.Values(lo.Keys(facets))) {
			switch rapid.IntRange(0, 4).Draw(t, key) {
			case 0, 1:
				delete(facets, key)
			case 2:
				facets[key].(object)["_deleted"] = true
			}
		}
		return facets
	}
	input := func(t *rapid.T) []object {
		return []object{{"namespace": "s3://l", "name": word.Draw(t, "from"), "field": word.Draw(t, "field")}}
	}
	dataset := rapid.Custom(func(t *rapid.T) object {
		return object{"namespace": "s3://l", "name": word.Draw(t, "name"), "facets": some(t, object{
			"symlinks":         object{"identifiers": []object{{"namespace": "hive://m", "name": word.Draw(t, "table"), "type": "TABLE"}}},
			"columnLineage":    object{"fields": object{word.Draw(t, "to"): object{"inputFields": input(t)}}},
			"inputStatistics":  object{"rowCount": rapid.IntRange(0, 2).Draw(t, "rows")},
			"outputStatistics": object{"size": rapid.IntRange(0, 2).Draw(t, "size")},
			"lifecycleStateChange": object{
				"lifecycleStateChange": rapid.SampledFrom([]string{"CREATE", "DROP", "RENAME"}).Draw(t, "change"),
				"previousIdentifier":   object{"namespace": "s3://l", "name": word.Draw(t, "previous")},
			},
		})}
	})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) openlineage.Event {
		event, err := openlineage.Decode(complete(t, rapid.IntRange(0, 1).Draw(t, "second"), object{
			"eventType": rapid.SampledFrom([]string{"START", "RUNNING", "COMPLETE", "FAIL", "ABORT", ""}).Draw(t, "type"),
			"inputs":    rapid.SliceOfN(dataset, 0, 2).Draw(t, "inputs"),
			"outputs":   rapid.SliceOfN(dataset, 0, 2).Draw(t, "outputs"),
			"run": object{"facets": some(t, object{
				"errorMessage": object{"message": word.Draw(t, "error")},
				"parent":       object{"run": object{"runId": word.Draw(t, "parent")}, "job": object{"namespace": "n", "name": "p"}},
			})},
			"job": object{"facets": some(t, object{
				"sql":     object{"query": word.Draw(t, "sql")},
				"lineage": object{"entries": []object{{"namespace": "s3://l", "name": word.Draw(t, "target"), "inputs": input(t)}}},
			})},
		}))
		require.NoError(t, err)
		return event
	}), 1, 6)
}

func TestOrderAndRepeatsDoNotMatter(t *testing.T) {
	for seed := range 200 {
		events := clashingEvents().Example(seed)
		shuffled := rapid.Permutation(slices.Concat(events, events)).Example(seed)

		var inMemory openlineage.Activity
		for _, event := range events {
			inMemory.Add(event)
		}
		stored := merge(t, shuffled)

		require.JSONEq(t, compact(inMemory), compact(stored), "seed %d", seed)
		require.Equal(t, inMemory.Run(), stored.Run(), "seed %d", seed)
		require.Equal(t, inMemory.Steps(nil), stored.Steps(nil), "seed %d", seed)
		require.Equal(t, lo.T2(inMemory.Effects()), lo.T2(stored.Effects()), "seed %d", seed)
	}
}

func numbered(n int, prefix string) []object {
	return lo.Times(n, func(i int) object { return object{"namespace": "db", "name": fmt.Sprint(prefix, i)} })
}

func TestLimits(t *testing.T) {
	deep := object{"name": "leaf"}
	for range 2000 {
		deep = object{"name": "level", "fields": []object{deep}}
	}
	withFacet := func(name string, facet object) object {
		return object{"inputs": []object{{"namespace": "db", "name": "a", "facets": object{name: facet}}}}
	}
	for cause, event := range map[string]object{
		"20001 inputs and outputs":            {"inputs": numbered(openlineage.MaxDatasets+1, "t")},
		"more fields than the limit of 20000": withFacet("schema", object{"fields": numbered(catalog.MaxColumns+1, "c")}),
		"a field's name has":                  withFacet("schema", object{"fields": []object{deep}}),
		"101 identifiers":                     withFacet("symlinks", object{"identifiers": numbered(101, "t")}),
		"1001 owners":                         withFacet("ownership", object{"owners": numbered(1001, "o")}),
		"job.name has 1025 bytes":             {"job": object{"name": strings.Repeat("x", 1025)}},
	} {
		_, err := openlineage.Decode(complete(t, 0, event))
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, catalog.CodeLimitExceeded, catalog.CodeOf(err), cause)
	}
}

func TestEncodings(t *testing.T) {
	event := string(complete(t, 0, object{}))
	_, err := openlineage.Decode([]byte("\uFEFF" + event + "\r\n"))
	require.NoError(t, err)
	_, err = openlineage.Decode([]byte(strings.Replace(event, "load", "caf\xe9", 1)))
	require.EqualError(t, err, "the event is not valid UTF-8")
}

func TestAnEnormousQueryIsClippedNotRefused(t *testing.T) {
	event, err := openlineage.Decode(complete(t, 0, object{
		"job":     object{"facets": object{"sql": object{"query": strings.Repeat("表", catalog.MaxTextBytes)}}},
		"outputs": numbered(1, "t"),
	}))
	require.NoError(t, err)
	sql := merge(t, []openlineage.Event{event}).Steps(nil)[0].SQL
	assert.NoError(t, catalog.CheckText("the SQL", sql))
	assert.True(t, strings.HasSuffix(sql, "表…"))
}

func TestTooManyPairsAreAGapNotEdges(t *testing.T) {
	decode := func(inputs, outputs int) []openlineage.Event {
		event, err := openlineage.Decode(complete(t, 0, object{"inputs": numbered(inputs, "in"), "outputs": numbered(outputs, "out")}))
		require.NoError(t, err)
		return []openlineage.Event{event}
	}
	step := merge(t, decode(10_000, 10)).Steps(nil)[0]
	assert.False(t, step.Unread)
	assert.Len(t, step.Flows[0].Inputs, 10_000)

	step = merge(t, decode(9091, 11)).Steps(nil)[0] // 100,001 pairs.
	assert.True(t, step.Unread)
	assert.Equal(t, "TOO_MANY_PAIRS", step.Diagnostics[0].Code)
	assert.Len(t, step.Mentions, 9091+11)
	assert.Empty(t, step.Flows[0].Inputs)
}

func TestAmbiguousNamesCannotMultiplyWithoutEnd(t *testing.T) {
	inputs, outputs := numbered(1000, "db"), numbered(1000, "out")
	for i := range inputs {
		inputs[i]["name"] = fmt.Sprint(inputs[i]["name"], ".t")
		outputs[i]["facets"] = object{"columnLineage": object{"dataset": []object{{"name": "t", "field": "x"}}}}
	}
	event, err := openlineage.Decode(complete(t, 0, object{"inputs": inputs, "outputs": outputs}))
	require.NoError(t, err)
	step := merge(t, []openlineage.Event{event}).Steps(nil)[0]
	assert.True(t, step.Unread)
	assert.Len(t, step.Diagnostics, 1)
	assert.Empty(t, step.Flows[len(step.Flows)-1].Inputs)
}

func TestADailyRunIsTheSameStatement(t *testing.T) {
	normalized := func(dialect, sql string) string {
		event, err := openlineage.Decode(complete(t, 0, object{
			"job":     object{"facets": object{"sql": object{"dialect": dialect, "query": sql}}},
			"outputs": numbered(1, "t"),
		}))
		require.NoError(t, err)
		step := merge(t, []openlineage.Event{event}).Steps(nil)[0]
		assert.Equal(t, sql, step.SQL)
		return step.Normalized
	}
	for _, dialect := range []string{"mysql", "teradata"} {
		assert.Equal(t,
			normalized(dialect, "DELETE FROM t0 WHERE day = '2026-03-01'"),
			normalized(dialect, "DELETE FROM t0 WHERE day = '2026-03-02'"))
	}
	assert.NotEqual(t, normalized("mysql", "DELETE FROM t0 WHERE a = 1"), normalized("mysql", "DELETE FROM t0 WHERE b = 1"))
}
