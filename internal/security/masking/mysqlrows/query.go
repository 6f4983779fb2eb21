package mysqlrows

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

// Queries is a session for a caller that writes its own SELECTs, and answers for what they give away.
type Queries struct {
	session  session
	database string
}

// DialQueries connects for queries in which a bare name is that of a table beside this one.
func DialQueries(ctx context.Context, url string, table connection.Table) (Queries, error) {
	s, err := dial(ctx, url)
	return Queries{s, table.Database}, err
}

// Describe returns a table's columns as they are now.
func (q Queries) Describe(ctx context.Context, table connection.Table) ([]masking.Field, error) {
	return q.session.Describe(ctx, table)
}

// Query calls each for the rows of a statement that starts with SELECT, in a read-only transaction that it rolls back.
func (q Queries) Query(ctx context.Context, query string, each masking.RowFunc) error {
	if err := q.session.exec(ctx, "USE "+mysqlsource.Quote(q.database)); err != nil {
		return err
	}
	defer func() { _ = q.session.exec(ctx, "ROLLBACK") }()
	return q.session.read(ctx, query, each)
}

// Close ends the session.
func (q Queries) Close() { q.session.Close() }
