package graph

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

const (
	// slowItem is far more than an item takes whose data is loaded, and about the least for one that asks a store.
	slowItem       = 200 * time.Microsecond
	maxListWorkers = 8
)

// marshalList stands in for gqlgen's MarshalSliceConcurrently, which starts a goroutine for each item. Loaders need no
// concurrency to batch, so most items take less time than that. Here only a slow item brings in another goroutine.
func marshalList(ctx context.Context, length int, marshal func(context.Context, int) graphql.Marshaler) graphql.Array {
	l := &list{items: make(graphql.Array, length), marshal: marshal}
	l.work(ctx)
	l.helping.Wait()
	if l.cut.Load() {
		graphql.AddError(ctx, ctx.Err())
	}
	return l.items
}

type list struct {
	items   graphql.Array
	marshal func(context.Context, int) graphql.Marshaler

	taken, helpers atomic.Int64
	helping        sync.WaitGroup
	cut            atomic.Bool // The operation ended before some item's turn.
}

func (l *list) work(ctx context.Context) {
	for i := int(l.taken.Add(1)) - 1; i < len(l.items); i = int(l.taken.Add(1)) - 1 {
		l.items[i] = graphql.Null
		if ctx.Err() != nil {
			l.cut.Store(true)
			continue
		}
		started := time.Now()
		l.fill(ctx, i)
		if time.Since(started) > slowItem && int(l.taken.Load())+1 < len(l.items) && l.helpers.Add(1) < maxListWorkers {
			l.helping.Go(func() { l.work(ctx) })
		}
	}
}

func (l *list) fill(ctx context.Context, i int) {
	ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i})
	defer func() {
		if cause := recover(); cause != nil {
			graphql.AddError(ctx, graphql.Recover(ctx, cause))
		}
	}()
	l.items[i] = l.marshal(ctx, i)
}
