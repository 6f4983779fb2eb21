package rules

import (
	"context"
	"errors"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
)

const (
	replicaRuns = 16 // At once, over all sources.
	maxAttempts = 3
	leaseTerm   = 30 * time.Second
	pollEvery   = time.Second
	runDays     = 7
)

// Chores returns the work that runs rules, and drops what is not to be kept.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{
		{Name: "run quality rules", Every: pollEvery, Do: s.dispatch, InSources: true},
		{Name: "drop old runs of quality rules", Every: 6 * time.Hour, Do: func(ctx context.Context) error {
			return s.with.Store.PruneRuns(ctx, time.Now().AddDate(0, 0, -runDays))
		}},
		{Name: "drop masked values from profiles", Every: 6 * time.Hour, Do: s.ForgetMaskedValues},
	}
}

func (s *Service) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

// dispatch starts runs until the record fails or ctx ends. It waits for them only in the second case.
func (s *Service) dispatch(ctx context.Context) error {
	defer func() {
		if ctx.Err() != nil {
			s.running.Wait()
		}
	}()
	for ticks := time.Tick(pollEvery); ; {
		for len(s.slots) < cap(s.slots) {
			lease, err := s.with.Store.Claim(ctx, s.with.PerSource, leaseTerm)
			if err != nil {
				return err
			}
			if lease == nil {
				break
			}
			s.slots <- struct{}{}
			s.running.Go(func() {
				s.hold(ctx, *lease)
				<-s.slots
				s.wake()
			})
		}
		select {
		case <-ctx.Done():
			return nil
		case <-s.woken:
		case <-ticks:
		}
	}
}

// hold does a run for as long as it has the lease. One that it cannot end is left to whoever claims it next.
func (s *Service) hold(ctx context.Context, lease Lease) {
	held, drop := context.WithCancel(ctx)
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		defer drop()
		s.renew(held, lease)
	}()
	report, profile, err := s.perform(held, lease)
	if err == nil && held.Err() == nil {
		_, err = s.with.Store.End(held, lease, report, profile)
	}
	if err != nil && held.Err() == nil {
		s.logFailure(ctx, lease, err)
	}
	drop()
	<-renewed
	if ctx.Err() != nil { // The server stops, and another need not wait for the lease to run out.
		parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = s.with.Store.Renew(parting, lease, 0)
	}
}

// renew returns when the lease is another's, or may be.
func (s *Service) renew(ctx context.Context, lease Lease) {
	for ticks, until := time.Tick(leaseTerm/6), time.Now().Add(leaseTerm); time.Now().Before(until); {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		asked := time.Now()
		attempt, cancel := context.WithDeadline(ctx, until)
		kept, err := s.with.Store.Renew(attempt, lease, leaseTerm)
		cancel()
		switch {
		case kept:
			until = asked.Add(leaseTerm)
		case err == nil:
			return
		}
	}
}

// logFailure logs what a result does not say.
func (s *Service) logFailure(ctx context.Context, lease Lease, err error) {
	if coded, ok := errors.AsType[*catalog.Error](err); ok {
		err = coded.Cause
	}
	if err != nil {
		s.with.Logger.WarnContext(ctx, "cannot run quality rules", "tenant", lease.Tenant, "dataset", lease.Dataset, "run", lease.Run, "error", err)
	}
}
