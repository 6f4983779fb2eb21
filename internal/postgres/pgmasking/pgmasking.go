// Package pgmasking keeps masking policies, wrapped keys, and masked views and copies in PostgreSQL.
package pgmasking

import (
	"context"
	"encoding/json"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
)

// Store implements masking.Store.
type Store struct {
	db      *postgres.DB
	queries *dbsqlc.Queries
}

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{db: db, queries: db.Queries()} }

// Policies implements masking.PolicyStore.
func (s *Store) Policies(ctx context.Context, tenant catalog.Tenant) ([]masking.Policy, error) {
	levels := lo.Map(governance.Levels(), func(level governance.Level, _ int) string { return string(level) })
	rows, err := s.queries.MaskingPoliciesShow(ctx, tenant, levels)
	if err != nil {
		return nil, postgres.Error(err)
	}
	return lo.MapErr(rows, func(row dbsqlc.MaskingPoliciesShowRow, _ int) (masking.Policy, error) {
		subject := masking.Subject{Classification: lo.FromPtr(row.ClassificationID), Level: governance.Level(row.Level)}
		policy := masking.Policy{Subject: subject, Author: row.Author, SetAt: row.SetAt}
		err := json.Unmarshal(row.Mask, &policy.Mask)
		return policy, err
	})
}

// SavePolicy implements masking.PolicyStore.
func (s *Store) SavePolicy(ctx context.Context, tenant catalog.Tenant, p masking.Policy) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		return q.MaskingPolicySave(ctx, dbsqlc.MaskingPolicySaveParams{
			Tenant: tenant, ClassificationID: lo.EmptyableToPtr(p.Classification), Level: string(p.Level),
			Mask: lo.Must(json.Marshal(p.Mask)), Author: p.Author,
		})
	})
}

// DeletePolicy implements masking.PolicyStore.
func (s *Store) DeletePolicy(ctx context.Context, tenant catalog.Tenant, of masking.Subject) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		return q.MaskingPolicyDelete(ctx, tenant, lo.EmptyableToPtr(of.Classification), string(of.Level))
	})
}

// SetAudience implements masking.PolicyStore.
func (s *Store) SetAudience(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, audience masking.Audience) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		if audience == masking.Everyone {
			return q.RowsOpen(ctx, tenant, id)
		}
		return q.RowsClose(ctx, tenant, id)
	})
}

// Standings implements masking.PolicyStore.
func (s *Store) Standings(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]masking.Standing, error) {
	rows, err := s.queries.MaskingStandings(ctx, tenant, ids)
	return lo.SliceToMap(rows, func(row dbsqlc.MaskingStandingsRow) (catalog.DatasetID, masking.Standing) {
		audience := lo.Ternary(row.Open, masking.Everyone, masking.Entitled)
		return row.ID, masking.Standing{Pending: row.Pending, Unreviewed: row.Unreviewed, Audience: audience}
	}), postgres.Error(err)
}

// Approved implements masking.PolicyStore.
func (s *Store) Approved(ctx context.Context, tenant catalog.Tenant, user catalog.UserID, id catalog.DatasetID) (approved masking.Approval, err error) {
	rows, err := s.queries.MaskingApprovals(ctx, tenant, user, id)
	for _, row := range rows {
		approved.Whole, approved.Columns = approved.Whole || row.Whole, append(approved.Columns, row.Columns...)
	}
	return approved, postgres.Error(err)
}

// Keys implements masking.KeyStore.
func (s *Store) Keys(ctx context.Context, tenant catalog.Tenant) ([]masking.StoredKey, error) {
	rows, err := s.queries.MaskingKeysShow(ctx, tenant)
	return lo.Map(rows, toKey), postgres.Error(err)
}

// KeysWrappedBy implements masking.KeyStore.
func (s *Store) KeysWrappedBy(ctx context.Context, masters []string) ([]masking.StoredKey, error) {
	rows, err := s.queries.MaskingKeysWrappedBy(ctx, masters)
	return lo.Map(rows, toKey), postgres.Error(err)
}

func toKey(row dbsqlc.MaskingKey, _ int) masking.StoredKey {
	return masking.StoredKey{
		Place:   keyring.Place{Tenant: row.Tenant, Purpose: row.Purpose, Version: int(row.Version)},
		Wrapped: keyring.Wrapped{Master: row.Master, Sealed: row.Sealed}, CreatedAt: row.CreatedAt,
	}
}

// AddKey implements masking.KeyStore.
func (s *Store) AddKey(ctx context.Context, at keyring.Place, key keyring.Wrapped) error {
	return s.db.WriteUnlocked(ctx, at.Tenant, func(q *dbsqlc.Queries) error { return q.MaskingKeyAdd(ctx, keyRow(at, key)) })
}

// RewrapKey implements masking.KeyStore.
func (s *Store) RewrapKey(ctx context.Context, at keyring.Place, key keyring.Wrapped) error {
	return s.db.WriteUnlocked(ctx, at.Tenant, func(q *dbsqlc.Queries) error {
		return q.MaskingKeyRewrap(ctx, dbsqlc.MaskingKeyRewrapParams(keyRow(at, key)))
	})
}

func keyRow(at keyring.Place, key keyring.Wrapped) dbsqlc.MaskingKeyAddParams {
	return dbsqlc.MaskingKeyAddParams{Tenant: at.Tenant, Purpose: at.Purpose, Version: int32(at.Version), Master: key.Master, Sealed: key.Sealed}
}
