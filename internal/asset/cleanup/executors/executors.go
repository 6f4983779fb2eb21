// Package executors has the executor for each engine. Its tests are the one suite that they all pass.
package executors

import (
	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup/hiveclean"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup/mysqlclean"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup/pgclean"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// Open returns the executor for a server, without connecting.
func Open(engine connection.Engine, url string) (cleanup.Executor, error) {
	switch engine {
	case connection.Postgres:
		return pgclean.New(url), nil
	case connection.MySQL:
		return mysqlclean.New(url), nil
	default:
		return hiveclean.New(url)
	}
}
