package schedule

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// A running attempt holds its source for as long as it renews its lease. One that cannot stops itself well before
// another replica may take over.
const (
	lease     = 20 * time.Second
	giveUp    = lease / 2
	heartbeat = time.Second
)

// ErrSourceBusy says that another schedule is collecting the source, so that the ticket must be offered again.
var ErrSourceBusy = errors.New("the source is being collected")

var (
	errUnwanted  = errors.New("the run was cancelled")
	errLeaseLost = errors.New("the server lost touch with PostgreSQL during the run")
	errOrphaned  = errors.New("the server that ran it stopped without a word")
)

// Attempt makes the pass that a ticket asks for, and records how it went. A pass that fails is no error of Attempt's.
// If ctx ends first, the run goes back into the queue and loses none of its retries.
func (s *Service) Attempt(ctx context.Context, ticket Ticket) error {
	job, err := s.begin(ctx, ticket)
	if job == nil || err != nil {
		return err
	}
	event := audit.Event{
		Kind: audit.Mutation, Action: "scheduledPass", Actor: audit.Actor{Channel: audit.Schedule},
		Details: map[string]string{"source": job.Source, "kind": job.Kind, "run": ticket.Run.String()},
	}
	summary, failure := s.collectUnderLease(audit.Intend(ctx, ticket.Tenant, event), ticket, *job)
	interrupted := failure != nil && ctx.Err() != nil

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), giveUp)
	defer cancel()
	return s.store.Write(audit.Intend(ctx, ticket.Tenant, ending(event, failure)), ticket.Tenant, func(tx Tx) error {
		run, schedule, err := openRun(ctx, tx, ticket.Run)
		switch {
		case err != nil || run == nil || run.State != Running || run.Attempts != ticket.Attempt:
			return err
		case failure == nil:
			return succeed(ctx, tx, schedule, run, *job, summary)
		case interrupted && !run.CancelRequested:
			return enqueue(ctx, tx, ticket.Tenant, run, tx.Now())
		default:
			return s.fail(ctx, tx, ticket.Tenant, schedule, run, failure)
		}
	})
}

// ending returns the record of how a pass ended, from that of its batches.
func ending(event audit.Event, failure error) audit.Event {
	event.Action = "endScheduledPass"
	if catalog.CodeOf(failure) == catalog.CodeForbidden {
		event.Kind, event.Outcome = audit.Denial, audit.Denied
		return event.With("reason", failure.Error())
	}
	if failure != nil {
		event.Outcome = audit.Failed
	}
	return event
}

// begin returns nil for a ticket that is outdated.
func (s *Service) begin(ctx context.Context, ticket Ticket) (job *Job, err error) {
	err = s.store.Write(ctx, ticket.Tenant, func(tx Tx) error {
		run, schedule, err := openRun(ctx, tx, ticket.Run)
		if err != nil || run == nil || run.State != Queued || run.Attempts+1 != ticket.Attempt {
			return err
		}
		if busy, err := tx.IsCollecting(ctx, schedule.SourceID); err != nil {
			return err
		} else if busy {
			return ErrSourceBusy
		}
		now := tx.Now()
		run.State, run.Attempts, run.RetryAt, run.LeaseUntil = Running, ticket.Attempt, nil, new(now.Add(lease))
		if run.StartedAt == nil {
			run.StartedAt = &now
		}
		job = schedule.job(ticket.Tenant, run.Request)
		job.Full = job.Full || schedule.needsFullPass(now)
		return tx.SaveRun(ctx, run)
	})
	return job, err
}

func (s *Service) collectUnderLease(ctx context.Context, ticket Ticket, job Job) (Summary, error) {
	// The lease is renewed until the collector has really returned, also after it was told to stop.
	held, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go s.keepLease(held, ticket, stop)

	ctx, cancel := context.WithTimeoutCause(ctx, job.Timeout, fmt.Errorf("the pass took longer than its limit of %v", job.Timeout))
	defer cancel()
	summary, err := s.collect(ctx, job)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return summary, err
}

func (s *Service) keepLease(ctx context.Context, ticket Ticket, stop context.CancelCauseFunc) {
	lost := time.AfterFunc(giveUp, func() { stop(errLeaseLost) })
	defer lost.Stop()
	for ticks := time.Tick(heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if wanted, err := s.store.Renew(ctx, ticket, lease); err == nil && wanted {
			lost.Reset(giveUp)
		} else if err == nil {
			stop(errUnwanted)
		}
	}
}

// collect is the only place that knows a secret. Nothing leaves it without being redacted.
func (s *Service) collect(ctx context.Context, job Job) (summary Summary, err error) {
	kind, err := s.kind(job.Kind)
	if err != nil {
		return summary, err
	}
	target, err := s.Policy(job.Tenant).Resolve(job.Address, kind.Reach)
	if err != nil {
		return summary, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.log.ErrorContext(ctx, "a collector panicked", "source", job.Source, "error", target.Redact(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			err = errors.New("the collector failed unexpectedly; the server's log has the details")
		}
	}()
	if summary, err = kind.Collect(ctx, job, target.Reveal()); err != nil {
		return Summary{}, errors.New(target.Redact(err.Error()))
	}
	return summary.storable(target.Redact), nil
}

func succeed(ctx context.Context, tx Tx, schedule *Schedule, run *Run, job Job, summary Summary) error {
	run.Summary = &summary
	if summary.NeedsConfirmation && !run.DryRun {
		return end(ctx, tx, run, NeedsConfirmation)
	}
	// A pass under settings that have since changed says nothing of what the new ones take in.
	if !summary.Incremental && !run.DryRun && job.collectsSameAs(schedule.Settings) {
		schedule.LastFullAt = run.StartedAt
		if err := tx.SaveSchedule(ctx, schedule); err != nil {
			return err
		}
	}
	return end(ctx, tx, run, Succeeded)
}

// fail ends a run whose attempt failed, or queues its next attempt.
func (s *Service) fail(ctx context.Context, tx Tx, tenant catalog.Tenant, schedule *Schedule, run *Run, cause error) error {
	if run.CancelRequested {
		return end(ctx, tx, run, Cancelled)
	}
	message := storableText(cause.Error())
	run.Failures = append(run.Failures, Failure{Attempt: run.Attempts, At: tx.Now(), Message: message})
	s.log.WarnContext(ctx, "a scheduled pass failed",
		"tenant", tenant, "source", schedule.Source, "schedule", schedule.Name, "attempt", run.Attempts, "error", message)
	if len(run.Failures) > schedule.Retries {
		return end(ctx, tx, run, Failed)
	}
	run.RetryAt = new(tx.Now().Add(schedule.backOff(len(run.Failures))))
	return enqueue(ctx, tx, tenant, run, *run.RetryAt)
}

func enqueue(ctx context.Context, tx Tx, tenant catalog.Tenant, run *Run, at time.Time) error {
	run.State, run.LeaseUntil = Queued, nil
	if err := tx.SaveRun(ctx, run); err != nil {
		return err
	}
	return tx.Enqueue(ctx, Ticket{Tenant: tenant, Run: run.ID, Attempt: run.Attempts + 1}, at)
}

func end(ctx context.Context, tx Tx, run *Run, state State) error {
	run.State, run.EndedAt, run.RetryAt, run.LeaseUntil = state, new(tx.Now()), nil, nil
	return tx.SaveRun(ctx, run)
}

// openRun returns a run with its schedule, or neither.
func openRun(ctx context.Context, tx Tx, id catalog.ScheduleRunID) (*Run, *Schedule, error) {
	run, err := tx.Run(ctx, id)
	if run == nil || err != nil {
		return nil, nil, err
	}
	schedule, err := tx.Schedule(ctx, run.ScheduleID)
	return run, schedule, err
}
