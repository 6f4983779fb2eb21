package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ground is an empty warehouse, with the means to write to it as an engine does.
type ground struct {
	*Warehouse
	t     *testing.T
	write func(name string)
	chmod func(name string, mode fs.FileMode)
}

func localGround(t *testing.T) ground {
	root := filepath.Join(t.TempDir(), "wh")
	return ground{
		Warehouse: lo.Must(Open(root)), t: t,
		write: func(name string) {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o777))
			require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte("row"), 0o666))
		},
		chmod: func(name string, mode fs.FileMode) { require.NoError(t, os.Chmod(filepath.Join(root, name), mode)) },
	}
}

func (g ground) at(name string) Location { return g.root.Join(name) }

// tree lists files and empty folders, but for those in the trash.
func (g ground) tree(folder string) (names []string) {
	entries, err := g.files.list(g.t.Context(), folder)
	require.NoError(g.t, err)
	for _, e := range entries {
		switch name := path.Join(folder, e.name); {
		case name == trashName:
		case !e.mode.IsDir():
			names = append(names, name)
		default:
			inside := g.tree(name)
			names = append(names, lo.Ternary(len(inside) == 0, []string{name + "/"}, inside)...)
		}
	}
	return names
}

func (g ground) has(names ...string) {
	g.t.Helper()
	assert.ElementsMatch(g.t, names, g.tree("."))
}

func (g ground) apply(fill func(*Steps)) (undo func(context.Context) error) {
	g.t.Helper()
	var steps Steps
	fill(&steps)
	undo, err := g.Apply(g.t.Context(), &steps)
	require.NoError(g.t, err)
	return undo
}

func TestLocal(t *testing.T) { testFileSystem(t, localGround) }

func TestAMoveToANameThatIsTooLongNeedsNoUndoing(t *testing.T) {
	g := localGround(t)
	g.write("new/moved/f")
	g.write("old/stayed/f")
	require.NoError(t, g.MoveBack(t.Context(), []Move{{"old/moved", "new/moved"}, {"old/stayed", "new/" + strings.Repeat("x", 300)}}))
	g.has("old/moved/f", "old/stayed/f", "new/")
}

// testFileSystem is what every file system must pass.
func testFileSystem(t *testing.T, open func(*testing.T) ground) {
	drop := uuid.New()
	run := func(name string, test func(*testing.T, ground)) {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}

	run("makes many folders that take after their parent", func(t *testing.T, g ground) {
		g.apply(func(s *Steps) { s.Make(g.Root()) })
		g.chmod(".", 0o777)
		undo := g.apply(func(s *Steps) {
			for i := range 100 {
				s.Make(g.at(fmt.Sprintf("d.db/t/a=%d/b=%d", i%10, i)))
			}
		})
		assert.Len(t, g.tree("."), 100)
		assert.Equal(t, fs.FileMode(0o777), lo.Must(g.files.stat(t.Context(), "d.db/t/a=1/b=11")).mode.Perm())
		g.write("d.db/t/a=1/b=11/f")
		require.NoError(t, undo(t.Context()))
		g.has("d.db/t/a=1/b=11/f")
	})

	run("takes every character for itself", func(t *testing.T, g ground) {
		const odd = "d=a%2Fb c+d;e&f?g#é"
		g.write("t/" + odd + "/f")
		g.apply(func(s *Steps) {
			s.Move(g.at("t/"+odd), g.at("u/"+odd))
			s.Make(g.at("v/" + odd))
		})
		g.has("t/", "u/"+odd+"/f", "v/"+odd+"/")
	})

	run("prunes only empty folders, and none above its top", func(t *testing.T, g ground) {
		for _, name := range []string{"t/a=1/b=1/c=1/f", "t/a=2/b=1/f", "t/file", "u/a=1/f"} {
			g.write(name)
		}
		undo := g.apply(func(s *Steps) {
			s.Trash(g.at("t/a=1/b=1/c=1"), drop)
			s.Trash(g.at("u/a=1"), drop)
			for _, name := range []string{"t/a=1/b=1", "t/a=2", "t/file", "u"} {
				s.Prune(g.at(name), g.at("t"))
			}
			s.Prune(g.at("u"), g.at("u"))
		})
		g.has("t/a=2/b=1/f", "t/file", "u/")
		require.NoError(t, undo(t.Context()))
		g.has("t/a=1/b=1/c=1/f", "t/a=2/b=1/f", "t/file", "u/a=1/f")
	})

	run("trashes, restores and purges", func(t *testing.T, g ground) {
		g.write("t/p=1/f")
		g.apply(func(s *Steps) {
			s.Trash(g.at("t/p=1"), drop)
			s.Trash(g.at("t"), drop)
			s.Trash(g.at("missing"), drop)
		})
		g.has()
		undo := g.apply(func(s *Steps) { s.Restore(g.at("t"), drop, g.at("d.db/u")) })
		g.has("d.db/u/p=1/f")
		require.NoError(t, undo(t.Context()))
		g.has()
		assert.True(t, lo.Must(g.Exists(t.Context(), g.Trashed(g.at("t/p=1/f"), drop))))
		for range 2 {
			require.NoError(t, g.Purge(t.Context(), drop))
		}
		assert.Empty(t, g.tree(trashName))
	})

	run("spares what is another's", func(t *testing.T, g ground) {
		for _, name := range []string{"t/f", "t/in/f", "t/in/theirs/f"} {
			g.write(name)
		}
		g.apply(func(s *Steps) { s.Trash(g.at("t"), drop, g.at("t/in/theirs")) })
		g.has("t/in/theirs/f")
		g.apply(func(s *Steps) { s.Trash(g.at("t/in/theirs"), drop, g.at("t")) })
		g.has("t/in/theirs/f")
		g.apply(func(s *Steps) { s.Restore(g.at("t"), drop, g.at("t")) })
		g.has("t/f", "t/in/f", "t/in/theirs/f")
	})

	run("keeps drops apart, and clears a folder", func(t *testing.T, g ground) {
		for _, name := range []string{"d.db/t/f", "d.db/stray", "u/f", "u/sub/f"} {
			g.write(name)
		}
		g.apply(func(s *Steps) {
			s.Trash(g.at("d.db/t"), drop)
			s.Trash(g.at("d.db"), uuid.New())
			s.Clear(g.at("u"), uuid.New())
		})
		g.apply(func(s *Steps) { s.Restore(g.at("d.db/t"), drop, g.at("d.db/t")) })
		g.has("d.db/t/f", "u/")
	})

	run("does all or nothing", func(t *testing.T, g ground) {
		for _, name := range []string{"a/f", "b/f", "c/f"} {
			g.write(name)
		}
		var steps Steps
		steps.Trash(g.at("a"), drop)
		steps.Make(g.at("a"))
		steps.Make(g.at("new/deep"))
		steps.Move(g.at("b"), g.at("c"))
		_, err := g.Apply(t.Context(), &steps)
		assert.ErrorIs(t, err, fs.ErrExist)
		g.has("a/f", "b/f", "c/f")
		assert.Error(t, g.files.rename(t.Context(), "b", "c"), "a folder that appears after the plan is not moved into")
	})

	run("moves back what a journal was told", func(t *testing.T, g ground) {
		for _, name := range []string{"a/f", "a/same", "b/f"} {
			g.write(name)
		}
		var steps Steps
		steps.Trash(g.at("a"), drop)
		steps.Move(g.at("b"), g.at("c"))
		_, err := g.ApplyJournalled(t.Context(), &steps, func(context.Context, []Move) error { return errors.ErrUnsupported })
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		g.has("a/f", "a/same", "b/f")

		var journal []Move
		_, err = g.ApplyJournalled(t.Context(), &steps, func(_ context.Context, moves []Move) error {
			journal = append(journal, moves...)
			return nil
		})
		require.NoError(t, err)
		g.write("a/since")
		g.write("a/same")
		for range 2 {
			assert.ErrorIs(t, g.MoveBack(t.Context(), journal), fs.ErrExist)
			g.has("a/f", "a/same", "a/since", "b/f")
		}
		assert.True(t, lo.Must(g.Exists(t.Context(), g.Trashed(g.at("a/same"), drop))))
	})

	run("measures what is not hidden", func(t *testing.T, g ground) {
		for _, name := range []string{"t/f", "t/sub/f", "t/_SUCCESS", "t/.staging/f"} {
			g.write(name)
		}
		for name, want := range map[string][2]int64{"t": {2, 6}, "missing": {}} {
			files, bytes, err := g.Measure(t.Context(), g.at(name))
			require.NoError(t, err)
			assert.Equal(t, want, [2]int64{files, bytes})
		}
	})
}

func TestNothingOutsideIsTouched(t *testing.T) {
	g := localGround(t)
	g.write("other/p/f")
	g.write("../outside/p/f")
	outside := g.Root().Parent().Join("outside")
	require.NoError(t, os.Symlink(outside.path, g.at("out").path))
	require.NoError(t, os.Symlink("other", g.at("alias").path))

	for name, fill := range map[string]func(*Steps){
		"trash outside":          func(s *Steps) { s.Trash(outside, uuid.New()) },
		"trash the root":         func(s *Steps) { s.Trash(g.Root(), uuid.New()) },
		"move out":               func(s *Steps) { s.Move(g.at("other"), outside.Join("new")) },
		"trash through a link":   func(s *Steps) { s.Trash(g.at("out/p"), uuid.New()) },
		"trash through an alias": func(s *Steps) { s.Trash(g.at("alias/p"), uuid.New()) },
		"move through a link":    func(s *Steps) { s.Move(g.at("other"), g.at("out/new")) },
		"make through a link":    func(s *Steps) { s.Make(g.at("out/new")) },
	} {
		var steps Steps
		fill(&steps)
		_, err := g.Apply(t.Context(), &steps)
		assert.Error(t, err, name)
	}
	drop := uuid.New()
	g.apply(func(s *Steps) {
		s.Make(outside.Join("new"))
		s.Trash(g.at("out"), drop)
	})
	require.NoError(t, g.Purge(t.Context(), drop))

	g.has("other/p/f", "alias")
	ground{Warehouse: lo.Must(Open(outside.path)), t: t}.has("p/f")
}
