package main

import (
	"log/slog"
	"time"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/changecheck"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pgchangecheck"
	"github.com/headwater-catalog/headwater/internal/postgres/pgconnection"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/postgres/pgsearch"
	"github.com/headwater-catalog/headwater/internal/postgres/pgusage"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/internal/quality/results"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
	"github.com/headwater-catalog/headwater/server"
)

// wire builds the services on the stores.
func (s *stores) wire(settings *serveSettings, log *slog.Logger) server.Config {
	writes := ingest.New(pgingest.New(s.db), ingest.Options{Lapse: time.Duration(settings.lapseDays) * day, Results: results.New(pgquality.New(s.db))})
	graph, documents, index := pggraph.New(s.db), pgsearch.NewRecord(s.db), pgsearch.New(s.db)
	collected, curation := pgcatalog.New(s.db), pggovernance.New(s.db)
	governed := governance.New(curation)

	feeds := []projector.Feed{
		projector.Resolving(writes.Resolve),
		projector.Labelling(governed.Relabel),
		projector.Local(projector.PostgresSearch, projector.Datasets, documents, index),
	}
	if s.neo4j != nil {
		feeds = append(feeds, projector.Remote(projector.Neo4j, projector.Statements, graph, s.neo4j))
	}
	if s.openSearch != nil {
		feeds = append(feeds, projector.Remote(projector.OpenSearch, projector.Datasets, documents, s.openSearch))
	}
	copies := projector.New(s.outbox, projector.Options{Logger: log}, feeds...)
	s.db.AfterWrite(copies.Wake)

	// A copy that is not configured has no gate, and is never asked.
	walks := lineage.New(graph, lineage.WithCopy(s.neo4j, copies.Gate(projector.Neo4j)))
	search := discovery.New(documents, projector.Failover[discovery.Store]{
		Postgres: index, PostgresGate: copies.Gate(projector.PostgresSearch),
		Copy: s.openSearch, CopyGate: copies.Gate(projector.OpenSearch),
	})
	addresses := pgconnection.New(s.db)
	identities := pgauth.New(s.db)
	provider, signIn := settings.security.openProvider(log)
	services := resolvers.Services{
		Version: version,
		Auth:    auth.New(identities, provider, log),
		Reads: loaders.Stores{
			Catalog: collected, Governance: curation, Lineage: walks, Usage: pgusage.New(s.db), Schedules: s.schedules,
			Identity: identities, Connections: addresses, BI: s.newBI(),
		},
		Ingest:      writes,
		Analysis:    analysis.New(collected),
		Checks:      changecheck.New(pgchangecheck.New(s.db)),
		Governance:  governed,
		Search:      search,
		Projector:   copies,
		Schedules:   schedule.New(s.schedules, s.scheduleKinds(writes, governed, copies), settings.schedules.policies, log),
		Connections: connection.New(addresses, collected, settings.connectionPolicies()),
	}
	s.wireAudit(&services, settings, log)
	s.wireChanges(&services, settings, log)
	s.wireStandards(&services)
	s.wireAccess(&services)
	s.wireMasking(&services, settings, log)
	s.wireQualityRules(&services, settings, log)
	s.wireAssets(&services)
	s.wireMaturity(&services)
	s.wireQuality(&services)
	config := server.Config{
		Services:   services,
		SignIn:     signIn,
		RateLimit:  settings.security.rateLimit,
		Capacity:   settings.operation.capacity,
		Ration:     postgres.Ration,
		Collectors: append(s.db.Metrics(), copies.Metrics(), services.Reads.Webhooks.Metrics()),
		Logger:     log,
	}
	if s.standby != nil {
		config.Standby, config.Collectors = s.standby, append(config.Collectors, s.standby.Metrics()...)
	}
	return config
}
