package client

import (
	"cmp"
	"context"

	"github.com/samber/lo"
)

// Dataset returns the dataset with this name or alias. The source may be empty unless the name is ambiguous.
// There being none is an error with [CodeNotFound].
func (c *Client) Dataset(ctx context.Context, source, name string) (Dataset, error) {
	response, err := findDataset(ctx, c.transport, source, name)
	switch {
	case err != nil:
		return Dataset{}, err
	case response.Dataset != nil:
		return *response.Dataset, nil
	case source != "":
		return Dataset{}, notFound("source %q has no dataset named %q", source, name)
	default:
		return Dataset{}, notFound("no dataset is named %q", name)
	}
}

// Describe returns what a dataset is: its columns, owners, labels and the like.
func (c *Client) Describe(ctx context.Context, of Dataset) (DatasetDetails, error) {
	response, err := describeDataset(ctx, c.transport, of.ID)
	if err != nil || response.Dataset == nil {
		return DatasetDetails{}, cmp.Or(err, noSuchID(of))
	}
	return *response.Dataset, nil
}

// SchemaHistory lists the schemas that a dataset has had, the latest first.
func (c *Client) SchemaHistory(of Dataset) List[SchemaVersion] {
	return List[SchemaVersion]{func(ctx context.Context, w window) (batch[SchemaVersion], error) {
		response, err := schemaHistory(ctx, c.transport, of.ID, w.first, w.after, w.count)
		if response.Dataset == nil {
			return batch[SchemaVersion]{}, cmp.Or(err, noSuchID(of))
		}
		page := response.Dataset.SchemaHistory
		return batch[SchemaVersion]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Partitions lists the partitions that a dataset had when it was last collected, by name.
func (c *Client) Partitions(of Dataset) List[Partition] {
	return List[Partition]{func(ctx context.Context, w window) (batch[Partition], error) {
		response, err := partitions(ctx, c.transport, of.ID, w.first, w.after, w.count)
		if response.Dataset == nil {
			return batch[Partition]{}, cmp.Or(err, noSuchID(of))
		}
		page := response.Dataset.Partitions
		return batch[Partition]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// Sources returns all sources, by name.
func (c *Client) Sources(ctx context.Context) ([]SourceDetails, error) {
	response, err := listSources(ctx, c.transport)
	return response.Sources, err
}

// UpsertDatasets creates or updates datasets, all or none, and returns them in the same order. A field that is empty
// keeps its stored value.
func (c *Client) UpsertDatasets(ctx context.Context, datasets ...DatasetInput) ([]Dataset, error) {
	response, err := upsertDatasets(ctx, c.transport, append([]DatasetInput{}, datasets...))
	return response.UpsertDatasets.Datasets, err
}

// RemoveDatasets marks datasets as gone from their source. Their history, owners and labels are kept.
func (c *Client) RemoveDatasets(ctx context.Context, datasets ...Dataset) error {
	_, err := removeDatasets(ctx, c.transport, lo.Map(datasets, func(dataset Dataset, _ int) string { return dataset.ID }))
	return err
}
