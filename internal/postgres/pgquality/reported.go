package pgquality

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
)

// ruleKey identifies another tool's rule.
type ruleKey struct {
	dataset catalog.DatasetID
	origin  quality.Origin
	name    string
}

func newRuleKey(dataset catalog.DatasetID, origin quality.Origin, name string) ruleKey {
	return ruleKey{dataset, origin, strings.ToLower(name)}
}

// reportedRules are those that some datasets have from other tools.
type reportedRules struct {
	datasets map[catalog.DatasetID]catalog.DatasetID // The current id of each that was asked for.
	// ids has several for a key where two datasets had the same test, and then became aliases. Removed rules come last.
	ids map[ruleKey][]catalog.QualityRuleID
}

func findReported(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, datasets []catalog.DatasetID) (reportedRules, error) {
	rows, err := q.QualityReportedRulesFind(ctx, tenant, catalog.ConvertIDs[catalog.NameID](lo.Uniq(datasets)))
	found := reportedRules{map[catalog.DatasetID]catalog.DatasetID{}, map[ruleKey][]catalog.QualityRuleID{}}
	for _, row := range rows {
		if found.datasets[catalog.DatasetID(row.NameID)] = row.DatasetID; row.RuleID != nil {
			key := newRuleKey(row.DatasetID, quality.Origin(*row.Origin), *row.Name)
			found.ids[key] = lo.Uniq(append(found.ids[key], *row.RuleID))
		}
	}
	return found, err
}

// Report implements results.Store.
func (s *Store) Report(ctx context.Context, tenant catalog.Tenant, reports []results.Reported) error {
	return s.write(ctx, tenant, func(q *dbsqlc.Queries) error {
		known, err := findReported(ctx, q, tenant, lo.Map(reports, func(r results.Reported, _ int) catalog.DatasetID { return r.Rule.Dataset }))
		if err != nil {
			return err
		}
		describing, twins, all := map[catalog.QualityRuleID]results.Reported{}, map[catalog.QualityRuleID]time.Time{}, make([]quality.Result, len(reports))
		for i, r := range reports {
			ids, err := known.identify(tenant, r.Rule)
			if err != nil {
				return err
			}
			all[i] = r.Result
			all[i].Rule = ids[0]
			if best, found := describing[ids[0]]; !found || r.Outranks(best) {
				describing[ids[0]] = r
			}
			for _, twin := range ids[1:] { // It would get no result again, and so never pass.
				if r.Result.Verdict != quality.Error {
					twins[twin] = lo.Latest(twins[twin], r.Result.At)
				}
			}
		}
		if err := describe(ctx, q, tenant, describing); err != nil {
			return err
		}
		if err := record(ctx, q, tenant, all); err != nil {
			return err
		}
		_, err = removeReported(ctx, q, tenant, twins)
		return err
	})
}

// identify returns the ids that a rule has under any name of its dataset, or else a new one.
func (known reportedRules) identify(tenant catalog.Tenant, r quality.Rule) ([]catalog.QualityRuleID, error) {
	dataset, found := known.datasets[r.Dataset]
	if !found {
		return nil, catalog.NotFound("there is no dataset %s", r.Dataset)
	}
	key := newRuleKey(dataset, r.Origin, r.Name)
	if len(known.ids[key]) == 0 {
		known.ids[key] = []catalog.QualityRuleID{catalog.NewQualityRuleID(tenant, r.Dataset, string(key.origin), key.name)}
	}
	return known.ids[key], nil
}

func describe(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, reports map[catalog.QualityRuleID]results.Reported) error {
	rows := dbsqlc.QualityReportedRulesUpsertParams{Tenant: tenant}
	for id, report := range reports {
		r := report.Rule
		columns, err := json.Marshal(lo.CoalesceSliceOrEmpty(r.Columns))
		if err != nil {
			return err
		}
		rows.Ids, rows.NameIds = append(rows.Ids, id), append(rows.NameIds, catalog.NameID(r.Dataset))
		rows.Origins, rows.Names, rows.Kinds = append(rows.Origins, string(r.Origin)), append(rows.Names, r.Name), append(rows.Kinds, string(r.Kind))
		rows.Dimensions, rows.Severities = append(rows.Dimensions, string(r.Dimension)), append(rows.Severities, string(r.Severity))
		rows.Columns, rows.Summaries = append(rows.Columns, columns), append(rows.Summaries, r.Summary)
		rows.SetAts, rows.Verdicts = append(rows.SetAts, report.Result.At), append(rows.Verdicts, string(report.Result.Verdict))
	}
	return q.QualityReportedRulesUpsert(ctx, rows)
}

// Trim implements results.Store. Suites of one dataset add up, and count as of the earliest.
func (s *Store) Trim(ctx context.Context, tenant catalog.Tenant, suites []results.Suite) (removed int, err error) {
	listed, times := map[ruleKey]bool{}, map[ruleKey]time.Time{}
	for _, suite := range suites {
		whole := newRuleKey(suite.Dataset, suite.Origin, "")
		times[whole] = lo.Earliest(lo.ValueOr(times, whole, suite.At), suite.At)
		for _, name := range suite.Rules {
			listed[newRuleKey(suite.Dataset, suite.Origin, name)] = true
		}
	}
	err = s.write(ctx, tenant, func(q *dbsqlc.Queries) error {
		known, err := findReported(ctx, q, tenant, lo.Map(suites, func(s results.Suite, _ int) catalog.DatasetID { return s.Dataset }))
		if err != nil {
			return err
		}
		unlisted := map[catalog.QualityRuleID]time.Time{}
		for key, ids := range known.ids {
			if at, covered := times[newRuleKey(key.dataset, key.origin, "")]; covered && !listed[key] {
				for _, id := range ids {
					unlisted[id] = at
				}
			}
		}
		removed, err = removeReported(ctx, q, tenant, unlisted)
		return err
	})
	return removed, err
}

// removeReported removes each rule unless it has a result from after its time, and returns how many.
func removeReported(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, rules map[catalog.QualityRuleID]time.Time) (int, error) {
	if len(rules) == 0 {
		return 0, nil
	}
	ids := lo.Keys(rules)
	removed, err := q.QualityReportedRulesRemove(ctx, tenant, ids, lo.Map(ids, func(id catalog.QualityRuleID, _ int) time.Time { return rules[id] }))
	if err != nil || len(removed) == 0 {
		return 0, err
	}
	return len(removed), Settle(ctx, q, tenant, removed)
}
