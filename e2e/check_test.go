package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// TestCheck runs the files in testdata/check, each on a source of its name. Their commands are:
//
//	use dialect=D [database=DB]   says how later SQL is read
//	ingest                        records files as tasks
//	check [FLAG=VALUE]...         checks files
//	events                        posts a batch of OpenLineage events
//	log user=U [days=N]           records each line as a logged statement that ran so many days ago
//	graphql                       runs an operation, in which <dataset NAME>, <task NAME> and <owner NAME> are ids
//
// A line "== PATH" starts a file. Without one, the input is the file migration.sql.
func TestCheck(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	datadriven.Walk(t, "testdata/check", func(t *testing.T, path string) {
		c := &checkStory{server: s.in(t), source: filepath.Base(path)}
		datadriven.RunTest(t, path, c.run)
	})
}

type checkStory struct {
	*server
	source, dialect, database string
}

func (c *checkStory) run(t *testing.T, d *datadriven.TestData) string {
	defer c.settle()
	switch d.Cmd {
	case "use":
		d.ScanArgs(t, "dialect", &c.dialect)
		d.MaybeScanArgs(t, "database", &c.database)
	case "ingest":
		folder, _ := c.files(d.Input)
		c.cli("ingest", "sql", "--source", c.source, "--dialect", c.dialect, "--database", c.database, folder)
	case "events":
		reply := c.send(http.MethodPost, "/api/v1/lineage/batch", nil, []byte(d.Input))
		require.Equal(t, http.StatusNoContent, reply.status, reply.body)
	case "log":
		c.log(t, d)
	case "graphql":
		c.query(regexp.MustCompile(`<(dataset|task|owner) [^>]+>`).ReplaceAllStringFunc(d.Input, c.id), nil, nil)
	default:
		return c.check(d)
	}
	return ""
}

func (c *checkStory) files(input string) (folder string, paths []string) {
	files := map[string]string{}
	if !strings.HasPrefix(input, "== ") {
		input = "== migration.sql\n" + input
	}
	for _, file := range strings.Split("\n"+input, "\n== ")[1:] {
		name, text, _ := strings.Cut(file, "\n")
		files[name], paths = text, append(paths, name)
	}
	return folderWith(c.t, files), paths
}

func (c *checkStory) check(d *datadriven.TestData) string {
	args := []string{"check", "--source", c.source, "--dialect", c.dialect, "--database", c.database}
	folder, paths := c.files(d.Input)
	for _, arg := range d.CmdArgs {
		args = append(args, "--"+arg.Key, strings.ReplaceAll(arg.Vals[0], "$DIR", folder))
	}
	for _, path := range paths {
		if d.Input != "" {
			args = append(args, filepath.Join(folder, path))
		}
	}
	result := c.cli(args...)
	text := strings.NewReplacer(folder+"/", "", "\n\n", "\n.\n").Replace(result.stdout + result.stderr)
	text = regexp.MustCompile(`(?m)^(note: No query log|\d+ changes?: ).*\n`).ReplaceAllString(text, "")
	return fmt.Sprintf("%sexit %d\n", regexp.MustCompile(`last on [\d-]+`).ReplaceAllString(text, "last on DAY"), result.status)
}

func (c *checkStory) log(t *testing.T, d *datadriven.TestData) {
	var user string
	var days int
	d.ScanArgs(t, "user", &user)
	d.MaybeScanArgs(t, "days", &days)
	var executions []object
	for sql := range strings.Lines(d.Input) {
		executions = append(executions, object{"at": time.Now().AddDate(0, 0, -days), "user": user, "sql": sql})
	}
	c.query(`mutation ($input: RecordUsageInput!) { recordUsage(input: $input) { __typename } }`, object{"input": object{
		"source": c.source, "feed": "log", "id": d.Pos, "dialect": strings.ToUpper(c.dialect), "database": c.database, "executions": executions,
	}}, nil)
}

func (c *checkStory) id(placeholder string) string {
	kind, name, _ := strings.Cut(strings.Trim(placeholder, "<>"), " ")
	scope := map[string]string{"dataset": "source", "task": "namespace"}[kind]
	if scope != "" {
		scope = fmt.Sprintf("%s: %q", scope, c.source)
	}
	var data struct{ Found struct{ ID string } }
	c.query(fmt.Sprintf(`{ found: %s(name: %q %s) { id } }`, kind, name, scope), nil, &data)
	require.NotEmpty(c.t, data.Found.ID, placeholder)
	return data.Found.ID
}

// TestCheckWorkflow runs the step that the docs give, on a pull request that edits one script and deletes another.
func TestCheckWorkflow(t *testing.T) {
	t.Parallel()
	var workflow struct {
		Jobs struct {
			Check struct{ Steps []struct{ Run string } }
		}
	}
	page := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(lo.Must(os.ReadFile("../docs/check.md")))
	require.NoError(t, yaml.Unmarshal(page[1], &workflow))
	repository := folderWith(t, map[string]string{
		"sql/tables.sql":  "CREATE TABLE a (x int, y int); CREATE TABLE b (x int)",
		"sql/fill it.sql": "INSERT INTO b SELECT x FROM a",
		"sql/report.sql":  "SELECT b.x, y FROM a, b",
	})
	s := startServer(t, embedded)
	s.mustCLI("ingest", "sql", "--source", "dw", "--dialect", "mysql", filepath.Join(repository, "sql"))
	s.settle()

	step := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", `
		commit() { git add -A && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm change; }
		git init -q && commit && BASE=$(git rev-parse HEAD)
		rm 'sql/fill it.sql' && echo 'SELECT x FROM b' >sql/report.sql && echo 'ALTER TABLE a DROP y' >-1.sql && commit
		`+workflow.Jobs.Check.Steps[1].Run)
	step.Dir, step.Env = repository, append(s.clientEnv(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	output, _ := step.CombinedOutput()
	require.Equal(t, 1, step.ProcessState.ExitCode(), string(output))
	report := string(lo.Must(os.ReadFile(filepath.Join(repository, "report.md"))))
	assert.Regexp(t, `(?s)### Breaking.*stop writing b.*sql/report.sql:1.*### Safe.*drop column .a\.y`, report)
}

func TestCheckCommand(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.submitSQL("tables", "CREATE TABLE shop.orders (id int, `[x](http://evil) {0}` int, note text)")
	s.submitSQL("a [link](x).sql", "SELECT note, `[x](http://evil) {0}` FROM shop.orders")
	s.settle()
	folder := folderWith(t, map[string]string{
		"V2 add.sql":   "ALTER TABLE shop.orders ADD extra int;",
		"V10 drop.sql": "ALTER TABLE shop.orders DROP extra;\nALTER TABLE shop.orders DROP `[x](http://evil) {0}`; -- caf\xe9",
	})
	check := []string{"check", "--source", "dw", "--dialect", "mysql", folder}

	t.Run("stores nothing", func(t *testing.T) {
		const everything = `{ tasks { totalCount } search { nodes { name presence columns { name } } } }`
		s := s.in(t)
		before := s.query(everything, nil, nil).Data
		assert.Equal(t, 1, s.cli(check...).status)
		s.settle()
		assert.JSONEq(t, string(before), string(s.query(everything, nil, nil).Data))
	})
	t.Run("json", func(t *testing.T) {
		var preview struct {
			Verdict string
			Changes []struct{ Kind, Column string }
		}
		require.NoError(t, json.Unmarshal([]byte(s.in(t).mustCLI(append(check, "--format", "json", "--fail-on", "never")...)), &preview))
		assert.Equal(t, "{BREAKING [{DROP_COLUMN [x](http://evil) {0}}]}", fmt.Sprint(preview))
	})
	t.Run("sarif", func(t *testing.T) {
		var log struct {
			Runs []struct{ Results []json.RawMessage }
		}
		require.NoError(t, json.Unmarshal([]byte(s.in(t).cli(append(check, "--format", "sarif")...).stdout), &log))
		require.Len(t, log.Runs[0].Results, 1)
		const column = `shop.orders.\\[x\\](http://evil) {{0}}`
		assert.JSONEq(t, `{"ruleId": "breaking-change", "level": "error", "relatedLocations": [],
			"message": {"text": "breaking: drop column `+column+`\na \\[link\\](x).sql:1: uses `+column+`, which would be gone"},
			"locations": [{"physicalLocation": {"artifactLocation": {"uri": "file://`+folder+`/V10%20drop.sql"}, "region": {"startLine": 2}}}]}`,
			string(log.Runs[0].Results[0]))
	})
	t.Run("wrong usage", func(t *testing.T) {
		assert.Equal(t, 2, s.in(t).cli(check[:5]...).status)
		assert.Equal(t, 2, s.in(t).cli(append(check, "--fail-on", "sometimes")...).status)
	})
	t.Run("failures fail whatever the threshold", func(t *testing.T) {
		lenient := slices.Concat(check, []string{"--fail-on", "never"})
		result := s.in(t).cli(append(lenient, "--source", "typo")...)
		assert.Equal(t, outcome{1, "", "headwater: there is no source \"typo\"\n"}, result)
		s.stop()
		result = s.in(t).cli(lenient...)
		assert.Equal(t, 1, result.status)
		assert.Contains(t, result.stderr, "no answer from")
	})
}
