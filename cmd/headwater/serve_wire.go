package main

import (
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/headwater-catalog/headwater/internal/analysis"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup/executors"
	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/asset/reorg"
	"github.com/headwater-catalog/headwater/internal/asset/retention"
	"github.com/headwater-catalog/headwater/internal/asset/value"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/alert"
	"github.com/headwater-catalog/headwater/internal/audit/chain"
	"github.com/headwater-catalog/headwater/internal/audit/securityreport"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaudit"
	"github.com/headwater-catalog/headwater/internal/postgres/pgauth"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcleanup"
	"github.com/headwater-catalog/headwater/internal/postgres/pgconnection"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
	"github.com/headwater-catalog/headwater/internal/postgres/pgownership"
	"github.com/headwater-catalog/headwater/internal/postgres/pgsearch"
	"github.com/headwater-catalog/headwater/internal/postgres/pgusage"
	"github.com/headwater-catalog/headwater/internal/postgres/pgvalue"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
	"github.com/headwater-catalog/headwater/server"
)

// wire builds the services on the stores.
func (s *stores) wire(settings *serveSettings, log *slog.Logger) server.Config {
	writes := ingest.New(pgingest.New(s.db), ingest.Options{Lapse: time.Duration(settings.lapseDays) * day})
	graph, documents, index := pggraph.New(s.db), pgsearch.NewRecord(s.db), pgsearch.New(s.db)
	collected, curation := pgcatalog.New(s.db), pggovernance.New(s.db)
	governed, owned := governance.New(curation), pgownership.New(s.db)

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
	connections := connection.New(addresses, collected, settings.connectionPolicies())
	values := pgvalue.New(s.db)
	advice := retention.New(values)
	identities := pgauth.New(s.db)
	provider, signIn := settings.security.openProvider(log)
	judge := auth.New(identities, provider, log)
	grants := s.wireAccess(judge, connections, walks)
	records := pgaudit.New(s.db)
	config := server.Config{
		Services: resolvers.Services{
			Trail: audit.NewTrail(s.db, log), Chain: chain.New(records, settings.audit.keys, time.Now), Alerts: alert.New(records),
			SecurityReports: securityreport.New(records, s.db),

			Version: version,
			Auth:    judge,
			Reads: loaders.Stores{
				Audit:   records,
				Catalog: collected, Governance: curation, Lineage: walks, Usage: pgusage.New(s.db), Schedules: s.schedules,
				Identity: identities, Connections: addresses,
				Access:  grants,
				CleanUp: pgcleanup.New(s.db), Values: values, Retention: advice, Ownership: owned,
			},
			Ingest:     writes,
			Analysis:   analysis.New(collected),
			Governance: governed,
			Value:      value.New(values),
			Retention:  advice,
			Ownership:  ownership.New(owned),
			Reorgs:     reorg.New(owned.ForReorganisations()),
			Search:     search,
			Projector:  copies,
			Schedules:  schedule.New(s.schedules, s.scheduleKinds(writes, governed), settings.schedules.policies, log),

			Connections: connections,
			Access:      grants.Requests,
			CleanUp:     &cleanup.Service{Store: pgcleanup.New(s.db), Value: value.New(values), Retention: advice, Links: connections, Open: executors.Open},
		},
		SignIn:     signIn,
		RateLimit:  settings.security.rateLimit,
		Collectors: []prometheus.Collector{copies.Metrics()},
		Logger:     log,
	}
	s.wireMasking(&config.Services, settings, log)
	return config
}
