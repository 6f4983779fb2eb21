//go:build unix

package embedded

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestDatabase(t *testing.T) {
	t.Setenv("PGPORT", "1")
	t.Setenv("PGDATABASE", "elsewhere")
	dir := filepath.Join(tempDir(t), "my + 数据 100%")
	url := mustStart(t, dir).URL()

	for sql, want := range map[string]string{
		"SELECT current_database()::text": "headwater",
		"SHOW server_encoding":            "UTF8",
		"SELECT lower('ÉΣЖ')":             "éσж",
		"SELECT string_agg(s, '' ORDER BY s) FROM unnest('{é,a,Z,_}'::text[]) s": "Z_aé",
		"SHOW fsync":              "on",
		"SHOW synchronous_commit": "on",
		"SHOW full_page_writes":   "on",
		"SHOW jit":                "off",
	} {
		assert.Equal(t, want, query(t, url, sql), sql)
	}

	t.Run("psql takes the URL", func(t *testing.T) {
		psql := filepath.Join(testenv.PostgresBin(t), "psql")
		out, err := exec.CommandContext(t.Context(), psql, "-XAtc", "SELECT 6 * 7", url).CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Equal(t, "42\n", string(out))
	})

	t.Run("only the owner can reach it", func(t *testing.T) {
		assert.Empty(t, query(t, url, "SHOW listen_addresses"))
		for _, name := range []string{"data", "data/" + socketName, "postgres.log"} {
			info, err := os.Stat(filepath.Join(dir, name))
			require.NoError(t, err)
			assert.Zero(t, info.Mode().Perm()&0o077, name)
		}
	})

	t.Run("a second server is refused", func(t *testing.T) {
		_, err := Start(t.Context(), options(t, dir))
		require.ErrorIs(t, err, ErrInUse)
		assert.ErrorContains(t, err, dir)
		assert.Equal(t, "alive", query(t, url, "SELECT 'alive'"))
	})
}

func TestStopKeepsCommittedDataOnly(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	ctx, cancel := context.WithCancel(t.Context())
	first, err := Start(ctx, options(t, dir))
	cancel() // The server outlives the context of its start.
	require.NoError(t, err)
	storeRow(t, first.URL())
	execute(t, first.URL(), "BEGIN; INSERT INTO kept VALUES ('uncommitted')")

	require.NoError(t, first.Stop())
	require.NoError(t, first.Stop())
	assert.Contains(t, readFile(t, dir, "postgres.log"), "database system is shut down")
	assertRowKept(t, mustStart(t, dir).URL())
}

func TestPathThatNoSocketCanHave(t *testing.T) {
	t.Parallel()
	for _, name := range []string{strings.Repeat("long", 50), "a,b"} {
		postgres := mustStart(t, filepath.Join(tempDir(t), name))
		assert.Equal(t, "reached", query(t, postgres.URL(), "SELECT 'reached'"))

		config, err := pgx.ParseConfig(postgres.URL())
		require.NoError(t, err)
		require.NoError(t, postgres.Stop())
		_, err = os.Lstat(config.Host)
		assert.ErrorIs(t, err, os.ErrNotExist)
	}
}

// Under root the other tests cover a data folder that the server's account cannot reach by path,
// and this one an ordinary user.
func TestOrdinaryUser(t *testing.T) {
	// Not parallel: a fork elsewhere would keep the copied program open for writing.
	dir, program := tempDir(t), self(t)
	ordinary, err := serverAccount(dir)
	require.NoError(t, err)
	if isRoot() {
		program = filepath.Join(dir, "copy")
		require.NoError(t, os.WriteFile(program, []byte(readFile(t, self(t))), 0o700))
		require.NoError(t, ordinary.adopt(dir))
	}

	_, url := startChild(t, program, filepath.Join(dir, "postgres"), ordinary.credential)
	storeRow(t, url)
	assertRowKept(t, url)
}

func TestRestoredCopy(t *testing.T) {
	t.Parallel()
	dir, restored := tempDir(t), tempDir(t)
	original := mustStart(t, dir)
	storeRow(t, original.URL())
	require.NoError(t, original.Stop())

	// A plain copy has neither the owner nor the mode that PostgreSQL demands.
	require.NoError(t, os.CopyFS(restored, os.DirFS(dir)))
	assertRowKept(t, mustStart(t, restored).URL())
}

func TestServerThatExitsIsReported(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	postgres := mustStart(t, dir)
	require.NoError(t, syscall.Kill(serverPID(t, dir), syscall.SIGINT))
	<-postgres.Done()
	require.ErrorContains(t, postgres.Stop(), "received fast shutdown request")

	writeFile(t, filepath.Join(dir, "data", "postgresql.auto.conf"), "no_such_setting = 1\n")
	_, err := Start(t.Context(), options(t, dir))
	assert.ErrorContains(t, err, `unrecognized configuration parameter "no_such_setting"`)
}

func BenchmarkStartOnExistingFolder(b *testing.B) {
	opts := Options{Dir: b.TempDir(), BinDir: testenv.PostgresBin(b)}
	postgres, err := Start(b.Context(), opts)
	require.NoError(b, err)
	for b.Loop() {
		b.StopTimer()
		require.NoError(b, postgres.Stop())
		b.StartTimer()
		postgres, err = Start(b.Context(), opts)
		require.NoError(b, err)
	}
	require.NoError(b, postgres.Stop())
}
