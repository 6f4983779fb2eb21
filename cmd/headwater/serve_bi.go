package main

import (
	"context"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/bi"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgbi"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/loaders"
)

func (s *stores) newBI() *bi.Service {
	return bi.New(pgbi.New(s.db), pgcatalog.New(s.db), pggovernance.New(s.db), s.newIncidents())
}

// catalogs returns where the scheduled passes of each tenant write, and ask what to write back.
func (s *stores) catalogs(writes *ingest.Service, copies *projector.Projector) func(catalog.Tenant) collectors.Catalog {
	reads := loaders.Stores{Catalog: pgcatalog.New(s.db), Governance: pggovernance.New(s.db), BI: s.newBI()}
	return func(tenant catalog.Tenant) collectors.Catalog {
		return advisingCatalog{Catalog: writes.Catalog(tenant), tenant: tenant, reads: reads, copies: copies}
	}
}

type advisingCatalog struct {
	collectors.Catalog
	tenant catalog.Tenant
	reads  loaders.Stores
	copies *projector.Projector
}

// Advice first waits briefly for labels to reach what the pass has just stored.
func (c advisingCatalog) Advice(ctx context.Context, datasets []collectors.Ref) ([]collectors.Advice, error) {
	c.copies.Await(ctx, c.tenant)
	return c.reads.For(c.tenant).Advice(ctx, datasets)
}
