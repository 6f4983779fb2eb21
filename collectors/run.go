package collectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// The removal guard.
const (
	DefaultMaxRemovedShare = 0.5
	// MinGuardedRemovals keeps a source of a few tables from asking at every drop.
	MinGuardedRemovals = 5
)

// MaxListed bounds each list of a [Summary].
const MaxListed = 1000

// Options are the settings of a pass. Only Source is required.
type Options struct {
	// Source is the name of the source in the catalog.
	Source string
	// Collector names who is reporting. A pass removes only what was reported under the same name.
	// By default it is that of an [Identified] source.
	Collector string
	// Include and Exclude are names in which * stands for any text and ? for one character, in any letter case. Each also
	// matches all that is inside what it names. A dataset must match one of Include, if there are any, and none of Exclude.
	Include, Exclude []string
	// Fold is a regular expression for the date in a table's name, such as [DatedTables]. Tables whose names differ only
	// there become one dataset, with a * in its place. That takes all of them, so such a pass is always a full one.
	Fold string
	// Incremental goes on from the last pass's cursor, if it left one and had the same filters.
	Incremental bool
	// MaxRemovedShare is the share, above 0 and up to 1, of the collector's datasets inside the filters that a pass may
	// remove without ConfirmRemovals. Zero is [DefaultMaxRemovedShare].
	MaxRemovedShare float64
	ConfirmRemovals bool
	// AgreedRemovals confirms only up to so many, such as those that a person was shown.
	AgreedRemovals int
	// DryRun writes nothing, and says what the pass would do.
	DryRun bool
	// Progress, if set, is called with the number of datasets listed so far.
	Progress func(listed int)
}

// Check refuses options with which no pass can run.
func (o Options) Check() error {
	var c checker
	c.name("the source's name", o.Source)
	c.optionalName("the collector's name", o.Collector)
	c.names("a pattern to include", o.Include)
	c.names("a pattern to exclude", o.Exclude)
	if _, err := newFolder(o.Fold); err != nil {
		c.keep(catalog.Invalid("%v", err))
	}
	if !(o.MaxRemovedShare >= 0 && o.MaxRemovedShare <= 1) {
		c.keep(catalog.Invalid("the share that a pass may remove is %v, not between 0 and 1", o.MaxRemovedShare))
	}
	return c.err
}

// Summary counts the datasets of a pass. Its JSON form is stable.
type Summary struct {
	Collector string `json:"collector"`
	Added     int    `json:"added"`
	Changed   int    `json:"changed"`
	Removed   int    `json:"removed"`
	Unchanged int    `json:"unchanged"`
	// Remeasured are those of Unchanged that have a new count of rows or bytes.
	Remeasured int `json:"remeasured"`
	// Failed could not be read or stored, and are as they were.
	Failed int `json:"failed"`
	// Withheld are missing from the source, and were not removed.
	Withheld int `json:"withheld"`
	// Annotated are those beside which an [Annotator] wrote something.
	Annotated   int  `json:"annotated,omitempty"`
	Incremental bool `json:"incremental"`
	DryRun      bool `json:"dryRun"`
	// Names, Failures and Warnings hold the first [MaxListed] of each list.
	Names    Names     `json:"names"`
	Failures []Failure `json:"failures"`
	Warnings []string  `json:"warnings"`
}

// Names are the datasets behind the counts of a [Summary].
type Names struct {
	Added    []string `json:"added,omitempty"`
	Changed  []string `json:"changed,omitempty"`
	Removed  []string `json:"removed,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
}

// RemovalError ends a pass that would remove more than its options allow. It has stored all else, and removed nothing.
type RemovalError struct {
	Missing, Held int
	MaxShare      float64
}

func (e *RemovalError) Error() string {
	return fmt.Sprintf("%d of %d datasets are missing from the source, more than the %.4g%% that a pass may remove unasked, so none was removed",
		e.Missing, e.Held, 100*e.MaxShare)
}

// Run makes one pass: it lists a source, and sends a catalog what differs from the fingerprints that it holds.
//
// A dataset that cannot be read or stored is in the summary, and is no error. With an error the summary counts what was
// stored before it, and the next pass does the rest. Nothing is removed unless the listing came to its end.
func Run(ctx context.Context, source Source, into Catalog, options Options) (Summary, error) {
	var identity Identity
	if identified, ok := source.(Identified); ok {
		identity = identified.Identity()
	}
	options.Collector = cmp.Or(options.Collector, identity.Collector, "default")
	options.MaxRemovedShare = cmp.Or(options.MaxRemovedShare, DefaultMaxRemovedShare)
	summary := &Summary{Collector: options.Collector, DryRun: options.DryRun, Failures: []Failure{}, Warnings: []string{}}
	if err := options.Check(); err != nil {
		return *summary, err
	}
	state, err := into.Collected(ctx, options.Source, options.Collector)
	if err != nil {
		return *summary, err
	}

	p := newPass(ctx, options, state, newSender(into, options, summary))
	outcome, err := source.List(ctx, Request{Wants: p.filter.wants, Cursor: p.cursor}, p)
	// A source may have swallowed the listing's own error, and then it has not listed everything.
	if err = cmp.Or(p.err, err, ctx.Err()); err == nil {
		err = p.finish(outcome, identity.Address)
	}
	if err = cmp.Or(p.sender.wait(), err); err == nil {
		err = p.annotate(source, into)
	}
	if _, guarded := errors.AsType[*RemovalError](err); err != nil && !guarded {
		summary.Withheld, summary.Names.Withheld = 0, nil
	}
	return *summary, err
}

// A stored cursor starts with a digest of the filters: what they kept out then is not among the changes since.
func (o Options) cursorPrefix() string {
	return digest([]string{strings.Join(o.Include, "\x00"), strings.Join(o.Exclude, "\x00"), o.Fold}) + ":"
}

func note[T any](count *int, list *[]T, item T) {
	if *count++; len(*list) < MaxListed {
		*list = append(*list, item)
	}
}

func (s *Summary) fail(name, reason string) {
	storable := strings.NewReplacer("\x00", "\uFFFD")
	clean := func(text string) string { return strings.ToValidUTF8(storable.Replace(text), "\uFFFD") }
	note(&s.Failed, &s.Failures, Failure{Name: clean(name), Reason: clean(reason)})
}

func (s *Summary) warn(warning string) { note(new(int), &s.Warnings, warning) }
