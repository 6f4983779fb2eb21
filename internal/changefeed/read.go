package changefeed

import (
	"context"
	"encoding/hex"
	"math"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// Order is the direction in which a feed is read.
type Order string

// The orders.
const (
	OldestFirst Order = "OLDEST_FIRST"
	NewestFirst Order = "NEWEST_FIRST"
)

// Bounds are the ends of a feed, which holds every event after Pruned up to Head.
type Bounds struct {
	Tenant       catalog.Tenant
	Record       catalog.Digest // Tells this installation's sequences from another's.
	Pruned, Head int64
}

// ReadStore reads events.
type ReadStore interface {
	Bounds(context.Context, catalog.Tenant) (Bounds, error)
	// Events returns those that follow a sequence in some order, and the bounds at the same moment.
	Events(ctx context.Context, tenant catalog.Tenant, selection Selection, order Order, after int64, limit int) (Bounds, []*Event, error)
	// Count counts those with a higher sequence.
	Count(ctx context.Context, tenant catalog.Tenant, selection Selection, after int64) (int, error)
}

// position is what a cursor holds. It is bound to no filter, so a reader can change its own and go on.
type position struct {
	Record   string `json:"r"`
	Sequence int64  `json:"s"`
}

func openWindow(tenant catalog.Tenant, request page.Request) (page.Window[position], error) {
	return page.Open[position](request, "changes", tenant)
}

func (b Bounds) position(sequence int64) position {
	return position{hex.EncodeToString(b.Record[:4]), sequence}
}

// Cursor returns the cursor that gives what follows a sequence.
func (b Bounds) Cursor(sequence int64) string {
	return lo.Must(openWindow(b.Tenant, page.Request{})).Cursor(b.position(sequence))
}

// Sequence returns the place of a cursor, if the feed has all that follows it.
func (s *Service) Sequence(b Bounds, cursor string) (int64, error) {
	if cursor == "" {
		return 0, catalog.Invalid("the cursor is empty")
	}
	window, err := openWindow(b.Tenant, page.Request{After: cursor})
	if err != nil {
		return 0, err
	}
	return window.After.Sequence, s.checkPosition(b, *window.After, OldestFirst)
}

func (s *Service) checkPosition(b Bounds, p position, order Order) error {
	const advice = "read what you need of the catalog again, and go on from a new cursor"
	switch {
	case p != b.position(p.Sequence) || p.Sequence > b.Head:
		return catalog.Conflict("the cursor is from another installation, or from later than the backup that this one was restored from: %s", advice)
	case p.Sequence < b.Pruned && order == OldestFirst:
		return catalog.Conflict("the cursor has expired: changes are kept for %d days, and %d that followed it are gone; %s",
			s.keptDays, b.Pruned-p.Sequence, advice)
	}
	return nil
}

// Page is one stretch of a feed.
type Page struct {
	page.Page[*Event]
	Bounds

	// Resume is the sequence from which to go on, oldest first. It passes the events that the filter left out.
	Resume int64
}

// Read returns a page of the events that pass a filter. It shows every change that committed before the call.
func (s *Service) Read(ctx context.Context, tenant catalog.Tenant, f Filter, order Order, request page.Request) (Page, error) {
	window, err := openWindow(tenant, request)
	if err == nil {
		err = s.Check(ctx, tenant, f)
	}
	if err == nil {
		err = s.Publish(ctx, tenant)
	}
	if err != nil {
		return Page{}, err
	}
	return s.read(ctx, tenant, f, order, window)
}

// Next returns the published events that follow a sequence, for a reader whose filter has been checked.
func (s *Service) Next(ctx context.Context, b Bounds, f Filter, after int64, first int) (Page, error) {
	window, err := openWindow(b.Tenant, page.Request{First: first})
	if err != nil {
		return Page{}, err
	}
	window.After = new(b.position(after))
	return s.read(ctx, b.Tenant, f, OldestFirst, window)
}

func (s *Service) read(ctx context.Context, tenant catalog.Tenant, f Filter, order Order, window page.Window[position]) (Page, error) {
	selection, err := s.selection(ctx, tenant, f)
	if err != nil {
		return Page{}, err
	}
	after := lo.Ternary[int64](order == NewestFirst, math.MaxInt64, 0)
	if window.After != nil {
		after = window.After.Sequence
	}
	bounds, events, err := s.store.Events(ctx, tenant, selection, order, after, window.Limit())
	if err == nil && window.After != nil {
		err = s.checkPosition(bounds, *window.After, order)
	}
	if err != nil {
		return Page{}, err
	}
	result := Page{Page: page.Cut(window, events, 0, func(e *Event) position { return bounds.position(e.Sequence) }), Bounds: bounds, Resume: bounds.Head}
	if result.HasNext && order == OldestFirst {
		result.Resume = events[len(result.Items)].Sequence - 1
	}
	return result, nil
}

// Bounds returns the ends of what is published.
func (s *Service) Bounds(ctx context.Context, tenant catalog.Tenant) (Bounds, error) {
	return s.store.Bounds(ctx, tenant)
}

// Count counts the events that pass a filter and follow a sequence.
func (s *Service) Count(ctx context.Context, tenant catalog.Tenant, f Filter, after int64) (int, error) {
	selection, err := s.selection(ctx, tenant, f)
	if err != nil {
		return 0, err
	}
	return s.store.Count(ctx, tenant, selection, after)
}
