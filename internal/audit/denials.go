package audit

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// FlushEvery is how often Trail.Flush is to be called.
const FlushEvery = time.Minute

// How many different denials are told apart between two flushes: of each user, and of all strangers together.
const (
	maxDenialsOfUser      = 100
	maxDenialsOfStrangers = 10
)

// denials counts repeats, so that the log grows with time and with the number of users, and not with requests.
type denials struct {
	mu     sync.Mutex
	byUser map[denied]map[catalog.Digest]*Event // Count is of those that are not stored yet.
}

type denied struct {
	tenant catalog.Tenant
	name   string
}

// Deny records a refusal. The first of its sort is stored at once; repeats are counted until the next Flush.
func (t *Trail) Deny(ctx context.Context, tenant catalog.Tenant, event Event) {
	event.Kind, event.Outcome = Denial, Denied
	event = event.Complete(ctx)
	if t.denials.count(tenant, event, false) && t.recordPast(ctx, tenant, t.named(ctx, tenant, event)) != nil {
		t.denials.count(tenant, event, true)
	}
}

// count reports whether the event is the first of its sort, which it then leaves to the caller unless it is owed.
func (d *denials) count(tenant catalog.Tenant, event Event, owed bool) (first bool) {
	sort := event
	sort.At, sort.LastAt, sort.Count = time.Time{}, time.Time{}, 0
	user, key, limit := denied{tenant, event.Actor.Name}, catalog.DigestOf(sort), maxDenialsOfUser
	if user.name == "" {
		limit = maxDenialsOfStrangers
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byUser == nil {
		d.byUser = map[denied]map[catalog.Digest]*Event{}
	}
	if d.byUser[user] == nil {
		d.byUser[user] = map[catalog.Digest]*Event{}
	}
	sorts := d.byUser[user]
	if sorts[key] == nil && len(sorts) >= limit {
		key, owed = catalog.Digest{}, true
		sort = Event{Kind: Denial, Outcome: Denied, Action: "other denials", Actor: Actor{Channel: event.Actor.Channel, Name: user.name}}
	}
	if sorts[key] == nil {
		if sorts[key] = &sort; !owed {
			return true
		}
	}
	repeats := sorts[key]
	if repeats.Count == 0 {
		repeats.At = event.At
	}
	repeats.Count, repeats.LastAt = repeats.Count+event.Count, event.LastAt
	return false
}

// Flush stores the denials that were only counted. Those that it cannot store wait for the next.
func (t *Trail) Flush(ctx context.Context) (err error) {
	t.denials.mu.Lock()
	counted := t.denials.byUser
	t.denials.byUser = nil
	t.denials.mu.Unlock()

	for user, sorts := range counted {
		var events []Event
		for _, event := range sorts {
			if event.Count > 0 {
				events = append(events, *event)
			}
		}
		if failure := t.Record(ctx, user.tenant, events...); failure != nil {
			err = errors.Join(err, failure)
			for _, event := range events {
				t.denials.count(user.tenant, event, true)
			}
		}
	}
	return err
}
