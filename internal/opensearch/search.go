package opensearch

import (
	"context"
	"net/http"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

type searchResult struct {
	TerminatedEarly bool `json:"terminated_early"`

	Hits struct {
		Total struct{ Value int }
		Hits  []struct {
			Score   float64 `json:"_score"`
			Version int64   `json:"_version"`
			Source  source  `json:"_source"`
			Fields  struct {
				ID      [1]catalog.DatasetID
				SortKey [1]string
			}
		}
	}
	Aggregations map[discovery.FacetField]struct {
		Values struct {
			Buckets []struct {
				Value string `json:"key"`
				Count int    `json:"doc_count"`
			}
		}
	}
}

func (r searchResult) positions() (hits []discovery.Position) {
	for _, hit := range r.Hits.Hits {
		hits = append(hits, discovery.Position{Score: int32(hit.Score), SortKey: hit.Fields.SortKey[0], ID: hit.Fields.ID[0]})
	}
	return hits
}

// Search implements discovery.Store.
func (s *Store) Search(ctx context.Context, tenant catalog.Tenant, query discovery.Query) (discovery.Answer, error) {
	if query.Match != nil && query.After == nil && !query.WithTotal && !query.WithFacets {
		hits, err := s.firstPage(ctx, tenant, query)
		return discovery.Answer{Hits: hits}, err
	}
	result, err := s.search(ctx, searchBody(tenant, query))
	if err != nil {
		return discovery.Answer{}, err
	}
	answer := discovery.Answer{Hits: result.positions(), Total: result.Hits.Total.Value, Facets: map[discovery.FacetField][]discovery.FacetValue{}}
	for field, facet := range result.Aggregations {
		for _, bucket := range facet.Values.Buckets {
			answer.Facets[field] = append(answer.Facets[field], discovery.FacetValue(bucket))
		}
	}
	return answer, nil
}

func (s *Store) search(ctx context.Context, body object) (searchResult, error) {
	var result searchResult
	err := s.call(ctx, http.MethodPost, "/"+s.alias+"/_search?allow_partial_search_results=false", body, &result)
	return result, err
}

// pageBody asks for the positions of a page of hits.
func pageBody(query discovery.Query) object {
	return object{
		"size": query.Limit, "track_total_hits": query.WithTotal,
		"stored_fields": "_none_", "docvalue_fields": []string{"id", "sortKey"},
	}
}

func searchBody(tenant catalog.Tenant, query discovery.Query) object {
	body := pageBody(query)
	narrowing := []object{ofTenant(tenant)}
	if query.WithFacets {
		// Facets count what the query finds, so the filter has to come after it.
		body["post_filter"], body["aggs"] = allOf(filters(query.Filter, "")...), facets(query.Filter)
	} else {
		narrowing = append(narrowing, filters(query.Filter, "")...)
	}

	after := lo.FromPtr(query.After)
	sort, position := []string{"sortKey", "id"}, []any{after.SortKey, after.ID}
	body["query"] = allOf(narrowing...)
	if query.Match != nil {
		sort, position = append([]string{"_score"}, tieOrder()...), append([]any{after.Score, len(after.SortKey)}, position...)
		body["query"] = object{"bool": object{"filter": narrowing, "must": scored(*query.Match)}}
	}
	body["sort"] = sort
	if query.After != nil {
		body["search_after"] = position
	}
	return body
}

// scored uses constant scores only, so the index's statistics play no part.
func scored(e discovery.Expr) object {
	args := lo.Map(e.Args, func(arg discovery.Expr, _ int) object { return scored(arg) })
	var match object
	switch e.Op {
	case discovery.All:
		return object{"bool": object{"must": args}}
	case discovery.Best:
		return object{"dis_max": object{"queries": args}}
	case discovery.Equal:
		match = object{"term": object{"terms": e.Term}}
	case discovery.Prefix:
		match = object{"prefix": object{"terms": e.Term}}
	case discovery.Near: // The default rewrite would stop at 50 terms.
		match = object{"fuzzy": object{"terms": object{"value": e.Term, "fuzziness": 1, "prefix_length": 1, "rewrite": "constant_score"}}}
	}
	return object{"constant_score": object{"filter": match, "boost": e.Points}}
}

func facets(filter map[discovery.FacetField][]string) object {
	aggregations := object{}
	for _, field := range discovery.FacetFields() {
		aggregations[string(field)] = object{
			"filter": allOf(filters(filter, field)...),
			"aggs":   object{"values": object{"terms": object{"field": field, "size": discovery.MaxFacetValues}}},
		}
	}
	return aggregations
}

func filters(filter map[discovery.FacetField][]string, except discovery.FacetField) []object {
	conditions := []object{}
	for _, field := range discovery.FacetFields() {
		if values, ok := filter[field]; ok && field != except {
			conditions = append(conditions, object{"terms": object{string(field): values}})
		}
	}
	return conditions
}

func ofTenant(tenant catalog.Tenant) object { return object{"term": object{"tenant": tenant}} }

func allOf(conditions ...object) object { return object{"bool": object{"filter": conditions}} }
