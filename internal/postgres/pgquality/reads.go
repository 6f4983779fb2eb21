package pgquality

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// endOfTime comes before the first item of a list that starts with the newest.
var endOfTime = time.Date(100_000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Rules returns rules by id, removed ones too.
func (s *Store) Rules(ctx context.Context, tenant catalog.Tenant, ids []catalog.QualityRuleID) (map[catalog.QualityRuleID]quality.Rule, error) {
	rows, err := s.db.Queries().QualityRulesGet(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.QualityRulesGetRow) (catalog.QualityRuleID, quality.Rule) {
		return row.QualityRule.ID, ruleOf(row.QualityRule, row.DatasetID)
	}), postgres.Error(err)
}

// DatasetRules returns those that each dataset has, by name.
func (s *Store) DatasetRules(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]quality.Rule, error) {
	rows, err := s.db.Queries().QualityRulesOfDatasets(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.QualityRulesOfDatasetsRow) (catalog.DatasetID, quality.Rule) {
		return row.DatasetID, ruleOf(row.QualityRule, row.DatasetID)
	}), postgres.Error(err)
}

func ruleOf(r dbsqlc.QualityRule, dataset catalog.DatasetID) quality.Rule {
	return quality.Rule{
		ID: r.ID, Dataset: dataset, Origin: quality.Origin(r.Origin), Name: r.Name, Kind: quality.Kind(r.Kind),
		Dimension: quality.Dimension(r.Dimension), Severity: quality.Severity(r.Severity), Columns: r.Columns, Summary: r.Summary,
		Enabled: r.Enabled, Spec: r.Spec, SetBy: r.SetBy, SetAt: r.SetAt, RemovedAt: r.RemovedAt,
	}
}

// RulePage returns the rules that pass a filter and follow a position.
func (s *Store) RulePage(ctx context.Context, tenant catalog.Tenant, f quality.RuleFilter, after quality.RulePosition, limit int) ([]quality.RulePosition, error) {
	rows, err := s.db.Queries().QualityRulePage(ctx, dbsqlc.QualityRulePageParams{
		Tenant: tenant, Datasets: lo.CoalesceSliceOrEmpty(f.Datasets), Sources: lo.CoalesceSliceOrEmpty(f.Sources), Owners: lo.CoalesceSliceOrEmpty(f.Owners),
		Dimensions: texts(f.Dimensions), Verdicts: texts(f.Verdicts),
		AfterDataset: after.Dataset, AfterName: after.Name, AfterID: after.ID, RowLimit: int32(limit),
	})
	return lo.Map(rows, func(row dbsqlc.QualityRulePageRow, _ int) quality.RulePosition {
		return quality.RulePosition{Dataset: row.Dataset, Name: row.Name, ID: row.ID}
	}), postgres.Error(err)
}

// RuleCount returns how many rules pass a filter.
func (s *Store) RuleCount(ctx context.Context, tenant catalog.Tenant, f quality.RuleFilter) (int, error) {
	count, err := s.db.Queries().QualityRuleCount(ctx, dbsqlc.QualityRuleCountParams{
		Tenant: tenant, Datasets: lo.CoalesceSliceOrEmpty(f.Datasets), Sources: lo.CoalesceSliceOrEmpty(f.Sources), Owners: lo.CoalesceSliceOrEmpty(f.Owners),
		Dimensions: texts(f.Dimensions), Verdicts: texts(f.Verdicts),
	})
	return int(count), postgres.Error(err)
}

// ResultPages returns up to limit results of each rule, the newest first.
func (s *Store) ResultPages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.QualityRuleID, after *quality.ResultPosition, limit int,
) (map[catalog.QualityRuleID][]quality.Result, error) {
	from := lo.FromPtrOr(after, quality.ResultPosition{At: endOfTime})
	rows, err := s.db.Queries().QualityResultPages(ctx, dbsqlc.QualityResultPagesParams{
		Tenant: tenant, Ids: ids, AfterAt: from.At, AfterVerdict: string(from.Verdict), RowLimit: int32(limit),
	})
	return lo.GroupByMap(rows, func(r dbsqlc.QualityResult) (catalog.QualityRuleID, quality.Result) {
		return r.RuleID, quality.Result{
			Rule: r.RuleID, At: r.At, Verdict: quality.Verdict(r.Verdict), Checked: r.Checked, Failing: r.Failing, Partition: r.Partition, Message: r.Message,
		}
	}), postgres.Error(err)
}

// ResultCounts returns how many results of each rule are kept.
func (s *Store) ResultCounts(ctx context.Context, tenant catalog.Tenant, ids []catalog.QualityRuleID) (map[catalog.QualityRuleID]int, error) {
	rows, err := s.db.Queries().QualityResultCounts(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.QualityResultCountsRow) (catalog.QualityRuleID, int) {
		return row.RuleID, int(row.Count)
	}), postgres.Error(err)
}

func texts[T ~string](values []T) []string {
	return lo.Map(values, func(value T, _ int) string { return string(value) })
}
