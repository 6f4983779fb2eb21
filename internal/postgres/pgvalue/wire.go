package pgvalue

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
)

// A valuation moves millions of rows, and the driver's conversions would take longer than PostgreSQL does to find them.
// So the large scans and the one large write use its binary format as it is.

// row is a result's columns. They last until the next row, and a null is nil.
type row [][]byte

func scan(ctx context.Context, t pgx.Tx, visit func(row), sql string, args ...any) error {
	rows, err := t.Query(ctx, sql, append([]any{pgx.QueryResultFormats{pgx.BinaryFormatCode}}, args...)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		visit(rows.RawValues())
	}
	return rows.Err()
}

func (r row) id(i int) [16]byte { return [16]byte(r[i]) }

func (r row) flag(i int) bool { return r[i][0] != 0 }

func (r row) bigint(i int) int64 { return int64(binary.BigEndian.Uint64(r[i])) }

// day reads a time that starts a day. PostgreSQL counts microseconds from 2000.
func (r row) day(i int) estate.Day {
	const microsPerDay, daysUntil2000 = 86_400_000_000, 10_957
	return estate.Day(r.bigint(i)/microsPerDay + daysUntil2000)
}

// json drops the version that precedes the text of a jsonb.
func (r row) json(i int) []byte { return r[i][1:] }

// The start and the end of a binary COPY.
const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"
)

// tuples is rows on their way into a binary COPY.
type tuples []byte

func (t tuples) row(fields uint16) tuples { return binary.BigEndian.AppendUint16(t, fields) }

func (t tuples) length(n int) tuples { return binary.BigEndian.AppendUint32(t, uint32(n)) }

func (t tuples) null() tuples { return t.length(-1) }

func (t tuples) text(s string) tuples { return append(t.length(len(s)), s...) }

func (t tuples) integer(n int) tuples { return binary.BigEndian.AppendUint32(t.length(4), uint32(n)) }

func (t tuples) bigint(n int64) tuples { return binary.BigEndian.AppendUint64(t.length(8), uint64(n)) }

func (t tuples) float(f float64) tuples { return t.bigint(int64(math.Float64bits(f))) }

func (t tuples) flag(b bool) tuples {
	if b {
		return append(t.length(1), 1)
	}
	return append(t.length(1), 0)
}

// id writes the zero id as null.
func (t tuples) id(id [16]byte) tuples {
	if id == [16]byte{} {
		return t.null()
	}
	return append(t.length(len(id)), id[:]...)
}
