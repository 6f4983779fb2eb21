package pgquality

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/schedule"
)

// inQueue runs fn while no replica queues or claims a run.
func (s *Store) inQueue(ctx context.Context, tenant catalog.Tenant, fn func(*dbsqlc.Queries) error) error {
	return postgres.Error(s.db.Transact(ctx, tenant, func(tx pgx.Tx) error {
		q := dbsqlc.New(tx)
		if err := q.QualityQueueLock(ctx); err != nil {
			return err
		}
		return fn(q)
	}))
}

// Queue implements rules.RunStore.
func (s *Store) Queue(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID, work rules.Work, by string) (ids []catalog.QualityRunID, err error) {
	names := catalog.ConvertIDs[catalog.NameID](datasets)
	err = s.inQueue(ctx, tenant, func(q *dbsqlc.Queries) error {
		rows, err := q.QualityRunsQueue(ctx, dbsqlc.QualityRunsQueueParams{Tenant: tenant, Names: names, Work: string(work), Cause: string(rules.ByRequest), RequestedBy: by})
		byName := lo.KeyBy(rows, func(row dbsqlc.QualityRunsQueueRow) catalog.NameID { return row.NameID })
		ids = lo.Map(names, func(name catalog.NameID, _ int) catalog.QualityRunID { return byName[name].ID })
		return err
	})
	return ids, err
}

// Claim implements rules.RunStore. While there is nothing to do, it costs one query and takes no lock.
func (s *Store) Claim(ctx context.Context, perSource int, term time.Duration) (lease *rules.Lease, err error) {
	if waiting, err := s.db.Queries().QualityQueueHasWork(ctx); err != nil || !waiting {
		return nil, postgres.Error(err)
	}
	err = s.inQueue(ctx, "", func(q *dbsqlc.Queries) error {
		if err := queueScheduled(ctx, q); err != nil {
			return err
		}
		if err := queueWritten(ctx, q); err != nil {
			return err
		}
		row, err := q.QualityRunClaim(ctx, term.Seconds(), int32(perSource))
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		lease = &rules.Lease{Tenant: row.Tenant, Run: row.ID, Dataset: row.DatasetID, Work: rules.Work(row.Work), Attempt: int(row.Attempts)}
		return err
	})
	return lo.Ternary(err == nil, lease, nil), err
}

// queueScheduled queues one run however many times were missed.
func queueScheduled(ctx context.Context, q *dbsqlc.Queries) error {
	due, err := q.QualityTriggersDue(ctx)
	if err != nil {
		return err
	}
	for _, t := range due {
		next, _ := schedule.Calendar{Cron: t.Cron, TimeZone: t.TimeZone}.Next(t.Now) // One that matches no more days has ended.
		if err := q.QualityTriggerAdvance(ctx, next, t.Tenant, t.NameID); err != nil {
			return err
		}
	}
	return queueTriggered(ctx, q, rules.BySchedule, lo.GroupByMap(due, func(t dbsqlc.QualityTriggersDueRow) (catalog.Tenant, catalog.DatasetID) {
		return t.Tenant, t.DatasetID
	}))
}

func queueWritten(ctx context.Context, q *dbsqlc.Queries) error {
	written, err := q.QualityWritesTake(ctx)
	if err != nil {
		return err
	}
	return queueTriggered(ctx, q, rules.ByWrite, lo.GroupByMap(written, func(w dbsqlc.QualityWritesTakeRow) (catalog.Tenant, catalog.DatasetID) {
		return w.Tenant, w.DatasetID
	}))
}

func queueTriggered(ctx context.Context, q *dbsqlc.Queries, cause rules.Cause, byTenant map[catalog.Tenant][]catalog.DatasetID) error {
	for tenant, datasets := range byTenant {
		datasets, err := q.QualityDatasetsWithRules(ctx, tenant, datasets)
		if err == nil {
			_, err = q.QualityRunsQueue(ctx, dbsqlc.QualityRunsQueueParams{
				Tenant: tenant, Names: catalog.ConvertIDs[catalog.NameID](datasets), Work: string(rules.Checking), Cause: string(cause),
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Renew implements rules.RunStore.
func (s *Store) Renew(ctx context.Context, lease rules.Lease, term time.Duration) (bool, error) {
	renewed, err := s.db.Queries().QualityRunRenew(ctx, term.Seconds(), lease.Tenant, lease.Run, int32(lease.Attempt))
	return renewed > 0, postgres.Error(err)
}

// End implements rules.RunStore.
func (s *Store) End(ctx context.Context, lease rules.Lease, report rules.Report, profile *rules.Profile) (held bool, err error) {
	err = s.write(ctx, lease.Tenant, func(q *dbsqlc.Queries) error {
		ended, err := q.QualityRunEnd(ctx, report, lease.Tenant, lease.Run, int32(lease.Attempt))
		switch held = ended > 0; {
		case err != nil || !held:
			return err
		case profile != nil:
			return q.QualityProfileSet(ctx, lease.Tenant, catalog.NameID(lease.Dataset), profile.At, profile.Profile)
		default:
			return record(ctx, q, lease.Tenant, report.Results)
		}
	})
	return held, err
}

// PruneRuns drops those that ended before a time.
func (s *Store) PruneRuns(ctx context.Context, before time.Time) error {
	return postgres.DeleteInBatches(func(limit int64) (int64, error) { return s.db.Queries().QualityRunsPrune(ctx, before, limit) })
}

// Runs returns runs by id.
func (s *Store) Runs(ctx context.Context, tenant catalog.Tenant, ids []catalog.QualityRunID) (map[catalog.QualityRunID]rules.Run, error) {
	rows, err := s.db.Queries().QualityRunsGet(ctx, tenant, ids)
	return lo.Associate(rows, func(r dbsqlc.QualityRunsGetRow) (catalog.QualityRunID, rules.Run) {
		return r.ID, rules.Run{
			ID: r.ID, Dataset: r.DatasetID, Work: rules.Work(r.Work), Cause: rules.Cause(r.Cause), RequestedBy: r.RequestedBy,
			QueuedAt: r.QueuedAt, StartedAt: r.StartedAt, EndedAt: r.EndedAt, Report: r.Report,
		}
	}), postgres.Error(err)
}

// LatestRuns returns the run that was last queued for each dataset.
func (s *Store) LatestRuns(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, work rules.Work) (map[catalog.DatasetID]catalog.QualityRunID, error) {
	rows, err := s.db.Queries().QualityRunsLatest(ctx, string(work), tenant, ids)
	return lo.Associate(rows, func(r dbsqlc.QualityRunsLatestRow) (catalog.DatasetID, catalog.QualityRunID) {
		return r.DatasetID, r.ID
	}), postgres.Error(err)
}
