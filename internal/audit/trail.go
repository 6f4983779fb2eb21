package audit

import (
	"context"
	"log/slog"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// patience is how long an event that is past may take to be stored, after its request has ended too.
const patience = 5 * time.Second

// Recorder stores events in a transaction of their own. Whoever hands out data records that first, and gives up on an error.
type Recorder interface {
	Record(ctx context.Context, tenant catalog.Tenant, events ...Event) error
}

// Trail records what no transaction does: failures, denials, and events that change nothing. It is safe for concurrent use.
type Trail struct {
	Recorder

	namer   Namer
	log     *slog.Logger
	denials denials
}

// Store is what a Trail needs of the record.
type Store interface {
	Recorder
	Namer
}

// NewTrail returns a trail that writes to store.
func NewTrail(store Store, log *slog.Logger) *Trail {
	return &Trail{Recorder: store, namer: store, log: log}
}

// Do is Attempt for a change that must leave a record even if it succeeds without a transaction.
func (t *Trail) Do(ctx context.Context, tenant catalog.Tenant, event Event, change func(context.Context) error) error {
	return t.Attempt(ctx, tenant, event, func(ctx context.Context) error {
		intent := IntentOf(ctx)
		if err := change(ctx); err != nil || intent.commits.Load() > 0 {
			return err
		}
		return t.recordPast(ctx, tenant, intent.event)
	})
}

// Attempt runs a change under an Intent, and records a failure or a panic. Of an error it keeps only the code, as a
// message may quote the input. A Forbidden one is left to the caller's Deny.
func (t *Trail) Attempt(ctx context.Context, tenant catalog.Tenant, event Event, change func(context.Context) error) (err error) {
	event = t.named(ctx, tenant, event)
	intending := Intend(ctx, tenant, event)
	intent, returned := IntentOf(intending), false
	defer func() {
		intent.ended.Store(true)
		if code := catalog.CodeOf(err); (err != nil || !returned) && code != catalog.CodeForbidden {
			event.Outcome = Failed
			_ = t.recordPast(ctx, tenant, event.With("error", string(code))) // The first error says more.
		}
	}()
	err = change(intending)
	returned = true
	return err
}

func (t *Trail) recordPast(ctx context.Context, tenant catalog.Tenant, event Event) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	err := t.Record(ctx, tenant, event)
	if err != nil {
		t.log.WarnContext(ctx, "an event is missing from the audit log",
			"tenant", tenant, "kind", event.Kind, "action", event.Action, "outcome", event.Outcome, "error", err)
	}
	return err
}
