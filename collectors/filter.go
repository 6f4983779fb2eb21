package collectors

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// filter decides which datasets a pass is about.
type filter struct{ include, exclude []pattern }

// pattern is a name in which * stands for any text and ? for one character. It also matches all that is inside what it
// names, so that shop.audit matches shop.audit.log. Letter case does not count.
type pattern struct {
	*regexp.Regexp
	head string // What comes before the first wildcard, in lower case.
}

func newFilter(include, exclude []string) filter {
	return filter{include: lo.Map(include, newPattern), exclude: lo.Map(exclude, newPattern)}
}

// Admits returns the test of whether a dataset's name passes patterns such as those of [Options].
func Admits(include, exclude []string) func(name string) bool {
	return newFilter(include, exclude).admits
}

func newPattern(text string, _ int) pattern {
	text = strings.ToLower(text)
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\\`, `\\`).Replace(regexp.QuoteMeta(text))
	head := text[:strings.IndexAny(text+"*", "*?")]
	return pattern{regexp.MustCompile(`(?s)^` + expression + `(\..*)?$`), head}
}

// admits leaves out the quarantine of a clean-up, whose tables the catalog has under their own names.
func (f filter) admits(name string) bool {
	if catalog.InQuarantine(name) {
		return false
	}
	matches := func(p pattern) bool { return p.MatchString(strings.ToLower(name)) }
	return (len(f.include) == 0 || slices.ContainsFunc(f.include, matches)) && !slices.ContainsFunc(f.exclude, matches)
}

// wants is false only for a scope in which no name is admitted.
func (f filter) wants(scope string) bool {
	if catalog.InQuarantine(scope) {
		return false
	}
	scope = strings.ToLower(scope)
	inside := scope + "."
	mayMatch := func(p pattern) bool { return strings.HasPrefix(inside, p.head) || strings.HasPrefix(p.head, inside) }
	// No name has an empty last part, so a pattern that matches one and a longer one ends in a star that takes any.
	matchesAll := func(p pattern) bool {
		return p.MatchString(scope) || p.MatchString(inside) && p.MatchString(inside+"\x00")
	}
	return (len(f.include) == 0 || slices.ContainsFunc(f.include, mayMatch)) && !slices.ContainsFunc(f.exclude, matchesAll)
}
