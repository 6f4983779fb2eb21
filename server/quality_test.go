package server_test

import (
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
	"github.com/headwater-catalog/headwater/resolvers"
)

func addQuality(services *resolvers.Services, db *postgres.DB) {
	store := pgquality.New(db)
	services.QualityResults = results.New(store)
	services.Reads.Quality.Store = store
}
