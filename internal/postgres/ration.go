package postgres

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type (
	rationedKey struct{}
	portionKey  struct{}
)

// Ration returns a context for costly work. All such work together holds at most half of a pool's connections, however
// many queries it starts at once.
func Ration(ctx context.Context) context.Context { return context.WithValue(ctx, rationedKey{}, true) }

// ration stands before a pool as its tracer, which is the one hook that runs before a connection is taken.
type ration struct {
	pool     *pgxpool.Pool // Pools that are made from a copy of its settings have the same tracer, but no ration.
	portions chan struct{}
	holders  sync.Map // Of *pgx.Conn.
}

func newRation(connections int32) *ration {
	return &ration{portions: make(chan struct{}, max(1, connections/2))}
}

// TraceAcquireStart implements pgxpool.AcquireTracer.
func (r *ration) TraceAcquireStart(ctx context.Context, pool *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	if pool != r.pool || ctx.Value(rationedKey{}) == nil {
		return ctx
	}
	select {
	case r.portions <- struct{}{}:
		return context.WithValue(ctx, portionKey{}, true)
	case <-ctx.Done():
		return ctx // The pool refuses it.
	}
}

// TraceAcquireEnd implements pgxpool.AcquireTracer.
func (r *ration) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, data pgxpool.TraceAcquireEndData) {
	switch {
	case ctx.Value(portionKey{}) == nil:
	case data.Err != nil:
		<-r.portions
	default:
		r.holders.Store(data.Conn, true)
	}
}

// TraceRelease implements pgxpool.ReleaseTracer.
func (r *ration) TraceRelease(_ *pgxpool.Pool, data pgxpool.TraceReleaseData) {
	if _, held := r.holders.LoadAndDelete(data.Conn); held {
		<-r.portions
	}
}

// TraceQueryStart implements pgx.QueryTracer, as every tracer must.
func (*ration) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

// TraceQueryEnd implements pgx.QueryTracer.
func (*ration) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}
