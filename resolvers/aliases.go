package resolvers

import (
	"context"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

func (m mutation) AddSourceAlias(ctx context.Context, input model.SourceAliasInput) (*model.SourcePayload, error) {
	return m.editSourceAlias(ctx, input, m.services.Ingest.AddSourceAlias)
}

func (m mutation) RemoveSourceAlias(ctx context.Context, input model.SourceAliasInput) (*model.SourcePayload, error) {
	return m.editSourceAlias(ctx, input, m.services.Ingest.RemoveSourceAlias)
}

func (m mutation) editSourceAlias(
	ctx context.Context, input model.SourceAliasInput,
	edit func(ctx context.Context, tenant catalog.Tenant, source, alias string) (catalog.SourceID, error),
) (*model.SourcePayload, error) {
	id, err := edit(ctx, tenant(ctx), input.Source, input.Alias)
	if err != nil {
		return nil, err
	}
	return m.writtenSource(ctx, id)
}

func (m mutation) writtenSource(ctx context.Context, id catalog.SourceID) (*model.SourcePayload, error) {
	source, err := written(ctx, m, id, m.load(ctx).Sources)
	return &model.SourcePayload{Source: source}, err
}

func (m mutation) AddDatasetAlias(ctx context.Context, input model.DatasetAliasInput) (*model.DatasetPayload, error) {
	return m.editDatasetAlias(ctx, input, m.services.Ingest.AddDatasetAlias)
}

func (m mutation) RemoveDatasetAlias(ctx context.Context, input model.DatasetAliasInput) (*model.DatasetPayload, error) {
	return m.editDatasetAlias(ctx, input, m.services.Ingest.RemoveDatasetAlias)
}

func (m mutation) editDatasetAlias(
	ctx context.Context, input model.DatasetAliasInput,
	edit func(context.Context, catalog.Tenant, catalog.DatasetID, catalog.DatasetRef) (catalog.DatasetID, error),
) (*model.DatasetPayload, error) {
	id, err := parseID[catalog.DatasetID](input.Dataset)
	if err != nil {
		return nil, err
	}
	alias, err := catalog.NewDatasetRef(input.Source, input.Name)
	if err != nil {
		return nil, err
	}
	if id, err = edit(ctx, tenant(ctx), id, alias); err != nil {
		return nil, err
	}
	dataset, err := written(ctx, m, id, m.load(ctx).Datasets)
	return &model.DatasetPayload{Dataset: dataset}, err
}
