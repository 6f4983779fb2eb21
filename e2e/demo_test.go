package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/examples"
)

func TestTheDemoAndTheCommandsThatReadIt(t *testing.T) {
	t.Parallel()
	forEachProfile(t, func(t *testing.T, s *server) {
		c, err := client.New(s.url, client.Options{Token: s.token})
		require.NoError(t, err)
		now := time.Now()
		require.NoError(t, examples.Load(t.Context(), c, now))
		loaded := s.describeCatalog()
		require.NoError(t, examples.Load(t.Context(), c, now))
		require.Equal(t, loaded, s.describeCatalog(), "loading it again")

		// Each case is a command line, and what it prints.
		datadriven.RunTest(t, "testdata/commands", func(_ *testing.T, d *datadriven.TestData) string {
			result := s.cli(strings.Fields(d.Input)...)
			return regexp.MustCompile(`(?m)^\n`).ReplaceAllString(result.stdout+result.stderr, ".\n") + fmt.Sprint("exit ", result.status)
		})

		assert.Contains(t, s.cli("verify", "nope").stderr, `no copy named "nope"`)
		s.mustCLI("reindex")
		s.settle()
		var verified struct {
			OK     bool
			Copies []client.Verification
		}
		require.NoError(t, json.Unmarshal([]byte(s.mustCLI("verify", "--format", "json")), &verified))
		assert.True(t, verified.OK)
		assert.Len(t, verified.Copies, len(s.status().Copies))
		for _, one := range verified.Copies {
			assert.Greater(t, one.Entities, 20, one.Copy)
		}

		for i, query := range examples.Queries() {
			data := string(s.query(query.Text, nil, nil).Data)
			assert.NotRegexp(t, `^\{"\w+":null|"(nodes|edges)":\[]`, data, query.Title)
			if i == 0 {
				assert.Contains(t, data, "price_cents")
			}
		}
	})
}

func TestTheDemoCatchesUpWithTheClock(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	c, err := client.New(s.url, client.Options{Token: s.token})
	require.NoError(t, err)
	type table struct {
		Partitions struct{ TotalCount int }
		Usage      struct{ Reads, Writes int }
	}
	load := func(now time.Time) table {
		require.NoError(t, examples.Load(t.Context(), c, now))
		var data struct{ Dataset table }
		s.query(`{ dataset(name: "lake.channel_daily") { partitions { totalCount } usage(days: 90) { reads writes } } }`, nil, &data)
		return data.Dataset
	}

	now := time.Now()
	earlier := now.Add(-48 * time.Hour)
	first := load(earlier)
	assert.Positive(t, first.Usage.Reads)
	assert.Positive(t, first.Partitions.TotalCount)
	assert.Equal(t, first, load(earlier))
	later := load(now)
	assert.Equal(t, first.Usage.Writes+2, later.Usage.Writes)
	assert.Greater(t, later.Usage.Reads, first.Usage.Reads)
	assert.Equal(t, later.Usage, load(earlier).Usage, "a clock that was set back")
}

func TestImpactFollowsEveryPage(t *testing.T) {
	t.Parallel()
	const readers = 520
	var events strings.Builder
	for i := range readers {
		fmt.Fprintf(&events, `{"eventTime": "2026-03-01T00:00:00Z", "job": {"namespace": "n", "name": "job%d"},
			"inputs": [{"namespace": "db", "name": "hub"}], "outputs": [{"namespace": "db", "name": "reader%[1]d"}]}`, i)
	}
	forEachProfile(t, func(t *testing.T, s *server) {
		s.mustCLI("ingest", "openlineage", filepath.Join(folderWith(t, map[string]string{"hub.json": events.String()}), "hub.json"))
		s.settle()
		assert.Contains(t, s.mustCLI("impact", "hub"), "The change reaches 520 datasets and 520 tasks.")
		assert.Contains(t, s.cli("lineage", "hub").stderr, "cut short at 500")
	})
}
