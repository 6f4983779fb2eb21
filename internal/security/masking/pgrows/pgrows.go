// Package pgrows reads rows from a PostgreSQL source, and makes masked views and copies in one.
package pgrows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/pgsource"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// settings make values look the same whatever the server's defaults. They last one transaction, as a pooler may ask.
const settings = `SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres;
	SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 1; SET LOCAL lock_timeout = '10s'; SET LOCAL standard_conforming_strings = on`

var kinds = map[uint32]mask.Kind{
	pgtype.Int2OID: mask.Integer, pgtype.Int4OID: mask.Integer, pgtype.Int8OID: mask.Integer, pgtype.NumericOID: mask.Decimal,
	pgtype.Float4OID: mask.Float, pgtype.Float8OID: mask.Float, pgtype.BoolOID: mask.Boolean, pgtype.ByteaOID: mask.Binary,
	pgtype.DateOID: mask.Date, pgtype.TimestampOID: mask.Timestamp, pgtype.TimestamptzOID: mask.Timestamp,
}

var reasons = map[string]string{
	pgerrcode.InsufficientPrivilege: masking.Denied, pgerrcode.ReadOnlySQLTransaction: masking.Denied,
	pgerrcode.UndefinedTable: masking.Missing, pgerrcode.UndefinedColumn: masking.Missing, pgerrcode.InvalidSchemaName: masking.Missing,
	pgerrcode.LockNotAvailable: masking.Locked, pgerrcode.DependentObjectsStillExist: masking.Depended,
	pgerrcode.DatetimeFieldOverflow: masking.Unfit, pgerrcode.CharacterNotInRepertoire: masking.Unfit,
	pgerrcode.UndefinedFunction: masking.Mistyped, pgerrcode.DatatypeMismatch: masking.Mistyped, pgerrcode.SyntaxError: masking.Malformed,
}

type session struct{ conn *pgx.Conn }

// Dial implements masking.Dial.
func Dial(ctx context.Context, url, database string) (masking.Session, error) {
	return dial(ctx, url, database)
}

func dial(ctx context.Context, url, database string) (session, error) {
	conn, err := pgsource.Open(ctx, url, database)
	if err != nil {
		return session{}, err
	}
	conn.PgConn().Frontend().SetMaxBodyLen(masking.MaxRowBytes)
	return session{conn}, nil
}

func (s session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.conn.Close(ctx)
}

// begin also gives the source ctx's deadline, so that a statement does not outlast a server that died.
func begin(ctx context.Context, mode string) string {
	statements := "BEGIN " + mode + "; " + settings
	if deadline, limited := ctx.Deadline(); limited {
		statements += fmt.Sprintf("; SET LOCAL statement_timeout = %d", max(time.Until(deadline).Milliseconds(), 0)+1000)
	}
	return statements
}

func (s session) transact(ctx context.Context, mode string, fn func(pgx.Tx) error) error {
	return clean(pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{BeginQuery: begin(ctx, mode)}, fn))
}

func quote(table connection.Table) string { return pgx.Identifier{table.Schema, table.Name}.Sanitize() }

// Describe asks what a query would return, which sees through domains and needs no right to any column.
func (s session) Describe(ctx context.Context, table connection.Table) (fields []masking.Field, err error) {
	err = s.transact(ctx, "READ ONLY", func(tx pgx.Tx) error {
		described, err := s.conn.PgConn().Prepare(ctx, "", "SELECT * FROM "+quote(table), nil)
		if err != nil {
			return err
		}
		oids := lo.Map(described.Fields, func(f pgconn.FieldDescription, _ int) uint32 { return f.DataTypeOID })
		modifiers := lo.Map(described.Fields, func(f pgconn.FieldDescription, _ int) int32 { return f.TypeModifier })
		rows, _ := tx.Query(ctx, `SELECT pg_catalog.format_type(($1::oid[])[i], ($2::int4[])[i])
			FROM pg_catalog.generate_subscripts($1::oid[], 1) i ORDER BY i`, oids, modifiers)
		types, err := pgx.CollectRows(rows, pgx.RowTo[string])
		fields = lo.Map(types, func(name string, i int) masking.Field {
			return masking.Field{Name: described.Fields[i].Name, Type: name, Kind: lo.ValueOr(kinds, oids[i], mask.Text)}
		})
		return err
	})
	return fields, err
}

// Read hands on the cells as they lie in the driver's buffer. Unlike COPY's, they need no splitting or unescaping.
func (s session) Read(ctx context.Context, selection masking.Selection, each masking.RowFunc) error {
	query := "SELECT " + strings.Join(lo.Map(selection.Columns, selected), ", ") + " FROM " + cmp.Or(selection.From, quote(selection.Table))
	if selection.Limit > 0 {
		query += fmt.Sprintf(" LIMIT %d", selection.Limit)
	}
	return s.read(ctx, "", query, each)
}

// read leaves its transaction open. The extended protocol takes no second statement in a query.
func (s session) read(ctx context.Context, moreSettings, query string, each masking.RowFunc) error {
	if _, err := s.conn.Exec(ctx, begin(ctx, "READ ONLY")+moreSettings); err != nil {
		return clean(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := s.conn.PgConn().ExecParams(ctx, query, nil, nil, nil, nil)
	for result.NextRow() {
		if err := each(result.Values()); err != nil {
			cancel() // Or closing would read all the rest.
			_, _ = result.Close()
			return err
		}
	}
	_, err := result.Close()
	return clean(err)
}

func selected(c masking.Column, _ int) string {
	name := pgx.Identifier{c.Name}.Sanitize()
	switch {
	case c.Mask.Method == mask.Nullify:
		return "NULL"
	case c.Mask.Method == mask.Redact:
		return "CASE WHEN " + name + " IS NULL THEN NULL ELSE '' END"
	case c.Type == "bpchar" || strings.HasPrefix(c.Type, "character(") && strings.HasSuffix(c.Type, ")"):
		return name + "::text" // Its padding is no part of the value.
	default:
		return name
	}
}

// clean drops the source's own words, which may quote a value.
func clean(err error) error {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil || masking.IsExplained(err):
		return err
	case refused && refusal.Severity != "FATAL":
		return masking.Refused(refusal.Code, reasons[refusal.Code])
	case refused:
		return masking.Lost(errors.New("PostgreSQL ended it with the code " + refusal.Code))
	case errors.As(err, new(*pgproto3.ExceededMaxBodyLenErr)):
		return masking.ErrRowTooLarge
	default:
		return masking.Lost(err)
	}
}
