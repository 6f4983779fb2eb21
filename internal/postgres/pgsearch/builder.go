package pgsearch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

// builder writes the parts of one statement on search_entries. Whatever a user gave goes into args, never into SQL.
type builder struct {
	args []any
}

func (b *builder) arg(value any) string {
	b.args = append(b.args, value)
	return "$" + strconv.Itoa(len(b.args))
}

func (b *builder) scope(tenant catalog.Tenant) string { return "tenant = " + b.arg(tenant) }

// lookUp is the condition for the tenant's entries that satisfy a filter and all of some clauses. Only the index of
// terms can serve it.
func (b *builder) lookUp(tenant catalog.Tenant, clauses []discovery.Expr, filter map[discovery.FacetField][]string) string {
	// No index serves IS NOT DISTINCT FROM, so the planner cannot take the tenant for the rarest of the conditions.
	conditions := []string{"tenant IS NOT DISTINCT FROM " + b.arg(tenant)}
	for _, clause := range lo.UniqBy(clauses, tsquery) {
		conditions = append(conditions, b.matches(clause))
	}
	for _, field := range discovery.FacetFields() {
		if values, ok := filter[field]; ok && field != discovery.Presences {
			conditions = append(conditions, b.hasAnyValue(values))
		}
	}
	return strings.Join(conditions, " AND ") + b.filters(filter, "")
}

// hasAnyValue is the condition for entries that have one of the values, in any field but the presence.
func (b *builder) hasAnyValue(values []string) string {
	return "(ARRAY[source, database, kind, security_level, stage, value_band] || owners || tags || classifications) && " + b.arg(values) + "::text[]"
}

// noLongerThan is the condition for entries whose sort keys have at most so many bytes.
func (b *builder) noLongerThan(bytes int) string {
	return "ARRAY[octet_length(sort_key)] && " + b.arg(lo.RangeFrom(1, bytes)) + "::integer[]"
}

// filters has a condition, with AND before it, for each field of the filter but one.
func (b *builder) filters(filter map[discovery.FacetField][]string, except discovery.FacetField) string {
	var sql strings.Builder
	for _, field := range discovery.FacetFields() {
		if values, ok := filter[field]; ok && field != except {
			column, isList := columnOf(field)
			fmt.Fprintf(&sql, " AND %s %s (%s::text[])", column, lo.Ternary(isList, "&&", "= ANY"), b.arg(values))
		}
	}
	return sql.String()
}

func columnOf(field discovery.FacetField) (column string, isList bool) {
	switch field {
	case discovery.Owners, discovery.Tags, discovery.Classifications:
		return string(field), true
	case discovery.SecurityLevels:
		return "security_level", false
	case discovery.ValueBands:
		return "value_band", false
	default:
		return strings.TrimSuffix(string(field), "s"), false
	}
}

func (b *builder) matches(e discovery.Expr) string {
	return "terms @@ " + b.arg(tsquery(e)) + "::tsquery"
}

// checks has a condition that no index serves, with AND before it, for each clause.
func (b *builder) checks(clauses []discovery.Expr) string {
	return strings.Join(lo.Map(clauses, func(clause discovery.Expr, _ int) string { return " AND (" + b.matches(clause) + ") IS TRUE" }), "")
}

// clauses splits e into queries that must all match. Given them apart, the index leaps from one's entries to the next's;
// given one query, it tries every entry that has one of the rarer terms.
func clauses(e discovery.Expr) []discovery.Expr {
	if e.Op == discovery.All {
		return lo.FlatMap(e.Args, func(arg discovery.Expr, _ int) []discovery.Expr { return clauses(arg) })
	}
	terms, groups := lo.FilterReject(e.Args, func(arg discovery.Expr, _ int) bool { return arg.Args == nil })
	switch {
	case len(groups) != 1:
		return []discovery.Expr{e}
	case len(terms) == 0:
		return clauses(groups[0])
	}
	return lo.Map(clauses(groups[0]), func(clause discovery.Expr, _ int) discovery.Expr {
		return discovery.Expr{Op: discovery.Best, Args: append([]discovery.Expr{clause}, terms...)}
	})
}

// tsquery needs no escapes, as a term holds letters, digits and marks only.
func tsquery(e discovery.Expr) string {
	switch e.Op {
	case discovery.All, discovery.Best:
		args := lo.FilterMap(e.Args, func(arg discovery.Expr, _ int) (string, bool) { return tsquery(arg), !isCovered(arg, e) })
		return "(" + strings.Join(args, lo.Ternary(e.Op == discovery.All, " & ", " | ")) + ")"
	case discovery.Prefix:
		return "'" + e.Term + "':*"
	default:
		return "'" + e.Term + "'"
	}
}

// isCovered reports whether another alternative matches whatever arg does. Each term slows down an index scan.
func isCovered(arg, parent discovery.Expr) bool {
	return parent.Op == discovery.Best && arg.Op == discovery.Equal && slices.ContainsFunc(parent.Args, func(other discovery.Expr) bool {
		return other.Op == discovery.Prefix && strings.HasPrefix(arg.Term, other.Term)
	})
}

// score is the SQL for an All or a Best. It is NULL for an entry that does not match.
func (b *builder) score(e discovery.Expr) string {
	terms, groups := lo.FilterReject(e.Args, func(arg discovery.Expr, _ int) bool { return arg.Args == nil })
	operands := lo.Map(groups, func(group discovery.Expr, _ int) string { return b.score(group) })
	if e.Op == discovery.All {
		for _, term := range terms {
			operands = append(operands, b.firstOf(term))
		}
		return "(" + strings.Join(operands, " + ") + ")"
	}
	if len(terms) > 0 {
		slices.SortStableFunc(terms, func(x, y discovery.Expr) int { return cmp.Compare(y.Points, x.Points) })
		operands = append(operands, b.firstOf(terms...))
	}
	return "greatest(" + strings.Join(operands, ", ") + ")"
}

// firstOf is the SQL for the points of the first term that matches.
func (b *builder) firstOf(terms ...discovery.Expr) string {
	cases := lo.Map(terms, func(term discovery.Expr, _ int) string {
		return fmt.Sprintf("WHEN %s THEN %d", b.matches(term), term.Points)
	})
	return "CASE " + strings.Join(cases, " ") + " END"
}
