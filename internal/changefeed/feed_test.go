package changefeed_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/chore"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgchangefeed"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

const tenant catalog.Tenant = "acme"

type record struct {
	t      *testing.T
	db     *postgres.DB
	writes *ingest.Service
	feed   *changefeed.Service
}

func newRecord(t *testing.T) record {
	t.Helper()
	t.Parallel()
	r := record{t: t, db: pgtest.Open(t)}
	r.writes, r.feed = ingest.New(pgingest.New(r.db), ingest.Options{}), changefeed.New(pgchangefeed.New(r.db), 30)
	return r
}

// replica returns another service on the record, whose chores run.
func (r record) replica() *changefeed.Service {
	feed := changefeed.New(pgchangefeed.New(r.db), 30)
	var running sync.WaitGroup
	running.Go(func() { chore.Run(r.t.Context(), slog.Default(), feed.Chores()...) })
	r.t.Cleanup(running.Wait)
	return feed
}

func table(name string) ingest.DatasetInput {
	return ingest.DatasetInput{Source: "lake", Platform: "hive", Name: name}
}

func (r record) upsert(inputs ...ingest.DatasetInput) {
	r.t.Helper()
	_, err := r.writes.UpsertDatasets(r.t.Context(), tenant, inputs)
	assert.NoError(r.t, err)
}

func (r record) add(names ...string) {
	r.t.Helper()
	r.upsert(lo.Map(names, func(name string, _ int) ingest.DatasetInput { return table(name) })...)
}

func (r record) try(filter changefeed.Filter, after string) (changefeed.Page, error) {
	return r.feed.Read(r.t.Context(), tenant, filter, changefeed.OldestFirst, page.Request{First: catalog.MaxPageSize, After: after})
}

// read returns the summaries after a cursor, and the next cursor.
func (r record) read(after string) ([]string, string) {
	r.t.Helper()
	p, err := r.try(changefeed.Filter{}, after)
	require.NoError(r.t, err)
	return summaries(p), p.Cursor(p.Resume)
}

func summaries(p changefeed.Page) []string {
	return lo.Map(p.Items, func(e *changefeed.Event, _ int) string { return e.Summary() })
}

func (r record) begin() pgx.Tx {
	tx, err := r.db.Pool().Begin(r.t.Context())
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = tx.Rollback(context.WithoutCancel(r.t.Context())) })
	return tx
}

func (r record) describe(tx pgx.Tx, name, text string) {
	_, err := tx.Exec(r.t.Context(), `UPDATE datasets SET description = $2 WHERE name = $1`, name, text)
	require.NoError(r.t, err)
}

func TestAChangeThatCommitsLateIsNotPassedOver(t *testing.T) {
	r := newRecord(t)
	r.add("slow", "abandoned")
	_, cursor := r.read("")
	slow, abandoned := r.begin(), r.begin()
	r.describe(slow, "slow", "Began first")
	r.describe(abandoned, "abandoned", "Never commits")

	r.add("fast")
	events, cursor := r.read(cursor)
	assert.Equal(t, []string{"fast was added"}, events)

	require.NoError(t, abandoned.Rollback(t.Context()))
	require.NoError(t, slow.Commit(t.Context()))
	events, _ = r.read(cursor)
	assert.Equal(t, []string{"slow: new description"}, events)
}

func TestATransactionComesAfterOneWhoseChangeItSaw(t *testing.T) {
	r := newRecord(t)
	r.add("a", "b")
	_, cursor := r.read("")
	long, short := r.begin(), r.begin()
	r.describe(long, "a", "long")
	r.describe(short, "b", "short")
	require.NoError(t, short.Commit(t.Context()))
	r.describe(long, "b", "passing")
	r.describe(long, "b", "long")
	require.NoError(t, long.Commit(t.Context()))

	p, err := r.try(changefeed.Filter{}, cursor)
	require.NoError(t, err)
	assert.Equal(t, []string{"b:  → short", "a:  → long", "b: short → long"}, lo.Map(p.Items, func(e *changefeed.Event, _ int) string {
		return fmt.Sprintf("%s: %s → %s", e.Name(), e.Details[0].Before, e.Details[0].After)
	}))
}

func TestAFollowerSeesAnUnbrokenHistoryOfRacingWrites(t *testing.T) {
	const writers, writes, tables = 4, 40, 3
	r := newRecord(t)
	r.add("t0", "t1", "t2")
	r.replica()
	follower, first, err := r.replica().Follow(t.Context(), tenant, changefeed.Filter{}, page.Request{First: 7})
	require.NoError(t, err)
	require.Empty(t, first.Items)

	var writing sync.WaitGroup
	defer writing.Wait()
	for w := range writers {
		writing.Go(func() {
			for i := range writes {
				input := table("t" + strconv.Itoa((w+i)%tables))
				input.Description = new(fmt.Sprint(w, "/", i))
				r.upsert(input)
			}
		})
	}
	described, last := map[string]string{}, &changefeed.Event{Sequence: tables}
	for last.Sequence < tables+writers*writes {
		p, err := follower.Next(t.Context())
		require.NoError(t, err)
		for _, e := range p.Items {
			require.Equal(t, last.Sequence+1, e.Sequence)
			require.False(t, e.At.Before(last.At))
			require.Equal(t, described[e.Name()], e.Details[0].Before, "each change starts where the one before ended")
			described[e.Name()], last = e.Details[0].After, e
		}
	}
}

func TestAReadShowsABacklogOfSeveralBatches(t *testing.T) {
	const loads, each = 4, 3000
	r := newRecord(t)
	for load := range loads {
		r.add(lo.Times(each, func(i int) string { return fmt.Sprintf("db%d.t%04d", load, i) })...)
	}
	p, err := r.feed.Read(t.Context(), tenant, changefeed.Filter{}, changefeed.NewestFirst, page.Request{First: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{"db3.t2999 was added"}, summaries(p))
	assert.EqualValues(t, loads*each, p.Items[0].Sequence)
}

func TestATransactionOfSeveralBatchesStillNets(t *testing.T) {
	const tables = 5501
	r := newRecord(t)
	r.add(lo.Times(tables, func(i int) string { return fmt.Sprintf("t%04d", i) })...)
	tx := r.begin()
	_, err := tx.Exec(t.Context(), `
		INSERT INTO tags SELECT tenant, id, tag FROM datasets, unnest('{kept,passing}'::text[]) AS tag;
		DELETE FROM tags WHERE tag = 'passing'`)
	require.NoError(t, err)
	require.NoError(t, tx.Commit(t.Context()))

	var all []string
	for events, cursor := r.read(""); len(events) > 0; events, cursor = r.read(cursor) {
		all = append(all, events...)
	}
	require.Len(t, all, 2*tables)
	assert.Equal(t, lo.Times(tables, func(i int) string { return fmt.Sprintf("t%04d was added", i) }), all[:tables])
	assert.Equal(t, lo.Times(tables, func(i int) string { return fmt.Sprintf("t%04d: added tag kept", i) }), slices.Sorted(slices.Values(all[tables:])))
}

func TestACursorExpiresOnlyIfEventsAfterItAreGone(t *testing.T) {
	r := newRecord(t)
	quiet := changefeed.Filter{NamePrefix: "rare"}
	r.add("rare")
	_, stale := r.read("")
	r.add("a", "b")
	p, err := r.try(quiet, "")
	require.NoError(t, err)
	require.Equal(t, []string{"rare was added"}, summaries(p))

	require.NoError(t, r.feed.Prune(t.Context(), time.Now().AddDate(0, 0, 29)))
	events, _ := r.read(stale)
	assert.Len(t, events, 2)

	require.NoError(t, r.feed.Prune(t.Context(), time.Now().AddDate(0, 0, 31)))
	r.add("rarer")
	_, err = r.try(quiet, stale)
	assert.Equal(t, catalog.CodeConflict, catalog.CodeOf(err))
	require.ErrorContains(t, err, "changes are kept for 30 days, and 2 that followed it are gone")
	for _, cursor := range []string{p.Cursor(p.Resume), ""} {
		events, _ = r.read(cursor)
		assert.Equal(t, []string{"rarer was added"}, events)
	}
}

func TestACursorOfAnotherHistoryIsRefused(t *testing.T) {
	r := newRecord(t)
	r.add("a")
	p, err := r.try(changefeed.Filter{}, "")
	require.NoError(t, err)
	elsewhere := p.Bounds
	elsewhere.Record[0]++
	for _, cursor := range []string{elsewhere.Cursor(1), p.Cursor(2)} {
		_, err := r.try(changefeed.Filter{}, cursor)
		require.ErrorContains(t, err, "from another installation, or from later than the backup")
	}
}

func TestAHugeChangeIsCutAndSaysSo(t *testing.T) {
	const columns = 5000
	r := newRecord(t)
	wide := func(prefix, ending string) ingest.DatasetInput {
		input := table("wide")
		input.Description = new(strings.Repeat("长", 5000) + ending)
		input.Columns = new(lo.Times(columns, func(i int) ingest.ColumnInput { return ingest.ColumnInput{Name: prefix + strconv.Itoa(i)} }))
		return input
	}
	r.upsert(wide("a", "."))
	_, cursor := r.read("")
	r.upsert(wide("b", "!"))

	p, err := r.try(changefeed.Filter{}, cursor)
	require.NoError(t, err)
	require.Equal(t, []string{"wide: removed column a0, removed column a1, removed column a2, and 9997 more", "wide: new description"}, summaries(p))
	assert.Less(t, len(p.Items[0].Columns), 1000)
	assert.Equal(t, 2*columns, len(p.Items[0].Columns)+p.Items[0].Omitted)
	assert.Equal(t, strings.Repeat("长", 1000)+"…", p.Items[1].Details[0].After)
}

func TestASchemaThatWasUnknownForAWhileIsComparedWithTheLastKnown(t *testing.T) {
	r := newRecord(t)
	for _, sql := range []string{"CREATE TABLE t (a int)", "CREATE TABLE t AS SELECT * FROM unseen", "CREATE TABLE t (b int)"} {
		_, err := r.writes.SubmitSQL(t.Context(), tenant, ingest.Script{Source: "lake", Dialect: "hive", Database: "dw", Task: "make", SQL: sql})
		require.NoError(t, err)
	}
	p, err := r.try(changefeed.Filter{Kinds: []changefeed.Kind{changefeed.DatasetUpdated, changefeed.SchemaChanged}}, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"dw.t: its columns are now unknown", "dw.t: its columns are now known", "dw.t: removed column a, added column b"}, summaries(p))
}

// meeting is a store at which two polls for heads arrive before either goes on.
type meeting struct {
	changefeed.Store

	arrived sync.WaitGroup
}

func (m *meeting) Heads(ctx context.Context) (map[catalog.Tenant]int64, error) {
	m.arrived.Done()
	m.arrived.Wait()
	return m.Store.Heads(ctx)
}

func TestTwoPollsAtOnceWakeFollowersOnce(t *testing.T) {
	r := newRecord(t)
	store := &meeting{Store: pgchangefeed.New(r.db)}
	feed := changefeed.New(store, 30)
	follower, _, err := feed.Follow(t.Context(), tenant, changefeed.Filter{}, page.Request{First: 10})
	require.NoError(t, err)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = follower.Next(gone)
	require.ErrorIs(t, err, context.Canceled)

	store.arrived.Add(2)
	var polls sync.WaitGroup
	for range 2 {
		polls.Go(func() { assert.NoError(t, feed.Chores()[1].Do(t.Context())) })
	}
	polls.Wait()
}
