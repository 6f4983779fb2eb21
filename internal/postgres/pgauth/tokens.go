package pgauth

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Credential implements auth.Store.
func (s *Store) Credential(ctx context.Context, hash auth.Hash) (*auth.Token, *auth.User, error) {
	row, err := s.queries.TokenByHash(ctx, hash[:])
	token, err := found(tokenOf(row.Token, row.User.Name), err)
	if token == nil {
		return nil, nil, err
	}
	return token, new(userOf(row.User)), nil
}

// TouchToken implements auth.Store.
func (s *Store) TouchToken(ctx context.Context, tenant catalog.Tenant, id catalog.TokenID, at time.Time) error {
	return postgres.Error(s.queries.TokenTouch(ctx, at, tenant, id))
}

// TokenPage returns up to limit tokens that pass a filter and follow a position, the newest first.
func (s *Store) TokenPage(ctx context.Context, tenant catalog.Tenant, filter auth.TokenFilter, after *auth.TokenPosition, limit int) ([]auth.Token, error) {
	params := dbsqlc.TokenPageParams{Tenant: tenant, UserID: filter.Holder, Active: filter.Active, RowLimit: int64(limit)}
	if after != nil {
		params.BeforeTime, params.BeforeID = &after.CreatedAt, after.ID
	}
	rows, err := s.queries.TokenPage(ctx, params)
	return lo.Map(rows, func(row dbsqlc.TokenPageRow, _ int) auth.Token { return tokenOf(row.Token, row.Holder) }), postgres.Error(err)
}

func (t tables) TokenCount(ctx context.Context, tenant catalog.Tenant, filter auth.TokenFilter) (int, error) {
	count, err := t.queries.TokenCount(ctx, tenant, filter.Holder, filter.Active)
	return int(count), postgres.Error(err)
}

func (t tables) Token(ctx context.Context, tenant catalog.Tenant, id catalog.TokenID) (*auth.Token, error) {
	row, err := t.queries.TokenByID(ctx, tenant, id)
	return found(tokenOf(row.Token, row.Holder), err)
}

func (t tables) SaveToken(ctx context.Context, tenant catalog.Tenant, token auth.Token, hash auth.Hash) error {
	return t.queries.TokenSave(ctx, dbsqlc.TokenSaveParams{
		Tenant: tenant, ID: token.ID, Hash: hash[:], UserID: token.HolderID, Name: token.Name, Kind: string(token.Kind),
		Scopes: words[string](token.Scopes), CreatedBy: token.CreatedBy, Makers: words[string](token.Makers),
		CreatedAt: token.CreatedAt, ExpiresAt: token.ExpiresAt,
	})
}

func (t tables) RevokeToken(ctx context.Context, tenant catalog.Tenant, id catalog.TokenID, at time.Time) error {
	return t.queries.TokenRevoke(ctx, at, tenant, id)
}

func (t tables) TrimSessions(ctx context.Context, tenant catalog.Tenant, user catalog.UserID, keep int) error {
	return t.queries.SessionsTrim(ctx, tenant, user, int64(keep))
}

func tokenOf(row dbsqlc.Token, holder string) auth.Token {
	return auth.Token{
		ID: row.ID, HolderID: row.UserID, Holder: holder, Name: row.Name, Kind: auth.TokenKind(row.Kind), Scopes: words[auth.Permission](row.Scopes),
		CreatedBy: row.CreatedBy, Makers: row.Makers, CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt, RevokedAt: row.RevokedAt, LastUsedAt: row.LastUsedAt,
	}
}
