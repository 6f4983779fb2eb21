package ownership_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

func TestSelectors(t *testing.T) {
	for _, c := range []struct {
		platform, name, database, pattern string
		fits                              bool
	}{
		{"postgres", "shop.public.Orders", "SHOP", "ord*", true},
		{"postgres", "shop.public.orders", "shop.public", "", true},
		{"postgres", "shop.public.orders", "", "shop.*.orders", true},
		{"postgres", "shop2.public.orders", "shop", "", false},
		{"mysql", "tmp_db.users", "", "tmp_*", false},
		{"mysql", "d.tmpx", "", "tmp_", false},
		{"mysql", `other."shop.x"`, "shop", "", false},
		{"mysql", "shop/x.t", "shop", "", false},
		{"mysql", "mart.门店月报", "", "门店??", true},
		{"hbase", "ads:clicks", "ads", "cl*", true},
		{"s3", "logs/2026/part.csv", "logs", "*.csv", true},
	} {
		candidate := ownership.NewCandidate("db", catalog.NewPlatform(c.platform), c.name)
		assert.Equal(t, c.fits, ownership.Selector{Source: "db", Database: c.database, Pattern: c.pattern}.Fits(candidate), "%+v", c)
		assert.False(t, ownership.Selector{Source: "other", Database: c.database, Pattern: c.pattern}.Fits(candidate), "%+v", c)
	}
}

func TestPatternsAgreeWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text := func(letters []rune) string {
		return string(lo.Times(random.IntN(7), func(int) rune { return letters[random.IntN(len(letters))] }))
	}
	for range 5000 {
		pattern, name := text([]rune("a表*?")), text([]rune("a表*"))
		expression := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$")
		require.Equal(t, expression.MatchString(name), ownership.Matches(pattern, name), "%q on %q", pattern, name)
	}
}

func TestANarrowedRuleFitsWhatBothFit(t *testing.T) {
	var selectors []ownership.Selector
	var candidates []ownership.Candidate
	for _, source := range []string{"", "x", "y"} {
		for _, database := range []string{"", "d", "d.s", "e"} {
			for _, pattern := range []string{"", "a*", "*b"} {
				selectors = append(selectors, ownership.Selector{Source: source, Database: database, Pattern: pattern})
			}
		}
		for _, name := range []string{"d.s.ab", "d.s.a", "d.t.ab", "d.t.b", "e.s.ab"} {
			candidates = append(candidates, ownership.NewCandidate(source, "postgres", name))
		}
	}
	for _, first := range selectors {
		for _, second := range selectors {
			narrowed, overlaps := ownership.Rule{Selector: first}.Narrow(second)
			for _, c := range candidates {
				require.Equal(t, first.Fits(c) && second.Fits(c), overlaps && narrowed.Fits(c), "%+v and %+v on %+v", first, second, c)
			}
		}
	}
}
