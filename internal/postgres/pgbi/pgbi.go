// Package pgbi keeps badges in PostgreSQL, and finds what is amiss with datasets there.
package pgbi

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/bi"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
)

// Store implements bi.Store.
type Store struct {
	db *postgres.DB
}

// New returns a store on db.
func New(db *postgres.DB) *Store { return &Store{db: db} }

// Concerns implements bi.Store.
func (s *Store) Concerns(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]bi.Concern, error) {
	rows, err := s.db.Queries().ConcernsShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.ConcernsShowRow) (catalog.DatasetID, bi.Concern) {
		return row.RootID, bi.Concern{
			Dataset: row.ID, Name: row.Name, Presence: catalog.Presence(row.Presence), Stage: governance.Stage(row.Stage), Unread: row.Unread,
		}
	}), postgres.Error(err)
}

// Badges implements bi.Store.
func (s *Store) Badges(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]bi.Badge, error) {
	all, err := badges(ctx, s.db.Queries(), tenant, ids...)
	return all, postgres.Error(err)
}

func badges(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, ids ...catalog.DatasetID) (map[catalog.DatasetID][]bi.Badge, error) {
	rows, err := q.BadgesShow(ctx, tenant, ids)
	return lo.GroupByMap(rows, func(row dbsqlc.BadgesShowRow) (catalog.DatasetID, bi.Badge) {
		return row.DatasetID, bi.Badge{Name: row.Name, Label: row.Label, CreatedBy: row.CreatedBy, CreatedAt: row.CreatedAt}
	}), err
}

// BadgeByHash implements bi.Store.
func (s *Store) BadgeByHash(ctx context.Context, hash []byte) (*bi.Emblem, error) {
	rows, err := s.db.Queries().BadgeByHash(ctx, hash)
	if len(rows) == 0 {
		return nil, postgres.Error(err)
	}
	return &bi.Emblem{Tenant: rows[0].Tenant, Dataset: rows[0].DatasetID, Label: rows[0].Label}, nil
}

// AddBadge implements bi.Store.
func (s *Store) AddBadge(
	ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, hash []byte, build func(catalog.Dataset, []bi.Badge) (bi.Badge, error),
) (badge bi.Badge, err error) {
	err = s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		dataset, err := find(ctx, q, tenant, id)
		if err != nil {
			return err
		}
		if err := q.BadgesLock(ctx, tenant, dataset.ID); err != nil {
			return err
		}
		others, err := badges(ctx, q, tenant, dataset.ID)
		if err != nil {
			return err
		}
		if badge, err = build(dataset, others[dataset.ID]); err != nil {
			return err
		}
		badge.CreatedAt, err = q.BadgeInsert(ctx, dbsqlc.BadgeInsertParams{
			Tenant: tenant, NameID: catalog.NameID(dataset.ID), Name: badge.Name, Hash: hash, Label: badge.Label, CreatedBy: badge.CreatedBy,
		})
		return err
	})
	return badge, err
}

// RemoveBadge implements bi.Store.
func (s *Store) RemoveBadge(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, name string) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error {
		dataset, err := find(ctx, q, tenant, id)
		if err != nil {
			return err
		}
		removed, err := q.BadgesDelete(ctx, tenant, dataset.ID, name)
		if err == nil && removed == 0 {
			return catalog.NotFound("%q has no badge named %.80q", dataset.Name, name)
		}
		return err
	})
}

func find(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, id catalog.DatasetID) (catalog.Dataset, error) {
	found, err := pgcatalog.In(q).Datasets(ctx, tenant, []catalog.DatasetID{id})
	if err == nil && len(found) == 0 {
		err = catalog.NotFound("there is no dataset %s", id)
	}
	return found[id], err
}
