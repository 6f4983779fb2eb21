// Package pgaccess keeps access requests, their policies, and the grants found in sources in PostgreSQL.
package pgaccess

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// Store implements access.Store and breakage.Store, and reads outside any transaction.
type Store struct {
	tables

	db *postgres.DB
}

// tables implements access.Tx.
type tables struct {
	*pgcatalog.Reader

	queries *dbsqlc.Queries
}

func in(queries *dbsqlc.Queries) tables { return tables{pgcatalog.In(queries), queries} }

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{in(db.Queries()), db} }

// Write implements access.Store. It takes no lock of the catalog's, so a revocation never waits for a long ingestion.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(access.Tx) error) error {
	return s.db.WriteUnlocked(ctx, tenant, func(q *dbsqlc.Queries) error {
		if err := q.AccessLock(ctx, tenant); err != nil {
			return err
		}
		return fn(in(q))
	})
}

func (t tables) Audit(ctx context.Context, tenant catalog.Tenant, event audit.Event) error {
	return postgres.Audit(ctx, t.queries, tenant, event)
}

func (t tables) Policies(ctx context.Context, tenant catalog.Tenant) (map[governance.Level]access.Policy, error) {
	rows, err := t.queries.AccessPolicies(ctx, tenant)
	return lo.SliceToMap(rows, func(row dbsqlc.AccessPoliciesRow) (governance.Level, access.Policy) {
		level := governance.Level(row.Level)
		return level, access.Policy{Level: level, Steps: words[access.Approver](row.Steps), MaxSeconds: int(row.MaxSeconds)}
	}), postgres.Error(err)
}

func (t tables) SavePolicy(ctx context.Context, tenant catalog.Tenant, p access.Policy) error {
	return t.queries.AccessPolicySave(ctx, tenant, string(p.Level), words[string](p.Steps), int32(p.MaxSeconds))
}

func (t tables) Accounts(ctx context.Context, tenant catalog.Tenant, filter access.AccountFilter) ([]access.Account, error) {
	rows, err := t.queries.AccessAccounts(ctx, tenant, lo.EmptyableToPtr(filter.Source), filter.Holder, filter.Name)
	return lo.Map(rows, func(row dbsqlc.AccessAccountsRow, _ int) access.Account {
		return access.Account{Account: grant.Account{Name: row.Name, Host: row.Host}, Source: row.MainID, Holder: row.Holder, SetBy: row.SetBy, SetAt: row.SetAt}
	}), postgres.Error(err)
}

func (t tables) SaveAccount(ctx context.Context, tenant catalog.Tenant, a access.Account) error {
	return t.queries.AccessAccountSave(ctx, dbsqlc.AccessAccountSaveParams{
		Tenant: tenant, SourceID: a.Source, Name: a.Name, Host: a.Host, Holder: a.Holder, SetBy: a.SetBy, SetAt: a.SetAt,
	})
}

func (t tables) RemoveAccount(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, name string) error {
	return t.queries.AccessAccountRemove(ctx, tenant, name, source)
}

// words converts a list. An empty one becomes nil, which a filter takes for all.
func words[To, From ~string](values []From) []To {
	if len(values) == 0 {
		return nil
	}
	return lo.Map(values, func(value From, _ int) To { return To(value) })
}

func decodeAll[T any](bodies [][]byte, err error) ([]T, error) {
	if err != nil {
		return nil, postgres.Error(err)
	}
	return lo.MapErr(bodies, func(body []byte, _ int) (value T, err error) {
		if err := json.Unmarshal(body, &value); err != nil {
			return value, fmt.Errorf("decode a stored %T: %w", value, err)
		}
		return value, nil
	})
}
