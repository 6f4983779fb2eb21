package pgsearch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

// untallied returns the fields of a filter that search_counts cannot apply.
func untallied(filter map[discovery.FacetField][]string) map[discovery.FacetField][]string {
	return lo.OmitByKeys(filter, []discovery.FacetField{discovery.Presences, discovery.Sources})
}

// isTallied reports whether search_counts has a facet of the query, so that no entry need be read for it.
func isTallied(query discovery.Query, facet discovery.FacetField) bool {
	return query.Match == nil && len(lo.Without(lo.Keys(untallied(query.Filter)), facet)) == 0
}

func clausesOf(query discovery.Query) []discovery.Expr {
	if query.Match == nil {
		return nil
	}
	return clauses(*query.Match)
}

func (s *Store) count(ctx context.Context, tenant catalog.Tenant, query discovery.Query) (int, error) {
	var b builder
	var sql string
	if isTallied(query, discovery.Presences) {
		sql = "SELECT coalesce(sum(entries), 0)::bigint FROM search_counts WHERE field = 'presences' AND " + b.scope(tenant) + b.filters(query.Filter, "")
	} else {
		sql = "SELECT count(*) FROM search_entries WHERE " + b.lookUp(tenant, clausesOf(query), query.Filter)
	}
	rows, err := collect[struct{ Count int }](ctx, s.db, plan{}, sql, b.args)
	return lo.FirstOrEmpty(rows).Count, err
}

// facets reads the matching entries at most once, into their distinct combinations of values, and counts each facet
// there. Every entry has one presence, so that facet also gives the total.
func (s *Store) facets(
	ctx context.Context, tenant catalog.Tenant, query discovery.Query,
) (facets map[discovery.FacetField][]discovery.FacetValue, total int, err error) {
	var b builder
	var columns, counts []string
	for _, field := range discovery.FacetFields() {
		column, isList := columnOf(field)
		values := fmt.Sprintf("SELECT %s AS value, entries FROM combinations WHERE true", lo.Ternary(isList, "unnest("+column+")", column))
		if isTallied(query, field) {
			values = fmt.Sprintf("SELECT value, entries FROM search_counts WHERE field = '%s' AND entries > 0 AND %s", field, b.scope(tenant))
		}
		columns = append(columns, column)
		counts = append(counts, fmt.Sprintf(`(
			SELECT '%s', value, sum(entries)::bigint FROM (%s%s) counted WHERE value <> '' GROUP BY value ORDER BY 3 DESC, value LIMIT %d)`,
			field, values, b.filters(query.Filter, field), discovery.MaxFacetValues))
	}
	sql := strings.Join(counts, " UNION ALL ") + " ORDER BY 3 DESC, 2"
	if !isTallied(query, discovery.Presences) {
		where := b.lookUp(tenant, clausesOf(query), nil)
		if query.Match == nil { // Each facet that is counted here applies one of these filters at least.
			where += " AND " + b.hasAnyValue(lo.Flatten(lo.Values(untallied(query.Filter))))
		}
		sql = fmt.Sprintf("WITH combinations AS (SELECT %[1]s, count(*) AS entries FROM search_entries WHERE %[2]s GROUP BY %[1]s) %[3]s",
			strings.Join(columns, ", "), where, sql)
	}

	// Without sorts, the planner groups by hash. It still sorts the few rows that have to be.
	rows, err := collect[struct {
		Field discovery.FacetField
		discovery.FacetValue
	}](ctx, s.db, plan{}, sql, b.args)

	facets = map[discovery.FacetField][]discovery.FacetValue{}
	for _, row := range rows {
		facets[row.Field] = append(facets[row.Field], row.FacetValue)
		if row.Field == discovery.Presences && slices.Contains(query.Filter[discovery.Presences], row.Value) {
			total += row.Count
		}
	}
	return facets, total, err
}
