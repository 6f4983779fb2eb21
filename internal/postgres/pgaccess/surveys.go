package pgaccess

import (
	"context"
	"encoding/json"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/security/access"
)

func (t tables) WakeSurvey(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, now time.Time) error {
	return t.queries.AccessSurveyWake(ctx, now, tenant, source)
}

// ClaimSurvey implements access.Store.
func (s *Store) ClaimSurvey(ctx context.Context, now, until time.Time, busy []catalog.SourceID) (*access.Claim, error) {
	if err := s.queries.AccessSurveysAdd(ctx, now); err != nil {
		return nil, postgres.Error(err)
	}
	rows, err := s.queries.AccessSurveyClaim(ctx, until, now, lo.CoalesceSliceOrEmpty(busy))
	if len(rows) == 0 {
		return nil, postgres.Error(err)
	}
	return &access.Claim{Tenant: rows[0].Tenant, Source: rows[0].SourceID, Turn: rows[0].Turn}, nil
}

// FailSurvey implements access.Store.
func (s *Store) FailSurvey(ctx context.Context, claim access.Claim, failure string, next time.Time) error {
	return postgres.Error(leased(s.queries.AccessSurveyRelease(ctx, dbsqlc.AccessSurveyReleaseParams{
		Tenant: claim.Tenant, SourceID: claim.Source, Turn: claim.Turn, Failure: failure, Next: next,
	})))
}

// SaveFindings implements access.Store. It writes only those that differ.
func (s *Store) SaveFindings(ctx context.Context, claim access.Claim, survey access.Survey, findings []access.Finding, next time.Time) error {
	rows := make(map[catalog.Digest]dbsqlc.AccessGrantsAddParams, len(findings))
	for _, f := range findings {
		body, err := json.Marshal(f)
		if err != nil {
			return err
		}
		at := f.Position()
		rows[at.ID] = dbsqlc.AccessGrantsAddParams{
			Tenant: claim.Tenant, SourceID: claim.Source, ID: at.ID, DatasetID: f.Dataset, Databases: lo.CoalesceSliceOrEmpty(f.Databases),
			Approved: f.Standing == access.Backed, Rank: at.Rank, Body: body,
		}
	}
	return s.db.WriteUnlocked(ctx, claim.Tenant, func(q *dbsqlc.Queries) error {
		if err := leased(q.AccessSurveyRelease(ctx, dbsqlc.AccessSurveyReleaseParams{
			Tenant: claim.Tenant, SourceID: claim.Source, Turn: claim.Turn, Next: next,
			CollectedAt: survey.CollectedAt, Unreached: lo.CoalesceSliceOrEmpty(survey.Unreached),
		})); err != nil {
			return err
		}
		stored, err := q.AccessGrantIDs(ctx, claim.Tenant, claim.Source)
		if err != nil {
			return err
		}
		if err := q.AccessGrantsDelete(ctx, claim.Tenant, claim.Source, lo.Without(stored, lo.Keys(rows)...)); err != nil {
			return err
		}
		_, err = q.AccessGrantsAdd(ctx, lo.Values(lo.OmitByKeys(rows, stored)))
		return err
	})
}

// Surveys returns one for each source that has a connection for grants, by the source's name.
func (s *Store) Surveys(ctx context.Context, tenant catalog.Tenant) ([]access.Survey, error) {
	rows, err := s.queries.AccessSurveys(ctx, time.Now(), tenant)
	return lo.Map(rows, func(row dbsqlc.AccessSurveysRow, _ int) access.Survey {
		return access.Survey{Source: row.SourceID, CollectedAt: row.CollectedAt, Unreached: row.Unreached, Failure: row.Failure, Pending: row.Pending}
	}), postgres.Error(err)
}

// FindingPage returns up to limit findings that pass a filter and follow a position.
func (s *Store) FindingPage(ctx context.Context, tenant catalog.Tenant, f access.FindingFilter, after access.FindingPosition, limit int) ([]access.Finding, error) {
	return decodeAll[access.Finding](s.queries.AccessGrantPage(ctx, dbsqlc.AccessGrantPageParams{
		Tenant: tenant, SourceID: lo.EmptyableToPtr(f.Source), DatasetID: lo.EmptyableToPtr(f.Dataset), Database: f.Database, Approved: f.Approved,
		AfterRank: after.Rank, AfterID: after.ID, RowLimit: int64(limit),
	}))
}

// FindingCount counts all that FindingPage lists.
func (s *Store) FindingCount(ctx context.Context, tenant catalog.Tenant, f access.FindingFilter) (int, error) {
	count, err := s.queries.AccessGrantCount(ctx, dbsqlc.AccessGrantCountParams{
		Tenant: tenant, SourceID: lo.EmptyableToPtr(f.Source), DatasetID: lo.EmptyableToPtr(f.Dataset), Database: f.Database, Approved: f.Approved,
	})
	return int(count), postgres.Error(err)
}

// Finding returns nil if the source's last listing has none with this id.
func (s *Store) Finding(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, id catalog.Digest) (*access.Finding, error) {
	found, err := decodeAll[*access.Finding](s.queries.AccessGrantByID(ctx, tenant, source, id))
	return lo.FirstOrEmpty(found), err
}
