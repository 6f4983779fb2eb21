package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/pgsource"
)

var sampleReasons = map[string]string{
	pgerrcode.InsufficientPrivilege: collectors.SampleDenied,
	pgerrcode.UndefinedTable:        collectors.SampleOutdated,
	pgerrcode.UndefinedColumn:       collectors.SampleOutdated,
	pgerrcode.QueryCanceled:         collectors.SampleTooSlow,
	pgerrcode.LockNotAvailable:      collectors.SampleTooSlow,
}

type sampler struct {
	*pgx.Conn

	database string
	limits   collectors.SampleLimits
}

// OpenSampler connects to the database at a URL such as Open takes.
func OpenSampler(ctx context.Context, url string, limits collectors.SampleLimits) (collectors.Sampler, error) {
	config, err := pgsource.Parse(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgsource.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	return sampler{conn, cmp.Or(config.Database, config.User), limits}, nil
}

func (s sampler) Reaches(table []string) bool { return len(table) == 3 && table[0] == s.database }

func (s sampler) Sample(ctx context.Context, table, columns []string, value func(int, string)) error {
	cells := lo.Map(columns, func(name string, _ int) string {
		return fmt.Sprintf("pg_catalog.left(%s::pg_catalog.text, %d)", pgx.Identifier{name}.Sanitize(), s.limits.Characters)
	})
	query := fmt.Sprintf("SELECT %s FROM %s AS %s LIMIT %d", strings.Join(cells, ", "), pgx.Identifier(table[1:]).Sanitize(), catalog.SampleAlias, s.limits.Rows)

	ctx, cancel := context.WithTimeout(ctx, 3*s.limits.Time) // For a server that no longer answers.
	defer cancel()
	err := pgx.BeginTxFunc(ctx, s.Conn, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, fmt.Sprintf("SET LOCAL statement_timeout = %d", s.limits.Time.Milliseconds())); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, query)
		defer rows.Close()
		for rows.Next() {
			for i, cell := range rows.RawValues() {
				if cell != nil {
					value(i, string(cell))
				}
			}
		}
		return rows.Err()
	})
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case !refused:
		return err
	case s.IsClosed():
		return fmt.Errorf("PostgreSQL ended the connection, with the code %s", refusal.Code)
	default:
		return &collectors.TableError{Code: refusal.Code, Reason: sampleReasons[refusal.Code]}
	}
}
