package opensearch

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

const (
	// sampledPages is the size of a first sample. Each further one is four times the last, so there are few.
	sampledPages = 50
	// maxCandidateClauses keeps a query that repeats its terms within OpenSearch's limit of 1,024 clauses.
	maxCandidateClauses = 400
)

// tieOrder is the order of hits with one score, and the order in which the index keeps its documents.
func tieOrder() []string { return []string{"sortLength", "sortKey", "id"} }

// firstPage finds the best hits without reading every match: those above the page's lowest score, and then the first of
// those that have it. As the index is in their order, that search stops at the first few documents of each segment.
func (s *Store) firstPage(ctx context.Context, tenant catalog.Tenant, query discovery.Query) ([]discovery.Position, error) {
	hits, bar, err := s.leaders(ctx, tenant, query)
	if err != nil {
		return nil, err
	}
	if len(hits) < query.Limit && bar > 0 {
		body := pageBody(query)
		body["query"], body["sort"] = allOf(beating(tenant, query, bar-1)), tieOrder()
		result, err := s.search(ctx, body)
		if err != nil {
			return nil, err
		}
		ties := lo.Map(result.positions(), func(hit discovery.Position, _ int) discovery.Position { hit.Score = bar; return hit })
		hits = lo.UniqBy(append(hits, ties...), func(hit discovery.Position) catalog.DatasetID { return hit.ID })
	}
	slices.SortFunc(hits, discovery.CompareRanks)
	return lo.Slice(hits, 0, query.Limit), nil
}

// leaders returns all hits that score more than a bar, which are at most a page. The bar is 0, or more than a page of hits
// reach it. Each sample of the matches raises it, and leaves fewer that could beat it.
func (s *Store) leaders(ctx context.Context, tenant catalog.Tenant, query discovery.Query) (_ []discovery.Position, bar int32, _ error) {
	body := pageBody(query)
	body["size"] = query.Limit + 1
	for sample := sampledPages * query.Limit; ; sample *= 4 {
		body["query"], body["terminate_after"] = beating(tenant, query, bar), sample
		result, err := s.search(ctx, body)
		hits := result.positions()
		if err != nil || len(hits) <= query.Limit {
			return hits, bar, err
		}
		if bar = hits[query.Limit].Score; !result.TerminatedEarly || int(bar) == query.Match.MaxScore() {
			return lo.Filter(hits, func(hit discovery.Position, _ int) bool { return hit.Score > bar }), bar, nil
		}
	}
}

// beating finds and scores the query's hits above a bar, which must be below its highest score.
func beating(tenant catalog.Tenant, query discovery.Query, bar int32) object {
	narrowing := append(filters(query.Filter, ""), ofTenant(tenant))
	if bar == 0 {
		return object{"bool": object{"filter": narrowing, "must": scored(*query.Match)}}
	}
	if candidates, _ := query.Match.Candidates(int(bar)); clauses(candidates) <= maxCandidateClauses {
		narrowing = append(narrowing, scored(candidates))
	}
	able, _ := query.Match.Above(int(bar))
	return object{"bool": object{"filter": narrowing, "must": object{"function_score": object{"query": scored(able), "min_score": bar + 1}}}}
}

func clauses(e discovery.Expr) int { return max(1, lo.SumBy(e.Args, clauses)) }
