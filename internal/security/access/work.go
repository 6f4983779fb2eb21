package access

import (
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/chore"
)

const (
	pollEvery = 500 * time.Millisecond
	// leaseMargin is how long after its time has run out a job may still record that.
	leaseMargin = 10 * time.Second
	maxJobs     = 8
)

// Chores returns the work in sources.
func (s *Service) Chores() []chore.Chore {
	return []chore.Chore{
		{Name: "grant and revoke access", Every: pollEvery, Do: s.Reconcile, InSources: true},
		{Name: "list the grants of sources", Every: 2 * pollEvery, Do: s.Survey, InSources: true},
	}
}

// queue is one kind of leased work.
type queue struct {
	claim func(ctx context.Context, now, until time.Time, busy []catalog.SourceID) (*Claim, error)
	// work may use the source until inSource ends, and the record until ctx does.
	work    func(ctx, inSource context.Context, claim Claim) error
	timeout time.Duration
}

// drain works until nothing is due. It runs one job at a time in each source, so one that hangs holds up no other.
func (q queue) drain(ctx context.Context) error {
	type result struct {
		source catalog.SourceID
		err    error
	}
	var busy []catalog.SourceID
	var failure error
	done := make(chan result)
	for {
		if len(busy) < maxJobs && failure == nil {
			var claim *Claim
			until := now().Add(q.timeout + leaseMargin)
			if claim, failure = q.claim(ctx, now(), until, busy); claim != nil {
				busy = append(busy, claim.Source)
				go func() { done <- result{claim.Source, q.run(ctx, *claim, until)} }()
				continue
			}
		}
		if len(busy) == 0 {
			return failure
		}
		select {
		case r := <-done:
			busy, failure = lo.Without(busy, r.source), errors.Join(failure, r.err)
		case <-time.After(pollEvery):
		}
	}
}

// run lets a job give back its lease when the server stops, so that the next one need not wait for it to run out.
func (q queue) run(ctx context.Context, claim Claim, until time.Time) error {
	inSource, leave := context.WithDeadline(ctx, until.Add(-leaseMargin))
	defer leave()
	inRecord, cancel := context.WithDeadline(context.WithoutCancel(ctx), until)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	return q.work(inRecord, inSource, claim)
}

// stopping reports whether a job was cut short by the server's end, which says nothing of the source.
func stopping(inSource context.Context) bool { return errors.Is(inSource.Err(), context.Canceled) }
