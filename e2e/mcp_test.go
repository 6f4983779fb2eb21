package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/examples"
)

// readToken returns a new viewer, and a token of theirs that can only read.
func (s *server) readToken(name string) (client.User, string) {
	s.t.Helper()
	user, err := s.api().CreateUser(s.t.Context(), name, client.UserKindPerson, client.RoleViewer)
	require.NoError(s.t, err)
	token, err := s.api().CreateToken(s.t.Context(), name, "mcp", []client.Permission{client.PermissionRead}, time.Now().Add(time.Hour))
	require.NoError(s.t, err)
	return user, token.Secret
}

// smallestCalls has valid arguments for each tool.
var smallestCalls = map[string]object{
	"search": {}, "describe": {"name": "dw.sales"}, "lineage": {"name": "dw.sales"}, "impact": {"name": "dw.sales"},
	"check": {"source": "warehouse", "dialect": "MYSQL", "sql": "DROP TABLE dw.sales"},
}

func TestAnAgentAsksAboutTheDemo(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	require.NoError(t, examples.Load(t.Context(), s.api(), time.Now()))
	s.settle()
	_, token := s.readToken("agent")
	a := startAgent(t, s.url, token)

	listed, err := a.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.ElementsMatch(t, slices.Collect(maps.Keys(smallestCalls)), lo.Map(listed.Tools, func(tool *mcp.Tool, _ int) string { return tool.Name }))
	for _, tool := range listed.Tools {
		assert.True(t, tool.Annotations.ReadOnlyHint, tool.Name)
	}

	// Each case is a tool, its arguments, and its answer with a line for each item. The demo's sizes follow from the date.
	varying := regexp.MustCompile(`"(next|rows|bytes)":[^,}]+`)
	lines := strings.NewReplacer("[{", "[\n  {", "},{", "},\n  {", "}],", "}],\n ")
	datadriven.RunTest(t, "testdata/mcp", func(t *testing.T, d *datadriven.TestData) string {
		var arguments object
		require.NoError(t, json.Unmarshal([]byte(d.Input), &arguments))
		text, failed := a.call(d.Cmd, arguments)
		if failed {
			return "error: " + text
		}
		return lines.Replace(varying.ReplaceAllString(text, `"$1":…`))
	})

	logged, _ := a.call("check", object{"source": "warehouse", "dialect": "MYSQL", "sql": "DROP TABLE mart.daily_revenue"})
	assert.Regexp(t, `"sql":"SELECT [^"]+","lastRun":"[\d-]{10} by \w+`, logged)

	t.Run("rights", func(t *testing.T) {
		otherTenant, err := s.api().CreateTenant(t.Context(), "other")
		require.NoError(t, err)
		stranger := startAgent(t, s.url, otherTenant)
		assert.Empty(t, stranger.ask("search", object{"query": "sales"})["datasets"])
		assert.Equal(t, `no dataset is named "dw.sales". Use search to find its name`, stranger.failure("impact", smallestCalls["impact"]))

		leaver, token := s.readToken("leaver")
		s.query(`mutation ($id: ID!) { updateUser(input: {user: $id, roles: []}) { __typename } }`, object{"id": leaver.ID}, nil)
		roleless, wrong := startAgent(t, s.url, token), startAgent(t, s.url, "wrong")
		for tool, arguments := range smallestCalls {
			assert.Contains(t, roleless.failure(tool, arguments), "someone who has a role")
			assert.Contains(t, wrong.failure(tool, arguments), "set a valid HEADWATER_TOKEN")
		}
	})

	t.Run("outage", func(t *testing.T) {
		cutOff := startAgent(t, s.gateway(t, slices.Repeat([]mishap{loseAnswer}, 5)...).url, s.token)
		assert.Contains(t, cutOff.failure("impact", smallestCalls["impact"]), "Nothing was learnt")
		assert.NotEmpty(t, cutOff.ask("impact", smallestCalls["impact"])["datasets"], "the session outlives it")
	})
}

func TestAnAgentGetsShortAnswersAboutLargeThings(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	upsert := func(t *testing.T, datasets ...client.DatasetInput) []client.Dataset {
		t.Helper()
		stored, err := s.api().UpsertDatasets(t.Context(), datasets...)
		require.NoError(t, err)
		return stored
	}

	t.Run("a hub", func(t *testing.T) {
		a, readers := startAgent(t, s.url, s.token), s.loadHub(600)
		first := a.ask("impact", object{"name": "big.hub"})
		assert.EqualValues(t, 600, first["totalDatasets"])
		assert.Len(t, first["datasets"], 25)
		assert.Equal(t, []any{`10 of 600 tasks are shown; list: "tasks" has all.`}, first["notes"])
		assert.Less(t, len(a.ask("impact", object{"name": "big.hub", "columns": []string{"x"}, "limit": 200})["datasets"].([]any)), 200, "bytes end this page")
		assert.ElementsMatch(t, readers, a.every("impact", object{"name": "big.hub", "columns": []string{"x"}, "limit": 200}, "datasets", "name"))
		assert.Len(t, lo.Uniq(a.every("impact", object{"name": "big.hub", "list": "tasks", "limit": 200}, "tasks", "name")), 600)
		assert.ElementsMatch(t, append(readers, "big.hub"), a.every("search", object{"database": "big", "limit": 200}, "datasets", "name"))

		assert.ElementsMatch(t, readers, a.every("lineage", object{"name": "big.hub", "depth": 1, "limit": 200}, "edges", "to"))
		assert.ElementsMatch(t, readers, a.every("lineage", object{"name": "big.hub", "column": "x", "limit": 200}, "edges", "to"))
		walk := a.ask("lineage", object{"name": "big.hub"})
		assert.Equal(t, true, walk["truncated"])
		assert.Contains(t, fmt.Sprint(walk["notes"]), "stopped at 500 datasets")
	})

	t.Run("a change with many readers", func(t *testing.T) {
		a := startAgent(t, s.url, s.token)
		s.submitSQL("tables.sql", "CREATE TABLE m.base (kept INT, gone INT, rare INT)")
		s.submitSQL("many.sql", strings.Join(lo.Times(120, func(i int) string {
			return fmt.Sprintf("CREATE TABLE m.copy%d AS SELECT gone FROM m.base;", i)
		}), "\n"))
		s.submitSQL("one.sql", "CREATE TABLE m.one AS SELECT kept FROM m.base WHERE rare > 0")
		s.settle()
		drop := func(column string) object {
			return object{"source": "dw", "dialect": "MYSQL", "sql": "ALTER TABLE m.base DROP COLUMN " + column}
		}
		first := a.ask("check", drop("gone"))
		assert.Equal(t, "BREAKING", first["verdict"])
		assert.Contains(t, fmt.Sprint(first["notes"]), "only 100 of the 120 findings")
		assert.Len(t, lo.Uniq(a.every("check", drop("gone"), "findings", "sql")), 100)

		mended := drop("rare")
		assert.Equal(t, []string{"one.sql"}, a.every("check", mended, "findings", "in"))
		mended["scripts"] = []object{{"task": "one.sql", "sql": "CREATE TABLE m.one AS SELECT kept FROM m.base"}}
		assert.Equal(t, "SAFE", a.ask("check", mended)["verdict"])
		assert.EqualValues(t, 3, a.ask("describe", object{"name": "m.base"})["totalColumns"], "nothing was stored")
	})

	t.Run("20,000 columns", func(t *testing.T) {
		a := startAgent(t, s.url, s.token)
		wide := client.DatasetInput{Source: "wide", Platform: "hive", Name: "db.wide", Columns: lo.Times(20_000, func(i int) client.ColumnInput {
			return client.ColumnInput{Name: fmt.Sprintf("c%05d", i), Type: "int"}
		})}
		upsert(t, wide)
		first := a.ask("describe", object{"name": "db.wide"})
		assert.EqualValues(t, 20_000, first["totalColumns"])
		assert.Len(t, first["columns"], 50)
		assert.Equal(t, lo.Times(100, func(i int) string { return fmt.Sprint("c", 19_900+i) }),
			a.every("describe", object{"name": "db.wide", "column": "C199", "limit": 60}, "columns", "name"))

		wide.Columns = wide.Columns[1:]
		upsert(t, wide)
		assert.Contains(t, a.failure("describe", object{"name": "db.wide", "cursor": first["next"]}), "the list has changed")
	})

	t.Run("the longest texts", func(t *testing.T) {
		a := startAgent(t, s.url, s.token)
		long := func(i int) string { return fmt.Sprint(i, strings.Repeat("<", 1000)) } // JSON has six bytes for each.
		essay := strings.Repeat("长", 10_000)
		stored := upsert(t, lo.Times(12, func(i int) client.DatasetInput {
			return client.DatasetInput{
				Source: long(0), Platform: "hive", Name: long(i), Description: essay, Tags: lo.Times(20, long),
				Columns: lo.Times(12, func(i int) client.ColumnInput {
					return client.ColumnInput{Name: long(i), Type: long(i), Description: essay}
				}),
			}
		})...)
		ids := lo.Map(stored, func(d client.Dataset, _ int) string { return d.ID })
		for i, id := range ids[1:] {
			s.query(`mutation ($from: ID!, $to: ID!) { addLineageEdge(input: {from: $from, to: $to}) { __typename } }`, object{"from": ids[0], "to": id}, nil)
			var data struct {
				UpsertOwner struct{ Owner struct{ ID string } }
			}
			s.query(`mutation ($name: String!) { upsertOwner(input: {name: $name, kind: TEAM}) { owner { id } } }`, object{"name": long(i)}, &data)
			require.NoError(t, s.api().AssignOwner(t.Context(), data.UpsertOwner.Owner.ID, client.OwnerRoleTechnical, ids...))
		}
		s.settle()

		assert.Len(t, lo.Uniq(a.every("search", object{"source": long(0), "limit": 200}, "datasets", "name")), 12)
		assert.Len(t, lo.Uniq(a.every("describe", object{"name": long(0)}, "columns", "name")), 12)
		assert.Len(t, lo.Uniq(a.every("lineage", object{"name": long(0)}, "edges", "to")), 11)
		assert.Len(t, lo.Uniq(a.every("impact", object{"name": long(0), "columns": []string{long(1)}}, "datasets", "name")), 11)
		assert.Len(t, lo.Uniq(a.every("impact", object{"name": long(0), "list": "owners", "limit": 4}, "owners", "")), 11)
		assert.NotEmpty(t, a.every("impact", object{"name": long(0), "columns": []string{long(1)}, "list": "gaps"}, "gaps", "code"))
		assert.Regexp(t, `^长+…$`, a.ask("describe", object{"name": long(0)})["description"])
		a.failure("describe", object{"name": essay})
	})

	t.Run("a name in two sources", func(t *testing.T) {
		a := startAgent(t, s.url, s.token)
		upsert(t, client.DatasetInput{Source: "east", Platform: "hive", Name: "a.twin"}, client.DatasetInput{Source: "west", Platform: "hive", Name: "a.twin"})
		assert.Regexp(t, `east.*west.*Pass one of them as source`, a.failure("impact", object{"name": "a.twin"}))
		assert.Equal(t, "west", a.ask("impact", object{"name": "a.twin", "source": "west"})["source"])
	})
}
