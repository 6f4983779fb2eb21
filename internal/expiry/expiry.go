// Package expiry keeps the record from growing with time. Once a day it sweeps each tenant, and deletes in short
// transactions what docs/storage.md says is kept no longer. A sweep can be cut short or repeated, even by two replicas
// at once, and never changes the current catalog.
package expiry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/ingest"
)

// The default retention. A yearly job's last two runs stay, and three years can be compared.
const (
	DefaultRunDays     = 400
	DefaultHistoryDays = 1096
)

const (
	sweepEvery = 24 * time.Hour
	lookEvery  = 10 * time.Minute
)

// Store is the record.
type Store interface {
	// ClaimSweep returns a tenant whose last sweep began before a time, to one caller alone, or else "".
	ClaimSweep(ctx context.Context, before time.Time) (catalog.Tenant, error)
	// Expire deletes the history that is older than kept, but for that of tasks and of datasets under a legal hold.
	Expire(ctx context.Context, tenant catalog.Tenant, kept time.Duration, now time.Time) error
}

// Tasks purges runs, definitions and edges.
type Tasks interface {
	Purge(ctx context.Context, tenant catalog.Tenant, keep ingest.Retention, now time.Time) error
}

// Service sweeps the record.
type Service struct {
	Store Store
	Tasks Tasks
	Keep  ingest.Retention
}

// Chores returns the sweeping. It counts as failing until a sweep that failed is due again, so that an alert can fire.
func (s Service) Chores() []chore.Chore {
	var failure error
	var failedAt time.Time
	return []chore.Chore{{Name: "delete old runs and history", Every: lookEvery, Do: func(ctx context.Context) error {
		err := s.SweepDue(ctx)
		if err != nil && catalog.CodeOf(err) != catalog.CodeUnavailable {
			failure, failedAt = err, time.Now()
		}
		if err == nil && time.Since(failedAt) < sweepEvery {
			return failure
		}
		return err
	}}}
}

// SweepDue sweeps each tenant that no replica has begun to sweep within a day. What fails is left for the next day.
func (s Service) SweepDue(ctx context.Context) (failure error) {
	for before := time.Now().Add(-sweepEvery); ; {
		tenant, err := s.Store.ClaimSweep(ctx, before)
		if err != nil || tenant == "" {
			return cmp.Or(failure, err)
		}
		if err := s.Sweep(ctx, tenant, time.Now()); err != nil {
			failure = fmt.Errorf("tenant %s: %w", tenant, err)
		}
	}
}

// Sweep deletes what one tenant keeps no longer.
func (s Service) Sweep(ctx context.Context, tenant catalog.Tenant, now time.Time) error {
	err := s.Tasks.Purge(ctx, tenant, s.Keep, now)
	if s.Keep.History == 0 {
		return err
	}
	return errors.Join(err, s.Store.Expire(ctx, tenant, s.Keep.History, now))
}
