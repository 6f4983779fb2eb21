package pgownership

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// QueuePage returns the first assets with a gap that follow after.
func (s *Store) QueuePage(
	ctx context.Context, tenant catalog.Tenant, filter ownership.QueueFilter, after ownership.QueueItem, limit int,
) ([]ownership.QueueItem, error) {
	var rows []dbsqlc.OwnershipGapsShowPageRow
	f := queueFilter(tenant, filter)
	err := s.db.Snapshot(ctx, inBulk(ctx, func(t tx) (err error) {
		rows, err = t.queries.OwnershipGapsShowPage(ctx, dbsqlc.OwnershipGapsShowPageParams{
			Tenant: tenant, Gaps: f.Gaps, NamePart: f.NamePart, AnySource: f.AnySource, SourceID: f.SourceID,
			AfterName: after.Name, AfterID: after.ID, RowLimit: int64(limit),
		})
		return err
	}))
	return lo.Map(rows, func(row dbsqlc.OwnershipGapsShowPageRow, _ int) ownership.QueueItem {
		return ownership.QueueItem{ID: row.ID, Name: row.Name, Gap: ownership.Gap(row.Gap)}
	}), err
}

// QueueCount returns how many assets have a gap.
func (s *Store) QueueCount(ctx context.Context, tenant catalog.Tenant, filter ownership.QueueFilter) (int, error) {
	var count int64
	err := s.db.Snapshot(ctx, inBulk(ctx, func(t tx) (err error) {
		count, err = t.queries.OwnershipGapsShowCount(ctx, queueFilter(tenant, filter))
		return err
	}))
	return int(count), err
}

func queueFilter(tenant catalog.Tenant, f ownership.QueueFilter) dbsqlc.OwnershipGapsShowCountParams {
	return dbsqlc.OwnershipGapsShowCountParams{
		Tenant: tenant, Gaps: lo.Map(f.Gaps, func(gap ownership.Gap, _ int) string { return string(gap) }), NamePart: f.NamePart,
		AnySource: f.Source == "", SourceID: catalog.NewSourceID(tenant, catalog.NormalizeSource(f.Source)),
	}
}

// AssetPeriods returns all periods of a task, or of the names that a dataset now shows, in no order.
func (r reader) AssetPeriods(ctx context.Context, tenant catalog.Tenant, id catalog.EntityID) ([]ownership.Period, error) {
	names, err := r.queries.DatasetSubjectsShow(ctx, tenant, []catalog.DatasetID{catalog.DatasetID(id)})
	if err != nil {
		return nil, postgres.Error(err)
	}
	rows, err := r.queries.OwnershipPeriodsOfAsset(ctx, tenant, append(catalog.ConvertIDs[catalog.EntityID](names), id), id)
	return lo.Map(rows, toPeriod), postgres.Error(err)
}

// OwnerPeriodPage returns an owner's first periods that follow after. Given a time, only those that cover it.
func (r reader) OwnerPeriodPage(
	ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID, at *time.Time, after *ownership.Period, limit int,
) ([]ownership.Period, error) {
	below := lo.FromPtr(after)
	rows, err := r.queries.OwnershipPeriodsOfOwner(ctx, dbsqlc.OwnershipPeriodsOfOwnerParams{
		Tenant: tenant, OwnerID: id, AnyTime: at == nil, At: lo.FromPtr(at), RowLimit: int64(limit),
		FromStart: after == nil, BelowFrom: below.From, BelowSubject: below.Subject, BelowRole: string(below.Role),
		BelowOrigin: string(below.Origin), BelowUntil: lo.CoalesceOrEmpty(below.Until, noEnd),
	})
	return lo.Map(rows, func(row dbsqlc.OwnershipPeriodsOfOwnerRow, i int) ownership.Period {
		return toPeriod(dbsqlc.OwnershipPeriodsOfAssetRow(row), i)
	}), postgres.Error(err)
}

// OwnerPeriodCount returns how many periods OwnerPeriodPage has in all.
func (r reader) OwnerPeriodCount(ctx context.Context, tenant catalog.Tenant, id catalog.OwnerID, at *time.Time) (int, error) {
	count, err := r.queries.OwnershipPeriodsOfOwnerCount(ctx, tenant, id, at == nil, lo.FromPtr(at))
	return int(count), postgres.Error(err)
}

// noEnd is what the queries give for the end of a period that lasts.
var noEnd = time.Unix(0, 0)

func toPeriod(row dbsqlc.OwnershipPeriodsOfAssetRow, _ int) ownership.Period {
	return ownership.Period{
		Subject: row.SubjectID, OwnerID: row.OwnerID, Role: governance.Role(row.Role), Origin: governance.Origin(row.Origin),
		From: row.HeldFrom, Until: lo.Ternary(row.HeldUntil.Equal(noEnd), time.Time{}, row.HeldUntil), RemovedName: row.RemovedName,
	}
}

// Evidence implements ownership.EvidenceStore.
func (r reader) Evidence(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, since time.Time,
) (map[catalog.DatasetID][]ownership.Evidence, error) {
	tasks, err := r.queries.OwnerEvidenceOfTasks(ctx, tenant, ids)
	if err != nil {
		return nil, postgres.Error(err)
	}
	evidence := lo.GroupByMap(tasks, func(row dbsqlc.OwnerEvidenceOfTasksRow) (catalog.DatasetID, ownership.Evidence) {
		return row.DatasetID, ownership.Evidence{Kind: ownership.OwnsTask, OwnerID: row.OwnerID, TaskID: row.TaskID, Count: 1}
	})
	accounts, err := r.queries.OwnerEvidenceOfUsage(ctx, tenant, ids, since)
	for _, row := range accounts {
		for kind, count := range map[ownership.EvidenceKind]int64{ownership.Writes: row.Writes, ownership.Reads: row.Reads} {
			if count > 0 {
				evidence[row.DatasetID] = append(evidence[row.DatasetID], ownership.Evidence{Kind: kind, Account: row.UserName, Count: count})
			}
		}
	}
	return evidence, postgres.Error(err)
}
