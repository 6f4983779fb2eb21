package ownership

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Selector picks datasets. Every field that is set must fit, and letter case counts only in the source.
type Selector struct {
	Source string `json:"source,omitempty"`
	// Database also takes what lies within it, such as its schemas or folders.
	Database string `json:"database,omitempty"`
	// Pattern is the last part of a name or, if it has a separator, a whole name. See Matches.
	Pattern string `json:"pattern,omitempty"`
}

// Candidate is what selectors see of a dataset.
type Candidate struct {
	source, database, name, shortName string
	separator                         string // Of the parts of its database.
}

// NewCandidate prepares a dataset of a main source for any number of selectors.
func NewCandidate(source string, platform catalog.Platform, name string) Candidate {
	return Candidate{
		source: source, database: strings.ToLower(platform.Database(name)), name: strings.ToLower(name),
		shortName: strings.ToLower(platform.ShortName(name)), separator: lo.Ternary(platform.IsStorage(), "/", "."),
	}
}

// Fits reports whether the selector picks a dataset.
func (s Selector) Fits(c Candidate) bool {
	return (s.Source == "" || s.Source == c.source) && liesIn(c.database, strings.ToLower(s.Database), c.separator) && c.fits(s.Pattern)
}

func (c Candidate) fits(pattern string) bool {
	return pattern == "" || Matches(pattern, c.shortName) || strings.ContainsAny(pattern, "./:") && Matches(pattern, c.name)
}

// liesIn reports whether a database is another or lies within it. All lie in the empty one.
func liesIn(inner, outer, separators string) bool {
	rest, found := strings.CutPrefix(inner, outer)
	return outer == "" || found && (rest == "" || strings.Contains(separators, rest[:1]))
}

// Matches reports whether a whole name fits a pattern, in any letter case. In it, * stands for any text and ? for one
// character. It takes at most the product of their lengths.
func Matches(pattern, name string) bool {
	p, n := []rune(strings.ToLower(pattern)), []rune(strings.ToLower(name))
	i, star, taken := 0, -1, 0 // Only the latest star ever has to take more.
	for j := 0; j < len(n); {
		switch {
		case i < len(p) && p[i] == '*':
			star, taken, i = i, j, i+1
		case i < len(p) && (p[i] == '?' || p[i] == n[j]):
			i, j = i+1, j+1
		case star >= 0:
			taken++
			i, j = star+1, taken
		default:
			return false
		}
	}
	return strings.Trim(string(p[i:]), "*") == ""
}

// Tidy checks a selector as a user gave it, and returns its one spelling.
func (s Selector) Tidy() (Selector, error) {
	s = Selector{catalog.NormalizeSource(s.Source), strings.TrimRight(strings.TrimSpace(s.Database), "./"), strings.TrimSpace(s.Pattern)}
	if err := cmp.Or(catalog.CheckOptionalName("the source", s.Source), catalog.CheckOptionalName("the database", s.Database), catalog.CheckOptionalName("the pattern", s.Pattern)); err != nil {
		return s, err
	}
	if strings.ContainsAny(s.Database, "*?") {
		return s, catalog.Invalid("a database has no wildcards: give the pattern %.80q instead", s.Database+".*")
	}
	return s, nil
}

// Resolve is Tidy, and also gives the selector the main name of its source, which must exist.
func (s Selector) Resolve(ctx context.Context, tx Tx, tenant catalog.Tenant) (Selector, error) {
	s, err := s.Tidy()
	if err != nil || s.Source == "" {
		return s, err
	}
	id := catalog.NewSourceID(tenant, s.Source)
	sources, err := tx.Sources(ctx, tenant, []catalog.SourceID{id})
	if err == nil && !lo.HasKey(sources, id) {
		err = catalog.NotFound("there is no source named %.80q", s.Source)
	}
	s.Source = sources[id].Name
	return s, err
}
