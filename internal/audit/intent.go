package audit

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/samber/lo"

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
	intentKey struct{}
	noteKey   struct{}
)

// Intend returns a context whose writes are recorded as event. To record a failure too, use Trail.Attempt.
func Intend(ctx context.Context, tenant catalog.Tenant, event Event) context.Context {
	return context.WithValue(ctx, intentKey{}, &Intent{tenant: tenant, event: event})
}

// WithoutIntent returns a context for writes that only follow from a change, and are not recorded as repeats of it.
func WithoutIntent(ctx context.Context) context.Context {
	return context.WithValue(ctx, intentKey{}, nil)
}

// IntentOf returns the change that ctx is making, or nil.
func IntentOf(ctx context.Context) *Intent {
	if intent, ok := ctx.Value(intentKey{}).(*Intent); ok && !intent.ended.Load() {
		return intent
	}
	return nil
}

// Note is what a transaction finds out for its record, beyond what was asked for.
type Note struct {
	Datasets []catalog.DatasetID
	Details  map[string]string
	// Whole has the datasets that one record cannot hold listed in further ones, where they would only be counted.
	Whole bool
}

// Noting returns a context for one transaction, whose record gains what the note holds at the commit.
func Noting(ctx context.Context) (context.Context, *Note) {
	note := new(Note)
	return context.WithValue(ctx, noteKey{}, note), note
}

// Events returns what a transaction in a tenant must record before it commits, by the log that it belongs in.
// An operator's change to another tenant is in the logs of both.
func (i *Intent) Events(ctx context.Context, written catalog.Tenant) map[catalog.Tenant][]Event {
	event := i.event
	if before := i.commits.Load(); before > 0 {
		event = event.With("transaction", strconv.FormatInt(before+1, 10))
	}
	events := []Event{event}
	if note, ok := ctx.Value(noteKey{}).(*Note); ok {
		events = note.addTo(event)
	}
	logs := map[catalog.Tenant][]Event{i.tenant: events}
	if written != i.tenant {
		logs[written] = lo.Map(events, func(e Event, _ int) Event {
			e.Actor = Actor{Channel: API, Name: ActorOf(ctx).Name + " of " + string(i.tenant)}
			return e
		})
	}
	return logs
}

func (n *Note) addTo(event Event) []Event {
	event.Datasets, event.Details = lo.Union(event.Datasets, n.Datasets), lo.Assign(event.Details, n.Details)
	if !n.Whole || len(event.Datasets) <= MaxDatasets {
		return []Event{event}
	}
	parts := lo.Chunk(event.Datasets, MaxDatasets)
	return lo.Map(parts, func(datasets []catalog.DatasetID, i int) Event {
		event.Datasets = datasets
		return event.With("part", fmt.Sprintf("%d of %d", i+1, len(parts)))
	})
}

// Committed notes that a transaction with the intent's events has committed.
func (i *Intent) Committed() { i.commits.Add(1) }
