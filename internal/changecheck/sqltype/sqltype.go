// Package sqltype compares the types of columns, as DDL and catalogs spell them.
package sqltype

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Relation says how a new type stands to an old one.
type Relation int

// The relations.
const (
	Same Relation = iota
	// Wider holds every old value, and goes wherever the old type did.
	Wider
	// Promoted holds every old value, but a function or operator that took the old type may have no form for it.
	Promoted
	Narrower
	Different
	// Unknown is for a type that this package cannot read.
	Unknown
)

// Compare returns how the type to stands to the type from.
func Compare(platform catalog.Platform, from, to string) Relation {
	old, next := parse(platform, from), parse(platform, to)
	switch {
	case old == next:
		return Same
	case strings.HasPrefix(old.family, "enum(") && strings.HasPrefix(next.family, strings.TrimSuffix(old.family, ")")+","):
		return Wider
	case !old.known || !next.known:
		return Unknown
	case old.family == integer && next.family == decimal && next.size >= math.Ceil(old.size*math.Log10(2)),
		old.family == "date" && (next.family == "timestamp" || next.family == "datetime"):
		return Promoted
	case old.family != next.family:
		return Different
	case next.size < old.size || next.scale < old.scale || next.unsigned && !old.unsigned:
		return Narrower
	case old.family == integer && next.size > intBits:
		return Promoted
	default:
		return Wider
	}
}

// Holds reports whether a column of the type to takes every value of the type from, without a cast.
func Holds(platform catalog.Platform, from, to string) bool {
	takesAll := platform == "postgres" && parse(platform, to) == parse(platform, "text")
	return takesAll || Compare(platform, from, to) <= Promoted
}

// Alike reports whether a value of one type can be stored as the other without a cast.
func Alike(platform catalog.Platform, one, other string) bool {
	return parse(platform, one).kind() == parse(platform, other).kind()
}

// The families whose members differ in size.
const (
	integer  = "integer"
	decimal  = "decimal"
	floating = "float"
	text     = "text"
	binary   = "binary"
)

const (
	intBits   = 31
	unbounded = math.MaxFloat64
)

// sqlType is a type without what does not bear on its values. The family of one that is not known is its spelling.
type sqlType struct {
	family string
	// size is an integer's bits without the sign, a decimal's digits before the point, or a length or a precision.
	size, scale     float64
	known, unsigned bool
}

func (t sqlType) kind() string {
	if t.family == integer || t.family == floating {
		return decimal
	}
	return t.family
}

var (
	arguments = regexp.MustCompile(`\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)`)
	noise     = regexp.MustCompile(`\b(zerofill|signed|without time zone|(character set|charset|collate) \S+)`)
)

func parse(platform catalog.Platform, spelled string) sqlType {
	spelled = strings.ToLower(spelled)
	name, unsigned := strings.CutSuffix(strings.Join(strings.Fields(arguments.ReplaceAllString(noise.ReplaceAllString(spelled, ""), " ")), " "), " unsigned")
	t, known := named(platform, name)
	if !known {
		return sqlType{family: strings.Join(strings.Fields(spelled), "")}
	}
	t.known, t.unsigned = true, unsigned
	if t.family == integer && unsigned {
		t.size++
	}
	// The argument of an integer is its width on screen.
	if given := arguments.FindStringSubmatch(spelled); given != nil && t.family != integer {
		t.size, _ = strconv.ParseFloat(given[1], 64)
		t.scale, _ = strconv.ParseFloat(given[2], 64)
		t.size -= t.scale
	}
	return t
}

// named returns the type that a name has when it is given no arguments.
func named(platform catalog.Platform, name string) (t sqlType, known bool) {
	postgres, mysql := platform == "postgres", platform == "mysql" || platform == "mariadb" || platform == "tidb"
	of := func(family string, size float64) (sqlType, bool) { return sqlType{family: family, size: size}, true }
	switch name {
	case "tinyint", "byte":
		return of(integer, 7)
	case "smallint", "int2", "smallserial", "short":
		return of(integer, 15)
	case "mediumint":
		return of(integer, 23)
	case "int", "integer", "int4", "serial":
		return of(integer, intBits)
	case "bigint", "int8", "bigserial", "long", "int64":
		return of(integer, 63)
	case "numeric", "decimal", "dec", "number":
		if postgres {
			return sqlType{family: decimal, size: unbounded, scale: unbounded}, true
		}
		return of(decimal, 10)
	case "float":
		return named(platform, lo.Ternary(postgres, "double", "real"))
	case "real", "float4":
		return of(floating, 24)
	case "double", "double precision", "float8", "float64":
		return of(floating, 53)
	case "char", "character", "nchar":
		return of(text, 1)
	case "tinytext":
		return of(text, 1<<8-1)
	case "mediumtext":
		return of(text, 1<<24-1)
	case "text":
		return of(text, lo.Ternary(mysql, 1<<16-1, unbounded))
	case "varchar", "character varying", "nvarchar", "bpchar", "string", "longtext":
		return of(text, unbounded)
	case "blob":
		return of(binary, 1<<16-1)
	case "bytea", "binary", "varbinary", "bytes", "longblob":
		return of(binary, unbounded)
	case "timestamp with time zone":
		return named(platform, "timestamptz")
	case "timestamp", "timestamptz", "datetime", "time":
		return of(name, lo.Ternary(mysql, 0.0, 6))
	case "bool":
		return named(platform, "boolean")
	case "boolean", "date", "interval", "json", "jsonb", "uuid":
		return of(name, 0)
	default:
		return sqlType{}, false
	}
}
