// Package pgconnection keeps the connections to sources in PostgreSQL.
package pgconnection

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Store implements connection.Store.
type Store struct {
	db *postgres.DB
}

// New returns a store on db.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// Connections implements connection.Store.
func (s *Store) Connections(
	ctx context.Context, tenant catalog.Tenant, sources []catalog.SourceID,
) (map[catalog.SourceID][]connection.Connection, error) {
	rows, err := s.db.Queries().ConnectionsBySource(ctx, tenant, sources)
	return lo.GroupByMap(rows, func(row dbsqlc.SourceConnection) (catalog.SourceID, connection.Connection) {
		return row.SourceID, connection.Connection{Use: connection.Use(row.Use), Address: row.Address, SetBy: row.SetBy, SetAt: row.SetAt}
	}), postgres.Error(err)
}

// SetConnection implements connection.Store.
func (s *Store) SetConnection(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, c connection.Connection) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		return q.ConnectionSave(ctx, dbsqlc.ConnectionSaveParams{Tenant: tenant, SourceID: source, Use: string(c.Use), Address: c.Address, SetBy: c.SetBy})
	})
}

// RemoveConnection implements connection.Store.
func (s *Store) RemoveConnection(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, use connection.Use) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error { return q.ConnectionDelete(ctx, tenant, string(use), source) })
}
