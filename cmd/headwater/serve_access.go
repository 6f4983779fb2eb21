package main

import (
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/mysqlsource/mysqlgrant"
	"github.com/headwater-catalog/headwater/internal/pgsource/pggrant"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaccess"
	"github.com/headwater-catalog/headwater/internal/postgres/pgusage"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/breakage"
	"github.com/headwater-catalog/headwater/loaders"
)

// wireAccess builds the services of access requests.
func (s *stores) wireAccess(judge *auth.Service, connections *connection.Service, walks *lineage.Service) loaders.Access {
	store := pgaccess.New(s.db)
	drivers := access.Drivers{connection.Postgres: pggrant.Driver{}, connection.MySQL: mysqlgrant.Driver{}}
	return loaders.Access{
		Store: store, Requests: access.New(store, judge, connections, drivers), Breakage: breakage.New(store, pgusage.New(s.db), walks),
	}
}
