// Package pgschedule keeps schedules and their runs in PostgreSQL, and queues attempts in River, in the same transactions.
package pgschedule

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/schedule"
)

// Store implements schedule.Store and loaders.ScheduleStore.
type Store struct {
	db    *postgres.DB
	queue *river.Client[pgx.Tx] // It only inserts.
}

// New returns a store on db.
func New(db *postgres.DB) *Store {
	// Only a malformed configuration fails.
	return &Store{db: db, queue: lo.Must(newRiver(db, &river.Config{}))}
}

// Write implements schedule.Store.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(schedule.Tx) error) error {
	return postgres.Error(s.db.Transact(ctx, tenant, func(open pgx.Tx) error {
		queries := dbsqlc.New(open)
		now, err := queries.SchedulesLock(ctx, tenant)
		if err != nil {
			return err
		}
		return fn(tx{tx: open, queries: queries, queue: s.queue, tenant: tenant, now: now})
	}))
}

// Renew implements schedule.Store.
func (s *Store) Renew(ctx context.Context, ticket schedule.Ticket, lease time.Duration) (bool, error) {
	cancelled, err := s.db.Queries().ScheduleRunRenew(ctx, lease.Seconds(), ticket.Tenant, ticket.Run, int64(ticket.Attempt))
	return len(cancelled) == 1 && !cancelled[0], postgres.Error(err)
}

// Overdue implements schedule.Store.
func (s *Store) Overdue(ctx context.Context) (map[catalog.Tenant][]catalog.ScheduleID, error) {
	rows, err := s.db.Queries().SchedulesOverdue(ctx)
	return lo.GroupByMap(rows, func(row dbsqlc.SchedulesOverdueRow) (catalog.Tenant, catalog.ScheduleID) {
		return row.Tenant, row.ID
	}), postgres.Error(err)
}

// tx implements schedule.Tx.
type tx struct {
	tx      pgx.Tx
	queries *dbsqlc.Queries
	queue   *river.Client[pgx.Tx]
	tenant  catalog.Tenant
	now     time.Time
}

func (t tx) Now() time.Time { return t.now }

func (t tx) Schedule(ctx context.Context, id catalog.ScheduleID) (*schedule.Schedule, error) {
	rows, err := t.queries.SchedulesByID(ctx, t.tenant, []catalog.ScheduleID{id})
	return first(rows, toSchedule), err
}

func (t tx) SaveSchedule(ctx context.Context, s *schedule.Schedule) error {
	return t.queries.ScheduleSave(ctx, dbsqlc.ScheduleSaveParams{
		Tenant: t.tenant, ID: s.ID, SourceID: s.SourceID, Source: s.Source, Name: s.Name, Settings: s.Settings,
		Paused: s.Paused, NextRunAt: s.NextRunAt, LastFullAt: s.LastFullAt, LastNumber: int64(s.LastNumber),
	})
}

func (t tx) DeleteSchedule(ctx context.Context, id catalog.ScheduleID) error {
	return t.queries.ScheduleDelete(ctx, t.tenant, id)
}

func (t tx) Run(ctx context.Context, id catalog.ScheduleRunID) (*schedule.Run, error) {
	rows, err := t.queries.ScheduleRunLock(ctx, t.tenant, id)
	return first(rows, toRun), err
}

func (t tx) ActiveRun(ctx context.Context, id catalog.ScheduleID) (*schedule.Run, error) {
	rows, err := t.queries.ScheduleRunLockActive(ctx, t.tenant, id)
	return first(rows, toRun), err
}

func (t tx) SaveRun(ctx context.Context, r *schedule.Run) error {
	return t.queries.ScheduleRunSave(ctx, dbsqlc.ScheduleRunSaveParams{
		Tenant: t.tenant, ID: r.ID, ScheduleID: r.ScheduleID, Number: int64(r.Number), Trigger: string(r.Trigger), Request: r.Request,
		State: string(r.State), Attempts: int64(r.Attempts), CancelRequested: r.CancelRequested,
		QueuedAt: r.QueuedAt, StartedAt: r.StartedAt, EndedAt: r.EndedAt, RetryAt: r.RetryAt, LeaseUntil: r.LeaseUntil,
		Summary: r.Summary, Failures: r.Failures,
	})
}

func (t tx) ForgetRuns(ctx context.Context, id catalog.ScheduleID, through int) error {
	return t.queries.ScheduleRunsForget(ctx, t.tenant, id, int64(through))
}

func (t tx) IsCollecting(ctx context.Context, source catalog.SourceID) (bool, error) {
	return t.queries.SourceIsBeingCollected(ctx, t.tenant, source)
}

func first[Row, Value any](rows []Row, convert func(Row) Value) *Value {
	if len(rows) == 0 {
		return nil
	}
	return new(convert(rows[0]))
}

func toSchedule(row dbsqlc.Schedule) schedule.Schedule {
	return schedule.Schedule{
		ID: row.ID, SourceID: row.SourceID, Source: row.Source, Name: row.Name, Settings: row.Settings,
		Paused: row.Paused, NextRunAt: row.NextRunAt, LastFullAt: row.LastFullAt, LastNumber: int(row.LastNumber),
	}
}

func toRun(row dbsqlc.ScheduleRun) schedule.Run {
	return schedule.Run{
		ID: row.ID, ScheduleID: row.ScheduleID, Number: int(row.Number), Trigger: schedule.Trigger(row.Trigger), Request: row.Request,
		State: schedule.State(row.State), Attempts: int(row.Attempts), CancelRequested: row.CancelRequested,
		QueuedAt: row.QueuedAt, StartedAt: row.StartedAt, EndedAt: row.EndedAt, RetryAt: row.RetryAt, LeaseUntil: row.LeaseUntil,
		Summary: row.Summary, Failures: row.Failures,
	}
}
