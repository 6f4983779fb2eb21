// Package pgmaturity surveys the record for the measures of maturity, and keeps frameworks, attestations, assessments
// and each day's figures. The interfaces of package maturity document its methods.
package pgmaturity

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
)

// Store implements maturity.Store and loaders.MaturityStore.
type Store struct {
	reader

	db *postgres.DB
}

type reader struct{ queries *dbsqlc.Queries }

type tx struct{ reader }

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{reader{db.Queries()}, db} }

// Write implements maturity.Store.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(maturity.Tx) error) error {
	return s.db.WriteUnlocked(ctx, tenant, func(q *dbsqlc.Queries) error {
		if err := q.MaturityLock(ctx, tenant); err != nil {
			return err
		}
		return fn(tx{reader{q}})
	})
}

// Owners implements maturity.Reader.
func (r reader) Owners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error) {
	return pggovernance.In(r.queries).Owners(ctx, tenant, ids)
}

// Teams implements maturity.Store.
func (s *Store) Teams(ctx context.Context, tenant catalog.Tenant) ([]maturity.Team, error) {
	rows, err := s.queries.MaturityTeams(ctx, tenant)
	return lo.Map(rows, func(row dbsqlc.MaturityTeamsRow, _ int) maturity.Team { return maturity.Team(row) }), postgres.Error(err)
}

// Ties implements maturity.Reader.
func (r reader) Ties(ctx context.Context, tenant catalog.Tenant, users []string) ([]maturity.Tie, error) {
	rows, err := r.queries.MaturityTies(ctx, tenant, lo.Map(users, func(name string, _ int) catalog.UserID { return catalog.NewUserID(tenant, name) }))
	return lo.Map(rows, func(row dbsqlc.MaturityTiesRow, _ int) maturity.Tie {
		return maturity.Tie{User: row.UserName, Owner: row.OwnerID, IsPerson: row.IsPerson}
	}), postgres.Error(err)
}

// DatasetPage implements maturity.Store.
func (s *Store) DatasetPage(
	ctx context.Context, tenant catalog.Tenant, among []catalog.DatasetID, after browse.DatasetPosition, limit int,
) ([]browse.DatasetPosition, error) {
	rows, err := s.queries.MaturityDatasetPage(ctx, dbsqlc.MaturityDatasetPageParams{
		Tenant: tenant, Ids: among, AfterName: after.Name, AfterID: after.ID, RowLimit: int64(limit),
	})
	return lo.Map(rows, func(row dbsqlc.MaturityDatasetPageRow, _ int) browse.DatasetPosition {
		return browse.DatasetPosition(row)
	}), postgres.Error(err)
}

// Frameworks implements maturity.Reader.
func (r reader) Frameworks(ctx context.Context, tenant catalog.Tenant, name string) ([]maturity.Framework, error) {
	rows, err := r.queries.MaturityFrameworksShow(ctx, tenant, name)
	return lo.Map(rows, func(row dbsqlc.MaturityFramework, _ int) maturity.Framework {
		row.Body.File = row.File
		return maturity.Framework{Framework: row.Body, LoadedBy: &row.LoadedBy, LoadedAt: &row.LoadedAt}
	}), postgres.Error(err)
}

func (t tx) SaveFramework(ctx context.Context, tenant catalog.Tenant, f maturity.Framework) error {
	return t.queries.MaturityFrameworkSave(ctx, dbsqlc.MaturityFrameworkSaveParams{
		Tenant: tenant, Name: f.Name, File: f.File, Body: f.Framework, LoadedBy: *f.LoadedBy, LoadedAt: *f.LoadedAt,
	})
}

func (t tx) DeleteFramework(ctx context.Context, tenant catalog.Tenant, name string) error {
	return t.queries.MaturityFrameworkDelete(ctx, tenant, name)
}
