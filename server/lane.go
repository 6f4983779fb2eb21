package server

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Capacity is how much a server takes on at once. A field that is zero has its default.
type Capacity struct {
	Requests int           // Ordinary operations, posts of events and badges.
	Costly   int           // Operations that cost limits.Costly or more.
	UploadMB int           // Of bodies larger than smallBodyBytes. It must hold MaxRequestBytes.
	Patience time.Duration // How long a request waits for its turn.
}

// DefaultCapacity suits the default pool of connections to PostgreSQL.
func DefaultCapacity() Capacity {
	return Capacity{Requests: 64, Costly: 4, UploadMB: 64, Patience: 10 * time.Second}
}

// A lane's queue has this many places for each of its slots, or of its megabytes.
const queuePerSlot = 8

var errOverloaded = &catalog.Error{Code: catalog.CodeUnavailable, Message: "the server is overloaded, and ran nothing of this request; try again shortly"}

// lanes keep kinds of load apart, so that too much of one holds up no other. A request may wait for one of the other
// two while it has its turn among the uploads, but never the other way round.
type lanes struct{ ordinary, costly, uploads *lane }

func newLanes(c Capacity) lanes {
	usual := DefaultCapacity()
	open := func(name string, slots, unit int) *lane {
		size := int64(slots) * int64(unit)
		return &lane{name: name, size: size, room: semaphore.NewWeighted(size), places: int64(slots) * queuePerSlot, patience: cmp.Or(c.Patience, usual.Patience)}
	}
	return lanes{
		ordinary: open("ordinary", cmp.Or(c.Requests, usual.Requests), 1),
		costly:   open("costly", cmp.Or(c.Costly, usual.Costly), 1),
		uploads:  open("uploads", cmp.Or(c.UploadMB, usual.UploadMB), 1<<20),
	}
}

// lane admits requests in the order of their arrival, as far as it has room.
type lane struct {
	name         string
	size, places int64
	patience     time.Duration
	room         *semaphore.Weighted

	used, inFlight, waiting, shed atomic.Int64
}

// turn is a request's part of a lane. Its zero value holds nothing.
type turn struct {
	lane   *lane
	weight int64
}

// enter returns errOverloaded if the queue is full, or the wait too long.
func (l *lane) enter(ctx context.Context, weight int64) (turn, error) {
	if !l.room.TryAcquire(weight) {
		if err := l.queue(ctx, weight); err != nil {
			if errors.Is(err, errOverloaded) {
				l.shed.Add(1)
			}
			return turn{}, err
		}
	}
	l.used.Add(weight)
	l.inFlight.Add(1)
	return turn{l, weight}, nil
}

func (l *lane) queue(ctx context.Context, weight int64) error {
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) > l.places {
		return errOverloaded
	}
	ctx, cancel := context.WithTimeoutCause(ctx, l.patience, errOverloaded)
	defer cancel()
	if l.room.Acquire(ctx, weight) != nil {
		return context.Cause(ctx)
	}
	return nil
}

// shrink gives back all but weight.
func (t *turn) shrink(weight int64) {
	t.lane.used.Add(weight - t.weight)
	t.lane.room.Release(t.weight - weight)
	t.weight = weight
}

// leave may be called more than once.
func (t *turn) leave() {
	if t.lane != nil {
		t.lane.inFlight.Add(-1)
		t.shrink(0)
		t.lane = nil
	}
}
