package projector

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Kind is the kind of entity that a consumer follows.
type Kind string

// The kinds of entity that are marked.
const (
	Datasets   Kind = "dataset"
	Statements Kind = "statement"
	Tasks      Kind = "task"
)

// Outbox is all that the projector needs of the record.
type Outbox interface {
	Marks
	Registry
	Entities
}

// Marks holds each consumer's pending work.
type Marks interface {
	// Tenants lists the tenants for which the consumer has marks, claimed and postponed ones too.
	Tenants(ctx context.Context, name Name) ([]catalog.Tenant, error)

	// Claim gives handle the distinct entities of the oldest marks that are due and that nobody else holds. Afterwards
	// it deletes those marks, but postpones one for each entity that failed. If handle returns an error, all stay as
	// they were. It returns how many marks it claimed.
	Claim(ctx context.Context, claim Claim, handle func([]catalog.EntityID) (failed []catalog.EntityID, err error)) (int, error)

	// Backlogs describes, as of one moment, up to limit of the oldest marks of each consumer that has any.
	Backlogs(ctx context.Context, tenant catalog.Tenant, names []Name, limit int) (map[Name]Backlog, error)

	// Totals counts each consumer's marks across tenants. It sets only Marks and Failing.
	Totals(ctx context.Context) (map[Name]Backlog, error)

	// Marked returns those of the entities that have marks, of which none has failed.
	Marked(ctx context.Context, name Name, tenant catalog.Tenant, ids []catalog.EntityID) ([]catalog.EntityID, error)

	// Mark adds marks for one consumer.
	Mark(ctx context.Context, name Name, tenant catalog.Tenant, ids []catalog.EntityID) error
}

// Claim selects marks.
type Claim struct {
	Name   Name
	Seal   string // Nothing is claimed unless this is the consumer's seal, so marks never go to the wrong store.
	Tenant catalog.Tenant
	Limit  int
}

// Backlog describes one consumer's marks.
type Backlog struct {
	Marks    int
	Failing  int           // How many of them are postponed after a failure.
	First    int64         // The number of the oldest that has not failed, or 0.
	Last     int64         // The number of the newest.
	Age      time.Duration // Of the oldest.
	Backfill bool          // Some are filling a new copy.
}

// Registry says which consumers get marks. A seal is a random text that the registry and a copy both hold: a store
// without it is new, was wiped, or is not the one that the marks have been going to.
type Registry interface {
	// Renew notes that the consumer is still configured, and confirms its seal if that is the one found in its store.
	// It returns the seal, or "" if the consumer was never filled.
	Renew(ctx context.Context, name Name, found string) (seal string, err error)

	// Refill registers the consumer, marks every entity for it without missing a concurrent write, and changes its seal,
	// which takes effect only if store succeeds. It does nothing, and returns false, if the seal is no longer the old
	// one or was confirmed within the grace period.
	Refill(ctx context.Context, refill Refill, store func() error) (bool, error)

	// Expire drops a consumer and its marks if nobody has renewed it within grace, and reports whether it did.
	Expire(ctx context.Context, name Name, grace time.Duration) (bool, error)
}

// Refill describes a new start for a copy.
type Refill struct {
	Name             Name
	Follows          Kind
	OldSeal, NewSeal string
	Grace            time.Duration
}

// Entities lists a tenant's datasets or statements, tombstones too.
type Entities interface {
	// IDs returns the first limit ids above after, in order.
	IDs(ctx context.Context, kind Kind, tenant catalog.Tenant, after catalog.EntityID, limit int) ([]catalog.EntityID, error)
	Count(ctx context.Context, kind Kind, tenant catalog.Tenant) (int, error)
}
