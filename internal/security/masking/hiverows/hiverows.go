// Package hiverows reads rows from a Hive or Spark source. It makes nothing there.
package hiverows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/hivesource"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

const manyRows = 100_000

var kinds = map[hivesource.Type]mask.Kind{
	hivesource.TinyInt: mask.Integer, hivesource.SmallInt: mask.Integer, hivesource.Int: mask.Integer, hivesource.BigInt: mask.Integer,
	hivesource.Decimal: mask.Decimal, hivesource.Float: mask.Float, hivesource.Double: mask.Float, hivesource.Boolean: mask.Boolean,
	hivesource.Binary: mask.Binary, hivesource.Date: mask.Date, hivesource.Timestamp: mask.Timestamp,
}

var reasons = map[hivesource.Reason]string{
	hivesource.Denied: masking.Denied, hivesource.Missing: masking.Missing, hivesource.Malformed: masking.Malformed, hivesource.Mistyped: masking.Mistyped,
}

var errReadsOnly = catalog.Invalid("the server makes no views or copies in Hive or Spark")

type session struct{ client *hivesource.Client }

// Dial implements masking.Dial.
func Dial(ctx context.Context, url, _ string) (masking.Session, error) {
	client, err := hivesource.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	return session{client}, nil
}

func (s session) Close() { s.client.Close() }

func (s session) Describe(ctx context.Context, table connection.Table) ([]masking.Field, error) {
	columns, err := s.client.Describe(ctx, table.Database, table.Name)
	return lo.Map(columns, func(c hivesource.Column, _ int) masking.Field {
		return masking.Field{Name: c.Name, Type: string(c.Type), Kind: lo.ValueOr(kinds, c.Type, mask.Text)}
	}), clean(err)
}

func (s session) Read(ctx context.Context, selection masking.Selection, each masking.RowFunc) error {
	query := "SELECT " + strings.Join(lo.Map(selection.Columns, selected), ", ") + " FROM " +
		cmp.Or(selection.From, hivesource.Quote(selection.Table.Database, selection.Table.Name))
	if selection.Limit > 0 {
		query += fmt.Sprintf(" LIMIT %d", min(selection.Limit, math.MaxInt32)) // They take no more.
	}
	if s.client.IsSpark() && (selection.Limit == 0 || selection.Limit > manyRows) {
		// Or its driver would hold all the rows at once. For a few rows, this would read every partition.
		if err := s.client.Exec(ctx, "SET spark.sql.thriftServer.incrementalCollect=true"); err != nil {
			return clean(err)
		}
	}
	return s.read(ctx, query, each)
}

func (s session) read(ctx context.Context, query string, each masking.RowFunc) error {
	var stopped error
	err := s.client.Query(ctx, query, func(cells [][]byte) error {
		stopped = each(cells)
		return stopped
	})
	return cmp.Or(stopped, clean(err))
}

func selected(c masking.Column, _ int) string {
	name := hivesource.Quote(c.Name)
	switch t := hivesource.Type(c.Type); {
	case c.Mask.Method == mask.Nullify:
		return "CAST(NULL AS STRING)"
	case c.Mask.Method == mask.Redact:
		return "IF(" + name + " IS NULL, NULL, '')"
	case t == hivesource.String || t == hivesource.Varchar:
		return hivesource.Text(name)
	case t == hivesource.Char:
		return "rtrim(" + hivesource.Text(name) + ")" // Its padding is no part of the value.
	default:
		return name
	}
}

func (session) CreateView(context.Context, masking.Target, string) error { return errReadsOnly }

func (session) CreateTable(context.Context, masking.Target, []masking.Field, func(masking.RowFunc) error) error {
	return errReadsOnly
}

func (session) Drop(context.Context, masking.Target) (bool, error) { return false, errReadsOnly }

// refusedError reads as any session's refusal, and keeps the server's for callers that tell more reasons apart.
type refusedError struct {
	error

	refusal *hivesource.RefusalError
}

func (e refusedError) Unwrap() []error { return []error{e.error, e.refusal} }

func clean(err error) error {
	refusal, refused := errors.AsType[*hivesource.RefusalError](err)
	switch {
	case err == nil || masking.IsExplained(err):
		return err
	case refused:
		return refusedError{masking.Refused(refusal.Code, reasons[refusal.Reason]), refusal}
	case errors.Is(err, hivesource.ErrTooLarge):
		return masking.ErrRowTooLarge
	case errors.Is(err, hivesource.ErrVariable):
		return catalog.Invalid("%v", err)
	default:
		return masking.Lost(err)
	}
}
