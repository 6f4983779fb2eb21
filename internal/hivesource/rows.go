package hivesource

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"strconv"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/hivesource/tcli"
)

// Type is a column's type without its parameters, by its name in SQL.
type Type string

// The types that callers tell apart.
const (
	Boolean   Type = "boolean"
	TinyInt   Type = "tinyint"
	SmallInt  Type = "smallint"
	Int       Type = "int"
	BigInt    Type = "bigint"
	Float     Type = "float"
	Double    Type = "double"
	Decimal   Type = "decimal"
	String    Type = "string"
	Varchar   Type = "varchar"
	Char      Type = "char"
	Binary    Type = "binary"
	Date      Type = "date"
	Timestamp Type = "timestamp"
	Other     Type = "other"
)

// types are by the protocol's numbers.
var types = map[int32]Type{
	0: Boolean, 1: TinyInt, 2: SmallInt, 3: Int, 4: BigInt, 5: Float, 6: Double, 7: String, 8: Timestamp, 9: Binary,
	10: "array<>", 11: "map<>", 12: "struct<>", 13: "uniontype<>", 15: Decimal, 17: Date, 18: Varchar, 19: Char,
}

// Column is one of a result.
type Column struct {
	Name string
	Type Type
}

var errUnreadable = errors.New("the server's answer does not follow HiveServer2's protocol")

func typeOf(tree *tcli.TypeTree) Type {
	if len(tree.Entries) == 0 || tree.Entries[0].Primitive == nil {
		return Other
	}
	return lo.ValueOr(types, tree.Entries[0].Primitive.ID, Other)
}

// vector is one column of a batch.
type vector struct {
	rows   int
	nulls  []byte
	append func(dst []byte, row int) []byte
}

func newVector[T any](values []T, nulls []byte, write func([]byte, T) []byte) vector {
	return vector{len(values), nulls, func(dst []byte, row int) []byte { return write(dst, values[row]) }}
}

func (v vector) isNull(row int) bool { return row/8 < len(v.nulls) && v.nulls[row/8]>>(row%8)&1 == 1 }

// decode calls each for the rows of a batch, and returns how many it has.
func decode(columns []Column, batch *tcli.Batch, each func([][]byte) error) (int, error) {
	switch {
	case batch == nil || len(batch.Serialized) > 0:
		return 0, errUnreadable
	case len(batch.Columns) == 0:
		return 0, nil
	case len(batch.Columns) != len(columns):
		return 0, errUnreadable
	}
	vectors := make([]vector, len(columns))
	for i, column := range columns {
		if vectors[i] = vectorOf(column.Type, batch.Columns[i]); vectors[i].append == nil || vectors[i].rows != vectors[0].rows {
			return 0, errUnreadable
		}
	}
	cells, written := make([][]byte, len(vectors)), make([]byte, 0, 1024)
	for row := range vectors[0].rows {
		written = written[:0]
		for i, v := range vectors {
			if cells[i] = nil; !v.isNull(row) {
				start := len(written)
				written = v.append(written, row)
				cells[i] = written[start:len(written):len(written)]
			}
		}
		if err := each(cells); err != nil {
			return 0, err
		}
	}
	return vectors[0].rows, nil
}

func vectorOf(t Type, v *tcli.Vector) vector {
	switch {
	case v.Bools != nil:
		return newVector(v.Bools.Values, v.Bools.Nulls, func(dst []byte, b bool) []byte { return append(dst, lo.Ternary(b, "t", "f")...) })
	case v.Bytes != nil:
		return newVector(v.Bytes.Values, v.Bytes.Nulls, appendInteger)
	case v.Shorts != nil:
		return newVector(v.Shorts.Values, v.Shorts.Nulls, appendInteger)
	case v.Ints != nil:
		return newVector(v.Ints.Values, v.Ints.Nulls, appendInteger)
	case v.Longs != nil:
		return newVector(v.Longs.Values, v.Longs.Nulls, appendInteger)
	case v.Doubles != nil:
		return newVector(v.Doubles.Values, v.Doubles.Nulls, func(dst []byte, f float64) []byte { return appendFloat(dst, f, t) })
	case v.Binaries != nil:
		return newVector(v.Binaries.Values, v.Binaries.Nulls, func(dst, b []byte) []byte { return hex.AppendEncode(append(dst, `\x`...), b) })
	case v.Texts != nil:
		return newVector(v.Texts.Values, v.Texts.Nulls, func(dst, text []byte) []byte { return append(dst, trim(text, t)...) })
	default:
		return vector{}
	}
}

func appendInteger[T ~int8 | int16 | int32 | int64](dst []byte, n T) []byte {
	return strconv.AppendInt(dst, int64(n), 10)
}

// appendFloat writes the fewest digits that give the number back, with an exponent where PostgreSQL has one.
func appendFloat(dst []byte, f float64, t Type) []byte {
	bits, large := 64, 1e15
	if t == Float {
		bits, large = 32, 1e6
	}
	switch size := math.Abs(f); {
	case math.IsInf(f, 0):
		return append(dst, lo.Ternary(f < 0, "-Infinity", "Infinity")...)
	case size >= large || size < 1e-4 && size != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	default:
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	}
}

// trim leaves out what is no part of a value: a char's padding, and the .0 that Hive ends a whole second with.
func trim(text []byte, t Type) []byte {
	switch t {
	case Char:
		return bytes.TrimRight(text, " ")
	case Timestamp:
		return bytes.TrimSuffix(text, []byte(".0"))
	default:
		return text
	}
}
