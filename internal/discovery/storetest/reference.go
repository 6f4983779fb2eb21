package storetest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
)

// testAgreesWithReference compares scores, order, totals and facets with a plain scan. Stores that pass give the same
// positions, so each accepts the other's cursors.
func testAgreesWithReference(t *testing.T, f fixture) {
	entries := map[catalog.DatasetID]discovery.Entry{}
	var documents []document
	for seed := range 300 {
		d := document{ID: catalog.EntityID{byte(seed * 7), byte(seed >> 8)}, Version: 1, Body: rapid.Custom(drawDocument).Example(seed)}
		documents, entries[catalog.DatasetID(d.ID)] = append(documents, d), d.Body.Entry()
	}
	f.write(documents...)
	// Whatever a store counts ahead must follow changes, tombstones and deletions too.
	for i := range 40 {
		documents[i].Version, documents[i].Body = 2, lo.Ternary(i < 30, rapid.Custom(drawDocument).Example(1000+i), discovery.Document{})
		entries[catalog.DatasetID(documents[i].ID)] = documents[i].Body.Entry()
	}
	f.write(documents[:50]...)
	for _, d := range documents[30:60] {
		delete(entries, catalog.DatasetID(d.ID))
	}
	require.NoError(t, f.store.Delete(t.Context(), f.tenant, lo.Map(documents[40:60], func(d document, _ int) catalog.EntityID { return d.ID })))

	pages := 0
	for seed := range 120 {
		text := rapid.Custom(drawQuery).Example(seed)
		match, err := discovery.Parse(text)
		require.NoError(t, err)
		query := discovery.Query{
			Match: match, Filter: rapid.Custom(drawFilter).Example(seed), Limit: 1 + seed%7,
			WithTotal: true, WithFacets: seed%2 == 0,
		}
		want := reference(entries, query)
		// A store may find a page in another way if it need not count.
		uncounted, err := f.store.Search(t.Context(), f.tenant, discovery.Query{Match: match, Filter: query.Filter, Limit: query.Limit})
		require.NoError(t, err)
		require.True(t, slices.Equal(lo.Slice(want.Hits, 0, query.Limit), uncounted.Hits), "query %q", text)
		for page := range slices.Chunk(want.Hits[:min(len(want.Hits), 4*query.Limit)], query.Limit) {
			got, err := f.store.Search(t.Context(), f.tenant, query)
			require.NoError(t, err)
			require.Equal(t, page, got.Hits, "query %q", text)
			query.After = &page[len(page)-1]
			pages++
		}
		got, err := f.store.Search(t.Context(), f.tenant, query)
		require.NoError(t, err)
		require.Equal(t, want.Total, got.Total, "query %q", text)
		if query.WithFacets {
			require.Equal(t, want.Facets, got.Facets, "query %q", text)
		}
	}
	require.Greater(t, pages, 200, "too few queries find anything")
}

// testCommonWords has many more matches than a page needs, and the best of them come late in every order but their rank.
func testCommonWords(t *testing.T, f fixture) {
	entries := map[catalog.DatasetID]discovery.Entry{}
	bodies := lo.Times(1200, func(i int) discovery.Document {
		suffix := string([]rune{'a' + rune(i%26), 'a' + rune(i/26%26), 'a' + rune(i/676)})
		d := table("a."+suffix, "invoice_total", "code"+suffix)
		if i >= 400 {
			d = table("z."+strings.Repeat("x", (1200-i)/30)+"_"+suffix+lo.Ternary(i%2 == 0, "_invoices", "_invoice"), "total")
			d.Tags = []string{"late"}
		}
		entries[catalog.DatasetID(idOf(d.Name))] = d.Entry()
		return d
	})
	for part := range slices.Chunk(bodies, 100) {
		f.add(part...)
	}
	for _, text := range []string{"invoice", "invo", "invoices", "invocie", "invoice total", "invoice_total", "cod", "codeb", "z invoice", ""} {
		for _, filter := range []map[discovery.FacetField][]string{{}, {discovery.Tags: {"late"}}} {
			filter[discovery.Presences] = []string{"PRESENT"}
			query := discovery.Query{Match: lo.Must(discovery.Parse(text)), Filter: filter, Limit: 3}
			want := reference(entries, query).Hits
			for _, start := range []int{0, 3, 50, 398, 450, 799} {
				if start > len(want) {
					break
				}
				if start > 0 {
					query.After = &want[start-1]
				}
				got, err := f.store.Search(t.Context(), f.tenant, query)
				require.NoError(t, err)
				require.True(t, slices.Equal(lo.Slice(want, start, start+query.Limit), got.Hits), "query %q with %v from %d", text, filter, start)
			}
		}
	}
}

func reference(entries map[catalog.DatasetID]discovery.Entry, query discovery.Query) discovery.Answer {
	answer := discovery.Answer{Facets: map[discovery.FacetField][]discovery.FacetValue{}}
	counted := map[discovery.FacetField][]string{}
	for id, entry := range entries {
		score := 0
		if query.Match != nil {
			if score = query.Match.Score(entry.Terms); score == 0 {
				continue
			}
		}
		values := map[discovery.FacetField][]string{
			discovery.Sources: {entry.Source}, discovery.Databases: {entry.Database}, discovery.Kinds: {entry.Kind},
			discovery.Presences: {entry.Presence}, discovery.Owners: entry.Owners, discovery.Tags: entry.Tags,
			discovery.Classifications: entry.Classifications, discovery.SecurityLevels: {entry.SecurityLevel}, discovery.Stages: {entry.Stage},
			discovery.ValueBands: {entry.ValueBand},
		}
		failed := lo.OmitBy(query.Filter, func(field discovery.FacetField, wanted []string) bool { return lo.Some(values[field], wanted) })
		if len(failed) == 0 {
			answer.Hits = append(answer.Hits, discovery.Position{Score: int32(score), SortKey: entry.SortKey, ID: id})
		}
		for field := range values {
			if len(failed) == 0 || len(failed) == 1 && lo.HasKey(failed, field) {
				counted[field] = append(counted[field], lo.Compact(values[field])...)
			}
		}
	}

	answer.Total = len(answer.Hits)
	slices.SortFunc(answer.Hits, func(a, b discovery.Position) int {
		byLength := lo.Ternary(query.Match != nil, len(a.SortKey)-len(b.SortKey), 0)
		return cmp.Or(cmp.Compare(b.Score, a.Score), byLength, strings.Compare(a.SortKey, b.SortKey), a.ID.Compare(b.ID))
	})
	for field, values := range counted {
		for value, count := range lo.CountValues(values) {
			answer.Facets[field] = append(answer.Facets[field], discovery.FacetValue{Value: value, Count: count})
		}
		slices.SortFunc(answer.Facets[field], func(a, b discovery.FacetValue) int {
			return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value))
		})
	}
	return answer
}

// drawWords draws from few words, many of them prefixes or neighbours of each other, so that tiers and ties abound.
func drawWords(t *rapid.T, separators ...string) string {
	words := []string{
		"order", "Orders", "ORDRE", "border", "odrer", "ord", "id", "user", "users", "7", "72", "Écrou", "écoru",
		"证券", "代码", "码", "𠮷野", "ｚ",
	}
	chosen := rapid.SliceOfN(rapid.SampledFrom(words), 1, 3).Draw(t, "words")
	return strings.Join(chosen, rapid.SampledFrom(separators).Draw(t, "separator"))
}

func drawQuery(t *rapid.T) string {
	if rapid.IntRange(0, 9).Draw(t, "browse") >= 8 {
		return ""
	}
	return drawWords(t, " ", "_", "", ".")
}

func drawLabels(t *rapid.T) []string {
	return rapid.SliceOfN(rapid.SampledFrom([]string{"users", "Users", `a,"b"\`, "NULL", "{}", "财务"}), 0, 2).Draw(t, "labels")
}

func drawDocument(t *rapid.T) discovery.Document {
	d := table(drawWords(t, "_", "", "."), drawWords(t, "_", ""), drawWords(t, "_", ""))
	d.Description = drawWords(t, " ")
	d.Tags, d.Owners, d.Classifications = drawLabels(t), drawLabels(t), drawLabels(t)
	d.Source = rapid.SampledFrom([]string{"users", "NULL"}).Draw(t, "source")
	d.SecurityLevel = rapid.SampledFrom([]string{"", "SECRET"}).Draw(t, "level")
	d.Presence = rapid.SampledFrom([]catalog.Presence{catalog.Present, catalog.Referenced, catalog.Removed}).Draw(t, "presence")
	return d
}

func drawFilter(t *rapid.T) map[discovery.FacetField][]string {
	filter := map[discovery.FacetField][]string{discovery.Presences: {"PRESENT", "REFERENCED"}}
	fields := []discovery.FacetField{discovery.Sources, discovery.Owners, discovery.Tags, discovery.Classifications}
	for _, field := range rapid.SliceOfN(rapid.SampledFrom(fields), 0, 2).Draw(t, "fields") {
		filter[field] = append(drawLabels(t), "users")
	}
	return filter
}
