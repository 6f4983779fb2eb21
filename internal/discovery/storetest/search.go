package storetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

func testFiltersAndFacets(t *testing.T, f fixture) {
	view, removed, secret := table("DW.recent"), table("dw.gone"), table("hr.Salaries")
	view.Platform, view.Kind, view.Tags = "hive", catalog.KindView, []string{"gold", "daily"}
	removed.Presence = catalog.Removed
	secret.SecurityLevel, secret.Stage, secret.Tags = "SECRET", "DEPRECATED", []string{"gold"}
	secret.ValueBand = "HIGH"
	f.add(table("dw.orders"), table("hr.badges"), view, removed, secret)

	f.expect(" ", "dw.orders", "DW.recent", "hr.badges", "hr.Salaries")
	for _, c := range []struct {
		filter discovery.Filter
		want   []string
	}{
		{discovery.Filter{Presences: []catalog.Presence{catalog.Removed}}, []string{"dw.gone"}},
		{discovery.Filter{Databases: []string{"DW"}}, []string{"dw.orders", "DW.recent"}},
		{discovery.Filter{Tags: []string{"daily", "gold"}}, []string{"DW.recent", "hr.Salaries"}},
		{discovery.Filter{Tags: []string{"gold"}, Kinds: []catalog.DatasetKind{catalog.KindView}}, []string{"DW.recent"}},
		{discovery.Filter{SecurityLevels: []string{"SECRET"}, Stages: []string{"DEPRECATED"}}, []string{"hr.Salaries"}},
		{discovery.Filter{ValueBands: []string{"HIGH", "LOW"}}, []string{"hr.Salaries"}},
		{discovery.Filter{Tags: []string{"g%", "g*"}}, nil},
	} {
		require.Equal(t, idsOf(c.want...), hitIDs(f.search(discovery.Request{Filter: c.filter, First: 10})), "%+v", c.filter)
	}

	result := f.search(discovery.Request{Filter: discovery.Filter{Databases: []string{"dw"}}, WithTotal: true, WithFacets: true})
	require.Equal(t, 2, result.Total)
	require.True(t, result.HasNext)
	require.Equal(t, "[{sources [{warehouse 2}]} {databases [{dw 2} {hr 2}]} {kinds [{TABLE 1} {VIEW 1}]} "+
		"{presences [{PRESENT 2} {REMOVED 1}]} {owners []} {tags [{daily 1} {gold 1}]} {classifications []} "+
		"{securityLevels []} {stages [{ACTIVE 2}]} {valueBands []}]", fmt.Sprint(result.Facets))
}

func testFacetsAreCut(t *testing.T, f fixture) {
	f.add(append(lo.Times(150, func(i int) discovery.Document { return table(fmt.Sprintf("db%03d.t", i)) }), table("db149.u"))...)

	databases := f.search(discovery.Request{WithFacets: true}).Facets[1].Values
	require.Len(t, databases, discovery.MaxFacetValues)
	require.Equal(t, discovery.FacetValue{Value: "db149", Count: 2}, databases[0])
	require.Equal(t, discovery.FacetValue{Value: "db098", Count: 1}, lo.LastOrEmpty(databases))
}

func testPagesSurviveWrites(t *testing.T, f fixture) {
	names := lo.Times(20, func(i int) string { return fmt.Sprintf("dw.%s_%02d", lo.Ternary(i < 10, "events", "x"), i) })
	f.add(lo.Map(names, func(name string, _ int) discovery.Document { return table(name, "events") })...)

	for _, query := range []string{"events", ""} {
		var seen []catalog.EntityID
		request := discovery.Request{Query: query, First: 6}
		for more := true; more; {
			result := f.search(request)
			seen, more, request.After = append(seen, hitIDs(result)...), result.HasNext, lo.LastOrEmpty(result.Hits).Cursor
			// One sorts before the cursor, and one after it.
			f.add(table(fmt.Sprintf("a%d.events", len(seen))), table(fmt.Sprintf("z.other_%d", len(seen)), "old_events"))
		}
		require.Equal(t, idsOf(names...), lo.Filter(seen, func(id catalog.EntityID, _ int) bool { return lo.Contains(idsOf(names...), id) }))
		require.Empty(t, lo.FindDuplicates(seen))
	}
}

func testTenantsAreApart(t *testing.T, f fixture) {
	other := f
	other.tenant += ` "/*`
	f.add(table("dw.shared", "apples"))
	other.add(table("dw.shared", "bananas"), table("private.payroll"))

	f.expect("apples", "dw.shared")
	f.expect("bananas")
	f.expect("payrol1")
	f.expect("paryoll")
	require.Equal(t, []discovery.FacetValue{{Value: "dw", Count: 1}}, f.search(discovery.Request{WithFacets: true}).Facets[1].Values)

	require.NoError(t, f.store.Delete(t.Context(), f.tenant, idsOf("dw.shared")))
	f.expect("")
	other.expect("bananas", "dw.shared")
}

func testLargeDocuments(_ *testing.T, f fixture) {
	wide := table("dw.wide", lo.Times(catalog.MaxColumns, func(i int) string { return fmt.Sprintf("sensor_reading_%d", i) })...)
	wordy := table("dw.wordy")
	wordy.Description = strings.Join(lo.Times(130_000, func(i int) string { return fmt.Sprint(1_000_000 + i) }), " ") + " needle"
	unbroken := table("dw.unbroken")
	unbroken.Description = strings.Repeat("x", catalog.MaxTextBytes)
	overflowing := table("dw.overflowing", "kept")
	overflowing.Description = string(lo.Times(300_000, func(i int) rune { return 0x4E00 + rune(i*(i/20_000+1)%20_011) }))
	longName := table(strings.Repeat("Ⱥ", catalog.MaxNameBytes/2)) // Its lower case is longer.
	f.add(wide, wordy, unbroken, overflowing, longName)

	f.expect("sensor_reading_19999", "dw.wide")
	f.expect("needle 1129999", "dw.wordy")
	f.expect(strings.Repeat("x", 500), "dw.unbroken")
	f.expect("kept 一丁", "dw.overflowing")
	f.expect(longName.Name, longName.Name)
}

func testLargeQueries(t *testing.T, f fixture) {
	words := lo.Times(discovery.MaxQueryWords, func(i int) string { return "word" + string(rune('a'+i/26)) + string(rune('a'+i%26)) })
	path := table(strings.Repeat("a1/", 100))
	f.add(table("dw.everything", words...), path)

	f.expect(strings.Join(words, " "), "dw.everything")
	f.expect(strings.Join(lo.Map(lo.Chunk(words, 2), func(pair []string, _ int) string { return pair[0] + "_" + pair[1] }), " "), "dw.everything")
	f.expect(path.Name, path.Name)

	// Choosing among equals must not take more clauses than a store allows.
	f.add(table("dw.b", words...), table("dw.a", words...))
	first, err := f.store.Search(t.Context(), f.tenant, discovery.Query{Match: lo.Must(discovery.Parse(strings.Join(words, " "))), Limit: 1})
	require.NoError(t, err)
	require.Equal(t, []string{"dw.a"}, lo.Map(first.Hits, func(hit discovery.Position, _ int) string { return hit.SortKey }))
}
