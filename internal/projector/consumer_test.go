package projector_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/notice"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/projector"
)

func TestReplicasShareTheWorkAndEndOnTheLatestVersion(t *testing.T) {
	r, s, p := running(t)
	r.start(r.feed(s))
	r.start(r.feed(s))
	names := numbered(700)

	for round := range 8 {
		r.put(fmt.Sprint("round ", round), names...)
	}
	p.drain()

	assert.Equal(t, "round 7", s.body("t1"))
	assert.Equal(t, projector.Comparison{Progress: projector.Progress{Done: 700, Total: 700}}, p.verify())
}

func TestBadDocumentStaysPendingAndStallsNoOther(t *testing.T) {
	r, s, p := running(t)

	release := s.block()
	r.put("poison", "bad")
	r.put("poison", "bad")
	r.put("fine", numbered(100)...)
	release()
	p.Await(t.Context(), acme)

	require.Eventually(t, func() bool { return s.count() == 100 }, patience, tick)
	p.until(func(s projector.Status) bool { return s.Pending == 1 || s.Pending == 2 })
	p.assertAnswer(projector.Exact, "postgres", notice.CopyBehind)
	assert.Equal(t, 1, p.verify().Missing)

	s.exec(`ALTER TABLE documents DROP CONSTRAINT edible`)
	p.drain()
	assert.Equal(t, "poison", s.body("bad"))
}

func TestPanicInOneTaskIsAFailureOfThatTask(t *testing.T) {
	r := newRecord(t)
	require.NoError(t, r.outbox.Mark(t.Context(), projector.Resolver, acme, ids("a", "bad", "bad", "c")))

	p := r.start(projector.Resolving(func(_ context.Context, _ catalog.Tenant, tasks []catalog.TaskID) error {
		for _, task := range tasks {
			if catalog.EntityID(task) == id("bad") {
				panic("unreadable")
			}
		}
		return nil
	}))

	p.until(func(s projector.Status) bool { return s.Pending == 1 })
	assert.NoError(t, testutil.CollectAndCompare(p.Metrics(), strings.NewReader(`
# HELP headwater_projector_failing_marks Pending changes that have failed and will be retried.
# TYPE headwater_projector_failing_marks gauge
headwater_projector_failing_marks{consumer="resolver"} 1
`), "headwater_projector_failing_marks"))
}

func TestOutageKeepsMarksAndStallsNoOtherCopy(t *testing.T) {
	r, s, other := newRecord(t), newStore(t), newStore(t)
	p := r.start(r.feed(s), projector.Local(projector.PostgresSearch, projector.Datasets, descriptions{db: r.db}, other))
	p.drain()

	restore := r.cutOff(s)
	r.put("during", "a", "b")
	p.untilState(projector.Down)
	p.until(func(s projector.Status) bool { return s.Pending == 2 })

	assert.Equal(t, "during", other.body("a"))
	p.assertAnswer(projector.Recent, "postgres", notice.CopyDown)
	restore()
	p.drain()
	assert.Equal(t, "during", s.body("a"))
}

func TestReaderMayAskForSmallerBatches(t *testing.T) {
	r, s := newRecord(t), newStore(t)
	r.put("wide", numbered(40)...)

	p := r.start(projector.Remote(copyName, projector.Datasets, descriptions{db: r.db, maxSize: 3}, s))
	p.drain()

	assert.Equal(t, 40, s.count())
	assert.Equal(t, projector.Comparison{Progress: projector.Progress{Done: 40, Total: 40}}, p.verify())
}

// With an interval of an hour, only the commit itself can have woken the consumers.
func TestAwaitCoversWhatTheResolverMakesOfAWrite(t *testing.T) {
	r, s := newRecord(t), newStore(t)
	var p replica
	resolver := projector.Resolving(func(ctx context.Context, _ catalog.Tenant, tasks []catalog.TaskID) error {
		defer p.Wake()
		if catalog.EntityID(tasks[0]) == id("view") {
			return r.outbox.Mark(ctx, projector.Resolver, acme, ids("reader of view"))
		}
		_, err := r.db.Pool().Exec(ctx, putDatasets, acme, ids("a"), "resolved")
		return err
	})
	p = r.startWith(projector.Options{Interval: time.Hour}, r.feed(s), resolver)
	r.db.AfterWrite(p.Wake)
	p.AwaitStart(t.Context())

	require.NoError(t, r.db.Write(t.Context(), acme, func(q *dbsqlc.Queries) error {
		return q.MarksInsert(t.Context(), acme, ids("view"), string(projector.Tasks))
	}))
	p.Await(t.Context(), acme)

	assert.Equal(t, "resolved", s.body("a"))
}

func TestPendingIsNeverZeroBetweenResolverAndCopy(t *testing.T) {
	r, s := newRecord(t), newStore(t)
	var round atomic.Int64
	p := r.start(r.feed(s), projector.Resolving(func(ctx context.Context, _ catalog.Tenant, _ []catalog.TaskID) error {
		_, err := r.db.Pool().Exec(ctx, putDatasets, acme, ids("a"), fmt.Sprint(round.Load()))
		return err
	}))
	p.drain()

	for range 20 {
		want := fmt.Sprint(round.Add(1))
		require.NoError(t, r.outbox.Mark(t.Context(), projector.Resolver, acme, ids("task")))
		p.Wake()
		for pending := 1; pending > 0; {
			pending = p.status().Pending
		}
		require.Equal(t, want, s.body("a"))
	}
}

func TestOneTenantsBacklogDoesNotHoldUpAnother(t *testing.T) {
	r := newRecord(t)
	require.NoError(t, r.outbox.Mark(t.Context(), projector.Resolver, "aardvark", ids(numbered(1000)...)))
	require.NoError(t, r.outbox.Mark(t.Context(), projector.Resolver, acme, ids("one")))
	order := make(chan catalog.Tenant, 1001)

	r.start(projector.Resolving(func(_ context.Context, tenant catalog.Tenant, _ []catalog.TaskID) error {
		order <- tenant
		return nil
	}))

	assert.Equal(t, []catalog.Tenant{"aardvark", acme, "aardvark"}, []catalog.Tenant{<-order, <-order, <-order})
}

// BenchmarkDrain reports the cost of a mark, which must not grow with the backlog. Statistics say that the outbox is empty.
func BenchmarkDrain(b *testing.B) {
	for _, marks := range []int{10_000, 200_000} {
		b.Run(fmt.Sprint(marks), func(b *testing.B) {
			r := newRecord(b)
			r.exec(`ANALYZE outbox`)
			all := ids(numbered(marks)...)
			claim := projector.Claim{Name: projector.Resolver, Tenant: acme, Limit: 500}
			for b.Loop() {
				require.NoError(b, r.outbox.Mark(b.Context(), claim.Name, acme, all))
				for claimed := 1; claimed > 0; {
					_, err := r.outbox.Tenants(b.Context(), claim.Name)
					require.NoError(b, err)
					claimed, err = r.outbox.Claim(b.Context(), claim, func([]catalog.EntityID) ([]catalog.EntityID, error) { return nil, nil })
					require.NoError(b, err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*marks), "ns/mark")
		})
	}
}
