package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

func (m mutation) SetLifecycle(ctx context.Context, input model.SetLifecycleInput) (*model.DatasetPayload, error) {
	var edit governance.LifecycleChange
	edit.RetentionDays, edit.SetRetention = input.RetentionDays.ValueOK()
	if stage, given := input.Stage.ValueOK(); given {
		edit.Stage = new(lo.FromPtrOr(stage, governance.Active))
	}
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Governance.SetLifecycle(ctx, tenant(ctx), id, edit)
	})
}

func (m mutation) SetDescription(ctx context.Context, input model.SetDescriptionInput) (*model.DatasetPayload, error) {
	text := change(input.Description)
	if text == nil {
		return nil, catalog.Invalid("description is missing: give the text, or null to bring back the one that was collected")
	}
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Governance.SetDescription(ctx, tenant(ctx), governance.Place{Dataset: id, Column: input.Column}, *text)
	})
}

func (m mutation) AddTags(ctx context.Context, input model.TagsInput) (*model.DatasetPayload, error) {
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Governance.AddTags(ctx, tenant(ctx), id, input.Tags)
	})
}

func (m mutation) RemoveTags(ctx context.Context, input model.TagsInput) (*model.DatasetPayload, error) {
	return m.editDataset(ctx, input.Dataset, func(id catalog.DatasetID) error {
		return m.services.Governance.RemoveTags(ctx, tenant(ctx), id, input.Tags)
	})
}
