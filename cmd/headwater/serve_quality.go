package main

import (
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
	"github.com/headwater-catalog/headwater/internal/quality/qualityreport"
	"github.com/headwater-catalog/headwater/internal/quality/results"
	"github.com/headwater-catalog/headwater/resolvers"
)

// wireQuality adds the results of quality rules, and all that follows from them.
func (s *stores) wireQuality(services *resolvers.Services) {
	store, incidents := pgquality.New(s.db), s.newIncidents()
	services.QualityResults = results.New(store)
	services.Reads.Quality.Store, services.Reads.Quality.Incidents = store, incidents
	services.QualityReports = &qualityreport.Service{
		Store: store, Catalog: services.Reads.Catalog, Owners: services.Reads.Governance, Lineage: services.Reads.Lineage, Incidents: incidents,
	}
}

func (s *stores) newIncidents() *incident.Service {
	return incident.New(pgquality.New(s.db), pgcatalog.New(s.db), lineage.New(pggraph.New(s.db)))
}
