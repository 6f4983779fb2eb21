package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

func (m mutation) DecideRetention(ctx context.Context, input model.DecideRetentionInput) (*model.DatasetPayload, error) {
	decision := retention.Decision{Choice: input.Choice, Days: input.Days, Note: input.Note, Author: auth.PrincipalOf(ctx).Name}
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Retention.Decide(ctx, tenant(ctx), id, decision)
	})
}

func (m mutation) SetRetentionLimits(ctx context.Context, input model.SetRetentionLimitsInput) (*model.ClassificationPayload, error) {
	id, err := parseID[catalog.ClassificationID](input.Classification)
	if err != nil {
		return nil, err
	}
	if err := m.services.Retention.SetLimits(ctx, tenant(ctx), id, retention.Limits{MinDays: input.MinDays, MaxDays: input.MaxDays}); err != nil {
		return nil, err
	}
	classification, err := written(ctx, m, id, m.load(ctx).Classifications)
	return &model.ClassificationPayload{Classification: classification}, err
}

func (m mutation) PlaceLegalHold(ctx context.Context, input model.PlaceLegalHoldInput) (*model.LegalHoldPayload, error) {
	ids, err := parseIDs[catalog.DatasetID](input.Datasets)
	if err != nil {
		return nil, err
	}
	hold := retention.Hold{Matter: input.Matter, Reason: input.Reason, Author: auth.PrincipalOf(ctx).Name}
	return &model.LegalHoldPayload{Count: len(lo.Uniq(ids))}, m.services.Retention.PlaceHold(ctx, tenant(ctx), ids, hold)
}

func (m mutation) ReleaseLegalHold(ctx context.Context, input model.ReleaseLegalHoldInput) (*model.LegalHoldPayload, error) {
	ids, err := parseIDs[catalog.DatasetID](input.Datasets)
	if err != nil {
		return nil, err
	}
	released, err := m.services.Retention.ReleaseHold(ctx, tenant(ctx), lo.Ternary(input.Datasets == nil, nil, ids), input.Matter)
	return &model.LegalHoldPayload{Count: released}, err
}
