package main

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/sqlfiles"
)

// submitters is how many scripts are under way at once. Each spends much of its time waiting for the server, whose
// connections other callers need too.
func submitters() int { return min(2*runtime.GOMAXPROCS(0), 12) }

// submitAll records the scripts. Its error is one that no other request would escape.
func (s *sqlIngest) submitAll(ctx context.Context) error {
	scripts := lo.Filter(s.Scripts, func(script *ingestedScript, _ int) bool { return script.Error == "" })
	if err := s.submitInTurn(ctx, scripts); err != nil {
		return err
	}
	// A later script may have defined what one lacked. Submitting that again changes nothing, and says what is left.
	_, lastChange, _ := lo.FindLastIndexOf(scripts, func(script *ingestedScript) bool { return script.Changed })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(submitters())
	for _, script := range scripts[:max(lastChange, 0)] {
		if len(script.Diagnostics) > 0 {
			group.Go(func() error { return s.submit(ctx, script) })
		}
	}
	return group.Wait()
}

type loadedScript struct {
	file   sqlfiles.File
	tables footprint
	err    error
}

func (s *sqlIngest) load(file sqlfiles.File, yield func(loadedScript) bool) {
	err := file.Load(s.remote.stdin)
	yield(loadedScript{file, footprintOf(file.Text, s.opts), err})
}

func (s *sqlIngest) submitInTurn(parent context.Context, scripts []*ingestedScript) error {
	bar := newProgress(s.remote.stderr, "Scripts", false)
	defer bar.clear()
	bar.set(0, len(scripts))
	group, ctx := errgroup.WithContext(parent)
	group.SetLimit(submitters())
	var finished atomic.Int64
	order, next := turns{}, 0
	files := lo.Map(scripts, func(script *ingestedScript, _ int) sqlfiles.File { return script.file })
	for loaded := range sqlfiles.Map(ctx, files, s.load) {
		script, done := scripts[next], make(chan struct{})
		script.file, next = loaded.file, next+1
		earlier := order.next(loaded.tables, done)
		group.Go(func() error {
			defer close(done)
			for _, other := range earlier {
				<-other
			}
			err := loaded.err
			if err == nil {
				if err = s.submit(ctx, script); err != nil && !blamesRequest(err) {
					return err
				}
			}
			if err != nil {
				script.Error = err.Error()
			}
			if len(script.Diagnostics) == 0 {
				script.file.Text = ""
			}
			bar.set(int(finished.Add(1)), 0)
			return nil
		})
	}
	return cmp.Or(group.Wait(), parent.Err())
}

func (s *sqlIngest) submit(ctx context.Context, script *ingestedScript) error {
	input := s.settings
	input.Task, input.SQL = script.Task, script.file.Text
	submission, err := s.remote.SubmitSQL(ctx, input)
	if err == nil {
		script.Changed, script.Diagnostics = script.Changed || submission.Changed, submission.Diagnostics
	}
	return err
}

// blamesRequest reports whether other requests may still succeed.
func blamesRequest(err error) bool {
	failure, ok := errors.AsType[*client.Error](err)
	return ok && slices.Contains([]client.Code{client.CodeInvalid, client.CodeLimitExceeded, client.CodeConflict, client.CodeInternal}, failure.Code)
}
