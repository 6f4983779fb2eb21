package resolvers

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) Datasets(ctx context.Context, texts []string) ([]*loaders.Dataset, error) {
	if len(texts) > catalog.MaxPageSize {
		return nil, catalog.LimitExceeded("there are %d ids, more than the limit of %d", len(texts), catalog.MaxPageSize)
	}
	ids := make([]catalog.DatasetID, len(texts))
	for i, text := range texts {
		if ids[i].UnmarshalText([]byte(text)) != nil {
			ids[i] = catalog.DatasetID{} // No dataset has such an id, so it gives null.
		}
	}
	return q.load(ctx).Datasets(ctx, ids)
}

func (q query) EdgesAmong(ctx context.Context, ids []string, maxEdges int, asOf *time.Time) (*loaders.EdgeSet, error) {
	datasets, err := q.Datasets(ctx, ids)
	if err != nil {
		return nil, err
	}
	return q.load(ctx).EdgesAmong(ctx, datasets, maxEdges, asOf)
}
