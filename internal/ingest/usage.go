package ingest

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/history"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// RecordUsage stores batches of query history in one transaction, each with the id or positions that make it
// count once, and returns a receipt for each. After an error none is stored. A bad item of a batch is no error: the
// receipt names it.
func (s *Service) RecordUsage(ctx context.Context, tenant catalog.Tenant, batches ...usage.Batch) ([]usage.Receipt, error) {
	for _, batch := range batches {
		if err := batch.Check(time.Now()); err != nil {
			return nil, err
		}
	}
	var receipts []usage.Receipt
	err := s.transact(ctx, tenant, func(w *write) (err error) {
		receipts, err = w.history().Record(ctx, batches)
		return err
	})
	if err != nil {
		return nil, err
	}
	return receipts, nil
}

func (w *write) history() history.Recorder {
	return history.Recorder{Store: w.tx, Registry: w.registry, Ledger: w.ledger, Tenant: w.tenant, Now: w.now}
}
