// Package scantest holds every engine to the same verdicts.
package scantest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

// Engine is a real source with an empty database.
type Engine struct {
	URL      string
	Dial     scan.Dial
	DialRows masking.Dial
	// Home is the database, and the schema if there is one.
	Home connection.Table
	// Exec runs one statement there as an administrator, in the time zone UTC.
	Exec func(t *testing.T, statement string)

	// Text and Instant are the types of a text of any length, and of a time with a zone. Double and Float are those of
	// 64 and 32 bits. Clock is that of a time without a zone, or "" if there is none.
	Text, Instant, Clock, Double, Float string
	// NaN is that value of Double, or "" if there is none.
	NaN string
	// Partitioned makes the table events (id INT, day DATE), by day: with the ids 1 and 2 on 2026-01-09, the ids 3, 3
	// and 4 on 2026-01-10, and an empty partition for 2026-01-11. Newest names the second partition.
	Partitioned []string
	Newest      string
	// Slow is a SELECT that takes hours, and that scan.ReadSQL accepts. It may read people, which has six rows.
	Slow string
}

// now is when the checks run.
var now = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)

// Run makes its tables, and checks every kind of rule on them.
func Run(t *testing.T, e Engine) {
	e.load(t)
	t.Run("verdicts", e.testVerdicts)
	t.Run("patterns", e.testPatterns)
	t.Run("one scan", e.testOneScan)
	t.Run("an empty table", e.testEmpty)
	t.Run("a missing table", e.testMissing)
	t.Run("the newest partition", e.testNewest)
	t.Run("the time limit", e.testTimeLimit)
	t.Run("failing rows", e.testFailingRows)
	t.Run("a profile", e.testProfile)
}

func (e Engine) table(name string) connection.Table {
	return connection.Table{Database: e.Home.Database, Schema: e.Home.Schema, Name: name}
}

func (e Engine) scanner(table string) scan.Scanner {
	open := func(ctx context.Context) (scan.Session, error) { return e.Dial(ctx, e.URL, e.table(table)) }
	return scan.Scanner{Table: e.table(table), Open: open, TimeLimit: 10 * time.Minute, Now: now}
}

const null, nan = "\x00null", "\x00nan"

var long = strings.Repeat("x", 2000)

// texts are what patterns are tried on.
var texts = []string{
	"", "a", "A", "a ", "a\n", "\na", "ab", "a\r\nb", "a\nb", "a.b", "é", "É", "e", "中文", "😀", "123", "١٢٣", "a_1", `a\b`, "it's", "${x}", "[a-b]", "k", "\u212a", "\t", "\u00a0",
}

func (e Engine) load(t *testing.T) {
	e.create(t, "people", fmt.Sprintf(`id INT, name %[1]s, code CHAR(4), note %[1]s, team INT, amount DECIMAL(20, 2), ratio %s, weight %s,
		active BOOLEAN, born DATE, seen %s, noted %s, day %[1]s`, e.Text, e.Double, e.Float, e.Instant, lo.CoalesceOrEmpty(e.Clock, e.Text)),
		[]string{"1", "ann", "ab", long + "1", "1", "0", "0.1", "0.1", "true", "1990-01-01 00:00:00", "2026-01-10 10:00:00", "2026-01-10 18:00:00", "20260109"},
		[]string{"2", "Ann", "ab  ", long + "2", "1", "10.50", "0.5", "0.1", "false", "2000-02-29 00:00:00", "2026-01-09 10:00:00", null, "20260110"},
		[]string{"3", "ann ", "AB", `it's \ ${x}`, "2", "-0.01", "1", null, "true", "2026-01-09 00:00:00", "2037-01-01 00:00:00", null, null},
		[]string{"4", "änn", null, "", "9", "123456789012345678.01", nan, null, null, null, null, null, null},
		[]string{"5", "ann", "cd", null, null, null, null, null, "true", null, null, null, null},
		[]string{"6", null, "cd", null, null, null, null, null, "true", null, null, null, null},
	)
	e.create(t, "teams", "id BIGINT, lead_name "+e.Text, []string{"1", "ann"}, []string{"1", "ann"}, []string{"2", "ann"}, []string{null, null})
	e.create(t, "nobody", "id INT, name "+e.Text+", seen "+e.Instant)
	e.create(t, "texts", "id INT, body "+e.Text, lo.Map(append(texts, null), func(text string, i int) []string { return []string{fmt.Sprint(i), text} })...)
	for _, statement := range e.Partitioned {
		e.Exec(t, statement)
	}
}

func (e Engine) create(t *testing.T, name, columns string, rows ...[]string) {
	e.Exec(t, "CREATE TABLE "+name+" ("+columns+")")
	if len(rows) == 0 {
		return
	}
	session, err := e.Dial(t.Context(), e.URL, e.table(name))
	require.NoError(t, err)
	defer session.Close()
	fields, err := session.Describe(t.Context(), e.table(name))
	require.NoError(t, err)
	e.Exec(t, "INSERT INTO "+name+" VALUES "+strings.Join(lo.Map(rows, func(row []string, _ int) string {
		return "(" + strings.Join(lo.Map(row, func(value string, i int) string {
			switch value {
			case null:
				return "NULL"
			case nan:
				return lo.CoalesceOrEmpty(e.NaN, session.Literal(scan.Column{Field: fields[i]}, "-1"))
			default:
				return session.Literal(scan.Column{Field: fields[i]}, value)
			}
		}), ", ") + ")"
	}), ", "))
}
