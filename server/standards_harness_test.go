package server_test

import (
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgstandards"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
	"github.com/headwater-catalog/headwater/resolvers"
)

// addStandards runs no chore, so violations change only when a test asks for a fresh check.
func addStandards(services *resolvers.Services, db *postgres.DB) {
	store := pgstandards.New(db)
	services.Glossary, services.Standards = glossary.New(store), standards.New(store, services.Reads.Changes)
	services.Reads.Glossary, services.Reads.Standards = store, store
}
