package storetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/projector"
)

func testVersions(t *testing.T, f fixture) {
	at := func(version int64, column string) document {
		return document{ID: idOf("dw.t"), Version: version, Body: table("dw.t", column)}
	}
	f.write(at(2, "second"))
	f.write(at(1, "first"), document{ID: idOf("dw.u"), Version: 1, Body: table("dw.u", "first")})
	f.expect("second", "dw.t")
	f.expect("first", "dw.u")

	f.write(at(2, "mended"))
	f.expect("mended", "dw.t")
	f.expect("second")

	f.write(document{ID: idOf("dw.t"), Version: 3})
	f.write(at(2, "late"))
	f.expect("", "dw.u")
	require.Equal(t, []discovery.FacetValue{{Value: "PRESENT", Count: 1}}, f.search(discovery.Request{WithFacets: true}).Facets[3].Values)

	require.NoError(t, f.store.Delete(t.Context(), f.tenant, idsOf("dw.t", "never written")))
	f.write(at(1, "again"))
	f.expect("again", "dw.t")
}

func testScan(t *testing.T, f fixture) {
	full := table("销售.Örders", "customerId", "a", "ab")
	full.Tags, full.Owners, full.Classifications = []string{`b "q" \`, "a", "NULL"}, []string{"Data Team"}, []string{"email"}
	full.SecurityLevel, full.ValueBand = "SECRET", "HIGH"
	documents := []document{
		{ID: catalog.EntityID{0x01}, Version: 7, Body: full},
		{ID: catalog.EntityID{0x7f}, Version: 2},
		{ID: catalog.EntityID{0xf0}, Version: 1 << 40, Body: table("dw.plain")},
	}
	f.write(documents[2], documents[0], documents[1])

	var want []projector.Stamp
	for _, d := range documents {
		want = append(want, projector.Stamp{ID: d.ID, Version: d.Version, Content: f.store.Digest(d)})
	}
	first, err := f.store.Scan(t.Context(), f.tenant, catalog.EntityID{}, 2)
	require.NoError(t, err)
	require.Equal(t, want[:2], first)
	rest, err := f.store.Scan(t.Context(), f.tenant, first[1].ID, 2)
	require.NoError(t, err)
	require.Equal(t, want[2:], rest)

	documents[0].Body.Owners = nil
	require.NotEqual(t, want[0].Content, f.store.Digest(documents[0]))
}
