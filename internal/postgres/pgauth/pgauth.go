// Package pgauth keeps tenants, users and the hashes of tokens in PostgreSQL. A read that finds nothing returns nil.
package pgauth

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Store implements auth.Store, and reads outside any transaction.
type Store struct {
	tables

	db *postgres.DB
}

// tables implements auth.Tx.
type tables struct {
	queries *dbsqlc.Queries
}

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{tables{db.Queries()}, db} }

// Write implements auth.Store. It takes no lock of the catalog's, so a revocation never waits for a long ingestion.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(auth.Tx) error) error {
	return s.db.WriteUnlocked(ctx, tenant, func(queries *dbsqlc.Queries) error {
		if err := queries.UsersLock(ctx, tenant); err != nil {
			return err
		}
		return fn(tables{queries})
	})
}

func (t tables) Tenant(ctx context.Context, name catalog.Tenant) (*auth.Tenant, error) {
	row, err := t.queries.TenantByName(ctx, name)
	return found(auth.Tenant(row), err)
}

func (t tables) AddTenant(ctx context.Context, tenant auth.Tenant) (bool, error) {
	added, err := t.queries.TenantAdd(ctx, tenant.Name, tenant.CreatedAt)
	return added > 0, err
}

// TenantPage returns up to limit tenants whose names follow after.
func (s *Store) TenantPage(ctx context.Context, after catalog.Tenant, limit int) ([]auth.Tenant, error) {
	rows, err := s.queries.TenantPage(ctx, after, int64(limit))
	return lo.Map(rows, func(row dbsqlc.Tenant, _ int) auth.Tenant { return auth.Tenant(row) }), postgres.Error(err)
}

// TenantCount counts all tenants.
func (s *Store) TenantCount(ctx context.Context) (int, error) {
	count, err := s.queries.TenantCount(ctx)
	return int(count), postgres.Error(err)
}

func found[T any](value T, err error) (*T, error) {
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, postgres.Error(err)
	}
	return &value, nil
}

// words converts a list. The result is never nil, which would be stored as NULL.
func words[To, From ~string](values []From) []To {
	return lo.Map(values, func(value From, _ int) To { return To(value) })
}
