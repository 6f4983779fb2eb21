// Package pgquality keeps quality rules, their results and incidents in PostgreSQL.
package pgquality

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Store implements the stores of the packages below quality.
type Store struct {
	db *postgres.DB
}

// New returns a store on db.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// write runs fn while no other write of the tenant's rules, results or incidents does. Those hang on names, so it need
// not wait for ingestion.
func (s *Store) write(ctx context.Context, tenant catalog.Tenant, fn func(*dbsqlc.Queries) error) error {
	return s.db.WriteUnlocked(ctx, tenant, func(q *dbsqlc.Queries) error {
		if err := q.QualityLock(ctx, tenant); err != nil {
			return err
		}
		return fn(q)
	})
}

// Settle brings incidents in line with rules that have changed. The transaction holds QualityLock.
//
// Failures begin before others end, so an incident stays open if one rule passes as another fails.
func Settle(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, rules []catalog.QualityRuleID) error {
	if err := q.QualityRulesOrphan(ctx, tenant, rules); err != nil {
		return err
	}
	if err := q.IncidentsOpen(ctx, tenant, rules); err != nil {
		return err
	}
	if err := q.IncidentFailuresBegin(ctx, tenant, rules); err != nil {
		return err
	}
	relieved, err := q.IncidentFailuresEnd(ctx, tenant, rules)
	if err != nil || len(relieved) == 0 {
		return err
	}
	return q.IncidentsClose(ctx, tenant, relieved)
}
