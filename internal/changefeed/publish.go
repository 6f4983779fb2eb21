package changefeed

import (
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// batchNotes is about how many notes are worked on at once. A transaction is published whole, however many it has.
const batchNotes = 5000

// PublishStore moves notes into feeds.
type PublishStore interface {
	// Backlogged returns the tenants that have notes.
	Backlogged(context.Context) ([]catalog.Tenant, error)
	HasBacklog(context.Context, catalog.Tenant) (bool, error)
	// Publish runs fn in a transaction that holds the feed's lock, with the sequence and time of its last event.
	Publish(ctx context.Context, tenant catalog.Tenant, fn func(tx PublishTx, head int64, at time.Time) error) error
}

// PublishTx is one tenant's part of the record, within one transaction.
type PublishTx interface {
	Catalog
	Downstream
	// Take removes the earliest transactions from the inbox, until they have enough notes. One that saw another's
	// commit comes after it.
	Take(ctx context.Context, enough int) ([]Transaction, error)
	// Append adds events, and makes the last one, if any, the head.
	Append(context.Context, []*Event) error
}

func (s *Service) publishAll(ctx context.Context) error {
	tenants, err := s.store.Backlogged(ctx)
	for _, tenant := range tenants {
		err = errors.Join(err, s.Publish(ctx, tenant))
	}
	return err
}

// Publish returns once the feed has every change that committed before the call.
func (s *Service) Publish(ctx context.Context, tenant catalog.Tenant) error {
	began := time.Now()
	// Waiting here, and not for the feed's lock, takes none of the store's connections.
	made, _ := s.turns.LoadOrStore(tenant, &turn{taken: make(chan struct{}, 1)})
	t := made.(*turn)
	select {
	case t.taken <- struct{}{}:
		defer func() { <-t.taken }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	for t.drainedAt.Before(began) {
		at := time.Now()
		more, err := s.store.HasBacklog(ctx, tenant)
		if more && err == nil {
			more, err = s.publishBatch(ctx, tenant)
		}
		if err != nil {
			return err
		}
		if !more {
			t.drainedAt = at
		}
	}
	return nil
}

// turn lets one goroutine at a time publish for a tenant.
type turn struct {
	taken     chan struct{}
	drainedAt time.Time // All that had committed by then is published.
}

// publishBatch reports whether it may have left some notes behind.
func (s *Service) publishBatch(ctx context.Context, tenant catalog.Tenant) (more bool, err error) {
	err = s.store.Publish(ctx, tenant, func(tx PublishTx, head int64, at time.Time) error {
		transactions, err := tx.Take(ctx, batchNotes)
		if err != nil {
			return err
		}
		more = lo.SumBy(transactions, func(t Transaction) int { return t.Notes }) >= batchNotes
		lost := lossesOf(transactions)
		for round := range rounds(transactions) {
			names, err := lookUp(ctx, tx, round)
			if err != nil {
				return err
			}
			var events []*Event
			for _, t := range round {
				at = lo.Latest(at, t.At)
				for _, e := range compose(&names, t) {
					head++
					e.Sequence, e.At, events = head, at, append(events, e)
				}
			}
			if err := findWatchers(ctx, tx, lost, events); err != nil {
				return err
			}
			if err := tx.Append(ctx, events); err != nil {
				return err
			}
		}
		return nil
	})
	return more, err
}
