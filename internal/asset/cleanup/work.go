package cleanup

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// leaseTerm is how long the plan of a replica that was killed waits for another.
const leaseTerm = 15 * time.Second

var (
	errLeaseLost = errors.New("another replica may have taken the plan over")
	// errOvertaken ends a step whose plan a person has moved to another state. It is due again in that one.
	errOvertaken = errors.New("the plan's state has changed")
)

// Chores returns the background work of clean-up.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{
		{Name: "carry out clean-up plans", Every: time.Second, Do: s.Work, InSources: true},
		{Name: "revive purged datasets that were created again", Every: time.Minute, Do: s.Revive},
	}
}

// Work takes every plan that is due as far as it can go now.
func (s *Service) Work(ctx context.Context) error {
	var failures error
	for start := now(); ; {
		plan, err := s.Store.Claim(ctx, start, catalog.NewDigest(rand.Text()), leaseTerm)
		if err != nil || plan == nil {
			return errors.Join(failures, err)
		}
		failures = errors.Join(failures, s.hold(ctx, *plan))
	}
}

// hold works on a plan under its lease. If that cannot be renewed, the work is cut off before the lease runs out.
func (s *Service) hold(ctx context.Context, plan Plan) error {
	leased, end := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { s.renew(leased, plan, end) })

	r := &run{Service: s, plan: plan, sources: s.sourcesOf(plan.Tenant)}
	err := r.advance(leased)
	r.sources.close(leased)
	end(nil)
	renewing.Wait()
	if err != nil && !r.postponed {
		return err // The lease runs out, which keeps a plan that cannot be stored from being tried without pause.
	}
	return errors.Join(err, s.Store.Release(ctx, plan))
}

func (s *Service) renew(ctx context.Context, plan Plan, end context.CancelCauseFunc) {
	const margin = leaseTerm / 5
	lapse := time.AfterFunc(leaseTerm-margin, func() { end(errLeaseLost) })
	defer lapse.Stop()
	for ticks := time.Tick(margin); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		asked := time.Now()
		if held, err := s.Store.Renew(ctx, plan, leaseTerm); held {
			lapse.Reset(leaseTerm - margin - time.Since(asked))
		} else if err == nil {
			end(errLeaseLost)
		}
	}
}

// Revive takes the stage PURGED off the datasets whose names a new table has taken.
func (s *Service) Revive(ctx context.Context) error {
	revived, err := s.Store.Revived(ctx)
	for tenant, ids := range revived {
		for _, id := range ids {
			err = errors.Join(err, s.Store.Write(ctx, tenant, func(tx Tx) error {
				if _, err := setStage(ctx, tx, tenant, id, governance.Active); err != nil {
					return err
				}
				return tx.Record(ctx, tenant, audit.Event{Kind: audit.Mutation, Action: "reviveDataset", Datasets: []catalog.DatasetID{id}})
			}))
		}
	}
	return err
}
