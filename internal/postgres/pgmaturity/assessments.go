package pgmaturity

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Assessments implements maturity.Reader.
func (r reader) Assessments(ctx context.Context, tenant catalog.Tenant, ids []catalog.AssessmentID) (map[catalog.AssessmentID]maturity.Assessment, error) {
	rows, err := r.queries.AssessmentsShow(ctx, tenant, ids)
	return lo.KeyBy(toAssessments(rows), func(a maturity.Assessment) catalog.AssessmentID { return a.ID }), postgres.Error(err)
}

// LatestAssessments returns each team's latest under a framework, among those in some states.
func (s *Store) LatestAssessments(
	ctx context.Context, tenant catalog.Tenant, framework string, teams []catalog.OwnerID, states ...maturity.AssessmentState,
) ([]maturity.Assessment, error) {
	rows, err := s.queries.AssessmentsLatest(ctx, tenant, framework, teams, lo.Map(states, func(s maturity.AssessmentState, _ int) string { return string(s) }))
	return toAssessments(rows), postgres.Error(err)
}

// AssessmentPage returns the first assessments that pass a filter, and follow a position unless that is zero.
func (s *Store) AssessmentPage(
	ctx context.Context, tenant catalog.Tenant, filter maturity.AssessmentFilter, after maturity.Position, limit int,
) ([]maturity.Assessment, error) {
	rows, err := s.queries.AssessmentPage(ctx, dbsqlc.AssessmentPageParams{
		Tenant: tenant, TeamID: lo.EmptyableToPtr(filter.Team), Framework: filter.Framework, State: string(filter.State),
		AfterAt: lo.EmptyableToPtr(after.At), AfterID: catalog.AssessmentID(after.ID), RowLimit: int64(limit),
	})
	return toAssessments(rows), postgres.Error(err)
}

// AssessmentCount implements maturity.Reader.
func (r reader) AssessmentCount(ctx context.Context, tenant catalog.Tenant, filter maturity.AssessmentFilter) (int, error) {
	count, err := r.queries.AssessmentCount(ctx, tenant, lo.EmptyableToPtr(filter.Team), filter.Framework, string(filter.State))
	return int(count), postgres.Error(err)
}

// Results returns what was frozen for the assessments that passed or failed.
func (s *Store) Results(ctx context.Context, tenant catalog.Tenant, ids []catalog.AssessmentID) (map[catalog.AssessmentID]*maturity.Result, error) {
	rows, err := s.queries.AssessmentResults(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.AssessmentResultsRow) (catalog.AssessmentID, *maturity.Result) {
		return row.ID, row.Result
	}), postgres.Error(err)
}

func (t tx) SaveAssessment(ctx context.Context, tenant catalog.Tenant, a maturity.Assessment, result *maturity.Result) error {
	if err := t.queries.AssessmentSave(ctx, dbsqlc.AssessmentSaveParams{
		Tenant: tenant, ID: a.ID, TeamID: lo.EmptyableToPtr(a.Team), Framework: a.Framework, State: string(a.State), AppliedAt: a.By.At, Body: a, Result: result,
	}); err != nil {
		return err
	}
	return t.queries.AssessmentsTrim(ctx, dbsqlc.AssessmentsTrimParams{
		Tenant: tenant, TeamID: a.Team, Framework: a.Framework, State: string(a.State), Kept: maturity.KeptAssessments,
	})
}

type assessmentRow = struct {
	TeamID *catalog.OwnerID
	Body   maturity.Assessment
}

func toAssessments[Row ~assessmentRow](rows []Row) []maturity.Assessment {
	return lo.Map(rows, func(row Row, _ int) maturity.Assessment {
		stored := assessmentRow(row)
		stored.Body.Team = lo.FromPtr(stored.TeamID)
		return stored.Body
	})
}
