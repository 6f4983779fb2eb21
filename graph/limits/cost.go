package limits

import (
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
)

// Limits on an operation, with its fragments spread.
const (
	MaxDepth = 20
	MaxCost  = 5_000_000
)

// Costly is the cost from which an operation takes turns with others like it, and not with the cheap ones.
const Costly = 250_000

// usualColumns is how many columns a table is taken to have, until its real number is known.
const usualColumns = 25

// CheckOperation returns a validated operation's cost, and refuses one that is too deep or too costly. It takes time in
// proportion to the operation's text, however often its fragments are spread.
//
// The cost is about the number of values in the answer if every page and walk were full, plus the fees of fields
// whose store queries are not shared.
func CheckOperation(operation *ast.OperationDefinition, variables map[string]any) (cost int, err error) {
	p := pricer{variables: variables, fragments: map[spread]price{}}
	total := p.selections(operation.SelectionSet, 0)
	switch {
	case total.deferred:
		return 0, catalog.Invalid("@defer is not supported: every answer comes whole")
	case total.depth > MaxDepth:
		return 0, catalog.LimitExceeded("the query has a depth of %d, more than the limit of %d", total.depth, MaxDepth)
	case total.cost > MaxCost:
		return 0, catalog.LimitExceeded("the query has a cost of %.8g, more than the limit of %d: "+
			"ask for fewer fields, or lower first, maxDatasets or maxEdges", total.cost, MaxCost)
	}
	return int(total.cost), nil
}

type price struct {
	cost     float64 // Not an integer, which could overflow.
	depth    int
	deferred bool
}

type spread struct {
	fragment string
	size     int
}

type pricer struct {
	variables map[string]any
	fragments map[spread]price
}

// selections prices one object. If it is a page or a graph, its nodes and edges have room for size items.
func (p pricer) selections(set ast.SelectionSet, size int) price {
	var total price
	for _, selection := range set {
		var part price
		switch selection := selection.(type) {
		case *ast.Field:
			part = p.field(selection, size)
		case *ast.InlineFragment:
			part = p.selections(selection.SelectionSet, size)
			part.deferred = part.deferred || isDeferred(selection.Directives)
		case *ast.FragmentSpread:
			part = p.fragment(selection.Definition, size)
			part.deferred = part.deferred || isDeferred(selection.Directives)
		}
		total = price{total.cost + part.cost, max(total.depth, part.depth), total.deferred || part.deferred}
	}
	return total
}

func isDeferred(directives ast.DirectiveList) bool { return directives.ForName("defer") != nil }

func (p pricer) fragment(definition *ast.FragmentDefinition, size int) price {
	key := spread{definition.Name, size}
	if _, known := p.fragments[key]; !known {
		p.fragments[key] = p.selections(definition.SelectionSet, size)
	}
	return p.fragments[key]
}

func (p pricer) field(field *ast.Field, size int) price {
	below := p.selections(field.SelectionSet, p.size(field))
	if items := p.length(field, size); items > 0 {
		below.cost = float64(items) * (1 + below.cost)
	} else {
		below.cost = 0
	}
	return price{cost: fee(field) + max(1, below.cost), depth: 1 + below.depth, deferred: below.deferred}
}

// size returns the page size or the budget that a field is given. One out of range is left for the field to refuse.
func (p pricer) size(field *ast.Field) int {
	for _, argument := range field.Definition.Arguments {
		var limit int
		switch argument.Name {
		case "first":
			limit = catalog.MaxPageSize
		case "maxDatasets":
			limit = lineage.MaxDatasets
		case "maxEdges":
			limit = lineage.MaxColumnEdges
		default:
			continue
		}
		size, _ := graphql.UnmarshalInt(field.ArgumentMap(p.variables)[argument.Name])
		return min(max(size, 0), limit)
	}
	return 0
}

// length returns how many items a field is taken to have. The budget of an answer catches a list that is far longer.
func (p pricer) length(field *ast.Field, size int) int {
	owner := field.ObjectDefinition.Name
	switch {
	case field.Definition.Type.Elem == nil:
		return 1
	case owner == "Query" && (field.Name == "datasets" || field.Name == "qualityRuns"):
		ids, _ := field.ArgumentMap(p.variables)["ids"].([]any) // A single id may stand for a list.
		return min(max(len(ids), 1), catalog.MaxPageSize)
	case owner == "Query" && field.Name == "lookUpTables":
		tables, _ := field.ArgumentMap(p.variables)["tables"].([]any)
		return min(max(len(tables), 1), catalog.MaxPageSize)
	case owner == "Lineage" && field.Name == "edges":
		return 2 * size
	case field.Name == "nodes", field.Name == "edges":
		return size
	case owner == "LineageEdge" && field.Name == "columns":
		return 5 // Edges come in pages and graphs that are priced as full, which few are.
	case field.Name == "columns" && owner != "ImpactedDataset":
		return usualColumns
	case owner == "SqlAnalysis" && field.Name == "statements", field.Name == "columnEdges":
		return 25
	default:
		return 3
	}
}

// fee returns what a field costs in store queries that it shares with no other.
func fee(field *ast.Field) float64 {
	is := func(names ...string) bool { return slices.Contains(names, field.Name) }
	switch owner := field.ObjectDefinition.Name; {
	case is("verify", "reindex", "analyzeSql", "previewChange", "cleanUpCandidates", "refreshValues", "verifyAuditLog", "securityReport", "securityReportFile"):
		return 500_000
	case is("qualityReport", "qualityReportFile"):
		return 500_000 // Each reads the results of every rule.
	case is("preview", "createMaskedView", "refreshMaskedOutput"), owner == "Query" && is("failingRows"):
		return 400_000 // Each connects to a source.
	case is("maturity", "maturityStandings", "maturityShortfall", "attestControl", "reviewAttestation", "assessApplication"):
		return 250_000 // Each may read the whole catalog.
	case is("applyQualityRules", "qualityRulesFile"):
		return 500_000
	case is("testWebhook"):
		return 600_000 // Each may wait 15 seconds, and all must end within the request's time.
	case owner == "Webhook" && is("pendingCount", "nextEvent"), owner == "ChangeEventConnection" && is("totalCount"):
		return 50_000 // Each may read the whole feed.
	case is("masking", "outdatedColumns"):
		return 1000 // Each looks through all that is upstream.
	case is("search", "auditRecords", "ownershipQueue", "datasetsByValue", "storage"), owner == "Valuation" && is("totals"):
		return 50_000
	case owner == "Query" && is("violations", "violationGroups", "violationHistory", "glossaryFile", "standardsFile"):
		return 50_000
	case is("standardsCheck"):
		return 500_000 // It may check the whole catalog.
	case is("impact", "accessGrantImpact"):
		return 20_000
	case owner == "Query", owner == "Mutation":
		return 10_000
	case is("lineage", "owns"):
		return 2000
	case is("neighbors") && field.Arguments.ForName("filter") != nil:
		return 1000 // It may read every neighbor to find none.
	default:
		return 0
	}
}
