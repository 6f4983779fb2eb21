package pgmaturity

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// ClaimRound implements maturity.HistoryStore.
func (s *Store) ClaimRound(ctx context.Context, before time.Time) (catalog.Tenant, error) {
	tenants, err := s.queries.MaturityRoundClaim(ctx, before)
	return lo.FirstOrEmpty(tenants), postgres.Error(err)
}

// SaveDays implements maturity.HistoryStore.
func (s *Store) SaveDays(ctx context.Context, tenant catalog.Tenant, framework string, days map[catalog.OwnerID]maturity.Day) error {
	rows := dbsqlc.MaturityDaysSaveParams{Tenant: tenant, Framework: framework}
	for team, day := range days {
		rows.Day, rows.TeamIds, rows.Levels = day.Day, append(rows.TeamIds, team), append(rows.Levels, int64(day.Level))
		rows.Scores, rows.MeasuredScores = append(rows.Scores, day.Score), append(rows.MeasuredScores, day.MeasuredScore)
	}
	return postgres.Error(s.queries.MaturityDaysSave(ctx, rows))
}

// PruneDays implements maturity.HistoryStore.
func (s *Store) PruneDays(ctx context.Context, tenant catalog.Tenant, before time.Time) error {
	return postgres.DeleteInBatches(func(limit int64) (int64, error) { return s.queries.MaturityDaysPrune(ctx, tenant, before, limit) })
}

// Days returns each team's days from one on, the oldest first.
func (s *Store) Days(ctx context.Context, tenant catalog.Tenant, framework string, teams []catalog.OwnerID, since time.Time) (map[catalog.OwnerID][]maturity.Day, error) {
	rows, err := s.queries.MaturityDaysShow(ctx, tenant, teams, framework, since)
	return lo.GroupByMap(rows, func(row dbsqlc.MaturityDaysShowRow) (catalog.OwnerID, maturity.Day) {
		return row.TeamID, maturity.Day{Day: row.Day, Level: int(row.Level), Score: row.Score, MeasuredScore: row.MeasuredScore}
	}), postgres.Error(err)
}
