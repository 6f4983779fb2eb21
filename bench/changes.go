package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/bench/warehouse"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	reshapedTables = 1000
	hookedEvents   = 2000
	liveRounds     = 20
)

// silence switches off the triggers that note changes, and so all the feed's work.
const silence = `DO $$ DECLARE t record; BEGIN
	FOR t IN SELECT tgrelid::regclass AS relation, tgname FROM pg_trigger WHERE tgname LIKE 'note\_%' LOOP
		EXECUTE format('ALTER TABLE %s DISABLE TRIGGER %I', t.relation, t.tgname);
	END LOOP; END $$`

// measureChanges loads the warehouse into two servers in turns, of which one keeps no feed, and then reads the other's.
func (s settings) measureChanges(ctx context.Context) (err error) {
	fmt.Println("\nThe change feed, against a record that notes no changes")
	dir, err := os.MkdirTemp(s.dir, "changes")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o711); err != nil {
		return err
	}
	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		received.Add(1)
	}))
	defer receiver.Close()
	if err := os.Setenv("HEADWATER_ALLOW_WEBHOOK", receiver.URL); err != nil {
		return err
	}

	var sides [2]*server
	for i := range sides {
		p, err := newProfile(ctx, embedded, fmt.Sprint(dir, "/", i))
		if err != nil {
			return err
		}
		if sides[i], err = startServer(ctx, s.binary, p); err != nil {
			return err
		}
		defer sides[i].stop() //nolint:errcheck // All is measured by then.
	}
	r := rivals{sides[0], sides[1]}
	if err := execute(ctx, r.bare.profile.postgresURL, silence); err != nil {
		return err
	}
	if err := r.measureNoting(ctx, s.warehouse); err != nil {
		return err
	}
	return errors.Join(measureWatchers(ctx, r.shipped, s.warehouse), measureWebhook(ctx, r.shipped, receiver.URL, &received))
}

// published returns once the feed has all that was written, with the number of its last event.
func (s *server) published(ctx context.Context) (int, error) {
	var data struct {
		Changes struct{ Nodes []struct{ Sequence int } }
	}
	_, err := s.graphql(ctx, operation(`{ changes(order: NEWEST_FIRST, first: 1) { nodes { sequence } } }`, nil), &data)
	return lo.FirstOrEmpty(data.Changes.Nodes).Sequence, err
}

// measureNoting times each request until its events are published and the copies have caught up.
func (r rivals) measureNoting(ctx context.Context, w warehouse.Warehouse) error {
	jobs := lo.Map(lo.Chunk(lo.RangeFrom(w.FirstFilled(), w.Size-w.FirstFilled()), eventsPerBatch), func(tables []int, _ int) []byte {
		return encode(lo.Map(tables, func(table, _ int) any { return w.Job(table).Event() }))
	})
	for _, load := range []struct {
		name     string
		requests [][]byte
		send     func(context.Context, *server, []byte) error
	}{
		{"upsertDatasets", datasetRequests(w), func(ctx context.Context, s *server, body []byte) error { return lo.T2(s.graphql(ctx, body, nil)).B }},
		{"OpenLineage, batches", jobs, sendBatch},
	} {
		shipped, bare, err := r.inTurns(len(load.requests), func(s *server, round int) (time.Duration, error) {
			started := time.Now()
			err := errors.Join(load.send(ctx, s, load.requests[round]), lo.T2(s.published(ctx)).B, s.settle(ctx))
			return time.Since(started), err
		})
		if err != nil {
			return err
		}
		printRow(load.name, "%.1f s, bare %.1f (%+.1f%%)",
			lo.Sum(shipped).Seconds(), lo.Sum(bare).Seconds(), 100*(lo.Sum(shipped).Seconds()/lo.Sum(bare).Seconds()-1))
	}
	events, err := r.shipped.published(ctx)
	if unwanted, _ := r.bare.published(ctx); err == nil && (events < w.Size || unwanted > 0) {
		err = errors.New("the baseline does not differ from the server as it should")
	}
	printRow("Events", "%d", events)
	return err
}

// measureWatchers times the publishing of schema changes, which walks downstream, and then reads of the whole feed.
func measureWatchers(ctx context.Context, s *server, w warehouse.Warehouse) error {
	if err := curate(ctx, s, w); err != nil {
		return err
	}
	for _, change := range []struct {
		name   string
		tables []int
	}{{"The largest hub changes", []int{0}}, {"1,000 tables change", lo.RangeFrom(warehouse.Hubs, min(reshapedTables, w.FirstFilled()))}} {
		if _, err := s.published(ctx); err != nil {
			return err
		}
		_, err := s.graphql(ctx, operation(`mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { __typename } }`, object{
			"input": lo.Map(change.tables, func(number, _ int) warehouse.Table {
				table := w.Table(number)
				table.Columns[0].Type = "int"
				return table
			}),
		}), nil)
		started := time.Now()
		if err := errors.Join(err, lo.T2(s.published(ctx)).B); err != nil {
			return err
		}
		printRow(change.name, "published with its watchers %.0f ms after the reply", milliseconds(time.Since(started)))
		if err := s.settle(ctx); err != nil {
			return err
		}
	}
	for _, read := range []struct {
		name   string
		filter object
	}{
		{"A page", nil},
		{"A watcher's page", object{"upstreamOf": catalog.NewOwnerID(tenant, fmt.Sprint("team-", (w.Size/ownedEvery-1)/tablesPerTeam)).String()}},
		{"One dataset's events", object{"datasets": datasetID(w, 0).String()}},
	} {
		times, err := lo.MapErr(lo.Range(liveRounds), func(_, _ int) (time.Duration, error) {
			return s.graphql(ctx, operation(`query ($filter: ChangeEventFilter) { changes(filter: $filter) { nodes { kind summary } } }`, object{"filter": read.filter}), nil)
		})
		if err != nil {
			return err
		}
		printRow(read.name, "p50 %.1f ms", milliseconds(latencies(times).percentile(50)))
	}
	return nil
}

// measureWebhook times single changes from their request to their arrival, and then a backlog.
func measureWebhook(ctx context.Context, s *server, url string, received *atomic.Int64) error {
	_, err := s.graphql(ctx, operation(`mutation ($url: String!) { createWebhook(input: {name: "bench", url: $url}) { __typename } }`, object{"url": url}), nil)
	if err != nil {
		return err
	}
	added := 0
	deliver := func(events int) (time.Duration, error) {
		started := time.Now()
		_, err := s.graphql(ctx, operation(`mutation ($input: [DatasetInput!]!) { upsertDatasets(input: $input) { __typename } }`, object{
			"input": lo.Times(events, func(i int) object { return object{"source": warehouse.Source, "name": fmt.Sprint("hooked.t", added+i)} }),
		}), nil)
		for added += events; err == nil && received.Load() < int64(added); err = ctx.Err() {
			time.Sleep(time.Millisecond)
		}
		return time.Since(started), err
	}
	singles, err := lo.MapErr(lo.Range(liveRounds), func(_, _ int) (time.Duration, error) { return deliver(1) })
	if err != nil {
		return err
	}
	printRow("A change to a webhook", "p50 %.0f ms, p95 %.0f ms", milliseconds(latencies(singles).percentile(50)), milliseconds(latencies(singles).percentile(95)))
	took, err := deliver(hookedEvents)
	printRow("A backlog to a webhook", "%.0f events a second", hookedEvents/took.Seconds())
	return err
}
