package mysql

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/deadline"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

// The server's error numbers.
const (
	errBadDatabase      = 1049
	errDatabaseDenied   = 1044
	errTableDenied      = 1142
	errColumnDenied     = 1143
	errNoSuchColumn     = 1054
	errNoSuchTable      = 1146
	errLockWait         = 1205
	errInterrupted      = 1317
	errSkippedDuringDDL = 1684
	errMariaDBTimeout   = 1969
	errMySQLTimeout     = 3024
)

// session is the one connection of a listing. Rights and settings belong to a connection, so it is never replaced.
type session struct {
	conn *sql.Conn
	// account is whose rights apply, such as reader@%.
	account string
	timeout time.Duration
}

func connect(ctx context.Context, pool *sql.DB, settings mysqlsource.Settings) (_ *session, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, settings.ConnectTimeout,
		fmt.Errorf("no answer within the connect-timeout of %s", settings.ConnectTimeout))
	defer cancel()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, deadline.Cause(ctx, err)
	}
	s := &session{conn: conn, timeout: settings.QueryTimeout}
	if err := s.configure(ctx); err != nil {
		conn.Close()
		return nil, deadline.Cause(ctx, err)
	}
	return s, nil
}

// configure undoes the server's defaults that would cut an answer short or change how views are spelled. It gives the
// server the time limit too, so that a query does not run on after the listing has given up.
func (s *session) configure(ctx context.Context) error {
	var version string
	if err := s.conn.QueryRowContext(ctx, "SELECT CURRENT_USER(), VERSION()").Scan(&s.account, &version); err != nil {
		return err
	}
	seconds := int64(math.Ceil(s.timeout.Seconds())) + 1
	limit := fmt.Sprintf("max_execution_time = %d", seconds*1000)
	if strings.Contains(version, "MariaDB") {
		limit = fmt.Sprintf("max_statement_time = %d, max_error_count = 65535", seconds)
	}
	_, err := s.conn.ExecContext(ctx, "SET NAMES utf8mb4, SESSION sql_select_limit = 18446744073709551615, sql_big_selects = 1, "+
		"sql_mode = '', sql_quote_show_create = 1, autocommit = 1, "+limit)
	return err
}

// query calls row once for each row, after filling fields from it.
func (s *session) query(ctx context.Context, query string, args, fields []any, row func()) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.timeout, fmt.Errorf("no answer within the query-timeout of %s", s.timeout))
	defer cancel()
	rows, err := s.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return deadline.Cause(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return deadline.Cause(ctx, err)
		}
		row()
	}
	return deadline.Cause(ctx, rows.Err())
}

// texts returns the rows of a query of one column.
func (s *session) texts(ctx context.Context, query string) (texts []string, err error) {
	var text string
	err = s.query(ctx, query, nil, []any{&text}, func() { texts = append(texts, text) })
	return texts, err
}

// about runs a query of information_schema, whose argument and first column are a database.
//
// The server compares that name in any case, so it may answer for a second database too. And it
// passes over a table that it could not open in time with no more than a warning.
func (s *session) about(ctx context.Context, database, query string, fields []any, row func()) error {
	var of string
	err := s.query(ctx, query, []any{database}, append([]any{&of}, fields...), func() {
		if of == database {
			row()
		}
	})
	if err != nil {
		return err
	}
	var level, message, skipped string
	var code int
	err = s.query(ctx, "SHOW WARNINGS", nil, []any{&level, &code, &message}, func() {
		if slices.Contains([]int{errLockWait, errInterrupted, errSkippedDuringDDL, errMariaDBTimeout, errMySQLTimeout}, code) {
			skipped = message
		}
	})
	if err == nil && skipped != "" {
		return fmt.Errorf("the server left tables out: %s", skipped)
	}
	return err
}
