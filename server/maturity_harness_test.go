package server_test

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/maturity"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmaturity"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
)

func addMaturity(services *resolvers.Services, db *postgres.DB) {
	store := pgmaturity.New(db)
	services.Reads.Maturity = loaders.Maturity{Service: maturity.New(store, services.Auth, time.Now), Store: store}
}
