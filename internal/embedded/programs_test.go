//go:build unix

package embedded

import (
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// sourceWithBadMirror knows only the given programs, and downloads something else than it asks for.
func sourceWithBadMirror(t *testing.T, installed ...string) (programSource, <-chan string) {
	t.Helper()
	requests := make(chan string, 10)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests <- r.URL.Path
		_, _ = w.Write([]byte("not the pinned release"))
	}))
	t.Cleanup(mirror.Close)
	logger := slog.New(slog.DiscardHandler)
	downloads := downloader{cacheDir: t.TempDir(), mirror: mirror.URL, logger: logger}
	return programSource{installed: installed, downloads: downloads, logger: logger}, requests
}

// bannerOnly installs a program that reports a version, which is all that the search asks of it.
func bannerOnly(t *testing.T, version string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(tempDir(t))
	require.NoError(t, err)
	program := filepath.Join(dir, "bin", "postgres")
	writeFile(t, program, fmt.Sprintf("#!/bin/sh\necho 'postgres (PostgreSQL) %s'\n", version))
	require.NoError(t, os.Chmod(program, 0o700))
	require.NoError(t, openToAll(dir))
	return program
}

func TestChoiceOfPrograms(t *testing.T) {
	old := bannerOnly(t, "14.9")
	v18 := bannerOnly(t, "18beta1")
	v16 := bannerOnly(t, "16.4 (Debian 16.4-1)")
	source, requests := sourceWithBadMirror(t, old, v18, v16)
	account, err := serverAccount("")
	require.NoError(t, err)
	choose := func(major int) string {
		found, err := source.find(t.Context(), account, major)
		require.NoError(t, err)
		return found.path("postgres")
	}

	assert.Equal(t, v18, choose(noData))
	assert.Equal(t, v16, choose(16))
	source.preferred = filepath.Dir(v16)
	assert.Equal(t, v16, choose(noData))
	assert.Equal(t, v18, choose(18))

	_, err = source.find(t.Context(), account, 17)
	assert.ErrorContains(t, err, "has PostgreSQL 14")
	assert.ErrorContains(t, err, "has PostgreSQL 18")
	assert.Empty(t, requests, "an installed or a chosen PostgreSQL needs no network")
}

func TestDownloadMatchesTheDataAndIsVerified(t *testing.T) {
	t.Parallel()
	dir := tempDir(t)
	writeFile(t, filepath.Join(dir, "data", "PG_VERSION"), "16\n")
	source, requests := sourceWithBadMirror(t)

	_, err := start(t.Context(), dir, source, source.logger)
	assert.ErrorContains(t, err, "needs PostgreSQL 16")
	require.ErrorContains(t, err, "SHA-256 mismatch")
	assert.Contains(t, <-requests, "/postgresql-16.")
}

func TestUnusableDataIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ file, text, want string }{
		{"PG_VERSION", "99\n", "the data is intact, but needs PostgreSQL 99"},
		{"PG_VERSION", "9.6\n", `says "9.6", but the data must be of PostgreSQL 15 or later`},
		{"PG_VERSION", "", `says ""`},
		{"notes.txt", "mine", "has files but no PG_VERSION"},
	} {
		dir := tempDir(t)
		writeFile(t, filepath.Join(dir, "data", test.file), test.text)
		source, _ := sourceWithBadMirror(t, filepath.Join(testenv.PostgresBin(t), "postgres"))

		_, err := start(t.Context(), dir, source, source.logger)
		assert.ErrorContains(t, err, test.want)
		assert.Equal(t, test.text, readFile(t, dir, "data", test.file))
		names, err := fs.Glob(os.DirFS(dir), "data/*")
		require.NoError(t, err)
		assert.Equal(t, "data/"+test.file, strings.Join(names, " "))
	}
}
