// Package pgownership keeps ownership rules, past ownerships and reorganisations in PostgreSQL.
package pgownership

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pgrules"
)

// Store implements ownership.Store, and reads outside any transaction.
type Store struct {
	reader

	db *postgres.DB
}

type reader struct {
	queries *dbsqlc.Queries
}

// tx implements ownership.Tx and reorg.Tx. Its errors get their codes as they leave the transaction.
type tx struct {
	reader
	pggovernance.Tree
	*pgcatalog.Reader

	now time.Time
}

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{reader: reader{db.Queries()}, db: db} }

// inBulk makes the body of a transaction, or of a snapshot, that may work on all of a tenant's assets.
func inBulk(ctx context.Context, fn func(tx) error) func(*dbsqlc.Queries) error {
	return func(q *dbsqlc.Queries) error {
		now, err := q.OwnershipPlansHash(ctx)
		if err != nil {
			return err
		}
		return fn(tx{reader{q}, pggovernance.TreeIn(q), pgcatalog.In(q), now})
	}
}

// Write implements ownership.Store.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(ownership.Tx) error) error {
	return s.db.Write(ctx, tenant, inBulk(ctx, func(t tx) error { return fn(t) }))
}

// WriteAlone implements ownership.Store.
func (s *Store) WriteAlone(ctx context.Context, tenant catalog.Tenant, fn func(ownership.Tx) error) error {
	return s.db.WriteAlone(ctx, tenant, inBulk(ctx, func(t tx) error { return fn(t) }))
}

// ForReorganisations returns the same store as package reorg needs it.
func (s *Store) ForReorganisations() reorg.Store { return reorgStore{s.db} }

type reorgStore struct{ db *postgres.DB }

func (s reorgStore) Write(ctx context.Context, tenant catalog.Tenant, fn func(reorg.Tx) error) error {
	return s.db.Write(ctx, tenant, inBulk(ctx, func(t tx) error { return fn(t) }))
}

func (s reorgStore) WriteAlone(ctx context.Context, tenant catalog.Tenant, fn func(reorg.Tx) error) error {
	return s.db.WriteAlone(ctx, tenant, inBulk(ctx, func(t tx) error { return fn(t) }))
}

func (t tx) Now() time.Time { return t.now }

// Rules returns the rules in their order.
func (r reader) Rules(ctx context.Context, tenant catalog.Tenant) ([]ownership.Rule, error) {
	rules, err := pgrules.Read(ctx, r.queries, tenant)
	return rules, postgres.Error(err)
}

// RuleCounts returns how many datasets each rule gives an owner, by its name. Removed ones do not count.
func (r reader) RuleCounts(ctx context.Context, tenant catalog.Tenant) (map[string]int, error) {
	rows, err := r.queries.OwnershipRuleCounts(ctx, tenant)
	return lo.SliceToMap(rows, func(row dbsqlc.OwnershipRuleCountsRow) (string, int) { return row.Rule, int(row.Count) }), postgres.Error(err)
}

func (t tx) SaveRules(ctx context.Context, tenant catalog.Tenant, rules []ownership.Rule) error {
	if err := t.queries.OwnershipRulesDelete(ctx, tenant); err != nil {
		return err
	}
	_, err := t.queries.OwnershipRulesInsert(ctx, lo.Map(rules, func(r ownership.Rule, i int) dbsqlc.OwnershipRulesInsertParams {
		return dbsqlc.OwnershipRulesInsertParams{
			Tenant: tenant, Position: int32(i + 1), Name: r.Name, Source: r.Source, Database: r.Database, Pattern: r.Pattern,
			Within: append([]string{}, r.Within...), OwnerID: r.OwnerID, Role: string(r.Role), GivesRights: r.GivesRights,
		}
	}))
	return err
}

func (t tx) ApplyRules(ctx context.Context, tenant catalog.Tenant) ([]catalog.DatasetID, error) {
	rules, err := t.Rules(ctx, tenant)
	if err != nil {
		return nil, err
	}
	return pgrules.ApplyToAll(ctx, t.queries, tenant, rules)
}
