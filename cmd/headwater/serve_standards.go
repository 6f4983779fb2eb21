package main

import (
	"github.com/headwater-catalog/headwater/internal/postgres/pgstandards"
	"github.com/headwater-catalog/headwater/internal/standards"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
	"github.com/headwater-catalog/headwater/resolvers"
)

// wireStandards adds the glossary and the standards to services that have the change feed.
func (s *stores) wireStandards(services *resolvers.Services) {
	store := pgstandards.New(s.db)
	services.Glossary, services.Standards = glossary.New(store), standards.New(store, services.Reads.Changes)
	services.Reads.Glossary, services.Reads.Standards = store, store
}
