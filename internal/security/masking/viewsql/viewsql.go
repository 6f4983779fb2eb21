// Package viewsql writes masks as SQL, for views that a source evaluates itself. Names appear only as quoted
// identifiers, and no key appears at all.
package viewsql

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// Column is a column of the table under a view.
type Column struct {
	Name, Type string
	Mask       mask.Mask
}

// Dialect has an engine's spelling of each operation, as a format for fmt.
type Dialect struct {
	quote                      string
	text                       func(column, dataType string) string
	null, length, left, right  string
	concat, matches, find, int string
}

// The dialects. PostgreSQL's functions are qualified, as anyone who can create one could otherwise take their place.
var (
	Postgres = Dialect{
		quote: `"`, text: postgresText, null: "NULL::text", length: "pg_catalog.length(%s)",
		left: "pg_catalog.left(%s, %d)", right: "pg_catalog.right(%s, %d)", concat: "pg_catalog.concat(%s)",
		matches: "%s ~ '%s'", find: "pg_catalog.substring(%s, '%s')", int: "pg_catalog.floor(%s::numeric)::bigint",
	}
	MySQL = Dialect{
		quote: "`", text: func(column, _ string) string { return "CONVERT(" + column + " USING utf8mb4)" },
		null: "CAST(NULL AS CHAR(1))", length: "CHAR_LENGTH(%s)", left: "LEFT(%s, %d)", right: "RIGHT(%s, %d)", concat: "CONCAT(%s)",
		matches: "%s REGEXP '%s'", find: "REGEXP_SUBSTR(%s, '%s')", int: "CAST(FLOOR(CAST(%s AS DECIMAL(38, 20))) AS SIGNED)",
	}
	Hive = Dialect{
		quote: "`", text: func(column, _ string) string { return "CAST(" + column + " AS STRING)" },
		null: "CAST(NULL AS STRING)", length: "length(%s)", left: "substr(%s, 1, %d)", right: "substr(%s, -%d)", concat: "concat(%s)",
		matches: "%s RLIKE '%s'", find: "regexp_extract(%s, '%s', 0)", int: "CAST(floor(CAST(%s AS DECIMAL(38, 20))) AS BIGINT)",
	}
)

// postgresText writes a value as it is sent to a client, which a cast does not always do.
func postgresText(column, dataType string) string {
	switch {
	case strings.HasSuffix(dataType, "[]"):
	case dataType == "text", dataType == "bpchar", strings.HasPrefix(dataType, "character"):
		return column + "::text"
	case strings.HasPrefix(dataType, "timestamp") && strings.HasSuffix(dataType, "with time zone"):
		// A reader could otherwise move its time zone until the month turns, and so learn the hour.
		return "pg_catalog.concat(" + column + " AT TIME ZONE 'UTC', '+00')"
	}
	return "pg_catalog.concat(" + column + ")"
}

// Quote returns a name of one or more parts. It leaves out those that are empty.
func (d Dialect) Quote(parts ...string) string {
	return strings.Join(lo.Map(lo.Compact(parts), func(part string, _ int) string {
		return d.quote + strings.ReplaceAll(part, d.quote, d.quote+d.quote) + d.quote
	}), ".")
}

// Select returns the query of a view on a table, whose name is quoted already. It lists each column, so one that the
// table gains later stays out of the view.
func (d Dialect) Select(table string, columns []Column) string {
	items := lo.Map(columns, func(c Column, _ int) string {
		if c.Mask.Method == mask.Clear {
			return d.Quote(c.Name)
		}
		return d.masked(c) + " AS " + d.Quote(c.Name)
	})
	return "SELECT\n  " + strings.Join(items, ",\n  ") + "\nFROM " + table
}

// masked redacts where it cannot do better, as for a method that needs a key.
func (d Dialect) masked(c Column) string {
	const stars = "'" + mask.Stars + "'"
	m, text := c.Mask, d.text(d.Quote(c.Name), c.Type)
	var cases strings.Builder
	when := func(condition string, parts ...string) {
		fmt.Fprintf(&cases, " WHEN %s THEN "+d.concat, condition, strings.Join(lo.Compact(parts), ", "))
	}
	switch {
	case m.Method == mask.Nullify:
		return d.null
	case m.To == mask.Multiple:
		return fmt.Sprintf("CASE WHEN %s THEN %s - (%[2]s %% %[3]d + %[3]d) %% %[3]d END",
			fmt.Sprintf(d.matches, text, mask.NumberPattern), fmt.Sprintf(d.int, text), m.Step)
	case m.Method == mask.Partial:
		when(fmt.Sprintf(d.length+" >= %d", text, m.MinLength),
			lo.Ternary(m.KeepFirst > 0, fmt.Sprintf(d.left, text, m.KeepFirst), ""), stars,
			lo.Ternary(m.KeepLast > 0, fmt.Sprintf(d.right, text, m.KeepLast), ""))
	}
	for _, shape := range m.To.Shapes() {
		when(fmt.Sprintf(d.matches, text, shape.Valid), literal(shape.Before), fmt.Sprintf(d.find, text, shape.Keep), literal(shape.After))
	}
	return "CASE WHEN " + d.Quote(c.Name) + " IS NULL THEN NULL" + cases.String() + " ELSE " + stars + " END"
}

// literal is for the constants of package mask alone.
func literal(text string) string { return lo.Ternary(text == "", "", "'"+text+"'") }
