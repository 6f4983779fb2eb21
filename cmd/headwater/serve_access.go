package main

import (
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/mysqlsource/mysqlgrant"
	"github.com/headwater-catalog/headwater/internal/pgsource/pggrant"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaccess"
	"github.com/headwater-catalog/headwater/internal/postgres/pgusage"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/breakage"
	"github.com/headwater-catalog/headwater/loaders"
	"github.com/headwater-catalog/headwater/resolvers"
)

// wireAccess adds access requests to the services that they stand on.
func (s *stores) wireAccess(services *resolvers.Services) {
	store := pgaccess.New(s.db)
	drivers := access.Drivers{connection.Postgres: pggrant.Driver{}, connection.MySQL: mysqlgrant.Driver{}}
	services.Access = access.New(store, services.Auth, services.Connections, drivers)
	services.Reads.Access = loaders.Access{
		Store: store, Requests: services.Access, Breakage: breakage.New(store, pgusage.New(s.db), services.Reads.Lineage),
	}
}
