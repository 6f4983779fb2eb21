package server_test

import (
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/incident"
	"github.com/headwater-catalog/headwater/internal/quality/qualityreport"
	"github.com/headwater-catalog/headwater/internal/quality/results"
	"github.com/headwater-catalog/headwater/resolvers"
)

func addQuality(services *resolvers.Services, db *postgres.DB) {
	store := pgquality.New(db)
	services.QualityResults = results.New(store)
	services.Reads.Quality.Store, services.Reads.Quality.Incidents = store, newIncidents(db)
	services.QualityReports = &qualityreport.Service{
		Store: store, Catalog: services.Reads.Catalog, Owners: services.Reads.Governance, Lineage: services.Reads.Lineage, Incidents: newIncidents(db),
	}
}

func newIncidents(db *postgres.DB) *incident.Service {
	return incident.New(pgquality.New(db), pgcatalog.New(db), lineage.New(pggraph.New(db)))
}
