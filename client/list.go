package client

import (
	"context"
	"errors"
	"iter"
)

// pageSize is how many items are asked for at once.
const pageSize = 500

// List is a connection of the API. Making one sends no request, and each use of it asks the server anew. A list that
// changes while it is read neither repeats nor skips an item that keeps its place in the order.
type List[T any] struct {
	read func(ctx context.Context, w window) (batch[T], error)
}

// window is what one request asks of a connection.
type window struct {
	first int
	after string
	count bool // Counting can cost more than a page does.
}

// batch is what one request got.
type batch[T any] struct {
	items []T
	info  pageInfo
	total int
}

// Page is a stretch of a [List].
type Page[T any] struct {
	Items      []T    // Never nil.
	TotalCount int    // Of the whole list.
	Next       string // The cursor to go on from. It is empty at the end of the list.
}

// All yields every item, and fetches a page only once the loop reaches it. An error is the last thing that it yields.
func (l List[T]) All(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for w := (window{first: pageSize}); ; {
			got, err := l.next(ctx, w)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range got.items {
				if !yield(item, nil) {
					return
				}
			}
			if w.after = got.info.EndCursor; !got.info.HasNextPage {
				return
			}
		}
	}
}

// Collect returns every item, in a slice that is not nil, or else an error and none.
func (l List[T]) Collect(ctx context.Context) ([]T, error) {
	all := []T{}
	for item, err := range l.All(ctx) {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// Count returns the number of items, and fetches none.
func (l List[T]) Count(ctx context.Context) (int, error) {
	got, err := l.read(ctx, window{count: true})
	return got.total, err
}

// Page returns up to limit items, over as many requests as that takes. After is empty, or the Next of an earlier page.
func (l List[T]) Page(ctx context.Context, limit int, after string) (Page[T], error) {
	if limit < 1 {
		return Page[T]{}, invalid("the limit must be at least 1, not %d", limit)
	}
	page := Page[T]{Items: []T{}}
	for w := (window{after: after, count: true}); ; w.count = false {
		w.first = min(limit-len(page.Items), pageSize)
		got, err := l.next(ctx, w)
		if err != nil {
			return Page[T]{}, err
		}
		if page.Items = append(page.Items, got.items...); w.count {
			page.TotalCount = got.total
		}
		if !got.info.HasNextPage {
			return page, nil
		}
		if w.after = got.info.EndCursor; len(page.Items) >= limit {
			page.Next = w.after
			return page, nil
		}
	}
}

// next refuses a page that would keep its reader going round for ever.
func (l List[T]) next(ctx context.Context, w window) (batch[T], error) {
	got, err := l.read(ctx, w)
	if err == nil && got.info.HasNextPage && (got.info.EndCursor == "" || got.info.EndCursor == w.after) {
		err = errors.New("the pages do not advance: the query must pass $after to its connection, and select pageInfo.endCursor")
	}
	return got, err
}
