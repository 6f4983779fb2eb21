package scan

import (
	"context"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Dial connects to the source at a URL. In its session, a name without a qualifier is that of a table beside this one.
type Dial func(ctx context.Context, url string, table connection.Table) (Session, error)

// Session is one connection to a source, whose time zone is UTC. Its errors are those of a [masking.Session], and hold
// no value. After one that [masking.Refused] made, the session is still of use.
type Session interface {
	Dialect

	// Describe returns a table's columns as they are now.
	Describe(context.Context, connection.Table) ([]masking.Field, error)
	// Query calls each for the rows of a SELECT, in a read-only transaction where the engine has those. The source
	// itself ends the query soon after ctx's deadline.
	Query(ctx context.Context, query string, each masking.RowFunc) error
	// Partitions returns a table's partitions, the newest first. A table whose partitions have no order has none.
	Partitions(context.Context, connection.Table) ([]Partition, error)
	Close()
}

// Partition is a part of a table.
type Partition struct {
	Name  string
	From  string // What takes the table's place after FROM.
	Where string // What picks its rows from there, or "".
}

// Column is a column in a query.
type Column struct {
	masking.Field

	SQL string // Its name, quoted and qualified.
}

// Dialect spells what engines spell differently. Each expression that it returns can stand beside a comparison or AND.
type Dialect interface {
	// Grammar is what custom SQL is read as.
	Grammar() sqllineage.Dialect
	Quote(name string) string
	Table(connection.Table) string

	// Exact returns a column in a form that equals only the same value, and can be grouped and joined by. Letter case,
	// accents and trailing spaces all tell texts apart, but the padding of a CHAR(n) is no part of its value.
	Exact(Column) string
	// Literal returns a value that compares with the column's Exact form, at the column's precision. By the column's
	// kind it is a decimal number, true or false, a time in UTC as 2006-01-02 15:04:05.999999, or any text without NUL.
	Literal(c Column, value string) string
	// IsNaN returns a condition that holds if a number is NaN, or "" if it cannot be.
	IsNaN(Column) string
	// HasZone reports whether a time is an instant, and not the reading of some clock.
	HasZone(Column) bool
	// Matches returns a condition that holds if all of a text fits the pattern, and is null for null.
	Matches(Column, Pattern) string
	// Text returns a value of the column's type as text: a number in decimal digits, and a time in ISO's order.
	Text(c Column, value string) string

	// CountIf returns an aggregate that counts the rows for which a condition is true. Null stands for zero.
	CountIf(condition string) string
	// CountDistinct returns an aggregate that counts the different keys of the rows for which a condition is true.
	// The condition rules out nulls in the keys.
	CountDistinct(keys []string, condition string) string
}
