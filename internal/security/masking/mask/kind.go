package mask

import (
	"bytes"
	"strconv"
)

// Kind is a family of column types. Whatever the engine, its values are written as PostgreSQL writes them, in UTC.
type Kind string

// The kinds.
const (
	Text      Kind = "TEXT" // Any type that has no kind of its own.
	Integer   Kind = "INTEGER"
	Decimal   Kind = "DECIMAL"
	Float     Kind = "FLOAT"
	Boolean   Kind = "BOOLEAN" // t or f.
	Date      Kind = "DATE"
	Timestamp Kind = "TIMESTAMP" // It may end in +00.
	Binary    Kind = "BINARY"    // \x and hexadecimal digits.
)

// IsNumber reports whether the kind's values are numbers.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal || k == Float }

// Result returns the kind of what the mask makes of a column.
func (m Mask) Result(of Kind) Kind {
	switch {
	case m.Method == Clear:
		return of
	case m.To == Multiple:
		return Integer
	default:
		return Text
	}
}

// appendCanonical appends the one spelling that a value has in every type and engine, so that equal values hash alike.
func (k Kind) appendCanonical(dst, value []byte) []byte {
	switch {
	case k.IsNumber():
		return appendNumber(dst, value)
	case k == Boolean && string(value) == "t":
		return append(dst, '1') // As MySQL has it.
	case k == Boolean:
		return append(dst, '0')
	case k == Timestamp:
		return append(dst, trimFraction(bytes.TrimSuffix(value, []byte("+00")))...)
	default:
		return append(dst, value...)
	}
}

func appendNumber(dst, value []byte) []byte {
	if bytes.IndexByte(value, 'e') >= 0 {
		if number, err := strconv.ParseFloat(string(value), 64); err == nil {
			return strconv.AppendFloat(dst, number, 'f', -1, 64)
		}
	}
	digits, negative := bytes.CutPrefix(trimFraction(value), []byte("-"))
	for len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		digits = digits[1:]
	}
	if negative && string(digits) != "0" {
		dst = append(dst, '-')
	}
	return append(dst, digits...)
}

func trimFraction(value []byte) []byte {
	if bytes.IndexByte(value, '.') < 0 {
		return value
	}
	return bytes.TrimSuffix(bytes.TrimRight(value, "0"), []byte("."))
}
