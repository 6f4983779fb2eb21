package changefeed

import (
	"context"
	"sync"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
)

// quietFor is the least time between two pages that only move the cursor.
const quietFor = time.Minute

// Follower reads a feed as it grows. It reads only when it is asked to, so nothing is queued for a slow one.
type Follower struct {
	service *Service
	filter  Filter
	first   int
	last    Page
	givenAt time.Time
}

// Follow returns the first page after a cursor, which may be empty. Without a cursor, it starts at the feed's end.
func (s *Service) Follow(ctx context.Context, tenant catalog.Tenant, f Filter, request page.Request) (*Follower, Page, error) {
	if request.First == 0 {
		return nil, Page{}, catalog.Invalid("first is 0, with which a subscription would never send an event")
	}
	if request.After == "" && f.Since.IsZero() {
		end, err := s.Read(ctx, tenant, Filter{}, NewestFirst, page.Request{})
		if err != nil {
			return nil, Page{}, err
		}
		request.After = end.Cursor(end.Resume)
	}
	first, err := s.Read(ctx, tenant, f, OldestFirst, request)
	return &Follower{service: s, filter: f, first: request.First, last: first, givenAt: time.Now()}, first, err
}

// Next waits for a page with events. Now and then it returns one without, so that the cursor of a quiet filter does not expire.
func (f *Follower) Next(ctx context.Context) (Page, error) {
	for {
		if !f.last.HasNext {
			if err := f.service.heads.await(ctx, f.last.Tenant, f.last.Resume); err != nil {
				return Page{}, err
			}
		}
		next, err := f.service.Next(ctx, f.last.Bounds, f.filter, f.last.Resume, f.first)
		if err != nil {
			return Page{}, err
		}
		if f.last = next; len(next.Items) > 0 || time.Since(f.givenAt) >= quietFor {
			f.givenAt = time.Now()
			return next, nil
		}
	}
}

// heads lets all of a replica's followers wait on one poll of the store, whichever replica publishes.
type heads struct {
	mu      sync.Mutex
	known   map[catalog.Tenant]int64
	renewed chan struct{} // Closed by the next poll. Nil while nobody waits.
}

// await returns once a tenant's head is past a sequence.
func (h *heads) await(ctx context.Context, tenant catalog.Tenant, sequence int64) error {
	for {
		h.mu.Lock()
		if h.renewed == nil {
			h.renewed = make(chan struct{})
		}
		head, renewed := h.known[tenant], h.renewed
		h.mu.Unlock()
		if head > sequence {
			return nil
		}
		select {
		case <-renewed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (s *Service) wakeFollowers(ctx context.Context) error {
	h := &s.heads
	h.mu.Lock()
	awaited := h.renewed
	h.mu.Unlock()
	if awaited == nil {
		return nil
	}
	known, err := s.store.Heads(ctx)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.renewed == awaited { // Or else another poll has woken them meanwhile.
		close(awaited)
		h.known, h.renewed = known, nil
	}
	return nil
}
