// Package mysqlrows reads rows from a MySQL or MariaDB source, and makes masked views and copies in one.
package mysqlrows

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	driver "github.com/go-sql-driver/mysql"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// settings undo the server's defaults that would change values, cut an answer short or give up on a slow reader.
const settings = `SET NAMES utf8mb4, SESSION time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES', autocommit = 1,
	sql_select_limit = 18446744073709551615, lock_wait_timeout = 10, net_write_timeout = 600`

const errKilled = 1317

// reasons are by the server's error number.
var reasons = map[uint16]string{
	1044: masking.Denied, 1142: masking.Denied, 1143: masking.Denied, 1227: masking.Denied, 1290: masking.Denied,
	1049: masking.Missing, 1054: masking.Missing, 1146: masking.Missing, 1356: masking.Missing,
	1205: masking.Locked, 1264: masking.Unfit, 1265: masking.Unfit, 1292: masking.Unfit, 1366: masking.Unfit,
	1267: masking.Mistyped, 1305: masking.Mistyped, 1064: masking.Malformed, 1060: masking.Repeated,
}

type session struct {
	pool *sql.DB
	conn *sql.Conn
}

// Dial implements masking.Dial.
func Dial(ctx context.Context, url, _ string) (masking.Session, error) { return dial(ctx, url) }

func dial(ctx context.Context, url string) (session, error) {
	pool, err := mysqlsource.Open(ctx, url)
	if err != nil {
		return session{}, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return session{}, errors.Join(err, pool.Close())
	}
	s := session{pool, conn}
	if err := s.exec(ctx, settings); err != nil {
		s.Close()
		return session{}, err
	}
	return s, nil
}

func (s session) Close() { _, _ = s.conn.Close(), s.pool.Close() }

func (s session) exec(ctx context.Context, statement string, args ...any) error {
	_, err := s.conn.ExecContext(ctx, statement, args...)
	return clean(err)
}

func quote(table connection.Table) string { return mysqlsource.Quote(table.Database, table.Name) }

func (s session) Describe(ctx context.Context, table connection.Table) (fields []masking.Field, err error) {
	rows, err := s.conn.QueryContext(ctx, "SHOW COLUMNS FROM "+quote(table))
	if err != nil {
		return nil, clean(err)
	}
	defer rows.Close()
	for rows.Next() {
		var field masking.Field
		var unused any
		if err := rows.Scan(&field.Name, &field.Type, &unused, &unused, &unused, &unused); err != nil {
			return nil, clean(err)
		}
		field.Kind = kindOf(field.Type)
		fields = append(fields, field)
	}
	return fields, clean(rows.Err())
}

func kindOf(columnType string) mask.Kind {
	switch name := columnType[:strings.IndexAny(columnType+" ", "( ")]; name {
	case "tinyint", "smallint", "mediumint", "int", "year":
		return mask.Integer
	case "bigint":
		return lo.Ternary(strings.Contains(columnType, "unsigned"), mask.Decimal, mask.Integer)
	case "decimal":
		return mask.Decimal
	case "float", "double":
		return mask.Float
	case "date":
		return mask.Date
	case "datetime", "timestamp":
		return mask.Timestamp
	case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "bit", "vector", "geometry", "point", "linestring",
		"polygon", "multipoint", "multilinestring", "multipolygon", "geomcollection", "geometrycollection":
		return mask.Binary
	default:
		return mask.Text
	}
}

func (s session) Read(ctx context.Context, selection masking.Selection, each masking.RowFunc) error {
	query := "SELECT " + strings.Join(lo.Map(selection.Columns, selected), ", ") + " FROM " + cmp.Or(selection.From, quote(selection.Table))
	if selection.Limit > 0 {
		query += fmt.Sprintf(" LIMIT %d", selection.Limit)
	}
	return s.read(ctx, query, each)
}

// read leaves its transaction open.
func (s session) read(ctx context.Context, query string, each masking.RowFunc) error {
	if deadline, limited := ctx.Deadline(); limited {
		// So that the query does not outlast a server that died. MySQL reads the first, and MariaDB the second.
		left := max(time.Until(deadline), 0) + time.Second
		query = fmt.Sprintf("/*M! SET STATEMENT max_statement_time = %.0f FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d) */%s",
			left.Seconds(), left.Milliseconds(), strings.TrimPrefix(query, "SELECT"))
	}
	if err := s.exec(ctx, "START TRANSACTION READ ONLY"); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	rows, err := s.conn.QueryContext(ctx, query)
	if err != nil {
		cancel()
		return clean(err)
	}
	defer rows.Close()
	defer cancel() // First, or closing would read all the rest.
	names, err := rows.Columns()
	if err != nil {
		return clean(err)
	}
	cells := make([][]byte, len(names))
	into := lo.Times(len(cells), func(i int) any { return (*sql.RawBytes)(&cells[i]) })
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return clean(err)
		}
		if lo.SumBy(cells, func(cell []byte) int { return len(cell) }) > masking.MaxRowBytes {
			return masking.ErrRowTooLarge
		}
		if err := each(cells); err != nil {
			return err
		}
	}
	return clean(rows.Err())
}

func selected(c masking.Column, _ int) string {
	name := mysqlsource.Quote(c.Name)
	switch {
	case c.Mask.Method == mask.Nullify:
		return "NULL"
	case c.Mask.Method == mask.Redact:
		return "IF(" + name + " IS NULL, NULL, '')"
	case c.Kind == mask.Binary:
		return `CONCAT('\\x', LOWER(HEX(CAST(` + name + " AS BINARY))))"
	case c.Kind.IsNumber():
		return "CAST(" + name + " AS CHAR)" // The driver would parse it, and write it another way.
	default:
		return name
	}
}

// clean drops the source's own words, which may quote a value.
func clean(err error) error {
	refusal, refused := errors.AsType[*driver.MySQLError](err)
	switch {
	case err == nil || masking.IsExplained(err):
		return err
	case refused && refusal.Number != errKilled:
		return masking.Refused(strconv.Itoa(int(refusal.Number)), reasons[refusal.Number])
	default:
		return masking.Lost(err)
	}
}
