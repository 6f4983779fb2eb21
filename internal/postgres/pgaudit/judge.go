package pgaudit

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/alert"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Unjudged implements alert.Store.
func (s *Store) Unjudged(ctx context.Context) ([]catalog.Tenant, error) {
	tenants, err := s.db.Queries().WatchesBehind(ctx)
	return tenants, postgres.Error(err)
}

// Judge implements alert.Store.
func (s *Store) Judge(ctx context.Context, tenant catalog.Tenant, fn func(alert.Tx) error) error {
	return s.keepBooks(ctx, func(q *dbsqlc.Queries) error {
		judged, err := q.WatchLock(ctx, tenant)
		if err != nil {
			return err
		}
		return fn(judging{q, tenant, judged})
	})
}

// judging implements alert.Tx.
type judging struct {
	q      *dbsqlc.Queries
	tenant catalog.Tenant
	judged int64
}

func (j judging) NextReads(ctx context.Context, limit int) (reads []alert.Read, through int64, more bool, err error) {
	chains, err := j.q.AuditChainShow(ctx, j.tenant)
	if err != nil {
		return nil, 0, false, err
	}
	head := lo.FirstOrEmpty(chains).HeadSequence
	through = min(head, j.judged+int64(limit))
	rows, err := j.q.WatchReads(ctx, j.tenant, j.judged, through)
	return lo.Map(rows, func(row dbsqlc.WatchReadsRow, _ int) alert.Read {
		return alert.Read{
			Subject: alert.Subject{Dataset: row.DatasetID, Account: row.Actor}, Sequence: row.Sequence, Count: row.Count,
			At: row.At, LastAt: row.LastAt, RecordedAt: row.RecordedAt, Columns: row.Columns, MoreColumns: row.MoreColumns,
		}
	}), through, through < head, err
}

func (j judging) LabelsPending(ctx context.Context) (bool, error) {
	return j.q.WatchLabelsPending(ctx, j.tenant)
}

func (j judging) Sensitivity(ctx context.Context, datasets []catalog.DatasetID) (map[catalog.DatasetID]alert.Sensitivity, error) {
	rows, err := j.q.WatchSensitivity(ctx, j.tenant, datasets, words(alert.SensitiveLevels()))
	all := map[catalog.DatasetID]alert.Sensitivity{}
	for _, row := range rows {
		if all[row.DatasetID] == nil {
			all[row.DatasetID] = alert.Sensitivity{}
		}
		all[row.DatasetID][row.ColumnKey] = all[row.DatasetID][row.ColumnKey].Max(governance.Level(row.Level))
	}
	return all, err
}

func (j judging) Approvals(ctx context.Context, datasets []catalog.DatasetID) (map[alert.Subject][]alert.Approval, error) {
	rows, err := j.q.WatchApprovals(ctx, j.tenant, datasets)
	return lo.GroupByMap(rows, func(row dbsqlc.WatchApprovalsRow) (alert.Subject, alert.Approval) {
		return alert.Subject{Dataset: row.DatasetID, Account: row.Account}, alert.Approval{Columns: row.Columns, From: row.ValidFrom, Until: row.ValidUntil}
	}), err
}

func (j judging) Expected(ctx context.Context, subjects []alert.Subject) ([]alert.Subject, error) {
	datasets, accounts := lo.UnzipBy2(subjects, func(s alert.Subject) (catalog.DatasetID, string) { return s.Dataset, s.Account })
	rows, err := j.q.WatchExpected(ctx, datasets, accounts, j.tenant)
	return lo.Map(rows, func(row dbsqlc.WatchExpectedRow, _ int) alert.Subject {
		return alert.Subject{Dataset: row.ID, Account: row.Account}
	}), err
}

func (j judging) Volumes(ctx context.Context, days []alert.SubjectDay) (map[alert.SubjectDay]alert.Volume, error) {
	params := dbsqlc.WatchVolumesParams{Tenant: j.tenant, Baseline: alert.Baseline.Seconds(), History: alert.MinHistory.Seconds()}
	params.Datasets, params.Accounts, params.Days = lo.UnzipBy3(days, func(d alert.SubjectDay) (catalog.DatasetID, string, time.Time) {
		return d.Dataset, d.Account, time.Unix(d.Day, 0)
	})
	rows, err := j.q.WatchVolumes(ctx, params)
	return lo.Associate(rows, func(row dbsqlc.WatchVolumesRow) (alert.SubjectDay, alert.Volume) {
		subject := alert.Subject{Dataset: row.DatasetID, Account: row.Account}
		return alert.SubjectDay{Subject: subject, Day: row.Day.Unix()}, alert.Volume{Reads: row.Reads, Usual: row.Usual}
	}), err
}

func (j judging) LockAlerts(ctx context.Context, ids []catalog.AlertID, datasets []catalog.DatasetID) ([]alert.Alert, error) {
	rows, err := j.q.AlertsLock(ctx, j.tenant, ids, datasets)
	return lo.Map(rows, toAlert), err
}

func (j judging) Save(ctx context.Context, alerts []alert.Alert, events []audit.Event, through int64) error {
	err := postgres.ExecEach(ctx, j.q.AlertsSave, lo.Map(alerts, func(a alert.Alert, _ int) dbsqlc.AlertsSaveParams {
		return dbsqlc.AlertsSaveParams{
			Tenant: j.tenant, ID: a.ID, Kind: string(a.Kind), DatasetID: a.Dataset, Account: a.Account, Level: string(a.Level),
			Columns: lo.CoalesceSliceOrEmpty(a.Columns), Certain: a.Certain, Reads: a.Reads, Usual: a.Usual, FirstAt: a.FirstAt, LastAt: a.LastAt, RaisedAt: a.RaisedAt,
		}
	}))
	if err != nil {
		return err
	}
	if err := postgres.Audit(ctx, j.q, j.tenant, events...); err != nil {
		return err
	}
	return j.q.WatchSave(ctx, through, j.tenant)
}
