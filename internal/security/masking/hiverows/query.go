package hiverows

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/hivesource"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

// Queries is a session for a caller that writes its own SELECTs, and answers for what they give away and what they do:
// there is no read-only transaction.
type Queries struct {
	session  session
	database string // Empty once it is the session's.
}

// DialQueries connects for queries in which a bare name is that of a table beside this one.
func DialQueries(ctx context.Context, url string, table connection.Table) (*Queries, error) {
	client, err := hivesource.Open(ctx, url)
	return &Queries{session{client}, table.Database}, err
}

// IsSpark reports whether the server is Spark's, and not Hive's own.
func (q *Queries) IsSpark() bool { return q.session.client.IsSpark() }

// Describe returns a table's columns as they are now.
func (q *Queries) Describe(ctx context.Context, table connection.Table) ([]masking.Field, error) {
	return q.session.Describe(ctx, table)
}

// Query calls each for the rows of a statement.
func (q *Queries) Query(ctx context.Context, query string, each masking.RowFunc) error {
	// Here and not in dialling, where a database that is gone would look like a connection that does not work.
	if q.database != "" {
		if err := q.session.client.Exec(ctx, "USE "+hivesource.Quote(q.database)); err != nil {
			return clean(err)
		}
		q.database = ""
	}
	return q.session.read(ctx, query, each)
}

// Close ends the session.
func (q *Queries) Close() { q.session.Close() }
