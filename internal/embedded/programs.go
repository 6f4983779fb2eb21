//go:build unix

package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// oldestMajor is the oldest version of PostgreSQL that Headwater supports.
const oldestMajor = 15

// programs is one installation of PostgreSQL, and who runs it.
type programs struct {
	dir     string
	account account
}

func (p programs) path(name string) string { return filepath.Join(p.dir, name) }

// command prepares a program to run in a session of its own, out of reach of Ctrl-C,
// and without this process's secrets or the user's PG* settings.
func (p programs) command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: p.account.credential}
	return cmd
}

// check says why these programs cannot serve data of that major version, if they cannot.
func (p programs) check(ctx context.Context, major int) error {
	banner, err := p.command(ctx, p.path("postgres"), "--version").Output()
	if err != nil {
		return err
	}
	var version int
	if _, err := fmt.Sscanf(string(banner), "postgres (PostgreSQL) %d", &version); err != nil {
		return fmt.Errorf("%s reports an unknown version: %q", p.dir, strings.TrimSpace(string(banner)))
	}
	if version < oldestMajor || (major != noData && version != major) {
		return fmt.Errorf("%s has PostgreSQL %d", p.dir, version)
	}
	return nil
}

// programSource finds an installed PostgreSQL, and failing that downloads one.
type programSource struct {
	preferred string   // The user's choice, if any, which rules out a download.
	installed []string // Paths of postgres programs, best first.
	downloads downloader
	logger    *slog.Logger
}

func newProgramSource(preferred string, logger *slog.Logger) programSource {
	source := programSource{preferred: preferred, downloads: downloader{logger: logger}, logger: logger}
	if path, err := exec.LookPath("postgres"); err == nil {
		source.installed = append(source.installed, path)
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin/postgres",
		"/usr/pgsql-*/bin/postgres",
		"/usr/libexec/postgresql*/postgres",
		"/opt/homebrew/opt/postgresql@*/bin/postgres",
		"/usr/local/opt/postgresql@*/bin/postgres",
		"/Applications/Postgres.app/Contents/Versions/*/bin/postgres",
	} {
		paths, _ := filepath.Glob(pattern) // It fails only on a malformed pattern.
		slices.Reverse(paths)
		source.installed = append(source.installed, paths...)
	}
	return source
}

// find returns programs that the account can run on data of that major version.
func (s programSource) find(ctx context.Context, account account, major int) (programs, error) {
	paths := s.installed
	if s.preferred != "" {
		paths = append([]string{filepath.Join(s.preferred, "postgres")}, paths...)
	}
	var reasons []error
	for i, path := range paths {
		found, err := usable(ctx, path, account, major)
		if err == nil {
			return found, nil
		}
		if ctx.Err() != nil {
			return programs{}, ctx.Err()
		}
		if i == 0 && s.preferred != "" {
			s.logger.Warn("the chosen PostgreSQL does not suit; looking for another", "reason", err)
		}
		reasons = append(reasons, err)
	}

	if s.preferred == "" {
		found, err := s.download(ctx, account, major)
		if err == nil {
			return found, nil
		}
		reasons = append(reasons, err)
	}

	need := fmt.Sprintf("PostgreSQL %d or later is needed", oldestMajor)
	if major != noData {
		need = fmt.Sprintf("the data is intact, but needs PostgreSQL %d", major)
	}
	return programs{}, fmt.Errorf("%s: install it, or set %s to its bin folder:\n%w",
		need, BinDirVariable, errors.Join(reasons...))
}

func (s programSource) download(ctx context.Context, account account, major int) (programs, error) {
	path, err := s.downloads.fetch(ctx, major)
	if err != nil {
		return programs{}, err
	}
	return usable(ctx, path, account, major)
}

// usable follows links, as the rest of an installation lies beside the real program.
func usable(ctx context.Context, path string, account account, major int) (programs, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return programs{}, err
	}
	found := programs{dir: filepath.Dir(path), account: account}
	return found, found.check(ctx, major)
}
