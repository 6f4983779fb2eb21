// Package mysqlscan runs quality rules in MySQL and MariaDB.
package mysqlscan

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/internal/security/masking/mysqlrows"
	"github.com/headwater-catalog/headwater/sqllineage"
)

type session struct{ mysqlrows.Queries }

// Dial implements scan.Dial.
func Dial(ctx context.Context, url string, table connection.Table) (scan.Session, error) {
	queries, err := mysqlrows.DialQueries(ctx, url, table)
	return session{queries}, err
}

func (session) Grammar() sqllineage.Dialect { return sqllineage.MySQL }

func (session) Quote(name string) string { return mysqlsource.Quote(name) }

func (session) Table(t connection.Table) string { return mysqlsource.Quote(t.Database, t.Name) }

// quoteText counts on the session's sql_mode, which leaves backslashes their meaning.
func quoteText(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", "''").Replace(text) + "'"
}

func unicode(value string) string { return "CONVERT(" + value + " USING utf8mb4)" }

// Exact compares bytes, as even utf8mb4_bin ignores trailing spaces.
func (session) Exact(c scan.Column) string {
	return lo.Ternary(c.Kind == mask.Text, "CAST("+unicode(c.SQL)+" AS BINARY)", c.SQL)
}

func (session) Literal(c scan.Column, value string) string {
	switch {
	case c.Kind == mask.Text:
		return quoteText(value)
	case strings.HasPrefix(c.Type, "float"):
		return "CAST(" + value + " AS FLOAT)"
	case c.Kind == mask.Date || c.Kind == mask.Timestamp:
		return "TIMESTAMP " + quoteText(value)
	default:
		return value
	}
}

func (session) IsNaN(scan.Column) string { return "" }

func (session) HasZone(c scan.Column) bool { return strings.HasPrefix(c.Type, "timestamp") }

func (session) Matches(c scan.Column, p scan.Pattern) string {
	return "(" + unicode(c.SQL) + " COLLATE utf8mb4_bin REGEXP " + quoteText(p.Spell(scan.Perl)) + ")"
}

func (session) Text(_ scan.Column, value string) string { return unicode(value) }

func (session) CountIf(condition string) string { return "COUNT(IF(" + condition + ", 1, NULL))" }

func (session) CountDistinct(keys []string, condition string) string {
	return "COUNT(DISTINCT " + strings.Join(append([]string{"IF(" + condition + ", " + keys[0] + ", NULL)"}, keys[1:]...), ", ") + ")"
}

func (s session) Partitions(ctx context.Context, table connection.Table) ([]scan.Partition, error) {
	type part struct{ name, method, values string }
	var parts []part
	err := s.Query(ctx, `SELECT partition_name, partition_method, partition_description FROM information_schema.partitions
		WHERE table_schema = `+quoteText(table.Database)+` AND table_name = `+quoteText(table.Name)+`
		AND (partition_method LIKE 'RANGE%' OR partition_method LIKE 'LIST%') ORDER BY partition_ordinal_position DESC`, func(cells [][]byte) error {
		parts = append(parts, part{string(cells[0]), string(cells[1]), string(cells[2])})
		return nil
	})
	// A partition has a row for each of its subpartitions. Ranges are in order, and lists need not be.
	if parts = slices.Compact(parts); len(parts) > 0 && strings.HasPrefix(parts[0].method, "LIST") {
		parts = lo.Reject(parts, func(p part, _ int) bool { return p.values == "NULL" || p.values == "DEFAULT" })
		scan.NewestFirst(parts, func(p part) string { return strings.Trim(strings.Split(p.values, ",")[0], "('") })
	}
	return lo.Map(parts, func(p part, _ int) scan.Partition {
		return scan.Partition{Name: p.name, From: s.Table(table) + " PARTITION (" + s.Quote(p.name) + ")"}
	}), err
}
