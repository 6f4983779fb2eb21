// Package pgscan runs quality rules in PostgreSQL.
package pgscan

import (
	"context"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/internal/security/masking/pgrows"
	"github.com/headwater-catalog/headwater/sqllineage"
)

var flavor = scan.Flavor{Start: `\A`, End: `\Z`, Any: ".", Character: `\U%08X`}

type session struct{ pgrows.Queries }

// Dial implements scan.Dial.
func Dial(ctx context.Context, url string, table connection.Table) (scan.Session, error) {
	queries, err := pgrows.DialQueries(ctx, url, table)
	return session{queries}, err
}

// Describe refuses a table that only looks empty, as it does to an account that no policy names. Most rules would pass.
func (s session) Describe(ctx context.Context, table connection.Table) ([]masking.Field, error) {
	fields, err := s.Queries.Describe(ctx, table)
	if err != nil {
		return nil, err
	}
	hidden, err := s.holds(ctx, "pg_catalog.row_security_active("+quoteText(s.Table(table))+")")
	if hidden && err == nil {
		hidden, err = s.holds(ctx, "NOT EXISTS (SELECT FROM "+s.Table(table)+" AS "+catalog.ScanAlias+")")
	}
	if hidden && err == nil {
		err = catalog.Conflict("the table %q has row-level security, and shows the connection's account no row", table.Name)
	}
	return fields, err
}

func (s session) holds(ctx context.Context, condition string) (holds bool, err error) {
	err = s.Query(ctx, "SELECT 1 WHERE "+condition, func([][]byte) error {
		holds = true
		return nil
	})
	return holds, err
}

func (session) Grammar() sqllineage.Dialect { return sqllineage.Postgres }

func (session) Quote(name string) string { return pgx.Identifier{name}.Sanitize() }

func (session) Table(t connection.Table) string { return pgx.Identifier{t.Schema, t.Name}.Sanitize() }

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// bytewise also sorts several times faster than a language's collation does, which is what counting keys costs.
func bytewise(c scan.Column) string { return "(" + c.SQL + `::text COLLATE "C")` }

func (session) Exact(c scan.Column) string {
	return lo.Ternary(c.Kind == mask.Text && c.Type != "uuid", bytewise(c), c.SQL)
}

func (s session) Literal(c scan.Column, value string) string {
	switch {
	case c.Kind == mask.Text:
		return quoteText(value)
	case c.Kind == mask.Float:
		return quoteText(value) + "::" + c.Type
	case s.HasZone(c):
		return "TIMESTAMPTZ " + quoteText(value)
	case c.Kind == mask.Date || c.Kind == mask.Timestamp:
		return "TIMESTAMP " + quoteText(value)
	default:
		return value
	}
}

func (session) IsNaN(c scan.Column) string {
	return lo.Ternary(c.Kind == mask.Float || c.Kind == mask.Decimal, c.SQL+" = 'NaN'", "")
}

func (session) HasZone(c scan.Column) bool {
	return c.Kind == mask.Timestamp && strings.HasSuffix(c.Type, "with time zone")
}

func (session) Matches(c scan.Column, p scan.Pattern) string {
	return "(" + bytewise(c) + " ~ " + quoteText(p.Spell(flavor)) + ")"
}

func (session) Text(_ scan.Column, value string) string { return "(" + value + ")::text" }

func (session) CountIf(condition string) string { return "COUNT(*) FILTER (WHERE " + condition + ")" }

func (session) CountDistinct(keys []string, condition string) string {
	return "COUNT(DISTINCT (" + strings.Join(keys, ", ") + ")) FILTER (WHERE " + condition + ")"
}

// firstBound matches the start of a range, and the first value of a list. A default partition has neither.
var firstBound = regexp.MustCompile(`^FOR VALUES (?:FROM|IN) \((?:'((?:[^']|'')*)'|(-?[\d.]+)|MINVALUE)`)

func (s session) Partitions(ctx context.Context, table connection.Table) ([]scan.Partition, error) {
	type child struct {
		connection.Table

		start string
	}
	var children []child
	err := s.Query(ctx, `SELECT n.nspname, c.relname, pg_catalog.pg_get_expr(c.relpartbound, c.oid)
		FROM pg_catalog.pg_inherits i JOIN pg_catalog.pg_class c ON c.oid = i.inhrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE i.inhparent = `+quoteText(s.Table(table))+`::regclass ORDER BY 3 DESC`, func(cells [][]byte) error {
		if bound := firstBound.FindStringSubmatch(string(cells[2])); bound != nil {
			children = append(children, child{connection.Table{Schema: string(cells[0]), Name: string(cells[1])}, bound[1] + bound[2]})
		}
		return nil
	})
	bounded, unbounded := lo.FilterReject(children, func(c child, _ int) bool { return c.start != "" })
	scan.NewestFirst(bounded, func(c child) string { return c.start })
	return lo.Map(append(bounded, unbounded...), func(c child, _ int) scan.Partition { return scan.Partition{Name: c.Name, From: s.Table(c.Table)} }), err
}
