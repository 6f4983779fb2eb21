// Package ingest is the one write path for collected facts and lineage. Whatever it acknowledges is committed, and the
// same timestamped facts give the same current catalog in any order and any number of times.
//
// Each entry point checks its input and runs one transaction, in which package registry holds the datasets and
// package ledger the tasks. Tasks are locked before datasets.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/registry"
)

// DefaultLapse outlasts a yearly job's pause.
const DefaultLapse = 400 * 24 * time.Hour

// rederiveBatch bounds the tasks whose whole past is in memory at once.
const rederiveBatch = 200

// Options adjust a Service. The zero value is ready to use.
type Options struct {
	// Lapse is how long a task may go on reporting without an observed edge before that edge ends.
	Lapse time.Duration
	// Results takes the assertions of events. Without it they are ignored.
	Results QualityResults
}

// Service writes to the record.
type Service struct {
	store   Store
	lapse   time.Duration
	results QualityResults
}

// New returns a service on store.
func New(store Store, options Options) *Service {
	return &Service{store: store, lapse: cmp.Or(options.Lapse, DefaultLapse), results: options.Results}
}

// write is one attempt at one transaction.
type write struct {
	tx       Tx
	tenant   catalog.Tenant
	now      time.Time
	registry *registry.Registry
	ledger   *ledger.Ledger
	// overruled are the datasets whose fingerprints no longer hold, but for those of the collector that is writing.
	overruled []catalog.DatasetID
	collector catalog.Digest
}

// transact runs fn and saves what it did.
func (s *Service) transact(ctx context.Context, tenant catalog.Tenant, fn func(*write) error) error {
	return Attempt(func(alone bool) error {
		return s.store.Write(ctx, tenant, alone, func(tx Tx) error { return s.within(ctx, tx, tenant, alone, fn) })
	})
}

// Attempt runs a transaction beside the tenant's other writes, as few change what names stand for. One that does fails, and
// is run again alone.
func Attempt(transaction func(alone bool) error) error {
	if err := transaction(false); !errors.Is(err, registry.ErrNotAlone) {
		return err
	}
	return transaction(true)
}

func (s *Service) within(ctx context.Context, tx Tx, tenant catalog.Tenant, alone bool, fn func(*write) error) error {
	names := registry.New(tx, tenant, alone)
	w := &write{tx: tx, tenant: tenant, now: catalog.Instant(time.Now()), registry: names, ledger: ledger.New(tx, names, tenant, s.lapse)}
	if err := fn(w); err != nil {
		return err
	}
	return w.save(ctx)
}

// save stores datasets before lineage, so that a new statement is not taken for one that its own DDL has outdated.
func (w *write) save(ctx context.Context) error {
	if err := w.registry.Save(ctx); err != nil {
		return err
	}
	if err := w.ledger.Save(ctx); err != nil {
		return err
	}
	if len(w.overruled) > 0 {
		if err := w.tx.VoidFingerprints(ctx, w.overruled, w.collector); err != nil {
			return err
		}
	}
	return w.followMovedNames(ctx)
}

// followMovedNames leads the edges of names that now stand for another dataset there, and has their SQL resolved again.
func (w *write) followMovedNames(ctx context.Context) error {
	if len(w.registry.Moved()) == 0 {
		return nil
	}
	tasks, err := w.tx.UnsettleTasks(ctx, w.registry.Moved())
	if err != nil {
		return err
	}
	for _, batch := range lo.Chunk(tasks, rederiveBatch) {
		if err := w.ledger.OpenExisting(ctx, batch...); err != nil {
			return err
		}
		for _, task := range batch {
			w.ledger.Rederive(task)
		}
		if err := w.ledger.Save(ctx); err != nil {
			return err
		}
		if err := w.registry.Release(ctx); err != nil {
			return err
		}
	}
	return nil
}
