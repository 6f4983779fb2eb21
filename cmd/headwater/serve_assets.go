package main

import (
	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup/executors"
	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcleanup"
	"github.com/headwater-catalog/headwater/internal/postgres/pgownership"
	"github.com/headwater-catalog/headwater/internal/postgres/pgvalue"
	"github.com/headwater-catalog/headwater/resolvers"
)

// wireAssets adds ownership, value, retention and clean-up to the services that they stand on.
func (s *stores) wireAssets(services *resolvers.Services) {
	owned, values, plans := pgownership.New(s.db), pgvalue.New(s.db), pgcleanup.New(s.db)
	services.Ownership, services.Reorgs = ownership.New(owned), reorg.New(owned.ForReorganisations())
	services.Value, services.Retention = value.New(values), retention.New(values)
	services.CleanUp = &cleanup.Service{
		Store: plans, Value: services.Value, Retention: services.Retention, Links: services.Connections, Open: executors.Open,
	}
	reads := &services.Reads
	reads.Ownership, reads.Values, reads.Retention, reads.CleanUp = owned, values, services.Retention, plans
}
