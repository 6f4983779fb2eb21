package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func external(t *testing.T) []string {
	t.Helper()
	return []string{"HEADWATER_POSTGRES_URL=" + testenv.PostgresURL(t)}
}

// statusWith returns the HTTP status of a query that has these headers.
func (s *server) statusWith(header http.Header) int {
	s.t.Helper()
	return s.send(http.MethodPost, "/graphql", header, []byte(`{"query": "{ status { version } }"}`)).status
}

func bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

func TestAdminTokenIsMadeOnceAndKeptPrivate(t *testing.T) {
	t.Parallel()
	s := newServer(t, external)
	s.token = ""
	s.start()
	file := filepath.Join(s.dataDir, "admin-token")
	info, err := os.Stat(file)
	require.NoError(t, err)
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	made := strings.TrimSpace(string(text))

	assert.Equal(t, fs.FileMode(0o600), info.Mode())
	assert.Equal(t, http.StatusUnauthorized, s.statusWith(nil))
	assert.Equal(t, http.StatusUnauthorized, s.statusWith(bearer("wrong")))
	assert.Equal(t, http.StatusUnauthorized, s.send(http.MethodPost, "/api/v1/lineage", nil, []byte(`{}`)).status)
	assert.Equal(t, http.StatusOK, s.statusWith(bearer(made)))
	assert.Contains(t, s.output("stderr"), file)

	s.stop()
	s.start()
	assert.Equal(t, http.StatusOK, s.statusWith(bearer(made)))

	s.stop()
	s.env = append(s.env, "HEADWATER_ADMIN_TOKEN=from-the-variable")
	s.start()
	assert.Equal(t, http.StatusOK, s.statusWith(bearer("from-the-variable")))
	assert.Equal(t, http.StatusUnauthorized, s.statusWith(bearer(made)))
	for _, token := range []string{made, "from-the-variable"} {
		assert.NotContains(t, s.output("stdout")+s.output("stderr"), token)
	}
}

func TestAcknowledgedWritesOutliveStopAndKill(t *testing.T) {
	t.Parallel()
	forEachProfile(t, func(t *testing.T, s *server) {
		s.submitSQL("first", "INSERT INTO db.b (x) SELECT x FROM db.a")
		s.stop()
		s.start()
		s.submitSQL("second", "INSERT INTO db.c (x) SELECT x FROM db.b")
		s.signal(syscall.SIGKILL)
		s.start()
		s.settle()

		downstream, _ := s.downstreamOf("db.a")
		assert.ElementsMatch(t, []string{"db.b", "db.c"}, downstream)
		s.mustCLI("verify")
	})
}

func TestSecondServerOnOneFolderIsRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)

	second := run(t, s.env, "serve", "--listen", "127.0.0.1:0", "--data-dir", s.dataDir)

	assert.Equal(t, 1, second.status)
	assert.Contains(t, second.stderr, "another headwater server is using this data folder")
	assert.Equal(t, http.StatusOK, s.statusWith(nil))
}

func TestServerOutlastsAnOutageOfTheRecord(t *testing.T) {
	t.Parallel()
	stores := testenv.PrivateStores(t, testenv.Postgres)
	s := startServer(t, func(*testing.T) []string { return []string{"HEADWATER_POSTGRES_URL=" + stores.URL(testenv.Postgres)} })
	s.addReader(1)

	stores.Stop()
	assert.Equal(t, http.StatusServiceUnavailable, s.send(http.MethodGet, "/readyz", nil, nil).status)
	assert.Equal(t, http.StatusOK, s.send(http.MethodGet, "/healthz", nil, nil).status)
	failed := s.graphql(`{ sources { name } }`, nil)
	require.NotEmpty(t, failed.Errors)
	assert.Equal(t, "UNAVAILABLE", failed.Errors[0].Extensions.Code)

	stores.Start()
	s.until("it is ready again", func() bool { return s.send(http.MethodGet, "/readyz", nil, nil).status == http.StatusOK })
	s.addReader(2)
	s.settle()
	assert.Empty(t, s.assertReaders(2))
}

func TestServerFailsWithItsEmbeddedPostgres(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	text, err := os.ReadFile(filepath.Join(s.dataDir, "postgres", "data", "postmaster.pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(text))[0])
	require.NoError(t, err)

	require.NoError(t, syscall.Kill(pid, syscall.SIGQUIT))

	require.Eventually(t, func() bool { return isClosed(s.exited) }, patience, tick)
	assert.Equal(t, 1, s.process.ProcessState.ExitCode())
	// The second reason is that of workers which were still starting.
	assert.Regexp(t, "headwater: (the embedded PostgreSQL has stopped|PostgreSQL is unavailable)", s.output("stderr"))
}

func TestWrongSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct{ env, flags []string }{
		"listens on loopback only":   {flags: []string{"--demo", "--listen", "0.0.0.0:0"}},
		`not on ":0"`:                {flags: []string{"--demo", "--listen", ":0"}},
		"--listen must look like":    {flags: []string{"--listen", "8080"}},
		"--log-format must be":       {flags: []string{"--log-format", "xml"}},
		"--log-level must be":        {env: []string{"HEADWATER_LOG_LEVEL=loud"}},
		"--max-upload-mb must be":    {flags: []string{"--max-upload-mb", "15"}},
		"--max-costly-requests must": {flags: []string{"--max-requests", "0"}},
		"--postgres-read-url needs":  {flags: []string{"--postgres-read-url", "postgres:///db"}},
		"--lapse-days must be":       {flags: []string{"--lapse-days", "0"}},
		"HEADWATER_LAPSE_DAYS: inva": {env: []string{"HEADWATER_LAPSE_DAYS=soon"}},
	} {
		result := run(t, c.env, slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir()}, c.flags)...)

		assert.Equal(t, 2, result.status, want)
		assert.Contains(t, result.stderr, want)
	}
}

func TestHelpShowsNoSecret(t *testing.T) {
	t.Parallel()
	result := run(t, []string{"HEADWATER_ADMIN_TOKEN=hunter2", "HEADWATER_POSTGRES_URL=postgres://u:hunter2@h/db"}, "serve", "--help")

	assert.Contains(t, result.stdout, "--admin-token")
	assert.NotContains(t, result.stdout, "hunter2")
}

func TestDemoIsLoadedWhenReadyAndKeepsToItself(t *testing.T) {
	t.Parallel()
	forEachProfile(t, func(t *testing.T, s *server) {
		token := s.token
		s.token = ""
		assert.Zero(t, s.status().PendingChanges)
		loaded, _ := s.countOf("")
		assert.Greater(t, loaded, 30)
		assert.Contains(t, s.output("stdout"), s.url+"/playground")

		assert.Equal(t, http.StatusOK, s.statusWith(http.Header{"Origin": {s.url}}))
		assert.Equal(t, http.StatusForbidden, s.statusWith(http.Header{"Origin": {"https://elsewhere.example"}}))
		assert.Equal(t, http.StatusForbidden, s.statusWith(http.Header{"Host": {"elsewhere.example"}}))

		s.stop()
		s.flags, s.token = nil, token
		s.start()
		s.settle()
		visible, _ := s.countOf("")
		assert.Zero(t, visible, "the real catalog shows nothing of the demo")
		s.submitSQL("private", "CREATE TABLE db.private (x INT)")
		visible, _ = s.countOf("db.private")
		assert.Equal(t, 1, visible)

		s.stop()
		s.flags, s.token = []string{"--demo"}, ""
		s.start()
		visible, _ = s.countOf("")
		assert.Greater(t, visible, 30)
		visible, _ = s.countOf("db.private")
		assert.Zero(t, visible, "the demo shows nothing of the real catalog")
	}, "--demo")
}
