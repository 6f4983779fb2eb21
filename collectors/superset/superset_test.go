package superset

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

func TestBadURLsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for location, cause := range map[string]string{
		"bi.invalid":                                               "is not https://",
		"ftp://me:s3cret@bi.invalid":                               "is not https://",
		"https://me:12/s3cret@bi.invalid":                          "percent-encode",
		"https://me:s3cret%@bi.invalid":                            "percent-encode",
		"https://s3cret@bi.invalid":                                "needs the user and the password",
		"https://me:s3cret@bi.invalid?s3cret=1":                    "an option other than",
		"https://me:s3cret@bi.invalid?provider=oauth":              "db or ldap",
		"https://me:s3cret@bi.invalid?write-back=":                 "write-back must be",
		"https://me:s3cret@bi.invalid?write-back=clear,warnings":   "write-back must be",
		"https://me:s3cret@bi.invalid?public-url=javascript:x":     "public-url must be",
		"https://me:x@bi.invalid?public-url=https://me:s3cret%40b": "public-url must be",
	} {
		_, err := Open(t.Context(), location)
		require.ErrorContains(t, err, cause, location)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func TestOnlyTheIDOfANameCounts(t *testing.T) {
	for _, title := range []string{"Sales", "", "v1.2 \"new\" (7)", "a\nb\x00"} {
		name := nameOf(chartScope, title, 12)
		require.NoError(t, catalog.CheckName("", name))
		assert.Equal(t, "charts.12", catalog.Platform(platform).Key(name), name)
		assert.Equal(t, chartScope, catalog.Platform(platform).Database(name), name)
	}
}
