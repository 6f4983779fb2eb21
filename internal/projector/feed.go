package projector

import (
	"context"
	"errors"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Batch sizes. A task takes far longer to resolve than a document to write.
const (
	documentBatch = 500
	taskBatch     = 50
)

// Feed is what a consumer does with the entities that its marks name.
type Feed struct {
	name    Name
	follows Kind
	batch   int
	apply   func(context.Context, catalog.Tenant, []catalog.EntityID) error
	copy    replica // Nil for the resolver and the labeller.
	remote  sealed  // Nil for all that lives in PostgreSQL.
}

// Resolving returns the resolver's feed. resolve runs its own transactions, which may add marks.
func Resolving(resolve func(context.Context, catalog.Tenant, []catalog.TaskID) error) Feed {
	return Feed{
		name: Resolver, follows: Tasks, batch: taskBatch,
		apply: func(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
			return resolve(ctx, tenant, catalog.ConvertIDs[catalog.TaskID](ids))
		},
	}
}

// Labelling returns the labeller's feed. relabel runs its own transactions, which may add marks for the copies.
func Labelling(relabel func(context.Context, catalog.Tenant, []catalog.DatasetID) error) Feed {
	return Feed{
		name: Labeller, follows: Datasets, batch: documentBatch,
		apply: func(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
			return relabel(ctx, tenant, catalog.ConvertIDs[catalog.DatasetID](ids))
		},
	}
}

// Local returns the feed of a copy that lives in the record's own database.
func Local[B any](name Name, follows Kind, reader Reader[B], sink Sink[B]) Feed {
	pipe := pipe[B]{reader, sink}
	return Feed{name: name, follows: follows, batch: documentBatch, apply: pipe.transfer, copy: pipe}
}

// Remote returns the feed of a copy in another store.
func Remote[B any](name Name, follows Kind, reader Reader[B], sink RemoteSink[B]) Feed {
	feed := Local(name, follows, reader, sink)
	feed.remote = sink
	return feed
}

// replica is a copy, whatever the type of its documents.
type replica interface {
	Scan(ctx context.Context, tenant catalog.Tenant, after catalog.EntityID, limit int) ([]Stamp, error)
	Delete(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error
	expect(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) (expectations, error)
}

// sealed is what a RemoteSink adds to a Sink.
type sealed interface {
	Seal(ctx context.Context) (string, error)
	Prepare(ctx context.Context) error
	SetSeal(ctx context.Context, seal string) error
}

type (
	stamps       map[catalog.EntityID]Stamp
	expectations map[catalog.EntityID]expectation
)

// expectation is what a copy should hold of one entity. The zero value expects nothing.
type expectation struct {
	Stamp
	// The body is empty, so no query can tell whether the copy holds it. A statement that never had an edge is not
	// even marked.
	empty bool
}

func (e expectation) metBy(held Stamp) bool { return held == e.Stamp || e.empty && held == Stamp{} }

type pipe[B any] struct {
	reader Reader[B]
	Sink[B]
}

// transfer writes the entities' current state to the sink.
func (p pipe[B]) transfer(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
	return p.read(ctx, tenant, ids, func(documents []Document[B]) error { return p.Write(ctx, tenant, documents) })
}

// expect returns what an intact and current copy holds of the entities.
func (p pipe[B]) expect(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) (expectations, error) {
	expected := make(expectations, len(ids))
	err := p.read(ctx, tenant, ids, func(documents []Document[B]) error {
		for _, document := range documents {
			stamp := Stamp{ID: document.ID, Version: document.Version, Content: p.Digest(document)}
			empty := p.Digest(Document[B]{ID: document.ID, Version: document.Version})
			expected[document.ID] = expectation{Stamp: stamp, empty: stamp.Content == empty}
		}
		return nil
	})
	return expected, err
}

// read passes the entities' documents to use, in parts that the reader is willing to hold in memory.
func (p pipe[B]) read(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID, use func([]Document[B]) error) error {
	if len(ids) == 0 {
		return nil
	}
	documents, err := p.reader.Read(ctx, tenant, ids)
	if half := len(ids) / 2; errors.Is(err, ErrTooLarge) && half > 0 {
		if err := p.read(ctx, tenant, ids[:half], use); err != nil {
			return err
		}
		return p.read(ctx, tenant, ids[half:], use)
	}
	if err != nil || len(documents) == 0 {
		return err
	}
	return use(documents)
}
