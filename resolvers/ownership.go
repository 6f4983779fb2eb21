package resolvers

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) OwnershipRules(ctx context.Context, first int, after *string) (*loaders.OwnershipRuleConnection, error) {
	return q.load(ctx).OwnershipRulePage(ctx, first, after)
}

func (q query) OwnershipQueue(
	ctx context.Context, gaps []ownership.Gap, source, matching *string, first int, after *string,
) (*loaders.OwnershipQueueConnection, error) {
	return q.load(ctx).OwnershipQueue(ctx, ownership.QueueFilter{Gaps: gaps, Source: lo.FromPtr(source), NamePart: lo.FromPtr(matching)}, first, after)
}

func (q query) OwnershipHistory(
	ctx context.Context, asset, owner *string, at *time.Time, first int, after *string,
) (*loaders.OwnershipPeriodConnection, error) {
	targets, _, err := parseTargets(lo.FromSlicePtr(lo.Compact([]*string{asset})))
	if err != nil {
		return nil, err
	}
	assetID := lo.FirstOrEmpty(slices.Concat(catalog.ConvertIDs[catalog.EntityID](targets.Datasets), catalog.ConvertIDs[catalog.EntityID](targets.Tasks)))
	ownerID, err := optionalOwner(owner)
	if err != nil {
		return nil, err
	}
	if asset == nil && owner == nil {
		return nil, catalog.Invalid("give an asset, an owner, or both")
	}
	return q.load(ctx).OwnershipHistory(ctx, assetID, ownerID, at, first, after)
}

// optionalOwner returns the zero id for none.
func optionalOwner(text *string) (catalog.OwnerID, error) {
	if text == nil {
		return catalog.OwnerID{}, nil
	}
	return parseID[catalog.OwnerID](*text)
}

func (m mutation) ImportOwners(ctx context.Context, input model.ImportOwnersInput) (*ownership.Import, error) {
	result, err := m.services.Ownership.ImportTree(ctx, tenant(ctx), input.CSV, input.DryRun)
	return &result, err
}

func (m mutation) SetOwnershipRule(ctx context.Context, input model.OwnershipRuleInput) (*model.OwnershipRulePayload, error) {
	owner, err := parseID[catalog.OwnerID](input.Owner)
	if err != nil {
		return nil, err
	}
	outcome, err := m.services.Ownership.SetRule(ctx, tenant(ctx), ownership.RuleChange{
		Rule: ownership.Rule{
			Name: input.Name, Selector: selector(input.Source, input.Database, input.Pattern), Within: input.Within,
			OwnerID: owner, Role: input.Role, GivesRights: input.GivesRights,
		},
		Position: input.Position, DryRun: input.DryRun,
	})
	if err != nil {
		return nil, err
	}
	m.settle(ctx)
	rules, err := m.load(ctx).OwnershipRules(ctx, []ownership.Rule{outcome.Rule}, outcome.Position)
	return &model.OwnershipRulePayload{Rule: rules[0], ChangedDatasets: outcome.Changed}, err
}

func selector(source, database, pattern *string) ownership.Selector {
	return ownership.Selector{Source: lo.FromPtr(source), Database: lo.FromPtr(database), Pattern: lo.FromPtr(pattern)}
}

func (m mutation) RemoveOwnershipRule(ctx context.Context, input model.RemoveOwnershipRuleInput) (*model.RemoveOwnershipRulePayload, error) {
	changed, err := m.services.Ownership.RemoveRule(ctx, tenant(ctx), input.Name)
	if err != nil {
		return nil, err
	}
	m.settle(ctx)
	return &model.RemoveOwnershipRulePayload{ChangedDatasets: changed}, nil
}
