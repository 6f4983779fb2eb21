package audit

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Intent is a change that is under way. Each transaction that commits a part of it holds a record of it.
type Intent struct {
	tenant  catalog.Tenant
	event   Event
	commits atomic.Int64
	ended   atomic.Bool
}

type (
	intentKey     struct{}
	concerningKey struct{}
)

// Intend returns a context whose writes are recorded as event. To record a failure too, use Trail.Attempt.
func Intend(ctx context.Context, tenant catalog.Tenant, event Event) context.Context {
	return context.WithValue(ctx, intentKey{}, &Intent{tenant: tenant, event: event})
}

// IntentOf returns the change that ctx is making, or nil.
func IntentOf(ctx context.Context) *Intent {
	if intent, ok := ctx.Value(intentKey{}).(*Intent); ok && !intent.ended.Load() {
		return intent
	}
	return nil
}

// Concerning returns a context whose transaction's record also lists datasets, which is asked just before the commit.
func Concerning(ctx context.Context, datasets func() []catalog.DatasetID) context.Context {
	return context.WithValue(ctx, concerningKey{}, datasets)
}

// Events returns what a transaction in a tenant must record before it commits, by the log that it belongs in.
// An operator's change to another tenant is in the logs of both.
func (i *Intent) Events(ctx context.Context, written catalog.Tenant) map[catalog.Tenant]Event {
	event := i.event
	if datasets, ok := ctx.Value(concerningKey{}).(func() []catalog.DatasetID); ok {
		event.Datasets = slices.Concat(event.Datasets, datasets())
	}
	if before := i.commits.Load(); before > 0 {
		event = event.With("transaction", strconv.FormatInt(before+1, 10))
	}
	events := map[catalog.Tenant]Event{i.tenant: event}
	if written != i.tenant {
		event.Actor = Actor{Channel: API, Name: ActorOf(ctx).Name + " of " + string(i.tenant)}
		events[written] = event
	}
	return events
}

// Committed notes that a transaction with the intent's events has committed.
func (i *Intent) Committed() { i.commits.Add(1) }
