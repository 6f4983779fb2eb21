package scantest

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// watched passes each query through a function on its way to the source.
type watched struct {
	scan.Session

	see func(query string) string
}

func (w watched) Query(ctx context.Context, query string, each masking.RowFunc) error {
	return w.Session.Query(ctx, w.see(query), each)
}

func watch(s scan.Scanner, see func(string) string) scan.Scanner {
	open := s.Open
	s.Open = func(ctx context.Context) (scan.Session, error) {
		session, err := open(ctx)
		return watched{session, see}, err
	}
	return s
}

func (e Engine) testOneScan(t *testing.T) {
	all := []expectation{
		{"not null", check(quality.NotNull, "id", scan.Spec{}), "PASS"},
		{"unique", check(quality.Unique, "name", scan.Spec{}), "FAIL 1 of 6"},
		{"accepted values", accepts("code", "ab", "cd"), "FAIL 1 of 6"},
		{"range", within("amount", "0", ""), "FAIL 1 of 6"},
		{"pattern", check(quality.Pattern, "code", scan.Spec{Pattern: ".."}), "PASS"},
		{"row count", check(quality.RowCount, "", scan.Spec{Min: "1"}), "PASS"},
		{"drift", drift(1, 6), "PASS"},
		{"freshness", check(quality.Freshness, "seen", scan.Spec{MaxAge: "1d"}), "PASS"},
	}
	var queries []string
	expect(t, watch(e.scanner("people"), func(query string) string {
		queries = append(queries, query)
		return query
	}), all)
	require.Len(t, queries, 1)
	assert.Equal(t, 1, strings.Count(queries[0], "SELECT"))

	// As if the column were dropped between describing the table and reading it.
	all[3].want = "ERROR the source refused"
	expect(t, watch(e.scanner("people"), func(query string) string { return strings.ReplaceAll(query, "amount", "dropped") }), all)
}

func (e Engine) testEmpty(t *testing.T) {
	expect(t, e.scanner("nobody"), []expectation{
		{"not null", check(quality.NotNull, "id", scan.Spec{}), "PASS 0 of 0"},
		{"unique", check(quality.Unique, "id name", scan.Spec{}), "PASS 0 of 0"},
		{"accepted values", accepts("name", "a"), "PASS 0 of 0"},
		{"reference", e.reference("id", "teams", "id"), "PASS 0 of 0"},
		{"row count", check(quality.RowCount, "", scan.Spec{Min: "1"}), "FAIL 0 rows"},
		{"drift", drift(50, 10), "FAIL 0 rows, 100.0% fewer"},
		{"freshness", check(quality.Freshness, "seen", scan.Spec{MaxAge: "1d"}), "FAIL no row has a time"},
	})
}

func (e Engine) testMissing(t *testing.T) {
	expect(t, e.scanner("gone"), []expectation{
		{"not null", check(quality.NotNull, "id", scan.Spec{}), "ERROR the source refused: " + masking.Missing},
		{"row count", check(quality.RowCount, "", scan.Spec{Max: "1"}), "ERROR the source refused: " + masking.Missing},
	})
}

func (e Engine) testNewest(t *testing.T) {
	newest, reference := scan.Spec{NewestPartition: true}, e.reference("id", "teams", "id")
	reference.NewestPartition = true
	outcomes := expect(t, e.scanner("events"), []expectation{
		{"unique", check(quality.Unique, "id", newest), "FAIL 1 of 3"},
		{"the whole table", check(quality.Unique, "id", scan.Spec{}), "FAIL 1 of 5"},
		{"range", check(quality.Range, "id", scan.Spec{Min: "3", NewestPartition: true}), "PASS 0 of 3"},
		{"reference", reference, "FAIL 3 of 3"},
	})
	assert.Equal(t, []string{e.Newest, "", e.Newest, e.Newest}, lo.Map(outcomes, func(o scan.Outcome, _ int) string { return o.Partition }))
	assert.Equal(t, []string{"3", "3"}, e.failingIDs(t, "events", check(quality.Unique, "id", newest)))
}

func (e Engine) testTimeLimit(t *testing.T) {
	s := e.scanner("people")
	s.TimeLimit = time.Second
	expect(t, s, []expectation{{"slow", custom(e.Slow), "ERROR the source gave no answer within the limit of 1s"}})
}

func (e Engine) failingIDs(t *testing.T, table string, c scan.Check) (ids []string) {
	from, err := e.scanner(table).FailingRows(t.Context(), c)
	require.NoError(t, err)
	session, err := e.DialRows(t.Context(), e.URL, e.Home.Database)
	require.NoError(t, err)
	defer session.Close()
	fields, err := session.Describe(t.Context(), e.table(table))
	require.NoError(t, err)
	columns := lo.Map(fields, func(f masking.Field, _ int) masking.Column {
		return masking.Column{Field: f, Mask: mask.Mask{Method: mask.Clear}}
	})
	require.NoError(t, session.Read(t.Context(), masking.Selection{Table: e.table(table), Columns: columns, From: from, Limit: 10}, func(cells [][]byte) error {
		ids = append(ids, string(cells[0]))
		return nil
	}))
	slices.Sort(ids)
	return ids
}

func (e Engine) testFailingRows(t *testing.T) {
	for want, c := range map[string]scan.Check{
		"5":     check(quality.NotNull, "note", scan.Spec{Where: []scan.Condition{{Column: "name", IsNull: new(false)}}}),
		"1 5":   check(quality.Unique, "name", scan.Spec{}),
		"1 2":   check(quality.Unique, "code team", scan.Spec{}),
		"2 3 4": accepts("name", "ann"),
		"3":     within("amount", "0", ""),
		"4":     e.reference("team", "teams", "id"),
		"":      check(quality.Pattern, "code", scan.Spec{Pattern: ".."}),
	} {
		assert.Equal(t, want, strings.Join(e.failingIDs(t, "people", c), " "), c.Kind)
	}
}

func (e Engine) testProfile(t *testing.T) {
	p, err := e.scanner("people").Profile(t.Context(), func(column string) bool { return column == "amount" || column == "code" })
	require.NoError(t, err)
	assert.EqualValues(t, 6, p.Rows)
	assert.False(t, p.Partial)
	got := lo.SliceToMap(p.Columns, func(c scan.ColumnProfile) (string, scan.ColumnProfile) {
		name := c.Name
		c.Field = masking.Field{}
		return name, c
	})
	for name, want := range map[string]scan.ColumnProfile{
		"team":   {Nulls: 2, Distinct: new(int64(3)), Min: new("1"), Max: new("9"), Values: []string{"1", "2", "9"}},
		"name":   {Nulls: 1, Distinct: new(int64(4)), Values: []string{"Ann", "ann", "ann ", "änn"}},
		"note":   {Nulls: 2, Distinct: new(int64(4))},
		"born":   {Nulls: 3, Distinct: new(int64(3)), Min: new("1990-01-01"), Max: new("2026-01-09")},
		"amount": {Nulls: 2, Distinct: new(int64(4)), Sensitive: true},
		"code":   {Nulls: 1, Distinct: new(int64(3)), Sensitive: true},
	} {
		assert.Equal(t, want, got[name], name)
	}
}
