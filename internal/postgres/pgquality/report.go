package pgquality

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/qualityreport"
)

// rulesPerRead bounds how many rules' histories are in memory at once.
const rulesPerRead = 2000

// Survey implements qualityreport.Store.
func (s *Store) Survey(
	ctx context.Context, tenant catalog.Tenant, scope quality.Scope, period qualityreport.Period, each func(qualityreport.History),
) (facts qualityreport.Facts, err error) {
	datasets, sources, owners := lo.CoalesceSliceOrEmpty(scope.Datasets), lo.CoalesceSliceOrEmpty(scope.Sources), lo.CoalesceSliceOrEmpty(scope.Owners)
	err = s.db.Snapshot(ctx, func(q *dbsqlc.Queries) error {
		err := eachHistory(ctx, q, dbsqlc.QualityHistoryPageParams{
			Tenant: tenant, Datasets: datasets, Sources: sources, Owners: owners,
			Since: period.From, Until: period.To, StepSeconds: int32(period.Step.Seconds()), RowLimit: rulesPerRead,
		}, each)
		if err != nil {
			return err
		}
		totals, err := q.IncidentTotals(ctx, dbsqlc.IncidentTotalsParams{
			Tenant: tenant, Datasets: datasets, Sources: sources, Owners: owners, Since: period.From, Until: period.To,
		})
		if err != nil {
			return err
		}
		facts.Incidents = qualityreport.Incidents{
			Open: int(totals.Open), Opened: int(totals.OpenedWithin), Closed: int(totals.ClosedWithin), Median: time.Duration(totals.MedianSeconds) * time.Second,
		}
		facts.Unchecked, err = q.QualityUncheckedMostRead(ctx, dbsqlc.QualityUncheckedMostReadParams{
			Tenant: tenant, Datasets: datasets, Sources: sources, Owners: owners, RowLimit: qualityreport.FixesOfAKind,
		})
		return err
	})
	return facts, err
}

func eachHistory(ctx context.Context, q *dbsqlc.Queries, params dbsqlc.QualityHistoryPageParams, each func(qualityreport.History)) error {
	for {
		rows, err := q.QualityHistoryPage(ctx, params)
		for _, row := range rows {
			params.AfterID = row.ID
			each(qualityreport.History{
				Dataset: row.DatasetID, Source: row.SourceID, Teams: row.Teams,
				Dimension: quality.Dimension(row.Dimension), Active: row.Active, Verdict: quality.Verdict(row.Verdict),
				Counts: lo.Map(row.Steps, func(step int32, i int) qualityreport.Count {
					return qualityreport.Count{Step: int(step), Passed: int(row.Passed[i]), Failed: int(row.Failed[i]), Errors: int(row.Errors[i])}
				}),
			})
		}
		if len(rows) < rulesPerRead {
			return err
		}
	}
}
