package hivescan

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

func TestTheNewestPartitionIsAPeriod(t *testing.T) {
	for shown, want := range map[string]string{
		"dt=20260109 dt=20260110 dt=" + nullValue:                                 "dt=20260110, dt=20260109",
		"dt=2026-01-09/region=us dt=2026-01-10/region=eu dt=2026-01-10/region=us": "dt=2026-01-10, dt=2026-01-09",
		"shop=2001/dt=2026-01-10 shop=2002/dt=2026-01-09":                         "dt=2026-01-10, dt=2026-01-09",
		"year=2025/month=12 year=2026/month=10 year=2026/month=9":                 "year=2026/month=10, year=2026/month=9, year=2025/month=12",
		"ds=2026-01-10/bucket=9/hr=08 ds=2026-01-10/bucket=1/hr=11":               "ds=2026-01-10/hr=11, ds=2026-01-10/hr=08",
		"at=2026-01-10 08%3A00%3A00":                                              "at=2026-01-10 08:00:00",
		"load=10/region=eu load=9/region=us":                                      "load=10, load=9",
	} {
		var all periods
		for _, name := range lo.Ternary(strings.HasPrefix(shown, "at="), []string{shown}, strings.Fields(shown)) {
			all.add(name)
		}
		assert.Equal(t, want, strings.Join(lo.Map(all.newestFirst("t"), func(p scan.Partition, _ int) string { return p.Name }), ", "))
	}
}
