package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"
	"syscall"

	"github.com/samber/lo"
)

// plan returns the renames that steps of one kind come to. Their sources exist, their targets do not, and their order is free.
func (w *Warehouse) plan(ctx context.Context, steps []step) (moves []Move, err error) {
	var mu sync.Mutex
	err = each(ctx, outermost(steps), func(ctx context.Context, s step) error {
		planned, err := w.planStep(ctx, s)
		mu.Lock()
		defer mu.Unlock()
		moves = append(moves, planned...)
		return err
	})
	return moves, err
}

// outermost leaves out the steps whose folder goes with that of another.
func outermost(steps []step) []step {
	steps = lo.UniqBy(steps, func(s step) Location { return s.from })
	byFolder := lo.KeyBy(steps, func(s step) Location { return s.from })
	return lo.Reject(steps, func(s step, _ int) bool {
		for l := s.from; l != l.Parent(); l = l.Parent() {
			if outer, ok := byFolder[l.Parent()]; ok && !slices.ContainsFunc(outer.spare, s.from.Within) {
				return true
			}
		}
		return false
	})
}

func (w *Warehouse) planStep(ctx context.Context, s step) ([]Move, error) {
	if !w.Holds(s.from) {
		return nil, fmt.Errorf("%s is %w", s.from, ErrOutside)
	}
	if s.action != trashing && s.action != clearing && !w.Holds(s.to) {
		return nil, fmt.Errorf("%s is %w", s.to, ErrOutside)
	}
	name := func(l Location) string {
		name, _ := l.Below(w.root)
		return name
	}
	// A link can be moved, but what it leads to cannot be emptied.
	for _, l := range []Location{lo.Ternary(s.action == clearing, s.from, s.from.Parent()), s.to.Parent()} {
		if err := w.checkNoLink(ctx, name(l)); err != nil {
			return nil, err
		}
	}
	switch s.action {
	case restoring:
		return w.merge(ctx, Move{From: name(w.Trashed(s.from, s.drop)), To: name(s.to)})
	case trashing, clearing:
		s.to = w.Trashed(s.from, s.drop)
	default:
		if s.from == s.to {
			return nil, nil
		}
		if s.to.Within(s.from) {
			return nil, fmt.Errorf("%s cannot move into itself", s.from)
		}
		if taken, err := w.exists(ctx, name(s.to)); err != nil || taken {
			return nil, lo.Ternary(taken, error(&fs.PathError{Op: "move to", Path: s.to.String(), Err: fs.ErrExist}), err)
		}
	}
	spared := map[string]bool{} // False for a folder that only leads to what is spared.
	if s.action == clearing {
		spared[name(s.from)] = false
	}
	for _, l := range s.spare {
		if s.from.Within(l) {
			return nil, nil
		}
		if l.Within(s.from) {
			for spared[name(l)] = true; l != s.from && !lo.HasKey(spared, name(l.Parent())); l = l.Parent() {
				spared[name(l.Parent())] = false
			}
		}
	}
	return w.around(ctx, Move{From: name(s.from), To: name(s.to)}, spared)
}

// checkNoLink refuses a name that is an alias: through a link, it could be another table's folder.
func (w *Warehouse) checkNoLink(ctx context.Context, name string) error {
	if _, hasLinks := w.files.(local); !hasLinks || path.Clean(name) == "." {
		return nil
	}
	if err := w.checkNoLink(ctx, path.Dir(name)); err != nil {
		return err
	}
	folder, err := w.files.stat(ctx, name)
	if folder.mode&fs.ModeSymlink != 0 {
		return fmt.Errorf("%s is a symbolic link, so what it leads to is %w", w.root.Join(name), ErrOutside)
	}
	return unlessMissing(err)
}

// around splits a move into those that leave what is spared in its place.
func (w *Warehouse) around(ctx context.Context, m Move, spared map[string]bool) ([]Move, error) {
	switch whole, touched := spared[m.From]; {
	case whole:
		return nil, nil
	case !touched:
		return w.merge(ctx, m)
	}
	return w.split(ctx, m, func(inner Move) ([]Move, error) { return w.around(ctx, inner, spared) })
}

// merge splits a move into those whose targets are free. If a file is in the way, it returns the others and fs.ErrExist.
func (w *Warehouse) merge(ctx context.Context, m Move) ([]Move, error) {
	from, err := w.files.stat(ctx, m.From)
	if errors.Is(err, syscall.ENAMETOOLONG) { // Nothing can have been moved there.
		return nil, nil
	} else if err != nil {
		return nil, unlessMissing(err)
	}
	switch to, err := w.files.stat(ctx, m.To); {
	case errors.Is(err, fs.ErrNotExist):
		return []Move{m}, nil
	case err != nil:
		return nil, err
	case !from.mode.IsDir() || !to.mode.IsDir():
		return nil, &fs.PathError{Op: "move to", Path: w.root.Join(m.To).String(), Err: fs.ErrExist}
	}
	return w.split(ctx, m, func(inner Move) ([]Move, error) { return w.merge(ctx, inner) })
}

// split plans a folder's move entry by entry.
func (w *Warehouse) split(ctx context.Context, m Move, plan func(Move) ([]Move, error)) (moves []Move, clash error) {
	if folder, err := w.files.stat(ctx, m.From); err != nil || !folder.mode.IsDir() {
		return nil, unlessMissing(err)
	}
	entries, err := w.files.list(ctx, m.From)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		inner, err := plan(Move{From: path.Join(m.From, e.name), To: path.Join(m.To, e.name)})
		if errors.Is(err, fs.ErrExist) {
			clash = err
		} else if err != nil {
			return nil, err
		}
		moves = append(moves, inner...)
	}
	return moves, clash
}
