package resolvers

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) Node(ctx context.Context, id string) (loaders.Node, error) {
	return q.load(ctx).Node(ctx, id)
}

func (q query) Dataset(ctx context.Context, id, source, name *string) (*loaders.Dataset, error) {
	switch {
	case id != nil && source == nil && name == nil:
		return loaders.ByID(ctx, *id, q.load(ctx).Datasets)
	case id == nil && name != nil:
		return q.load(ctx).DatasetNamed(ctx, source, *name)
	default:
		return nil, catalog.Invalid("give either an id, or a name with an optional source")
	}
}

func (q query) Task(ctx context.Context, id, namespace, name *string) (*loaders.Task, error) {
	switch {
	case id != nil && namespace == nil && name == nil:
		return loaders.ByID(ctx, *id, q.load(ctx).Tasks)
	case id == nil && name != nil:
		return q.load(ctx).TaskNamed(ctx, namespace, *name)
	default:
		return nil, catalog.Invalid("give either an id, or a name with an optional namespace")
	}
}

func (q query) Owner(ctx context.Context, id, name *string) (*loaders.Owner, error) {
	switch {
	case id != nil && name == nil:
		return loaders.ByID(ctx, *id, q.load(ctx).Owners)
	case id == nil && name != nil:
		return loaders.One(ctx, catalog.NewOwnerID(tenant(ctx), *name), q.load(ctx).Owners)
	default:
		return nil, catalog.Invalid("give either an id or a name")
	}
}

func (q query) Tasks(ctx context.Context, filter *browse.TaskFilter, first int, after *string) (*loaders.TaskConnection, error) {
	return q.load(ctx).TaskPage(ctx, lo.FromPtr(filter), first, after)
}

func (q query) Owners(ctx context.Context, kind *governance.OwnerKind, matching *string, topLevel bool, first int, after *string) (*loaders.OwnerConnection, error) {
	filter := governance.OwnerFilter{Kind: lo.FromPtr(kind), NamePart: lo.FromPtr(matching), TopLevel: topLevel}
	return q.load(ctx).OwnerPage(ctx, filter, first, after)
}

func (q query) Sources(ctx context.Context) ([]*loaders.Source, error) {
	return q.load(ctx).AllSources(ctx)
}

func (q query) Classifications(ctx context.Context) ([]*loaders.Classification, error) {
	return q.load(ctx).AllClassifications(ctx)
}

func (q query) Search(ctx context.Context, text string, filter *discovery.Filter, first int, after *string) (*loaders.SearchConnection, error) {
	selected := graphql.CollectFieldsCtx(ctx, []string{"SearchConnection"})
	request := discovery.Request{
		Query: text, Filter: lo.FromPtr(filter), First: first, After: lo.FromPtr(after),
		WithTotal: has(selected, "totalCount"), WithFacets: has(selected, "facets"),
		WithMatches: slices.ContainsFunc(selected, func(field graphql.CollectedField) bool {
			return field.Name == "edges" &&
				has(graphql.CollectFields(graphql.GetOperationContext(ctx), field.Selections, []string{"SearchEdge"}), "matches")
		}),
	}
	result, err := q.services.Search.Search(ctx, tenant(ctx), request)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).SearchPage(ctx, request, result)
}

func has(fields []graphql.CollectedField, name string) bool {
	return slices.ContainsFunc(fields, func(field graphql.CollectedField) bool { return field.Name == name })
}
