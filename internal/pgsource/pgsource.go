// Package pgsource connects to a PostgreSQL that is a source. Its errors hold no credentials.
package pgsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const connectTimeout = 30 * time.Second

// Parse reads a URL such as postgres://reader@db/shop as libpq does.
func Parse(url string) (*pgx.ConnConfig, error) {
	url = strings.TrimPrefix(url, "jdbc:")
	config, err := pgx.ParseConfig(url)
	// The parser's own errors quote the URL. An @ in the database is the end of a password that was not escaped.
	if err != nil || url == "" || strings.Contains(config.Database, "@") && !strings.Contains(url, "%40") {
		return nil, errors.New("the URL must look like postgres://user:password@host:5432/database?sslmode=require, " +
			"with any special characters in the password percent-encoded, and any files that it names readable")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "headwater")
	config.RuntimeParams["client_encoding"] = "UTF8"
	// Named statements would outlive the transaction, which a connection pooler may not allow.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	return config, nil
}

// Open connects to one database of the server at a URL. A URL that names a database reaches no other, and "" is its own.
func Open(ctx context.Context, url, database string) (*pgx.Conn, error) {
	config, err := Parse(url)
	if err != nil {
		return nil, err
	}
	if config.Database = cmp.Or(config.Database, database); database != "" && config.Database != database {
		return nil, fmt.Errorf("the connection is for the database %q, and does not reach %q", config.Database, database)
	}
	return Connect(ctx, config)
}

// Connect opens a connection, or says in one line why it cannot.
func Connect(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		// There is a line for each address and each TLS mode that was tried, and the last says most.
		lines := strings.Split(err.Error(), "\n")
		return nil, fmt.Errorf("cannot connect to PostgreSQL: %s", strings.TrimSpace(lines[len(lines)-1]))
	}
	return conn, nil
}
