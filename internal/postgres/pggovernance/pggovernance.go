// Package pggovernance keeps owners, labels, lifecycles, descriptions and tags in PostgreSQL.
// A read by ids is one query, whatever their number, and leaves out those that it does not find.
package pggovernance

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
)

// Store implements governance.Store, and reads outside any transaction.
type Store struct {
	reader

	db *postgres.DB
}

type reader struct {
	queries *dbsqlc.Queries
}

// tx implements governance.Tx. Its errors get their codes as they leave the transaction.
type tx struct {
	reader
	*pgcatalog.Reader
}

// New returns a store in db.
func New(db *postgres.DB) *Store { return &Store{reader: reader{db.Reads()}, db: db} }

// In returns a transaction that is part of another store's.
func In(q *dbsqlc.Queries) governance.Tx { return tx{reader{q}, pgcatalog.In(q)} }

// Tree is the part of a transaction that reads and writes owners.
type Tree interface {
	governance.OwnerTx
	AllOwners(ctx context.Context, tenant catalog.Tenant) (map[catalog.OwnerID]governance.Owner, error)
}

// TreeIn returns the owners as another store's transaction sees them.
func TreeIn(q *dbsqlc.Queries) Tree { return tx{reader{q}, pgcatalog.In(q)} }

// Write implements governance.Store.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, fn func(governance.Tx) error) error {
	return s.db.Write(ctx, tenant, func(q *dbsqlc.Queries) error { return fn(tx{reader{q}, pgcatalog.In(q)}) })
}

// WriteAlone implements governance.Store.
func (s *Store) WriteAlone(ctx context.Context, tenant catalog.Tenant, fn func(governance.Tx) error) error {
	return s.db.WriteAlone(ctx, tenant, func(q *dbsqlc.Queries) error { return fn(tx{reader{q}, pgcatalog.In(q)}) })
}

func (t tx) TouchDataset(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) error {
	return t.touch(ctx, tenant, []catalog.DatasetID{id})
}

func (t tx) touch(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) error {
	return t.queries.DatasetsTouch(ctx, tenant, catalog.ConvertIDs[catalog.NameID](ids))
}
