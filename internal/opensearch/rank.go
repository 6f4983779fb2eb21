package opensearch

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

// tieOrder is the order of hits with one score, and the order in which the index keeps its documents.
func tieOrder() []string { return []string{"sortLength", "sortKey", "id"} }

// firstPage finds the best hits without reading every match. Sorted by score alone, Lucene skips what cannot beat the
// page's last hit, but breaks ties at will. Sorted as the index is, it stops at the first few documents of each segment.
// So one search finds the hits above the page's lowest score, and another the first of those that have it.
func (s *Store) firstPage(ctx context.Context, tenant catalog.Tenant, query discovery.Query) ([]discovery.Position, error) {
	narrowing := append(filters(query.Filter, ""), ofTenant(tenant))
	body := pageBody(query)
	body["size"], body["query"] = query.Limit+1, object{"bool": object{"filter": narrowing, "must": scored(*query.Match)}}
	result, err := s.search(ctx, body)
	if err != nil {
		return nil, err
	}
	hits := result.positions()
	if len(hits) > query.Limit && hits[query.Limit].Score == hits[query.Limit-1].Score {
		lowest := hits[query.Limit].Score
		able, _ := query.Match.Above(int(lowest) - 1)
		body["query"] = allOf(append(narrowing, object{"function_score": object{"query": scored(able), "min_score": lowest}})...)
		body["size"], body["sort"] = query.Limit, tieOrder()
		if result, err = s.search(ctx, body); err != nil {
			return nil, err
		}
		higher := lo.Filter(hits, func(hit discovery.Position, _ int) bool { return hit.Score > lowest })
		ties := lo.Map(result.positions(), func(hit discovery.Position, _ int) discovery.Position { hit.Score = lowest; return hit })
		hits = lo.UniqBy(slices.Concat(higher, ties), func(hit discovery.Position) catalog.DatasetID { return hit.ID })
	}
	slices.SortFunc(hits, discovery.CompareRanks)
	return lo.Slice(hits, 0, query.Limit), nil
}
