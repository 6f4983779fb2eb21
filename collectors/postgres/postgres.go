// Package postgres lists one database of a PostgreSQL server.
//
// It reads pg_catalog, which shows every table to anyone who may connect, whereas information_schema shows only what the
// user has rights to. So no revoked right can make a table look dropped: the listing is whole, or it fails.
package postgres

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/pgsource"
)

const platform catalog.Platform = "postgres"

type source struct{ config *pgx.ConnConfig }

// Open returns the database at a URL such as postgres://reader@db/shop, which is read as libpq does. It does not connect.
func Open(_ context.Context, url string) (collectors.Source, error) {
	config, err := pgsource.Parse(url)
	if err != nil {
		return nil, err
	}
	return source{config}, nil
}

// Identity implements collectors.Identified. The host is no part of the collector's name: a replica lists the same tables.
func (s source) Identity() collectors.Identity {
	identity := collectors.Identity{Collector: "postgres:" + cmp.Or(s.config.Database, s.config.User)}
	if !strings.HasPrefix(s.config.Host, "/") {
		identity.Address = "postgres://" + net.JoinHostPort(s.config.Host, strconv.Itoa(int(s.config.Port)))
	}
	return identity
}

// List implements collectors.Source. PostgreSQL keeps no record of its DDL, so every listing is a full one.
func (s source) List(ctx context.Context, request collectors.Request, out collectors.Listing) (collectors.Outcome, error) {
	conn, err := pgsource.Connect(ctx, s.config)
	if err != nil {
		return collectors.Outcome{}, err
	}
	defer func() { _ = conn.Close(ctx) }() // It only read.

	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return collectors.Outcome{}, pgx.BeginTxFunc(ctx, conn, snapshot, func(tx pgx.Tx) error {
		return (&listing{tx: tx, wants: request.Wants, out: out}).run(ctx)
	})
}

// qualified joins the parts of a name, and quotes only those that need it.
func qualified(parts ...string) string { return platform.Display(pgx.Identifier(parts).Sanitize()) }
