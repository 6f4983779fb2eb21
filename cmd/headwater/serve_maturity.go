package main

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmaturity"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
)

// wireMaturity adds the assessment of teams.
func (s *stores) wireMaturity(services *resolvers.Services) {
	store := pgmaturity.New(s.db)
	services.Reads.Maturity = loaders.Maturity{Service: maturity.New(store, services.Auth, time.Now), Store: store}
}
