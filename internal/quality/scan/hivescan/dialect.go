// Package hivescan runs quality rules in Hive and Spark.
package hivescan

import (
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Dialect is the SQL that Hive and Spark have in common.
type Dialect struct{ Spark bool }

var _ scan.Dialect = Dialect{}

// Grammar implements scan.Dialect.
func (d Dialect) Grammar() sqllineage.Dialect {
	return lo.Ternary(d.Spark, sqllineage.Spark, sqllineage.Hive)
}

// Quote implements scan.Dialect.
func (Dialect) Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Table implements scan.Dialect.
func (d Dialect) Table(t connection.Table) string { return d.Quote(t.Database) + "." + d.Quote(t.Name) }

// quoteText hides each dollar sign, as both engines replace ${name} even within quotes.
func quoteText(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "$", `\u0024`, "\n", `\n`, "\r", `\r`).Replace(text) + "'"
}

// Exact implements scan.Dialect.
func (Dialect) Exact(c scan.Column) string {
	switch {
	case c.Kind != mask.Text || c.Type == "string":
		return c.SQL
	case strings.HasPrefix(c.Type, "char"):
		return "RTRIM(CAST(" + c.SQL + " AS STRING))"
	default:
		return "CAST(" + c.SQL + " AS STRING)"
	}
}

// Literal implements scan.Dialect.
func (Dialect) Literal(c scan.Column, value string) string {
	switch c.Kind {
	case mask.Text:
		return quoteText(value)
	case mask.Float:
		return "CAST(" + quoteText(value) + " AS " + c.Type + ")"
	case mask.Date, mask.Timestamp:
		return "CAST(" + quoteText(value) + " AS TIMESTAMP)"
	default:
		return value
	}
}

// IsNaN implements scan.Dialect.
func (Dialect) IsNaN(c scan.Column) string {
	return lo.Ternary(c.Kind == mask.Float, "CAST("+c.SQL+" AS STRING) = 'NaN'", "")
}

// HasZone implements scan.Dialect. Hive's plain timestamp is the reading of a clock, and Spark's an instant.
func (d Dialect) HasZone(c scan.Column) bool {
	return d.Spark && c.Type == "timestamp" || strings.HasSuffix(c.Type, "time zone")
}

// Matches implements scan.Dialect.
func (d Dialect) Matches(c scan.Column, p scan.Pattern) string {
	return "(" + d.Exact(c) + " RLIKE " + quoteText(p.Spell(scan.Perl)) + ")"
}

// Text implements scan.Dialect.
func (Dialect) Text(_ scan.Column, value string) string { return "CAST(" + value + " AS STRING)" }

// CountIf implements scan.Dialect.
func (Dialect) CountIf(condition string) string {
	return "COUNT(CASE WHEN " + condition + " THEN 1 END)"
}

// CountDistinct implements scan.Dialect.
func (Dialect) CountDistinct(keys []string, condition string) string {
	return "COUNT(DISTINCT " + strings.Join(append([]string{"CASE WHEN " + condition + " THEN " + keys[0] + " END"}, keys[1:]...), ", ") + ")"
}
