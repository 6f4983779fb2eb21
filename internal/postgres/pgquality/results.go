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

// rulesPerPrune is how many rules lose their old results in one transaction.
const rulesPerPrune = 200

// Prune implements results.Store.
func (s *Store) Prune(ctx context.Context, resultsBefore, countsBefore time.Time) error {
	q := s.db.Queries()
	page := dbsqlc.QualityHistoryPruneParams{RowLimit: rulesPerPrune, ResultsBefore: resultsBefore, DaysBefore: countsBefore}
	for {
		last, err := q.QualityHistoryPrune(ctx, page)
		if errors.Is(err, pgx.ErrNoRows) {
			break
		} else if err != nil {
			return postgres.Error(err)
		}
		page.AfterTenant, page.AfterID = last.Tenant, last.ID
	}
	return postgres.DeleteInBatches(func(limit int64) (int64, error) { return q.IncidentsPrune(ctx, countsBefore, limit) })
}
