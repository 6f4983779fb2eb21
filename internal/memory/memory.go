// Package memory keeps the process small. Its state is global, as what it shares out is.
package memory

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// FollowLiveHeap sets the runtime's soft limit to least, and after each collection raises it as far as what is in use
// needs. Under a fixed limit, work that holds more than that would spend most of its time collecting nothing.
func FollowLiveHeap(least int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(least, limitFor(int64(live[0].Value.Uint64()))))
	// An object with a pointer is never batched with others, so the next collection finds it dead.
	runtime.AddCleanup(new(*int), FollowLiveHeap, least)
}

// limitFor leaves room for garbage, and for the runtime's own memory, which counts towards the limit too.
func limitFor(live int64) int64 { return live + live/6 + 20<<20 }

var turn = make(chan struct{}, 1)

// InTurn runs work that holds something of each of a tenant's datasets, once no other such work runs.
func InTurn(ctx context.Context, work func() error) error {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
