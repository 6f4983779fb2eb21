package pgquality

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
)

// uncounted stands for null in an array of counts.
const uncounted = -1

// Record implements results.Store.
func (s *Store) Record(ctx context.Context, tenant catalog.Tenant, all []quality.Result) error {
	return s.write(ctx, tenant, func(q *dbsqlc.Queries) error { return record(ctx, q, tenant, all) })
}

func record(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, all []quality.Result) error {
	rows := dbsqlc.QualityResultsInsertParams{Tenant: tenant, CountedFrom: time.Now().AddDate(0, 0, -results.ResultDays)}
	for _, r := range all {
		rows.RuleIds, rows.Ats, rows.Verdicts = append(rows.RuleIds, r.Rule), append(rows.Ats, r.At), append(rows.Verdicts, string(r.Verdict))
		rows.Checked, rows.Failing = append(rows.Checked, lo.FromPtrOr(r.Checked, uncounted)), append(rows.Failing, lo.FromPtrOr(r.Failing, uncounted))
		rows.Partitions, rows.Messages = append(rows.Partitions, r.Partition), append(rows.Messages, r.Message)
	}
	if err := q.QualityResultsInsert(ctx, rows); err != nil {
		return err
	}
	rules := lo.Uniq(rows.RuleIds)
	if err := q.QualityRulesJudge(ctx, tenant, rules); err != nil {
		return err
	}
	return Settle(ctx, q, tenant, rules)
}

// Report implements results.Store.
func (s *Store) Report(ctx context.Context, tenant catalog.Tenant, reports []results.Reported) error {
	return s.write(ctx, tenant, func(q *dbsqlc.Queries) error {
		ids, err := identify(ctx, q, tenant, reports)
		if err != nil {
			return err
		}
		latest, all := map[catalog.QualityRuleID]results.Reported{}, make([]quality.Result, len(reports))
		for i, r := range reports {
			all[i] = r.Result
			all[i].Rule = ids[i]
			if r.Result.At.After(latest[ids[i]].Result.At) {
				latest[ids[i]] = r
			}
		}
		if err := describe(ctx, q, tenant, latest); err != nil {
			return err
		}
		return record(ctx, q, tenant, all)
	})
}

// identify returns the id of each report's rule: that of the one that its dataset has under any name, or else a new one.
func identify(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, reports []results.Reported) ([]catalog.QualityRuleID, error) {
	type key struct {
		dataset      catalog.DatasetID
		origin, name string
	}
	rows, err := q.QualityReportedRulesFind(ctx, tenant, lo.UniqMap(reports, func(r results.Reported, _ int) catalog.NameID {
		return catalog.NameID(r.Rule.Dataset)
	}))
	if err != nil {
		return nil, err
	}
	datasets, known := map[catalog.NameID]catalog.DatasetID{}, map[key]catalog.QualityRuleID{}
	for _, row := range rows {
		if datasets[row.NameID] = row.DatasetID; row.RuleID != nil {
			known[key{row.DatasetID, *row.Origin, strings.ToLower(*row.Name)}] = *row.RuleID
		}
	}
	return lo.MapErr(reports, func(r results.Reported, _ int) (catalog.QualityRuleID, error) {
		dataset, found := datasets[catalog.NameID(r.Rule.Dataset)]
		if !found {
			return catalog.QualityRuleID{}, catalog.NotFound("there is no dataset %s", r.Rule.Dataset)
		}
		k := key{dataset, string(r.Rule.Origin), strings.ToLower(r.Rule.Name)}
		if !lo.HasKey(known, k) {
			known[k] = catalog.NewQualityRuleID(tenant, r.Rule.Dataset, k.origin, k.name)
		}
		return known[k], nil
	})
}

func describe(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, latest map[catalog.QualityRuleID]results.Reported) error {
	rows := dbsqlc.QualityReportedRulesUpsertParams{Tenant: tenant}
	for id, report := range latest {
		r := report.Rule
		columns, err := json.Marshal(orEmpty(r.Columns))
		if err != nil {
			return err
		}
		rows.Ids, rows.NameIds = append(rows.Ids, id), append(rows.NameIds, catalog.NameID(r.Dataset))
		rows.Origins, rows.Names, rows.Kinds = append(rows.Origins, string(r.Origin)), append(rows.Names, r.Name), append(rows.Kinds, string(r.Kind))
		rows.Dimensions, rows.Severities = append(rows.Dimensions, string(r.Dimension)), append(rows.Severities, string(r.Severity))
		rows.Columns, rows.Summaries, rows.SetAts = append(rows.Columns, columns), append(rows.Summaries, r.Summary), append(rows.SetAts, report.Result.At)
	}
	return q.QualityReportedRulesUpsert(ctx, rows)
}

// Prune implements results.Store.
func (s *Store) Prune(ctx context.Context, resultsBefore, countsBefore time.Time) error {
	q := s.db.Queries()
	err := q.QualityResultsPrune(ctx, resultsBefore)
	if err == nil {
		err = q.QualityDaysPrune(ctx, countsBefore)
	}
	if err == nil {
		err = q.IncidentsPrune(ctx, countsBefore)
	}
	return postgres.Error(err)
}
