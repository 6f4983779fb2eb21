package online

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/metastore/filter"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/metastore/partname"
)

const (
	// namePage is how many names are read at a time.
	namePage = 10_000
	// maxSpans bounds the look-ups for the values that a filter lists.
	maxSpans = 1000
	// maxHeads bounds the jumps between values of a key. With more of them, reading on is as quick.
	maxHeads = 5000
	// narrowing is how many names can be read in order for the cost of one that is looked up by its second key.
	narrowing = 4

	unlimited = math.MaxInt
)

var allNames = NameSpan{Before: string(utf8.MaxRune)}

// after returns the first possible name that follows one. Names have no control characters.
func after(name string) string { return name + "\x01" }

// below returns the names that go on from a path. "0" is the character after "/".
func below(path string) NameSpan { return NameSpan{path + "/", path + "0"} }

// selection is how a call says which of a table's partitions it wants.
type selection func(*Table) (*filter.Filter, error)

func everyPartition(*Table) (*filter.Filter, error) { return filter.Partial(nil), nil }

func byPartialValues(values []string) selection {
	return func(table *Table) (*filter.Filter, error) {
		if len(values) == 0 || len(values) > len(table.PartitionKeys) {
			return nil, meta("%s has %d partition keys, and the call gives %d values", table.Name(), len(table.PartitionKeys), len(values))
		}
		return filter.Partial(values), nil
	}
}

func byFilter(text string) selection {
	return func(table *Table) (*filter.Filter, error) {
		expression, err := filter.Parse(text)
		if err != nil {
			return nil, meta("bad partition filter: %v", err)
		}
		return byExpression(expression)(table)
	}
}

func byExpression(expression filter.Expression) selection {
	return func(table *Table) (*filter.Filter, error) {
		bound, err := expression.Bind(lo.Map(table.PartitionKeys, func(key *hms.FieldSchema, _ int) filter.Key {
			return filter.Key{Name: key.Name, Type: key.Type}
		}))
		if err != nil {
			return nil, meta("bad partition filter: %v", err)
		}
		return bound, nil
	}
}

// limitOf reads a call's greatest number of results, which is negative for all.
func limitOf[Number int16 | int32 | int64](given Number) int {
	return lo.Ternary(given < 0, unlimited, int(given))
}

// selectNames returns the first names that a selection finds, and never nil.
func selectNames(ctx context.Context, r Reader, table *Table, which selection, limit int) ([]string, error) {
	names := []string{}
	for page, err := range search(ctx, r, table, which) {
		if err != nil {
			return nil, err
		}
		if names = append(names, page...); len(names) >= limit {
			return names[:limit], nil
		}
	}
	return names, nil
}

// search yields the selected names in order, a page at a time. A name holds its values, so the filter needs only the index.
func search(ctx context.Context, r Reader, table *Table, which selection) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		wanted, err := which(table)
		if err != nil {
			yield(nil, err)
			return
		}
		var values []string
		for page, err := range candidates(ctx, r, table, wanted) {
			page = slices.DeleteFunc(page, func(name string) bool {
				values = partname.AppendValues(values[:0], name)
				return !wanted.Matches(values)
			})
			if (err != nil || len(page) > 0) && !yield(page, err) {
				return
			}
		}
	}
}

// candidates yields, in order, pages that hold every name which a filter selects. An error ends them.
func candidates(ctx context.Context, r Reader, table *Table, wanted *filter.Filter) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		names, narrowed, err := bySecondKey(ctx, r, table, wanted)
		var spans []NameSpan
		if err == nil && !narrowed {
			spans, err = spansOf(ctx, r, table, wanted)
		}
		for page := range slices.Chunk(names, namePage) {
			if !yield(page, nil) {
				return
			}
		}
		for err == nil && len(spans) > 0 {
			var page []string
			if page, err = r.PartitionNames(ctx, table.ID, spans[0], namePage); len(page) == namePage {
				spans[0].From = after(page[namePage-1])
			} else {
				spans = spans[1:]
			}
			if !yield(page, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// bySecondKey narrows a filter that leaves the first key open, if it lets few values of the second through.
func bySecondKey(ctx context.Context, r Reader, table *Table, wanted *filter.Filter) (names []string, narrowed bool, err error) {
	if len(table.PartitionKeys) < 2 || wanted.Tests(0) || !wanted.Tests(1) {
		return nil, false, nil
	}
	all, err := r.PartitionSeconds(ctx, table.ID, maxHeads)
	passed := lo.Filter(all, func(part string, _ int) bool {
		return wanted.Matches(partname.AppendValues([]string{filter.Any}, part))
	})
	if err != nil || len(all) == maxHeads || len(passed)*narrowing > len(all) {
		return nil, false, err
	}
	names, err = r.PartitionNamesBySecond(ctx, table.ID, passed)
	slices.Sort(names)
	return names, true, err
}

// spansOf returns, in order, spans that hold every name which a filter selects.
func spansOf(ctx context.Context, r Reader, table *Table, wanted *filter.Filter) ([]NameSpan, error) {
	if spans := listedSpans(table.keyNames(), wanted); spans != nil {
		return spans, nil
	}
	if len(table.PartitionKeys) < 2 || !wanted.Tests(0) {
		return []NameSpan{allNames}, nil
	}
	heads, err := r.PartitionHeads(ctx, table.ID, maxHeads)
	var spans []NameSpan
	adjacent := false
	for _, head := range heads {
		matches := wanted.Matches(partname.AppendValues(nil, head))
		if matches && adjacent {
			spans[len(spans)-1].Before = below(head).Before
		} else if matches {
			spans = append(spans, below(head))
		}
		adjacent = matches
	}
	if len(heads) == maxHeads {
		spans = append(spans, NameSpan{below(heads[maxHeads-1]).Before, allNames.Before})
	}
	return spans, err
}

// listedSpans returns nil unless the filter lists a few values of the first key. It goes on while it does so for the next.
func listedSpans(keys []string, wanted *filter.Filter) []NameSpan {
	paths, depth := [][]string{nil}, 0
	for ; depth < len(keys); depth++ {
		spellings := wanted.Spellings(depth)
		if len(spellings) == 0 || len(spellings)*len(paths) > maxSpans {
			break
		}
		paths = lo.CrossJoinBy2(paths, spellings, func(path []string, value string) []string { return append(slices.Clip(path), value) })
	}
	if depth == 0 {
		return nil
	}
	spans := lo.Uniq(lo.Map(paths, func(values []string, _ int) NameSpan {
		name := partname.Make(keys, values)
		return lo.Ternary(depth == len(keys), NameSpan{name, after(name)}, below(name))
	}))
	slices.SortFunc(spans, func(a, b NameSpan) int { return strings.Compare(a.From, b.From) })
	return spans
}
