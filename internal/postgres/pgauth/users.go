package pgauth

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

func (t tables) User(ctx context.Context, tenant catalog.Tenant, id catalog.UserID) (*auth.User, error) {
	return User(ctx, t.queries, tenant, id)
}

// User reads a user in another store's transaction.
func User(ctx context.Context, queries *dbsqlc.Queries, tenant catalog.Tenant, id catalog.UserID) (*auth.User, error) {
	row, err := queries.UserByID(ctx, tenant, id)
	return found(UserOf(row), err)
}

func (t tables) UserBySubject(ctx context.Context, tenant catalog.Tenant, issuer, subject string) (*auth.User, error) {
	row, err := t.queries.UserBySubject(ctx, tenant, issuer, subject)
	return found(UserOf(row), err)
}

func (t tables) SaveUser(ctx context.Context, user auth.User) error {
	return t.queries.UserSave(ctx, dbsqlc.UserSaveParams{
		Tenant: user.Tenant, ID: user.ID, Name: user.Name, DisplayName: user.DisplayName, Kind: string(user.Kind),
		Roles: words[string](user.Roles), OwnerIds: lo.CoalesceSliceOrEmpty(user.Owners), Disabled: user.Disabled, CreatedAt: user.CreatedAt,
		Issuer: user.Account.Issuer, Subject: user.Account.Subject, ProviderRoles: words[string](user.Account.Roles), VouchedAt: user.Account.VouchedAt,
	})
}

func (t tables) KnownOwners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) ([]catalog.OwnerID, error) {
	rows, err := t.queries.OwnersShow(ctx, tenant, ids)
	return lo.Map(rows, func(row dbsqlc.Owner, _ int) catalog.OwnerID { return row.ID }), err
}

// CountOwned implements auth.Store.
func (s *Store) CountOwned(
	ctx context.Context, tenant catalog.Tenant, owners []catalog.OwnerID, datasets []catalog.DatasetID, tasks []catalog.TaskID,
) (int, error) {
	owned, err := s.queries.OwnedAmong(ctx, tenant, owners, datasets, tasks)
	return len(owned), postgres.Error(err)
}

// UserPage returns up to limit users whose names follow after, and whose name or display name holds namePart.
func (s *Store) UserPage(ctx context.Context, tenant catalog.Tenant, namePart, after string, limit int) ([]auth.User, error) {
	rows, err := s.queries.UserPage(ctx, tenant, after, namePart, int64(limit))
	return lo.Map(rows, func(row dbsqlc.User, _ int) auth.User { return UserOf(row) }), postgres.Error(err)
}

// UserCount counts all that UserPage lists.
func (s *Store) UserCount(ctx context.Context, tenant catalog.Tenant, namePart string) (int, error) {
	count, err := s.queries.UserCount(ctx, tenant, namePart)
	return int(count), postgres.Error(err)
}

// UserOf converts a row.
func UserOf(row dbsqlc.User) auth.User {
	return auth.User{
		Tenant: row.Tenant, ID: row.ID, Name: row.Name, DisplayName: row.DisplayName, Kind: auth.UserKind(row.Kind),
		Roles: words[auth.Role](row.Roles), Owners: row.OwnerIds, Disabled: row.Disabled, CreatedAt: row.CreatedAt,
		Account: auth.Account{Issuer: row.Issuer, Subject: row.Subject, Roles: words[auth.Role](row.ProviderRoles), VouchedAt: row.VouchedAt},
	}
}
