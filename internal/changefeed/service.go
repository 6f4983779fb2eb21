package changefeed

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
)

// pollEvery is how soon a change is published, and how soon after that each replica's followers learn of it.
const pollEvery = 200 * time.Millisecond

// Store keeps the feeds of all tenants.
type Store interface {
	PublishStore
	ReadStore
	FilterStore
	// Heads returns the last sequence of each feed.
	Heads(context.Context) (map[catalog.Tenant]int64, error)
	// Prune drops the events from before a time that every webhook has passed.
	Prune(ctx context.Context, tenant catalog.Tenant, before time.Time) error
}

// Service publishes and reads the feeds. It is safe for concurrent use, and any number may share a store.
type Service struct {
	store    Store
	keptDays int
	turns    sync.Map // From a tenant to its turn.
	heads    heads
}

// New returns a service whose feeds keep events for some days.
func New(store Store, keptDays int) *Service { return &Service{store: store, keptDays: keptDays} }

// Chores returns the work without which followers hear nothing.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{
		{Name: "publish changes", Every: pollEvery, Do: s.publishAll},
		{Name: "look for new changes", Every: pollEvery, Do: s.wakeFollowers},
	}
}

// Prune drops the events that were past their time at now.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	feeds, err := s.store.Heads(ctx)
	for tenant := range feeds {
		err = errors.Join(err, s.store.Prune(ctx, tenant, now.AddDate(0, 0, -s.keptDays)))
	}
	return err
}
