package loaders

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// ConnectionStore reads how the server acts in sources. Package pgconnection implements it.
type ConnectionStore interface {
	Connections(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID][]connection.Connection, error)
}

// Connections returns the source's connections, by use. The list is never nil, which would read as a denial.
func (s *Source) Connections(ctx context.Context) ([]connection.Connection, error) {
	all, err := related(s.in, "connections", func(c *cohort[catalog.SourceID, Source]) (map[catalog.SourceID][]connection.Connection, error) {
		return c.stores.Connections.Connections(ctx, c.tenant, c.ids)
	})
	return append([]connection.Connection{}, all...), err
}

// ConnectedFor returns the uses that are switched on.
func (s *Source) ConnectedFor(ctx context.Context) ([]connection.Use, error) {
	all, err := s.Connections(ctx)
	return convert(all, func(c connection.Connection) connection.Use { return c.Use }), err
}

// ConnectableFor returns the uses that can be.
func (s *Source) ConnectableFor() []connection.Use { return connection.UsesOf(s.Platform) }
