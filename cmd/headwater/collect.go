package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/kinds"
	"github.com/headwater-catalog/headwater/internal/render"
)

const sourceURLVariable = "HEADWATER_SOURCE_URL"

// collectSettings are the flags of collect.
type collectSettings struct {
	collectors.Options
	url, urlFile      string
	foldDates         bool
	maxRemovedPercent float64
	timeout           time.Duration
	publish           publishSettings
}

func newCollectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collect " + strings.Join(kinds.Names(), "|") + " --source S --url URL",
		Short: "Bring the catalog up to date with a source",
		Long: `List a source's datasets, and send the server those that are new or have changed.

What an earlier pass found and this one lacks is marked as removed, but only after the whole
source was listed, and only inside the filters. A dataset that cannot be read is named and
stays as it was. It does not stop the others, but makes the exit status 1.

To keep a password off the command line, give the URL in $` + sourceURLVariable + ` or --url-file.`,
		Example: `  headwater collect postgres --source shop --url postgres://reader@db/shop
  headwater collect postgres --source shop --url-file /run/secrets/shop --dry-run
  headwater collect postgres --source shop --url postgres://reader@db/shop \
      --exclude shop.scratch --exclude '*_tmp' --fold-dates
  headwater collect superset --source bi --url 'https://me:PASSWORD@superset?write-back=warnings'`,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), knownKind),
		ValidArgs: kinds.Names(),
	}
	var s collectSettings
	flags := cmd.Flags()
	flags.StringVar(&s.Source, "source", "", "the source's name in the catalog")
	flags.StringVar(&s.url, "url", "", "where the source is (default $"+sourceURLVariable+")")
	flags.StringVar(&s.urlFile, "url-file", "", "read the URL from this `FILE`")
	flags.StringArrayVar(&s.Include, "include", nil, "collect only the datasets, schemas or databases that match this `PATTERN`, with * and ?; may be repeated")
	flags.StringArrayVar(&s.Exclude, "exclude", nil, "leave those that match this `PATTERN` as they are; may be repeated")
	flags.BoolVar(&s.foldDates, "fold-dates", false, "make one dataset, log_*, of tables such as log_20250101")
	flags.StringVar(&s.Fold, "fold", "", "as --fold-dates, with this `REGEXP` for the date")
	flags.BoolVar(&s.Incremental, "incremental", false, "list only what changed since the last pass, if the source keeps a record of that")
	flags.BoolVar(&s.DryRun, "dry-run", false, "say what would change, and write nothing")
	flags.Float64Var(&s.maxRemovedPercent, "max-removed", 100*collectors.DefaultMaxRemovedShare, "remove nothing if more than this `PERCENT` of the datasets are missing")
	flags.BoolVar(&s.ConfirmRemovals, "confirm-removals", false, "remove what is missing, however much it is")
	flags.StringVar(&s.Collector, "collector", "", "a pass removes only what was collected under the same `NAME` (default: the kind, and the database or path)")
	flags.DurationVar(&s.timeout, "timeout", time.Hour, "give up after this long")
	s.publish.declare(flags)
	_ = cmd.MarkFlagRequired("source") // It fails only for a flag that does not exist.
	cmd.MarkFlagsMutuallyExclusive("url", "url-file")
	cmd.MarkFlagsMutuallyExclusive("fold", "fold-dates")
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		if err := s.complete(); err != nil {
			return err
		}
		summary, err := s.collect(ctx, r, args[0])
		return reportPass(r, output, summary, err)
	})
	return cmd
}

func knownKind(cmd *cobra.Command, args []string) error {
	if cobra.OnlyValidArgs(cmd, args) != nil {
		// The argument is not repeated, as it may be a URL with a password.
		return fmt.Errorf("the kind of source must be one of %s", strings.Join(kinds.Names(), ", "))
	}
	return nil
}

// complete checks the flags, and fills in what follows from them.
func (s *collectSettings) complete() error {
	if s.urlFile != "" {
		text, err := os.ReadFile(s.urlFile)
		if err != nil {
			return fmt.Errorf("read --url-file: %w", err)
		}
		if s.url = strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")); s.url == "" {
			return fmt.Errorf("%s holds no URL", s.urlFile)
		}
	}
	s.url, s.MaxRemovedShare = cmp.Or(s.url, os.Getenv(sourceURLVariable)), s.maxRemovedPercent/100
	if s.foldDates {
		s.Fold = collectors.DatedTables
	}
	switch {
	case s.url == "":
		return usageErrorf("say where the source is, with --url, --url-file or %s", sourceURLVariable)
	case !(s.maxRemovedPercent > 0 && s.maxRemovedPercent <= 100):
		return usageErrorf("--max-removed must be above 0 and at most 100")
	case s.timeout <= 0:
		return usageErrorf("--timeout must be above 0")
	}
	if err := s.Check(); err != nil {
		return usageError{err}
	}
	return nil
}

func (s *collectSettings) collect(ctx context.Context, r *remote, kind string) (collectors.Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	source, err := kinds.Open(ctx, kind, s.url)
	if err != nil {
		return collectors.Summary{}, err
	}
	into, done, err := s.publish.open(ctx, r.Client)
	if err != nil {
		return collectors.Summary{}, err
	}
	defer done()
	bar := newProgress(r.stderr, "Datasets", false)
	defer bar.clear()
	s.Progress = func(listed int) { bar.set(listed, 0) }
	summary, err := collectors.Run(ctx, source, into, s.Options)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after the --timeout of %v: %s", s.timeout, err.Error())
	}
	return summary, err
}

func reportPass(r *remote, output *format, summary collectors.Summary, err error) error {
	for _, failure := range summary.Failures {
		r.warn("%s: error: %s", failure.Name, failure.Reason)
	}
	for _, warning := range summary.Warnings {
		r.warn("warning: %s", warning)
	}
	guard, stopped := errors.AsType[*collectors.RemovalError](err)
	if err != nil && !stopped {
		if stored := summary.Added + summary.Changed + summary.Removed; stored > 0 && !summary.DryRun {
			r.warn("stopped after %s; the next pass does the rest", render.Count(stored, "dataset"))
		}
		return err
	}
	err = r.result(output, summary, func() string { return passText(summary) })
	if stopped {
		return fmt.Errorf("%w\nIf they are really gone, run this again with --confirm-removals", guard)
	}
	return problemsIf(summary.Failed > 0, err)
}

// passText names the datasets that a person has to decide about, and otherwise only counts.
func passText(s collectors.Summary) string {
	var text strings.Builder
	list := func(verb string, names []string, count int) {
		for _, name := range names {
			fmt.Fprintf(&text, "%-7s %s\n", verb, render.Plain(name))
		}
		if count > len(names) {
			fmt.Fprintf(&text, "%-7s … and %d more\n", verb, count-len(names))
		}
	}
	if s.DryRun {
		list("add", s.Names.Added, s.Added)
		list("change", s.Names.Changed, s.Changed)
		list("remove", s.Names.Removed, s.Removed)
	}
	list("missing", s.Names.Withheld, s.Withheld)
	fmt.Fprintf(&text, "%d added, %d changed, %d removed, %d unchanged", s.Added, s.Changed, s.Removed, s.Unchanged)
	if s.Remeasured > 0 {
		fmt.Fprintf(&text, " (%d with a new size)", s.Remeasured)
	}
	if s.Annotated > 0 {
		fmt.Fprintf(&text, ", %d written back", s.Annotated)
	}
	if s.Failed > 0 {
		fmt.Fprintf(&text, ", %d failed", s.Failed)
	}
	if s.Incremental {
		text.WriteString("; only changes were listed")
	}
	if s.DryRun {
		text.WriteString("; nothing was written")
	}
	return text.String() + "\n"
}
