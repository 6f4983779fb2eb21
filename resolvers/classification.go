package resolvers

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) SecurityLevels(ctx context.Context) ([]*loaders.SecurityLevelName, error) {
	return q.load(ctx).SecurityLevels(ctx)
}

func (q query) Detections(ctx context.Context, first int, after *string) (*loaders.LabelConnection, error) {
	return q.load(ctx).Detections(ctx, first, after)
}

func (q query) EdgeReviews(ctx context.Context, settled bool, first int, after *string) (*loaders.EdgeReviewConnection, error) {
	return q.load(ctx).EdgeReviews(ctx, settled, first, after)
}

func (m mutation) UpsertClassification(ctx context.Context, input model.ClassificationInput) (*model.ClassificationPayload, error) {
	edit := governance.ClassificationChange{
		Name: input.Name, Description: change(input.Description), Level: input.Level,
		Detector: change(input.Detector), NamePattern: change(input.NamePattern), ValuePattern: change(input.ValuePattern),
	}
	if parent, given := input.Parent.ValueOK(); given {
		edit.Parent = new(catalog.ClassificationID)
		if parent != nil {
			if err := edit.Parent.UnmarshalText([]byte(*parent)); err != nil {
				return nil, err
			}
		}
	}
	id, err := m.services.Governance.UpsertClassification(ctx, tenant(ctx), edit)
	if err != nil {
		return nil, err
	}
	classification, err := written(ctx, m, id, m.load(ctx).Classifications)
	return &model.ClassificationPayload{Classification: classification}, err
}

func (m mutation) RemoveClassification(ctx context.Context, input model.RemoveClassificationInput) (*model.RemovedPayload, error) {
	id, err := parseID[catalog.ClassificationID](input.Classification)
	if err != nil {
		return nil, err
	}
	if err := m.services.Governance.RemoveClassification(ctx, tenant(ctx), id); err != nil {
		return nil, err
	}
	m.settle(ctx)
	return &model.RemovedPayload{ID: id.String()}, nil
}

func (m mutation) InstallStarterClassifications(ctx context.Context) (*model.InstallStarterClassificationsPayload, error) {
	ids, err := m.services.Governance.InstallStarterSet(ctx, tenant(ctx))
	if err != nil {
		return nil, err
	}
	m.settle(ctx)
	added, err := m.load(ctx).Classifications(ctx, ids)
	return &model.InstallStarterClassificationsPayload{Added: lo.Compact(added)}, err
}

func (m mutation) NameSecurityLevel(ctx context.Context, input model.NameSecurityLevelInput) (*model.SecurityLevelsPayload, error) {
	if err := m.services.Governance.NameLevel(ctx, tenant(ctx), input.Level, lo.FromPtr(input.Name)); err != nil {
		return nil, err
	}
	levels, err := m.load(ctx).SecurityLevels(ctx)
	return &model.SecurityLevelsPayload{SecurityLevels: levels}, err
}

func (m mutation) Classify(ctx context.Context, input model.ClassifyInput) (*model.DatasetPayload, error) {
	return m.editLabel(ctx, input.Dataset, input.Column, input.Classification, m.services.Governance.Classify)
}

func (m mutation) Unclassify(ctx context.Context, input model.ClassifyInput) (*model.DatasetPayload, error) {
	return m.editLabel(ctx, input.Dataset, input.Column, input.Classification, m.services.Governance.Unclassify)
}

func (m mutation) ConfirmDetection(ctx context.Context, input model.ColumnLabelInput) (*model.DatasetPayload, error) {
	return m.editLabel(ctx, input.Dataset, &input.Column, input.Classification, m.services.Governance.ConfirmDetection)
}

func (m mutation) RejectDetection(ctx context.Context, input model.RejectDetectionInput) (*model.DatasetPayload, error) {
	return m.editLabel(ctx, input.Dataset, &input.Column, input.Classification, func(ctx context.Context, t catalog.Tenant, act governance.Act) error {
		return m.services.Governance.RejectDetection(ctx, t, act, lo.FromPtr(input.Reason))
	})
}

func (m mutation) StopLabel(ctx context.Context, input model.StopLabelInput) (*model.DatasetPayload, error) {
	return m.editLabel(ctx, input.Dataset, &input.Column, input.Classification, func(ctx context.Context, t catalog.Tenant, act governance.Act) error {
		return m.services.Governance.StopLabel(ctx, t, act, input.Reason)
	})
}

func (m mutation) ResumeLabel(ctx context.Context, input model.ColumnLabelInput) (*model.DatasetPayload, error) {
	return m.editLabel(ctx, input.Dataset, &input.Column, input.Classification, m.services.Governance.ResumeLabel)
}

func (m mutation) editLabel(
	ctx context.Context, dataset string, column *string, classification string,
	edit func(context.Context, catalog.Tenant, governance.Act) error,
) (*model.DatasetPayload, error) {
	label, err := parseID[catalog.ClassificationID](classification)
	if err != nil {
		return nil, err
	}
	return m.editDataset(ctx, dataset, func(id catalog.DatasetID) error {
		place := governance.Place{Dataset: id, Column: column}
		return edit(ctx, tenant(ctx), governance.Act{Place: place, Classification: label, Author: auth.PrincipalOf(ctx).Name})
	})
}

func (m mutation) SettleEdgeReview(ctx context.Context, input model.SettleEdgeReviewInput) (*model.EdgeReviewPayload, error) {
	return m.editReview(ctx, input.Edge, func(id catalog.EdgeID) error {
		return m.services.Governance.SettleEdgeReview(ctx, tenant(ctx), id, lo.FromPtr(input.Note), auth.PrincipalOf(ctx).Name)
	})
}

func (m mutation) ReopenEdgeReview(ctx context.Context, input model.ReopenEdgeReviewInput) (*model.EdgeReviewPayload, error) {
	return m.editReview(ctx, input.Edge, func(id catalog.EdgeID) error { return m.services.Governance.ReopenEdgeReview(ctx, tenant(ctx), id) })
}

func (m mutation) editReview(ctx context.Context, edge string, edit func(catalog.EdgeID) error) (*model.EdgeReviewPayload, error) {
	id, err := parseID[catalog.EdgeID](edge)
	if err != nil {
		return nil, err
	}
	if err := edit(id); err != nil {
		return nil, err
	}
	review, err := written(ctx, m, id, m.load(ctx).EdgeReviewsOf)
	return &model.EdgeReviewPayload{Review: review}, err
}
