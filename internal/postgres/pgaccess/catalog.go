package pgaccess

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/breakage"
)

func (t tables) Connected(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID) (bool, error) {
	connected, err := t.queries.AccessConnected(ctx, tenant, source)
	return connected, postgres.Error(err)
}

func (t tables) PresentDatasets(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID) ([]catalog.Dataset, error) {
	rows, err := t.queries.AccessPresentDatasets(ctx, tenant, source)
	return lo.Map(rows, func(row dbsqlc.AccessPresentDatasetsRow, _ int) catalog.Dataset {
		return catalog.Dataset{ID: row.ID, Name: row.Name, Platform: row.Platform}
	}), postgres.Error(err)
}

func (t tables) ColumnLevels(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]access.ColumnLevel, error) {
	rows, err := t.queries.AccessColumnLevels(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.AccessColumnLevelsRow) (catalog.DatasetID, access.ColumnLevel) {
		return row.DatasetID, access.ColumnLevel{Column: row.ColumnKey, Level: governance.Level(row.Level)}
	}), postgres.Error(err)
}

func (t tables) UnreviewedLevels(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) ([]governance.Level, error) {
	levels, err := t.queries.AccessUnreviewedLevels(ctx, tenant, id)
	return words[governance.Level](levels), postgres.Error(err)
}

func (t tables) LabelsPending(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) (bool, error) {
	pending, err := t.queries.AccessLabelsPending(ctx, tenant, catalog.NameID(id))
	return pending, postgres.Error(err)
}

func (t tables) CleanUp(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) (access.CleanUp, error) {
	row, err := t.queries.AccessCleanUp(ctx, tenant, catalog.NameID(id))
	return access.CleanUp(row), postgres.Error(err)
}

func (t tables) User(ctx context.Context, tenant catalog.Tenant, id catalog.UserID) (*auth.User, error) {
	return pgauth.User(ctx, t.queries, tenant, id)
}

func (t tables) OwningUsers(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]auth.User, error) {
	rows, err := t.queries.AccessOwningUsers(ctx, tenant, catalog.ConvertIDs[catalog.NameID](ids))
	return lo.GroupByMap(rows, func(row dbsqlc.AccessOwningUsersRow) (catalog.DatasetID, auth.User) {
		return row.DatasetID, pgauth.UserOf(row.User)
	}), postgres.Error(err)
}

func (t tables) Twins(ctx context.Context, tenant catalog.Tenant) (map[string][]string, error) {
	groups, err := t.queries.AccessTwins(ctx, tenant)
	twins := map[string][]string{}
	for _, names := range groups {
		for _, name := range names {
			twins[name] = append(twins[name], names...)
		}
	}
	return twins, postgres.Error(err)
}

// Readers implements breakage.Store.
func (s *Store) Readers(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) ([]breakage.Reader, error) {
	rows, err := s.queries.AccessReaders(ctx, tenant, id)
	return lo.Map(rows, func(row dbsqlc.AccessReadersRow, _ int) breakage.Reader {
		return breakage.Reader{Task: row.TaskID, Columns: row.Columns, Complete: row.Complete, Account: row.LastUser, Output: lo.FromPtr(row.OutputID)}
	}), postgres.Error(err)
}
