package resolvers

import (
	"context"

	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

func (m mutation) SetConnection(ctx context.Context, input model.SetConnectionInput) (*model.SourcePayload, error) {
	id := catalog.NewSourceID(tenant(ctx), catalog.NormalizeSource(input.Source))
	set := connection.Connection{Use: input.Use, Address: *input.Address, SetBy: auth.PrincipalOf(ctx).Name}
	if err := m.services.Connections.Set(ctx, tenant(ctx), id, set); err != nil {
		return nil, err
	}
	return m.writtenSource(ctx, id)
}

func (m mutation) RemoveConnection(ctx context.Context, input model.RemoveConnectionInput) (*model.SourcePayload, error) {
	id := catalog.NewSourceID(tenant(ctx), catalog.NormalizeSource(input.Source))
	if err := m.services.Connections.Remove(ctx, tenant(ctx), id, input.Use); err != nil {
		return nil, err
	}
	return m.writtenSource(ctx, id)
}
