//go:build unix

package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	superuser = "headwater"
	database  = "headwater"

	draftPrefix = "unfinished-initdb-"
)

// createCluster makes the data folder. It gets its name only when it is complete and on disk,
// so an interrupted first start leaves nothing that could be taken for data.
func createCluster(ctx context.Context, f *folder, p programs) error {
	removeDrafts(f)
	defer removeDrafts(f)

	path, err := os.MkdirTemp(f.path, draftPrefix)
	if err != nil {
		return err
	}
	if err := p.account.adopt(path); err != nil {
		return err
	}
	draft, err := os.Open(path)
	if err != nil {
		return err
	}
	defer draft.Close()

	run := func(input, program string, args ...string) error {
		cmd := p.command(ctx, p.path(program), args...)
		cmd.Stdin = strings.NewReader(input)
		cmd.ExtraFiles = []*os.File{draft}
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", program, errors.Join(err, ctx.Err()), output)
		}
		return nil
	}
	// Whoever can reach the socket can also read the files, so a password would add nothing.
	err = run("", "initdb", "--pgdata", p.account.pathTo(draft), "--username", superuser,
		"--auth-local", "trust", "--auth-host", "reject", "--data-checksums",
		"--encoding", "UTF8", "--locale", "C", "--lc-ctype", unicodeLocale())
	if err != nil {
		return err
	}
	err = run("CREATE DATABASE "+database, "postgres", "--single", "-D", p.account.pathTo(draft), "-c", "exit_on_error=on", "postgres")
	if err != nil {
		return err
	}
	return publish(path, f.data())
}

// unicodeLocale names a locale in which lower() knows the letters beyond ASCII.
func unicodeLocale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}

func publish(draft, data string) error {
	// Remove takes a folder only if it is empty.
	if err := os.Remove(data); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(draft, data); err != nil {
		return err
	}
	parent, err := os.Open(filepath.Dir(data))
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

// removeDrafts only frees space, so it ignores failures.
func removeDrafts(f *folder) {
	drafts, _ := fs.Glob(os.DirFS(f.path), draftPrefix+"*")
	for _, name := range drafts {
		_ = os.RemoveAll(filepath.Join(f.path, name))
	}
}
