package main

import (
	"github.com/headwater-catalog/headwater/internal/postgres/pgquality"
	"github.com/headwater-catalog/headwater/internal/quality/results"
	"github.com/headwater-catalog/headwater/resolvers"
)

// wireQuality adds the results of quality rules, and all that follows from them.
func (s *stores) wireQuality(services *resolvers.Services) {
	store := pgquality.New(s.db)
	services.QualityResults = results.New(store)
	services.Reads.Quality.Store = store
}
