package hivescan

import (
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/hivesource"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// dialect is the SQL that Hive and Spark have in common. It means the same in Spark's ANSI mode as outside, so the
// session keeps the server's mode, which is the one that users write their own SQL for.
type dialect struct{ spark bool }

func (d dialect) Grammar() sqllineage.Dialect {
	return lo.Ternary(d.spark, sqllineage.Spark, sqllineage.Hive)
}

func (dialect) Quote(name string) string { return hivesource.Quote(name) }

func (dialect) Table(t connection.Table) string { return hivesource.Quote(t.Database, t.Name) }

// Exact leaves a plain string bare, so that a condition on it can still skip partitions and files.
func (d dialect) Exact(c scan.Column) string {
	if c.Kind != mask.Text || c.Type == string(hivesource.String) {
		return c.SQL
	}
	text := lo.Ternary(d.spark, hivesource.Text(c.SQL), "CAST("+c.SQL+" AS STRING)")
	return lo.Ternary(strings.HasPrefix(c.Type, string(hivesource.Char)), "RTRIM("+text+")", text)
}

func (dialect) Literal(c scan.Column, value string) string {
	switch c.Kind {
	case mask.Text:
		return hivesource.Literal(value)
	case mask.Float:
		return "CAST(" + hivesource.Literal(value) + " AS " + c.Type + ")"
	case mask.Date, mask.Timestamp:
		return "CAST(" + hivesource.Literal(value) + " AS TIMESTAMP)"
	default:
		return value
	}
}

func (dialect) IsNaN(c scan.Column) string {
	return lo.Ternary(c.Kind == mask.Float, "CAST("+c.SQL+" AS STRING) = 'NaN'", "")
}

// HasZone holds only in Spark: Hive's timestamp is the reading of a clock.
func (d dialect) HasZone(c scan.Column) bool {
	return d.spark && c.Type == string(hivesource.Timestamp)
}

func (d dialect) Matches(c scan.Column, p scan.Pattern) string {
	return "(" + d.Exact(c) + " RLIKE " + hivesource.Literal(p.Spell(scan.Perl)) + ")"
}

func (dialect) Text(_ scan.Column, value string) string { return "CAST(" + value + " AS STRING)" }

func (dialect) CountIf(condition string) string {
	return "COUNT(CASE WHEN " + condition + " THEN 1 END)"
}

// CountDistinct counts on a key with a null being left out.
func (dialect) CountDistinct(keys []string, condition string) string {
	return "COUNT(DISTINCT " + strings.Join(append([]string{"CASE WHEN " + condition + " THEN " + keys[0] + " END"}, keys[1:]...), ", ") + ")"
}
