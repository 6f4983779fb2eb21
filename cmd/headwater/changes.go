package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/render"
)

// changesFlags are the flags of `headwater changes`.
type changesFlags struct {
	kinds, datasets, owners []string
	source, prefix          string
	after, cursorFile       string
	since                   instant
	limit                   int
	follow, mine            bool
	output                  *format
}

func newChangesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "Show what changed in the catalog, and follow it",
		Long: `Show the latest changes to the catalog or, with --after or --since, the first ones from there. The oldest is on top.

With --follow it goes on until it is interrupted, and waits out a server that is down. JSON then has one event a line.`,
		Example: `  headwater changes --follow
  headwater changes --upstream-of finance --since 2026-03-01
  headwater changes --follow --cursor-file feed.cursor --format json | ./handle`,
		Args: cobra.NoArgs,
	}
	var f changesFlags
	flags := cmd.Flags()
	flags.BoolVarP(&f.follow, "follow", "f", false, "keep printing changes as they happen")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only these `kinds`, of "+listNames(client.AllChangeEventKind))
	flags.StringArrayVar(&f.datasets, "dataset", nil, "only the dataset with this `name`; can be repeated")
	flags.StringVar(&f.source, "source", "", "only the datasets of this `source`")
	flags.StringVar(&f.prefix, "prefix", "", "only the datasets and tasks whose names start with this `text`")
	flags.StringArrayVar(&f.owners, "upstream-of", nil, "only schema changes, deprecations and removals upstream of what this `owner` owns; can be repeated")
	flags.BoolVar(&f.mine, "upstream-of-mine", false, "the same, for the owners that the token's user acts for")
	flags.Var(&f.since, "since", "start at this date in UTC, or RFC 3339 time")
	flags.StringVar(&f.after, "after", "", "start after this `cursor`")
	flags.StringVar(&f.cursorFile, "cursor-file", "", "start after the cursor in this `file`, if it exists, and keep the latest there")
	flags.IntVar(&f.limit, "limit", 50, "the most `events` to show, before any that --follow adds")
	f.output = addFormatFlag(cmd, "table", "json")
	cmd.MarkFlagsMutuallyExclusive("after", "cursor-file")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error { return f.run(ctx, r) })
	return cmd
}

func (f *changesFlags) run(ctx context.Context, r *remote) error {
	if f.limit < 0 || f.limit > catalog.MaxPageSize {
		return usageErrorf("--limit must be between 0 and %d", catalog.MaxPageSize)
	}
	filter, err := f.filter(ctx, r)
	if err == nil {
		err = f.readCursor()
	}
	if err != nil {
		return err
	}
	var page client.ChangePage
	if f.after == "" && f.since.IsZero() {
		page, err = r.LatestChanges(ctx, filter, f.limit)
	} else {
		page, err = r.Changes(ctx, filter, f.limit, f.after)
	}
	if err == nil {
		err = f.print(r, page)
	}
	switch {
	case err != nil:
		return err
	case f.follow:
		return f.keepPrinting(ctx, r, filter, page.ResumeCursor)
	case page.More && f.after == "" && f.since.IsZero():
		r.warn("There are earlier ones: raise --limit, or start with --since.")
	case page.More && f.cursorFile != "":
		r.warn("There are more: run it again.")
	case page.More:
		r.warn("There are more: go on with --after %s", page.ResumeCursor)
	}
	return nil
}

func (f *changesFlags) filter(ctx context.Context, r *remote) (filter client.ChangeEventFilter, err error) {
	filter = client.ChangeEventFilter{
		Sources: lo.Compact([]string{f.source}), NamePrefix: f.prefix, Since: lo.EmptyableToPtr(f.since.Time), UpstreamOfMine: f.mine,
	}
	if filter.Kinds, err = enumValues("kind", f.kinds, client.AllChangeEventKind); err != nil {
		return filter, err
	}
	if filter.Datasets, err = lo.MapErr(f.datasets, func(name string, _ int) (string, error) { return r.datasetID(ctx, f.source, name) }); err != nil {
		return filter, err
	}
	filter.UpstreamOf, err = lo.MapErr(f.owners, func(name string, _ int) (string, error) { return r.OwnerID(ctx, name) })
	return filter, err
}

func (f *changesFlags) readCursor() error {
	if f.cursorFile == "" {
		return nil
	}
	stored, err := os.ReadFile(f.cursorFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if f.after = strings.TrimSpace(string(stored)); err == nil && f.after == "" {
		return fmt.Errorf("%s holds no cursor: delete it to start from the latest changes", f.cursorFile)
	}
	return err
}

// keepPrinting ends without an error when it is interrupted, which is the only way to stop it.
func (f *changesFlags) keepPrinting(ctx context.Context, r *remote, filter client.ChangeEventFilter, after string) (failure error) {
	for page, err := range r.FollowChanges(ctx, filter, after) {
		if ctx.Err() != nil {
			return nil
		}
		if err != nil && failure == nil && (client.CodeOf(err) == "" || client.CodeOf(err) == client.CodeUnavailable) {
			r.warn("The server is not answering. No change is lost while this waits for it.")
		}
		if failure = err; err == nil {
			if err := f.print(r, page); err != nil {
				return err
			}
		}
	}
	return unlessStopped(ctx, failure)
}

// print keeps the cursor only after the events are out, so a crash repeats some and loses none.
func (f *changesFlags) print(r *remote, page client.ChangePage) error {
	if f.follow {
		for _, event := range page.Events {
			if err := r.result(f.output, event, func() string { return changeLine(event) }); err != nil {
				return err
			}
		}
	} else if err := r.result(f.output, page, func() string { return changeLines(page.Events) }); err != nil {
		return err
	}
	if f.cursorFile == "" {
		return nil
	}
	return writeWhole(f.cursorFile, func(w io.Writer) error { return lo.T2(fmt.Fprintln(w, page.ResumeCursor)).B })
}

func changeLines(events []client.ChangeEvent) string {
	if len(events) == 0 {
		return "No change matches.\n"
	}
	return strings.Join(lo.Map(events, func(event client.ChangeEvent, _ int) string { return changeLine(event) }), "")
}

// changeLine has columns of fixed widths, so that lines which come later fit under the earlier ones.
func changeLine(event client.ChangeEvent) string {
	return fmt.Sprintf("%s  %-19s  %s\n", event.At.UTC().Format(time.RFC3339), word(event.Kind), render.Plain(event.Summary))
}
