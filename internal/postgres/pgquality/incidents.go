package pgquality

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
)

// AnyOpen implements incident.Store.
func (s *Store) AnyOpen(ctx context.Context, tenant catalog.Tenant) (bool, error) {
	open, err := s.db.Queries().IncidentAnyOpen(ctx, tenant)
	return open, postgres.Error(err)
}

// OpenOn implements incident.Store.
func (s *Store) OpenOn(ctx context.Context, tenant catalog.Tenant, datasets []catalog.DatasetID) ([]incident.Incident, error) {
	ids, err := s.db.Queries().IncidentsOpenOn(ctx, tenant, datasets)
	if len(ids) == 0 {
		return nil, postgres.Error(err)
	}
	found, err := s.Incidents(ctx, tenant, ids)
	return lo.Filter(lo.Values(found), func(i incident.Incident, _ int) bool { return i.ClosedAt == nil }), err
}

// Incidents returns incidents by id.
func (s *Store) Incidents(ctx context.Context, tenant catalog.Tenant, ids []catalog.IncidentID) (map[catalog.IncidentID]incident.Incident, error) {
	rows, err := s.db.Queries().IncidentsGet(ctx, tenant, ids)
	found := map[catalog.IncidentID]incident.Incident{}
	for _, row := range rows {
		i := incident.Incident{ID: row.ID, Dataset: row.DatasetID, OpenedAt: row.OpenedAt, ClosedAt: row.ClosedAt}
		if row.AcknowledgedAt != nil {
			i.Acknowledgement = &incident.Acknowledgement{Author: row.AcknowledgedBy, Note: row.Note, SetAt: *row.AcknowledgedAt}
		}
		i.Failures = found[row.ID].Failures
		i.Failures = append(i.Failures, incident.Failure{
			Rule: row.RuleID, Kind: quality.Kind(row.Kind), Columns: row.Columns, Since: row.Since, EndedAt: row.EndedAt, Passed: row.Passed,
		})
		found[row.ID] = i
	}
	return found, postgres.Error(err)
}

// IncidentPage returns the incidents that pass a filter and follow a position.
func (s *Store) IncidentPage(ctx context.Context, tenant catalog.Tenant, f incident.Filter, after *incident.Position, limit int) ([]incident.Position, error) {
	from := lo.FromPtrOr(after, incident.Position{OpenedAt: endOfTime})
	rows, err := s.db.Queries().IncidentPage(ctx, dbsqlc.IncidentPageParams{
		Tenant: tenant, Datasets: lo.CoalesceSliceOrEmpty(f.Datasets), Sources: lo.CoalesceSliceOrEmpty(f.Sources), Owners: lo.CoalesceSliceOrEmpty(f.Owners), Open: f.Open,
		AfterAt: from.OpenedAt, AfterID: from.ID, RowLimit: int32(limit),
	})
	return lo.Map(rows, func(row dbsqlc.IncidentPageRow, _ int) incident.Position {
		return incident.Position{OpenedAt: row.OpenedAt, ID: row.ID}
	}), postgres.Error(err)
}

// IncidentCount returns how many incidents pass a filter.
func (s *Store) IncidentCount(ctx context.Context, tenant catalog.Tenant, f incident.Filter) (int, error) {
	totals, err := s.db.Queries().IncidentTotals(ctx, dbsqlc.IncidentTotalsParams{
		Tenant: tenant, Datasets: lo.CoalesceSliceOrEmpty(f.Datasets), Sources: lo.CoalesceSliceOrEmpty(f.Sources), Owners: lo.CoalesceSliceOrEmpty(f.Owners),
	})
	count := totals.Open + totals.Closed
	if f.Open != nil {
		count = lo.Ternary(*f.Open, totals.Open, totals.Closed)
	}
	return int(count), postgres.Error(err)
}

// FollowDatasets implements results.Store.
func (s *Store) FollowDatasets(ctx context.Context) error {
	rows, err := s.db.Queries().QualityRulesUnsettled(ctx)
	if err != nil {
		return postgres.Error(err)
	}
	byTenant := lo.GroupByMap(rows, func(row dbsqlc.QualityRulesUnsettledRow) (catalog.Tenant, catalog.QualityRuleID) {
		return row.Tenant, row.ID
	})
	for tenant, rules := range byTenant {
		err = errors.Join(err, s.write(ctx, tenant, func(q *dbsqlc.Queries) error { return Settle(ctx, q, tenant, rules) }))
	}
	return err
}

// Acknowledge implements incident.Store.
func (s *Store) Acknowledge(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, a incident.Acknowledgement) (ids []catalog.IncidentID, err error) {
	err = s.write(ctx, tenant, func(q *dbsqlc.Queries) error {
		if ids, err = q.IncidentsAcknowledge(ctx, a.Author, a.Note, tenant, catalog.NameID(dataset)); err == nil && len(ids) == 0 {
			return catalog.NotFound("the dataset has no open incident")
		}
		return err
	})
	return ids, err
}
