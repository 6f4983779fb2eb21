package server_test

import (
	"log/slog"

	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/rules"
	"github.com/headwater-catalog/headwater/resolvers"
)

// addQualityRules gives a server rules that nothing runs, so runs stay where the API leaves them.
func addQualityRules(services *resolvers.Services, db *postgres.DB) {
	store := pgquality.New(db)
	services.Reads.QualityRuns = store
	services.QualityRules = rules.New(rules.Config{
		Limits: rules.DefaultLimits(), Store: store, Catalog: services.Reads.Catalog, Auth: services.Auth, Masking: services.Masking,
		Connections: services.Connections, Standards: services.Standards, Logger: slog.Default(),
	})
}
