// Package history records batches of query history during one write: it follows connections, has each distinct
// statement resolved once, counts usage, and hands the lineage of writes to the ledger.
//
// A log says nothing about what exists. It is no witness, so it neither brings a dropped table back nor drops one.
package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/registry"
	"github.com/headwater-catalog/headwater/internal/usage"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// idleLimit is how long a feed may go on without a connection before its state is forgotten.
const idleLimit = 7 * usage.Day

// Recorder is the parts of one write that query history needs.
type Recorder struct {
	Store    Store
	Registry *registry.Registry
	Ledger   *ledger.Ledger
	Tenant   catalog.Tenant
	Now      time.Time
}

// part is a batch, with what comes of it.
type part struct {
	usage.Batch
	dialect sqllineage.Dialect
	receipt usage.Receipt
}

// recording is the new batches of one feed on their way into the record.
type recording struct {
	Recorder
	source string
	parts  []*part
	// accesses are those of all parts that count.
	accesses []access
	schemas  *schemas
	reads    map[reader]*readSum
	changes  Changes
}

// Record takes batches that have passed their checks, and returns a receipt for each. It makes a few queries for each
// feed, however many batches that has. A statement that several share is in the receipt of the first.
func (r Recorder) Record(ctx context.Context, batches []usage.Batch) ([]usage.Receipt, error) {
	parts := lo.Map(batches, func(batch usage.Batch, _ int) *part {
		batch.Source = catalog.NormalizeSource(batch.Source)
		dialect, _ := sqllineage.ParseDialect(batch.Dialect) // A batch without SQL needs none.
		return &part{Batch: batch, dialect: dialect}
	})
	for _, ofFeed := range lo.PartitionBy(parts, func(p *part) [2]string { return [2]string{p.Source, p.Feed} }) {
		if err := r.recordFeed(ctx, ofFeed); err != nil {
			return nil, err
		}
	}
	return lo.Map(parts, func(p *part, _ int) usage.Receipt { return p.receipt }), nil
}

func (r Recorder) recordFeed(ctx context.Context, parts []*part) error {
	source, name := parts[0].Source, parts[0].Feed
	feed, err := r.Store.LockFeed(ctx, usage.NewFeedID(r.Tenant, source, name), catalog.NewSourceID(r.Tenant, source), name)
	if err != nil {
		return err
	}
	for _, named := range lo.Uniq(lo.Map(parts, func(p *part, _ int) string { return cmp.Or(p.Platform, string(p.dialect)) })) {
		platform := catalog.GuessPlatform(source)
		if named != "" {
			platform = catalog.NewPlatform(named)
		}
		if err := r.Registry.SuggestPlatform(ctx, source, platform); err != nil {
			return err
		}
	}
	if parts, err = r.claim(ctx, feed.ID, parts); err != nil || len(parts) == 0 {
		return err
	}

	rec := &recording{Recorder: r, source: source, parts: parts, schemas: newSchemas(r.Registry, analysis.MaxColumns), reads: map[reader]*readSum{}}
	for _, p := range parts {
		feed.Coverage, rec.changes.Moves = append(feed.Coverage, p.Covers...), append(rec.changes.Moves, p.Moves...)
	}
	feed.Coverage = usage.Cover(feed.Coverage...)
	rec.changes.Feed, rec.changes.Counts = feed, map[Subject]*Counts{}
	return rec.record(ctx)
}

// claim returns the batches that are new, and marks the others as repeated.
func (r Recorder) claim(ctx context.Context, feed catalog.Digest, parts []*part) (fresh []*part, err error) {
	ids := lo.Compact(lo.Map(parts, func(p *part, _ int) string { return p.ID }))
	claimed, err := r.Store.ClaimBatches(ctx, feed, ids, r.Now.Add(-usage.IDLifetime))
	if err != nil {
		return nil, err
	}
	at, err := r.Store.FeedPositions(ctx, feed, lo.FlatMap(parts, func(p *part, _ int) []string {
		return lo.Map(p.Moves, func(m usage.Move, _ int) string { return m.Key })
	}))
	if err != nil {
		return nil, err
	}
	unseen := lo.Keyify(claimed)
	for _, p := range parts {
		p.receipt.Repeated = p.ID != "" && !lo.HasKey(unseen, p.ID) ||
			len(p.Moves) > 0 && lo.EveryBy(p.Moves, func(m usage.Move) bool { return at[m.Key] == m.To })
		if delete(unseen, p.ID); p.receipt.Repeated {
			continue
		}
		for _, move := range p.Moves {
			if at[move.Key] != move.From {
				return nil, catalog.Conflict("the feed %q is not where this batch starts, at its position %.80q: is another reader at work?", p.Feed, move.Key)
			}
			at[move.Key] = move.To
		}
		fresh = append(fresh, p)
	}
	return fresh, nil
}

func (r *recording) record(ctx context.Context) error {
	groups, err := r.group(ctx)
	if err != nil {
		return err
	}
	if err := r.resolve(ctx, groups); err != nil {
		return err
	}
	if err := r.recordLineage(ctx, groups); err != nil {
		return err
	}
	if err := r.admitAccesses(ctx); err != nil {
		return err
	}
	views, err := r.loadViews(ctx, groups)
	if err != nil {
		return err
	}
	for _, g := range groups {
		r.count(g, views)
	}
	r.countAccesses(views)
	latest := lo.FromPtr(r.changes.Feed.LatestAt)
	r.changes.IdleSince, r.changes.Reads = latest.Add(-idleLimit), r.readEvents()
	if err := r.Store.SaveUsage(ctx, r.changes); err != nil || latest.IsZero() {
		return err
	}
	return r.lapse(ctx, latest)
}

// resolve gives each group its statement, with a reading that fits the schemas as they are now.
func (r *recording) resolve(ctx context.Context, groups []*group) error {
	byID := lo.KeyBy(groups, func(g *group) catalog.Digest { return g.ID })
	stored, err := r.Store.LoggedStatements(ctx, slices.Collect(maps.Keys(byID)))
	if err != nil {
		return err
	}
	for _, statement := range stored {
		statement.Text = byID[statement.ID].Text
		byID[statement.ID].Statement = statement
	}
	statements := lo.Map(groups, func(g *group, _ int) *Statement { return g.Statement })
	if r.changes.Resolved, r.changes.Seen, err = r.schemas.refresh(ctx, statements); err != nil {
		return err
	}
	for _, statement := range r.changes.Resolved {
		byID[statement.ID].receipt.Resolved++
		for _, use := range statement.Reading.Uses {
			r.changes.Mentions = append(r.changes.Mentions, Mention{
				Statement: statement.ID, Name: r.Registry.ID(use.Ref),
				Read: use.Read, Written: use.Written, Complete: use.Complete, Columns: r.columnKeys(use),
			})
		}
	}
	for _, g := range groups {
		if g.receipt.Statements++; g.Reading.Unread {
			g.receipt.Unread++
		}
	}
	return nil
}

// saw notes that the feed has an item at some time.
func (r *recording) saw(at time.Time, count int64) {
	feed := &r.changes.Feed
	if feed.Executions += count; feed.LatestAt == nil || at.After(*feed.LatestAt) {
		feed.LatestAt = &at
	}
}
