package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

type standbyKey struct{}

// Reads is Queries for a store that a standby may answer for. Its queries go there within Standby.Try, and nowhere else.
func (db *DB) Reads() *dbsqlc.Queries { return dbsqlc.New(reads{db}) }

// ReadPool is to Pool as Reads is to Queries.
func (db *DB) ReadPool(ctx context.Context) *pgxpool.Pool {
	if standby, ok := ctx.Value(standbyKey{}).(*Standby); ok {
		return standby.pool
	}
	return db.pool
}

type reads struct{ db *DB }

func (r reads) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	return r.db.ReadPool(ctx).Exec(ctx, sql, args...)
}

func (r reads) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return r.db.ReadPool(ctx).Query(ctx, sql, args...)
}

func (r reads) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return r.db.ReadPool(ctx).QueryRow(ctx, sql, args...)
}

func (r reads) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	return r.db.ReadPool(ctx).SendBatch(ctx, batch)
}

func (r reads) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error) {
	return r.db.ReadPool(ctx).CopyFrom(ctx, table, columns, rows)
}
