// Package postgres connects to the record, migrates it and runs its transactions. The packages below it each
// implement one consumer's store interface on top of it.
package postgres

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/multitracer"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// defaultMaxConns leaves room for requests beside the outbox's consumers.
const defaultMaxConns = 20

// defaultConnectTimeout keeps a connection that gets no answer from holding its place in the pool for minutes.
const defaultConnectTimeout = 15 * time.Second

// DB is a pool of connections to a migrated record.
type DB struct {
	pool, spare *pgxpool.Pool
	afterWrite  func()
}

// Option adjusts the pool before it connects.
type Option func(*pgxpool.Config)

// WithTracer shows every query to tracer.
func WithTracer(tracer pgx.QueryTracer) Option {
	return func(config *pgxpool.Config) { config.ConnConfig.Tracer = tracer }
}

// Open connects to url and applies any migrations that are due. Several servers may do so at once.
func Open(ctx context.Context, url string, options ...Option) (*DB, error) {
	config, err := parseConfig(url)
	if err != nil {
		return nil, err
	}
	if err := upgrade(ctx, config); err != nil {
		return nil, err
	}
	for _, option := range options {
		option(config)
	}
	db := &DB{afterWrite: func() {}}
	if db.pool, db.spare, err = newPools(ctx, config); err != nil {
		return nil, err
	}
	return db, nil
}

// newPools returns a pool, and a spare one of a single connection. Each connects when it is first used.
func newPools(ctx context.Context, config *pgxpool.Config) (pool, spare *pgxpool.Pool, err error) {
	ration := newRation(config.MaxConns)
	config.AfterConnect, config.ShouldPing = prepareConn, mayBeDead
	config.ConnConfig.Tracer = multitracer.New(lo.Compact([]pgx.QueryTracer{ration, spans{}, config.ConnConfig.Tracer})...)
	single := config.Copy()
	single.MinConns, single.MinIdleConns, single.MaxConns = 0, 0, 1
	if pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	ration.pool = pool
	if spare, err = pgxpool.NewWithConfig(ctx, single); err != nil {
		pool.Close()
		return nil, nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	return pool, spare, nil
}

func parseConfig(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the PostgreSQL URL: %w", err)
	}
	// The pool's parser consumes its own parameters, so only the plain one shows whether the URL had this one.
	if plain, err := pgx.ParseConfig(url); err == nil && plain.RuntimeParams["pool_max_conns"] == "" {
		config.MaxConns = defaultMaxConns
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, defaultConnectTimeout)
	maps.Copy(config.ConnConfig.RuntimeParams, plannerSettings())
	config.ConnConfig.BuildContextWatcherHandler = cancelOnServer
	return config, nil
}

// AfterWrite has fn called after each commit of Write, WriteAlone or WriteUnlocked. Set it before the first write.
func (db *DB) AfterWrite(fn func()) { db.afterWrite = fn }

// Close waits for the connections in use and closes them all.
func (db *DB) Close() {
	db.pool.Close()
	db.spare.Close()
}

// Ping reports whether the record answers, however busy the pool is.
func (db *DB) Ping(ctx context.Context) error { return Error(db.Unqueued().Ping(ctx)) }

// Unqueued is Pool for the quick checks that must not wait behind requests: while those have every connection, it has one more.
func (db *DB) Unqueued() *pgxpool.Pool {
	if stat := db.pool.Stat(); stat.AcquiredConns()+stat.ConstructingConns() >= stat.MaxConns() {
		return db.spare
	}
	return db.pool
}

// Queries runs each query in a transaction of its own. Pass their errors through Error.
func (db *DB) Queries() *dbsqlc.Queries { return dbsqlc.New(db.pool) }

// Pool is for the few queries that have to be built at run time.
func (db *DB) Pool() *pgxpool.Pool { return db.pool }
