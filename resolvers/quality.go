package resolvers

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) QualityRules(
	ctx context.Context, given *model.QualityScope, dimensions []quality.Dimension, verdicts []quality.Verdict, first int, after *string,
) (*loaders.QualityRuleConnection, error) {
	scope, err := q.qualityScope(ctx, given)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).QualityRulePage(ctx, quality.RuleFilter{Scope: scope, Dimensions: dimensions, Verdicts: verdicts}, first, after)
}

func (q query) QualityRule(ctx context.Context, id string) (*loaders.QualityRule, error) {
	return loaders.ByID(ctx, id, q.load(ctx).QualityRules)
}

// qualityScope follows aliases. It refuses what names nothing, which would otherwise look like a scope with no failures.
func (r root) qualityScope(ctx context.Context, given *model.QualityScope) (scope quality.Scope, err error) {
	if given == nil {
		return scope, nil
	}
	datasets, badDataset := parseIDs[catalog.DatasetID](given.Datasets)
	owners, badOwner := parseIDs[catalog.OwnerID](given.Owners)
	if err := cmp.Or(badDataset, badOwner); err != nil {
		return scope, err
	}
	sources := lo.Map(given.Sources, func(name string, _ int) catalog.SourceID {
		return catalog.NewSourceID(tenant(ctx), catalog.NormalizeSource(name))
	})
	l := r.load(ctx)
	scope.Datasets, badDataset = current(ctx, "dataset", given.Datasets, datasets, l.Datasets, func(d *loaders.Dataset) catalog.DatasetID { return d.ID })
	scope.Owners, badOwner = current(ctx, "owner", given.Owners, owners, l.Owners, func(o *loaders.Owner) catalog.OwnerID { return o.ID })
	scope.Sources, err = current(ctx, "source", given.Sources, sources, l.Sources, func(s *loaders.Source) catalog.SourceID { return s.ID })
	return scope, cmp.Or(badDataset, badOwner, err)
}

// current returns the ids that entities have now. One that is not there is a NotFound error, which quotes its name.
func current[K, T any](ctx context.Context, kind string, names []string, ids []K, load func(context.Context, []K) ([]*T, error), idOf func(*T) K) ([]K, error) {
	found, err := load(ctx, ids)
	if err != nil {
		return nil, err
	}
	return lo.MapErr(found, func(entity *T, i int) (id K, err error) {
		if entity == nil {
			return id, catalog.NotFound("there is no %s %.80q", kind, catalog.NormalizeSource(names[i]))
		}
		return idOf(entity), nil
	})
}
