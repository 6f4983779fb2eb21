package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestEventsInAnyOrderGiveOneCatalog(t *testing.T) {
	t.Parallel()
	want, err := os.ReadFile("testdata/awkward.txt")
	require.NoError(t, err)
	for _, got := range catalogsInBothOrders(t, "testdata/awkward.jsonl") {
		assert.Equal(t, string(want), got)
	}
}

// HEADWATER_TEST_EVENTS names a folder of *.jsonl files, such as events captured from real producers.
// Run with -v to see the catalog that they give.
func TestCapturedEventsInAnyOrderGiveOneCatalog(t *testing.T) {
	t.Parallel()
	folder := os.Getenv("HEADWATER_TEST_EVENTS")
	if folder == "" {
		t.Skip("HEADWATER_TEST_EVENTS is not set")
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	catalogs := catalogsInBothOrders(t, files...)
	require.NotEmpty(t, catalogs[0])
	t.Log("\n" + catalogs[0])
	for _, other := range catalogs[1:] {
		assert.Equal(t, catalogs[0], other)
	}
}

// catalogsInBothOrders describes the catalogs that new servers of each profile have after the events in batches and in
// order, and after the events one at a time, shuffled and doubled.
func catalogsInBothOrders(t *testing.T, files ...string) (catalogs []string) {
	t.Helper()
	var events [][]byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		events = slices.AppendSeq(events, bytes.Lines(bytes.TrimSpace(data)))
	}
	t.Run("in order", func(t *testing.T) {
		forEachProfile(t, func(_ *testing.T, s *server) {
			s.mustCLI(append([]string{"ingest", "openlineage"}, files...)...)
			catalogs = append(catalogs, s.describeCatalog())
		})
	})
	random := rand.New(rand.NewPCG(1, 2))
	t.Run("shuffled and doubled", func(t *testing.T) {
		forEachProfile(t, func(t *testing.T, s *server) {
			doubled := slices.Concat(events, events)
			for _, i := range random.Perm(len(doubled)) {
				reply := s.send(http.MethodPost, "/api/v1/lineage", nil, doubled[i])
				require.Less(t, reply.status, 300, reply.body)
			}
			catalogs = append(catalogs, s.describeCatalog())
		})
	})
	require.NotEmpty(t, catalogs)
	return catalogs
}

func TestThePythonClientSendsEvents(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	forEachProfile(t, func(t *testing.T, s *server) {
		emit := func(args ...string) (string, error) {
			output, err := exec.CommandContext(t.Context(), python, append([]string{"testdata/emit.py", s.url}, args...)...).CombinedOutput()
			return string(output), err
		}
		output, err := emit("not-the-token", "refused")
		require.Error(t, err)
		assert.Contains(t, output, "401")

		for _, args := range [][]string{{"plain"}, {"packed", "gzip"}} {
			output, err := emit(append([]string{s.token}, args...)...)
			require.NoError(t, err, output)
		}
		got := s.describeCatalog()
		assert.NotContains(t, got, "refused")
		for _, name := range []string{"plain", "packed"} {
			for line := range strings.Lines(strings.ReplaceAll(`dataset postgres://db:5432 NAME.a TABLE PRESENT (金额 numeric)
edge NAME.a -> NAME.b OBSERVED by NAME_run: 金额>total AGGREGATION
edge NAME.b -> NAME.c DECLARED by NAME_job incomplete
run NAME_run COMPLETED 2026-03-01T08:01:00.123456Z 2026-03-01T08:02:00Z read NAME.a wrote NAME.b=7
`, "NAME", name)) {
				assert.Contains(t, got, line)
			}
		}
	})
}

// describeCatalog waits for the server to settle, and returns all that is current in it as sorted lines.
func (s *server) describeCatalog() string {
	s.t.Helper()
	s.settle()
	lines := slices.Concat(s.describeDatasets(), s.describeTasks())
	slices.Sort(lines)
	return strings.Join(lines, "")
}

type (
	justName   struct{ Name string }
	ownerRoles []struct {
		Role  string
		Owner justName
	}
)

func (roles ownerRoles) String() string {
	var words []string
	for _, role := range roles {
		words = append(words, role.Role+"="+role.Owner.Name)
	}
	return strings.Join(words, " ")
}

func describedLine(words ...string) string { return strings.Join(lo.Compact(words), " ") + "\n" }

func (s *server) describeDatasets() (lines []string) {
	var all struct {
		Search struct {
			Nodes    []struct{ ID string }
			PageInfo struct{ HasNextPage bool }
		}
	}
	s.query(`{ search(filter: {presences: [PRESENT, REFERENCED, REMOVED]}, first: 1000) { nodes { id } pageInfo { hasNextPage } } }`, nil, &all)
	require.False(s.t, all.Search.PageInfo.HasNextPage)
	for _, node := range all.Search.Nodes {
		var data struct {
			Dataset struct {
				Source                            justName
				Name, Kind, Presence, Description string
				Tags                              []string
				Owners                            ownerRoles
				Aliases                           []struct{ Source, Name string }
				Columns                           []struct{ Name, Type string }
				Lineage                           struct{ Edges []describedEdge }
			}
		}
		s.query(`query ($id: ID) { dataset(id: $id) {
			source { name } name kind presence description tags owners { role owner { name } } aliases { source name } columns { name type }
			lineage(direction: DOWNSTREAM, depth: 1) { edges {
				from { id } to { name } origin columnsComplete statement { task { name } } columns { from { name } to { name } kind }
			} }
		} }`, object{"id": node.ID}, &data)
		d := data.Dataset
		var columns []string
		for _, column := range d.Columns {
			columns = append(columns, strings.TrimSpace(column.Name+" "+column.Type))
		}
		lines = append(lines, describedLine("dataset", d.Source.Name, d.Name, d.Kind, d.Presence,
			"("+strings.Join(columns, ", ")+")", strings.Join(d.Tags, ","), d.Owners.String(), d.Description))
		for _, alias := range d.Aliases {
			lines = append(lines, describedLine("alias", alias.Source, alias.Name, "of", d.Name))
		}
		for _, edge := range d.Lineage.Edges {
			if edge.From.ID == node.ID {
				lines = append(lines, edge.line(d.Name))
			}
		}
	}
	return lines
}

type describedEdge struct {
	From            struct{ ID string }
	To              justName
	Origin          string
	ColumnsComplete bool
	Statement       struct{ Task justName }
	Columns         []struct {
		From, To justName
		Kind     string
	}
}

func (e describedEdge) line(from string) string {
	var columns []string
	for _, column := range e.Columns {
		columns = append(columns, fmt.Sprintf("%s>%s %s", column.From.Name, column.To.Name, column.Kind))
	}
	return describedLine("edge", from, "->", e.To.Name, e.Origin, "by", e.Statement.Task.Name+lo.Ternary(len(columns) > 0, ":", ""),
		strings.Join(columns, ", "), lo.Ternary(e.ColumnsComplete, "", "incomplete"))
}

func (s *server) describeTasks() (lines []string) {
	type volume struct {
		Dataset justName
		Rows    *int64
	}
	volumes := func(verb string, list []volume) string {
		words := lo.Map(list, func(v volume, _ int) string {
			return verb + " " + v.Dataset.Name + lo.Ternary(v.Rows == nil, "", fmt.Sprint("=", lo.FromPtr(v.Rows)))
		})
		slices.Sort(words)
		return strings.Join(words, " ")
	}
	var all struct {
		Tasks struct {
			Nodes    []struct{ ID string }
			PageInfo struct{ HasNextPage bool }
		}
	}
	s.query(`{ tasks(first: 1000) { nodes { id } pageInfo { hasNextPage } } }`, nil, &all)
	require.False(s.t, all.Tasks.PageInfo.HasNextPage)
	for _, node := range all.Tasks.Nodes {
		var data struct {
			Task struct {
				Namespace, Name, Description string
				Owners                       ownerRoles
				Runs                         struct {
					Nodes []struct {
						State, StartedAt, EndedAt, Error string
						Parent                           struct{ Task justName }
						Inputs, Outputs                  []volume
					}
				}
			}
		}
		s.query(`query ($id: ID) { task(id: $id) { namespace name description owners { role owner { name } } runs(first: 100) { nodes {
			state startedAt endedAt error parent { task { name } } inputs { dataset { name } rows } outputs { dataset { name } rows }
		} } } }`, object{"id": node.ID}, &data)
		task := data.Task
		lines = append(lines, describedLine("task", task.Namespace, task.Name, task.Owners.String(), task.Description))
		for _, r := range task.Runs.Nodes {
			lines = append(lines, describedLine("run", task.Name, r.State, r.StartedAt, r.EndedAt, r.Error,
				lo.Ternary(r.Parent.Task.Name == "", "", "under "+r.Parent.Task.Name), volumes("read", r.Inputs), volumes("wrote", r.Outputs)))
		}
	}
	return lines
}
