package pgmaturity_test

import (
	"crypto/md5" //nolint:gosec // The fixture's ids.
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
	"github.com/headwater-catalog/headwater/internal/postgres/pgmaturity"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

//go:embed testdata/catalog.sql
var catalogSQL string

func TestEveryMeasure(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	_, err := db.Pool().Exec(t.Context(), catalogSQL)
	require.NoError(t, err)
	store, team := pgmaturity.New(db), catalog.OwnerID(md5.Sum([]byte("team"))) //nolint:gosec // As above.
	whole, err := store.Survey(t.Context(), "acme", ^measure.Facts(0))
	require.NoError(t, err)

	datadriven.RunTest(t, "testdata/readings", func(t *testing.T, _ *datadriven.TestData) string {
		var out strings.Builder
		for _, m := range measure.All() {
			survey, err := store.Survey(t.Context(), "acme", m.Facts())
			require.NoError(t, err)
			reading := survey.Tallies()[team].Read(m)
			assert.Equal(t, whole.Tallies()[team].Read(m), reading, "%s makes every query that it needs", m.Name)
			assert.Positive(t, reading.Passing, "%s can pass", m.Name)

			short, err := store.DatasetPage(t.Context(), "acme", survey.Shortfall(team, m), browse.DatasetPosition{}, 10)
			require.NoError(t, err)
			names := lo.Map(short, func(p browse.DatasetPosition, _ int) string { return strings.TrimPrefix(p.Name, "shop.") })
			assert.NotContains(t, names, "good", m.Name)
			fmt.Fprintf(&out, "%s: %d of %d, short %v\n", m.Name, reading.Passing, reading.Total, names)
		}
		return out.String()
	})

	other, err := store.Survey(t.Context(), "rival", ^measure.Facts(0))
	require.NoError(t, err)
	assert.Empty(t, other.Datasets)
}
