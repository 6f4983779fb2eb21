package pgsearch

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

// sampleFactor is how many entries a sample has for each hit that is needed.
const sampleFactor = 24

// triedScores is how many of the highest scores are tried in turn, before all that beat the sample are sought at once.
const triedScores = 3

// A clause that this share of all entries match is checked on the candidates, and not looked up. That costs the reading of
// those that fail it, of which there are far fewer among the short names than in a sample.
const (
	commonInSample     = 0.75
	commonInShortNames = 0.25
)

// ranking finds one page of hits. Samples set the rank to beat, and the index finds the few entries that can. So however
// many entries match, few are scored.
type ranking struct {
	discovery.Query

	store  *Store
	tenant catalog.Tenant
}

// rank first scores the entries that win ties. If those fill the page, another can only get onto it with a higher score.
func (s *Store) rank(ctx context.Context, tenant catalog.Tenant, query discovery.Query) ([]discovery.Position, error) {
	r := ranking{Query: query, store: s, tenant: tenant}
	hits, err := r.tieWinners(ctx)
	if err != nil {
		return nil, err
	}
	floor := 0 // Whatever belongs on the page, and is not among hits, scores more.
	if len(hits) == r.Limit {
		floor = int(hits[r.Limit-1].Score)
		if r.After != nil {
			if floor == int(r.After.Score) {
				return hits, nil
			}
			floor-- // At a lower score than the cursor's, entries before the sample win ties.
		}
	}

	// Often the entries with each word in one of its best places fill the page, and those are the quickest to find.
	for _, top := range topScores(*r.Match, triedScores) {
		if top-1 <= floor {
			break
		}
		if best, err := r.bestAbove(ctx, top-1); err != nil || len(best) == r.Limit {
			return best, err
		}
	}
	better, err := r.bestAbove(ctx, floor)
	return r.page(hits, better), err
}

// page returns the first of some hits, in order.
func (r ranking) page(hits ...[]discovery.Position) []discovery.Position {
	all := lo.UniqBy(slices.Concat(hits...), func(p discovery.Position) catalog.DatasetID { return p.ID })
	slices.SortFunc(all, discovery.CompareRanks)
	return all[:min(len(all), r.Limit)]
}

// tieWinners returns the best hits among the entries that follow the cursor in the order of ties.
func (r ranking) tieWinners(ctx context.Context) ([]discovery.Position, error) {
	var b builder
	where := b.scope(r.tenant)
	if p := r.After; p != nil {
		where += fmt.Sprintf(" AND (octet_length(sort_key), sort_key, id) > (%s, %s, %s)", b.arg(len(p.SortKey)), b.arg(p.SortKey), b.arg(p.ID))
	}
	sql := fmt.Sprintf(`
		SELECT %s, sort_key, id
		FROM (SELECT * FROM search_entries WHERE %s ORDER BY octet_length(sort_key), sort_key, id LIMIT %s) sample
		WHERE %s%s`,
		b.score(*r.Match), where, b.arg(sampleFactor*r.Limit), b.matches(*r.Match), b.filters(r.Filter, ""))
	hits, err := collect[discovery.Position](ctx, r.store.db, plan{}, sql, b.args)
	return r.page(slices.DeleteFunc(hits, func(p discovery.Position) bool { return r.After != nil && p.Score > r.After.Score })), err
}

// bestAbove returns the first hits after the cursor that score more than floor. If there are many, any sample of them
// makes a page, and an entry can only displace its last hit with a higher score or a name that is no longer.
func (r ranking) bestAbove(ctx context.Context, floor int) ([]discovery.Position, error) {
	if r.After != nil && floor >= int(r.After.Score) {
		return nil, nil
	}
	size := sampleFactor * r.Limit
	sample, err := r.find(ctx, floor, commonInSample, func(b *builder) (string, string) { return "", " LIMIT " + b.arg(size) })
	hits := r.page(sample)
	if err != nil || len(sample) < size {
		return hits, err
	}
	last := hits[r.Limit-1]
	higher, err := r.bestAbove(ctx, int(last.Score))
	if err != nil || len(higher) == r.Limit {
		return higher, err
	}
	hits = r.page(hits, higher)
	// The more there are, the likelier that a length from early in the sample fills the page, with far fewer to read.
	ties := lo.Filter(sample, func(p discovery.Position, _ int) bool { return p.Score == last.Score })
	for length := len(r.page(ties)[min(len(ties)-1, r.Limit/5)].SortKey); ; length = len(hits[r.Limit-1].SortKey) {
		shorter, err := r.find(ctx, int(last.Score)-1, commonInShortNames, func(b *builder) (string, string) {
			return " AND " + b.noLongerThan(length), " ORDER BY score DESC, octet_length(sort_key), sort_key, id LIMIT " + b.arg(r.Limit)
		})
		if hits = r.page(hits, shorter); err != nil || len(hits[r.Limit-1].SortKey) <= length {
			return hits, err
		}
	}
}

// find returns hits after the cursor that score more than floor. cut gives a further condition, and the statement's end.
func (r ranking) find(
	ctx context.Context, floor int, commonShare float64, cut func(*builder) (condition, end string),
) ([]discovery.Position, error) {
	candidates, possible := r.Match.Candidates(floor)
	if !possible {
		return nil, nil
	}
	shares, err := r.store.shares(ctx)
	if err != nil {
		return nil, err
	}
	rare, common := shares.split(clauses(candidates), commonShare)
	var b builder
	condition, end := cut(&b)
	// OFFSET keeps the planner from working out the score again for each condition on it.
	sql := fmt.Sprintf("SELECT * FROM (SELECT %s AS score, sort_key, id FROM search_entries WHERE %s%s OFFSET 0) scored WHERE score > %s",
		b.score(*r.Match), b.lookUp(r.tenant, rare, r.Filter), b.checks(common)+condition, b.arg(floor))
	if p := r.After; p != nil {
		sql += fmt.Sprintf(" AND (-score, octet_length(sort_key), sort_key, id) > (%s::bigint, %s, %s, %s)",
			b.arg(-int64(p.Score)), b.arg(len(p.SortKey)), b.arg(p.SortKey), b.arg(p.ID))
	}
	return collect[discovery.Position](ctx, r.store.db, plan{sort: true}, sql+end, b.args)
}
