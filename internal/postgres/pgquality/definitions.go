package pgquality

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/schedule"
)

// Define implements rules.DefinitionStore.
func (s *Store) Define(ctx context.Context, tenant catalog.Tenant, changes []rules.Change) error {
	var defined []dbsqlc.QualityRuleDefineParams
	var triggers []dbsqlc.QualityTriggersSetParams
	var removed, touched []catalog.QualityRuleID
	for _, change := range changes {
		switch r, t := change.Rule, change.Triggers; change.Kind {
		case rules.TriggersChanged:
			triggers = append(triggers, dbsqlc.QualityTriggersSetParams{
				Tenant: tenant, DatasetID: r.Dataset, NameID: catalog.NameID(r.Dataset), Cron: t.Cron, TimeZone: t.TimeZone, AfterWrites: t.AfterWrites, NextAt: t.NextAt,
			})
		case rules.Removed:
			removed, touched = append(removed, r.ID), append(touched, r.ID)
		default:
			touched, defined = append(touched, r.ID), append(defined, dbsqlc.QualityRuleDefineParams{
				Tenant: tenant, ID: r.ID, NameID: catalog.NameID(r.Dataset), Name: r.Name, Kind: string(r.Kind), Dimension: string(r.Dimension),
				Severity: string(r.Severity), Columns: lo.CoalesceSliceOrEmpty(r.Columns), Summary: r.Summary, Enabled: r.Enabled, Spec: r.Spec, SetBy: r.SetBy, SetAt: r.SetAt,
			})
		}
	}
	return s.write(ctx, tenant, func(q *dbsqlc.Queries) error {
		if err := q.QualityRuleDefine(ctx, defined).Close(); err != nil {
			return err
		}
		if err := q.QualityTriggersSet(ctx, triggers).Close(); err != nil {
			return err
		}
		if err := q.QualityRulesRemove(ctx, tenant, removed); err != nil {
			return err
		}
		return Settle(ctx, q, tenant, touched)
	})
}

// Triggers returns those of each dataset that has ever had any.
func (s *Store) Triggers(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]rules.Triggers, error) {
	rows, err := s.db.Queries().QualityTriggersGet(ctx, tenant, ids)
	return lo.Associate(rows, func(r dbsqlc.QualityTriggersGetRow) (catalog.DatasetID, rules.Triggers) {
		return r.DatasetID, rules.Triggers{Calendar: schedule.Calendar{Cron: r.Cron, TimeZone: r.TimeZone}, AfterWrites: r.AfterWrites, NextAt: r.NextAt}
	}), postgres.Error(err)
}

// RowCounts implements rules.RunStore.
func (s *Store) RowCounts(ctx context.Context, tenant catalog.Tenant, ids []catalog.QualityRuleID, limit int) (map[catalog.QualityRuleID][]int64, error) {
	rows, err := s.db.Queries().QualityRowCounts(ctx, int32(limit), tenant, ids)
	return lo.GroupByMap(rows, func(r dbsqlc.QualityRowCountsRow) (catalog.QualityRuleID, int64) { return r.ID, r.Checked }), postgres.Error(err)
}

// Profiles returns the latest of each dataset that has one.
func (s *Store) Profiles(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]rules.Profile, error) {
	rows, err := s.db.Queries().QualityProfilesGet(ctx, tenant, ids)
	return lo.Associate(rows, func(r dbsqlc.QualityProfilesGetRow) (catalog.DatasetID, rules.Profile) {
		return r.DatasetID, rules.Profile{Profile: r.Profile, At: r.At}
	}), postgres.Error(err)
}

// ReviseProfiles implements rules.RunStore.
func (s *Store) ReviseProfiles(ctx context.Context, revise func(catalog.Tenant, catalog.DatasetID, *scan.Profile) (bool, error)) error {
	q := s.db.Queries()
	for last := (dbsqlc.QualityProfilePageRow{}); ; {
		page, err := q.QualityProfilePage(ctx, string(last.Tenant), last.NameID)
		if err != nil || len(page) == 0 {
			return postgres.Error(err)
		}
		for _, last = range page {
			changed, err := revise(last.Tenant, last.DatasetID, &last.Profile)
			if changed && err == nil {
				err = postgres.Error(q.QualityProfileRevise(ctx, last.Profile, last.Tenant, last.NameID, last.At))
			}
			if err != nil {
				return err
			}
		}
	}
}
