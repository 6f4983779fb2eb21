// Package querylog reads query history into a catalog, from where it last stopped. A kind of history is one package
// that provides a Reader; package formats lists them.
package querylog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Reader reads one kind of history from one place.
type Reader interface {
	// Read hands the feed what is new. It fails only if it cannot go on: lesser trouble is a Problem.
	Read(ctx context.Context, feed *Feed) error
}

// Catalog is where history goes.
type Catalog interface {
	// Positions returns a feed's position under each of up to catalog.MaxPageSize keys, or an empty one.
	Positions(ctx context.Context, source, feed string, keys []string) ([]string, error)
	Record(ctx context.Context, batch usage.Batch) (usage.Receipt, error)
}

// Options say whose history it is. See usage.Batch.
type Options struct {
	Source, Feed, Dialect, Platform, Database string
	SearchPath                                []string
	// OnProblem and OnProgress may be nil.
	OnProblem  func(Problem)
	OnProgress func(Summary)
}

// Summary is what one run did.
type Summary struct {
	// Files counts those with something new, and Unfinished those whose end is still being written.
	Files      int   `json:"files"`
	Unfinished int   `json:"unfinished"`
	Executions int64 `json:"executions"`
	// Failed counts the statements that were left out because the log shows their error.
	Failed   int `json:"failed"`
	Resolved int `json:"resolved"`
	// Covered is whether any period was recorded in which the feed saw every read.
	Covered bool `json:"covered"`
	// Unreadable counts all problems, of which Problems has the first.
	Unreadable int       `json:"unreadable"`
	Problems   []Problem `json:"problems"`
}

const maxListedProblems = 1000

// Place is a file, or a line of one.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprint(p.File, ":", p.Line)
}

// Problem is something that could not be read. Its reason quotes nothing from the log.
type Problem struct {
	Place
	Reason string `json:"reason"`
}

// Run reads what is new. After an error the summary counts what was stored, and the next run goes on from there.
func Run(ctx context.Context, reader Reader, to Catalog, options Options) (Summary, error) {
	feed := &Feed{catalog: to, options: options, stored: map[string]string{}, moved: map[string]string{}}
	feed.Summary.Problems = []Problem{}
	err := reader.Read(ctx, feed)
	if err == nil {
		err = feed.Flush(ctx)
	}
	return feed.Summary, err
}

// A batch is full at either size. With one more execution, it still fits a request of 16 MiB.
const (
	batchItems = 8000
	batchBytes = 2 << 20
	// MaxExecutionBytes bounds the text of one execution.
	MaxExecutionBytes = 8 << 20
)

// Feed collects what a reader finds into batches. What is added between two flushes is stored together.
type Feed struct {
	Summary Summary

	catalog       Catalog
	options       Options
	stored, moved map[string]string // Positions, by key.
	executions    []usage.Execution
	places        []Place
	covers        usage.Coverage
	bytes         int
}

// Load fetches the positions under some keys.
func (f *Feed) Load(ctx context.Context, keys ...string) error {
	for chunk := range slices.Chunk(lo.Uniq(keys), catalog.MaxPageSize) {
		positions, err := f.catalog.Positions(ctx, f.options.Source, f.options.Feed, chunk)
		if err != nil {
			return err
		}
		for i, position := range positions {
			f.stored[chunk[i]] = position
		}
	}
	return nil
}

// Position returns one that was loaded, as it has since been moved.
func (f *Feed) Position(key string) string { return cmp.Or(f.moved[key], f.stored[key]) }

// Move sets a position that was loaded. Every batch needs one.
func (f *Feed) Move(key, to string) {
	if to != f.Position(key) {
		f.moved[key] = to
	}
}

// Add takes an execution.
func (f *Feed) Add(execution usage.Execution, from Place) {
	// A time that JSON cannot hold would fail its whole batch, on every run.
	if err := execution.Check(time.Now()); err != nil {
		f.Problem(from, err)
		return
	}
	size := Size(execution)
	if size > MaxExecutionBytes {
		f.Problem(from, fmt.Errorf("the statement is longer than the limit of %d MiB", MaxExecutionBytes>>20))
		return
	}
	f.executions, f.places, f.bytes = append(f.executions, execution), append(f.places, from), f.bytes+size
}

// Size returns about how many bytes the text of an execution takes in JSON.
func Size(e usage.Execution) int {
	return escapedSize(e.SQL) + lo.SumBy(e.Parameters, func(p string) int { return escapedSize(p) + len(`"",`) }) +
		lo.SumBy(e.Inputs, func(o usage.Operand) int { return len(o.Name) + 16*len(o.Columns) })
}

func escapedSize(text string) (size int) {
	for _, char := range text {
		switch char {
		case '"', '\\', '\b', '\f', '\n', '\r', '\t':
			size += len(`\n`)
		case utf8.RuneError, '\u2028', '\u2029':
			size += len(`\u0000`)
		default:
			size += lo.Ternary(char < ' ', len(`\u0000`), utf8.RuneLen(char))
		}
	}
	return size
}

// Cover notes a period in which the feed saw every read.
func (f *Feed) Cover(period usage.Period) { f.covers = usage.Cover(append(f.covers, period)...) }

// Problem counts and names something that could not be read.
func (f *Feed) Problem(at Place, cause error) {
	problem := Problem{at, cause.Error()}
	if f.Summary.Unreadable++; f.Summary.Unreadable <= maxListedProblems {
		f.Summary.Problems = append(f.Summary.Problems, problem)
	}
	if f.options.OnProblem != nil {
		f.options.OnProblem(problem)
	}
}

// Full reports whether it is time to move the positions past what was added, and flush.
func (f *Feed) Full() bool {
	return max(len(f.executions), len(f.moved), len(f.covers)) >= batchItems || f.bytes >= batchBytes
}

// Flush stores the batch.
func (f *Feed) Flush(ctx context.Context) error {
	if len(f.moved) == 0 {
		return nil
	}
	o := f.options
	receipt, err := f.catalog.Record(ctx, usage.Batch{
		Source: o.Source, Feed: o.Feed, Dialect: o.Dialect, Platform: o.Platform, Database: o.Database, SearchPath: o.SearchPath,
		Executions: f.executions, Covers: f.covers,
		Moves: lo.MapToSlice(f.moved, func(key, to string) usage.Move { return usage.Move{Key: key, From: f.stored[key], To: to} }),
	})
	if err != nil {
		return err
	}
	for _, rejection := range receipt.Rejections {
		f.Problem(f.places[rejection.Index], catalog.Invalid("%s", rejection.Reason))
		f.executions[rejection.Index] = usage.Execution{}
	}
	for _, e := range f.executions {
		if e.SQL != "" || len(e.Inputs)+len(e.Outputs) > 0 {
			f.Summary.Executions += cmp.Or(e.Count, 1)
		}
	}
	f.Summary.Resolved += receipt.Resolved
	f.Summary.Covered = f.Summary.Covered || len(f.covers) > 0
	maps.Copy(f.stored, f.moved)
	clear(f.moved)
	if f.executions, f.places, f.covers, f.bytes = nil, nil, nil, 0; o.OnProgress != nil {
		o.OnProgress(f.Summary)
	}
	return nil
}
