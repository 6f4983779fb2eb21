package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	driver "github.com/go-sql-driver/mysql"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

var sampleReasons = map[uint16]string{
	errDatabaseDenied: collectors.SampleDenied, errTableDenied: collectors.SampleDenied, errColumnDenied: collectors.SampleDenied,
	errBadDatabase: collectors.SampleOutdated, errNoSuchTable: collectors.SampleOutdated, errNoSuchColumn: collectors.SampleOutdated,
	errLockWait: collectors.SampleTooSlow, errMySQLTimeout: collectors.SampleTooSlow, errMariaDBTimeout: collectors.SampleTooSlow,
}

type sampler struct {
	pool     *sql.DB
	session  *session
	database string
	limits   collectors.SampleLimits
}

// OpenSampler connects to the server at a URL such as Open takes.
func OpenSampler(ctx context.Context, url string, limits collectors.SampleLimits) (collectors.Sampler, error) {
	settings, err := mysqlsource.Parse(url)
	if err != nil {
		return nil, err
	}
	pool, err := settings.Pool()
	if err != nil {
		return nil, err
	}
	s := &sampler{pool: pool, database: settings.Database, limits: limits}
	// The server's limit is a second more than this. Here it must strike first, as giving up ends the connection.
	settings.QueryTimeout = limits.Time - time.Second
	if s.session, err = connect(ctx, s.pool, settings); err != nil {
		return nil, errors.Join(fmt.Errorf("connect to %s: %w", settings.Driver.Addr, err), s.pool.Close())
	}
	s.session.timeout = 3 * limits.Time
	for _, setting := range []string{"TRANSACTION READ ONLY", fmt.Sprintf("lock_wait_timeout = %.0f", limits.Time.Seconds())} {
		if err := s.session.query(ctx, "SET SESSION "+setting, nil, nil, nil); err != nil {
			return nil, errors.Join(err, s.Close(ctx))
		}
	}
	return s, nil
}

func (s *sampler) Close(context.Context) error {
	return errors.Join(s.session.conn.Close(), s.pool.Close())
}

func (s *sampler) Reaches(table []string) bool {
	return len(table) == 2 && (s.database == "" || table[0] == s.database)
}

func (s *sampler) Sample(ctx context.Context, table, columns []string, value func(int, string)) error {
	selected := lo.Map(columns, func(name string, _ int) string {
		return fmt.Sprintf("LEFT(%s, %d)", mysqlsource.Quote(name), s.limits.Characters)
	})
	query := fmt.Sprintf("SELECT %s FROM %s AS %s LIMIT %d", strings.Join(selected, ", "), mysqlsource.Quote(table...), catalog.SampleAlias, s.limits.Rows)
	cells := make([]sql.NullString, len(columns))
	err := s.session.query(ctx, query, nil, lo.Times(len(cells), func(i int) any { return &cells[i] }), func() {
		for i, cell := range cells {
			if cell.Valid {
				value(i, cell.String)
			}
		}
	})
	if refusal, refused := errors.AsType[*driver.MySQLError](err); refused {
		return &collectors.TableError{Code: strconv.Itoa(int(refusal.Number)), Reason: sampleReasons[refusal.Number]}
	}
	return err
}
