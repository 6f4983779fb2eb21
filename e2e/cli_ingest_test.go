package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIngestCommands(t *testing.T) {
	t.Parallel()
	forEachProfile(t, func(t *testing.T, s *server) {
		for name, test := range map[string]func(*testing.T, *server){
			"sql": ingestsSQL, "prune": prunesScripts, "openlineage": ingestsEvents, "token": explainsTokens,
		} {
			t.Run(name, func(t *testing.T) { test(t, s.in(t)) })
		}
	})
}

// in returns the server as a subtest uses it.
func (s *server) in(t *testing.T) *server {
	sub := *s
	sub.t = t
	return &sub
}

// folderWith writes files to a new folder.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}

func ingestsSQL(t *testing.T, s *server) {
	folder := folderWith(t, map[string]string{
		"etl/broken.sql": "INSERT INTO c (x) SELECT x FROM b;\r\nSELEC \x1b[2J;",
		"etl/copy.sql":   "\uFEFFINSERT INTO b SELECT * FROM ${table};",
		"latin1.sql":     "SELECT 1;\n-- caf\xe9",
		"tables.sql":     "CREATE TABLE a (x INT); CREATE TABLE b (x INT); CREATE TABLE c (x INT);",
	})
	ingest := []string{"ingest", "sql", "--source", "scripts", "--dialect", "MariaDB", "--database", "dw", "--var", "table=a", folder}

	first := s.cli(ingest...)
	assert.Equal(t, 1, first.status)
	assert.Equal(t, "4 scripts: 3 changed, 0 unchanged, 1 failed; 1 error, 0 warnings\n", first.stdout, "a later script's DDL settles warnings")
	assert.Contains(t, first.stderr, filepath.Join(folder, "etl", "broken.sql")+":2:1: error: ")
	assert.Contains(t, first.stderr, "latin1.sql: error: line 2 is not valid UTF-8")
	assert.NotContains(t, first.stderr, "\x1b")

	s.settle()
	assert.Equal(t, "dw.a.x\n└─> dw.b.x  [identity]\n    └─> dw.c.x  [identity]\n",
		s.mustCLI("lineage", "dw.a", "--source", "scripts", "--column", "x", "--direction", "downstream"))
	assert.Contains(t, s.cli(append(ingest, "--format", "json")...).stdout, `{"changed":0,"unchanged":3,"failed":1,"errors":1,"warnings":0,`)

	clash := s.cli("ingest", "sql", "--source", "scripts", "--dialect", "mysql", "--namespace", "clash",
		folderWith(t, map[string]string{"x.sql": "SELECT 1"}), folderWith(t, map[string]string{"x.sql": "SELECT 2"}))
	assert.Equal(t, 1, clash.status)
	assert.Contains(t, clash.stderr, "as task x.sql")
}

func prunesScripts(t *testing.T, s *server) {
	ingest := func(args ...string) outcome {
		return s.cli(append([]string{"ingest", "sql", "--source", "pruned", "--dialect", "mysql", "--namespace", "nightly", "--prune"}, args...)...)
	}
	const script = "INSERT INTO p.b (x) SELECT x FROM p.a"
	require.Zero(t, ingest(folderWith(t, map[string]string{"kept.sql": script, "fails.sql": script, "gone.sql": script})).status)
	s.mustCLI("ingest", "openlineage", filepath.Join(folderWith(t, map[string]string{"jobs.json": `[
		{"eventTime": "2026-03-01T00:00:00Z", "job": {"namespace": "nightly", "name": "ran.sql"}, "run": {"runId": "1"}},
		{"eventTime": "2026-03-01T00:00:00Z", "job": {"namespace": "nightly", "name": "declared"}, "inputs": [{"namespace": "pruned", "name": "p.a"}]}
	]`}), "jobs.json"))
	next := folderWith(t, map[string]string{"kept.sql": script, "fails.sql": "\xff"})

	mistyped := ingest(next, filepath.Join(next, "no-such-folder"))
	assert.Equal(t, 1, mistyped.status)
	assert.Contains(t, mistyped.stderr, "nothing was retired")

	assert.Contains(t, ingest(next, "--format", "json").stdout, `"retired":["gone.sql"]`)
	s.settle()
	assert.Equal(t, "p.b\n└<─ p.a  [fails.sql, kept.sql]\n", s.mustCLI("lineage", "p.b", "--direction", "upstream"))

	assert.Equal(t, 2, s.cli("ingest", "sql", "--source", "pruned", "--dialect", "mysql", "--prune", next).status)
}

func ingestsEvents(t *testing.T, s *server) {
	event := func(name, padding string) string {
		return fmt.Sprintf(`{"eventTime":"2026-03-01T00:00:00Z","padding":"%s","dataset":{"namespace":"files","name":"%s"}}`+"\n", padding, name)
	}
	// Together more than one request may hold, and more events than one batch.
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	for i := range 600 {
		fmt.Fprint(w, event(fmt.Sprint("t", i), strings.Repeat("x", 30_000)))
	}
	require.NoError(t, w.Close())
	folder := folderWith(t, map[string]string{
		"many.gz":     packed.String(),
		"mixed.jsonl": event("first", "") + `{"eventTime":` + "\n" + event("", "") + event("huge", strings.Repeat("x", 16<<20)) + event("last", ""),
	})

	result := s.cli("ingest", "openlineage", filepath.Join(folder, "many.gz"), filepath.Join(folder, "missing"), filepath.Join(folder, "mixed.jsonl"))
	assert.Equal(t, 1, result.status)
	assert.Equal(t, "602 events stored, 4 failed\n", result.stdout)
	for _, problem := range []string{
		"missing: no such file", "mixed.jsonl:2: error: the event is cut short", "mixed.jsonl:3: error: dataset: name is empty",
		"mixed.jsonl:4: error: the event is larger than the limit",
	} {
		assert.Contains(t, result.stderr, problem)
	}

	piped := command(t.Context(), s.clientEnv(), "ingest", "openlineage", "--format", "json", "-")
	piped.Stdin = strings.NewReader(event(`piped\u001b[2J`, ""))
	output, err := piped.Output()
	require.NoError(t, err)
	assert.JSONEq(t, `{"stored": 1, "failed": 0, "failures": []}`, string(output))

	s.settle()
	listing := s.mustCLI("search", "--source", "files", "--limit", "1000")
	assert.Equal(t, 1+603, strings.Count(listing, "\n"), "a heading, and every page")
	assert.Contains(t, listing, "piped [2J")
}

func explainsTokens(t *testing.T, s *server) {
	for token, want := range map[string]string{"": "needs a token", "wrong": "does not accept this token"} {
		result := run(t, []string{"HEADWATER_URL=" + s.url, "HEADWATER_TOKEN=" + token}, "ingest", "openlineage", "testdata/awkward.jsonl")
		assert.Equal(t, 1, result.status)
		assert.Contains(t, result.stderr, want)
	}
	assert.Zero(t, run(t, nil, "search", "--url", s.url, "--token", s.token).status)
}

func TestACommandSaysThatNoServerAnswers(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connection.Close()
		}
	}()
	result := run(t, []string{"HEADWATER_URL=http://" + listener.Addr().String()}, "search", "orders")
	assert.Equal(t, 1, result.status)
	assert.Contains(t, result.stderr, "no answer from http://"+listener.Addr().String())
	assert.Contains(t, result.stderr, "headwater serve")
}
