// Package mysqlsource connects to a MySQL or MariaDB that is a source. Its errors hold no credentials.
package mysqlsource

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	driver "github.com/go-sql-driver/mysql"
	"github.com/samber/lo"
)

// Pool returns connections that are made as they are needed.
func (s Settings) Pool() (*sql.DB, error) {
	connector, err := driver.NewConnector(s.Driver)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// Open returns a pool that has reached the server at a URL. Its connections have no default database.
func Open(ctx context.Context, url string) (*sql.DB, error) {
	settings, err := Parse(url)
	if err != nil {
		return nil, err
	}
	pool, err := settings.Pool()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, settings.ConnectTimeout)
	defer cancel()
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot connect to MySQL at %s: %w", settings.Driver.Addr, err), pool.Close())
	}
	return pool, nil
}

// Quote joins the parts of a name, each as a quoted identifier.
func Quote(parts ...string) string {
	return strings.Join(lo.Map(parts, func(part string, _ int) string { return "`" + strings.ReplaceAll(part, "`", "``") + "`" }), ".")
}
