package discovery

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
)

const excerptBytes = 240

// matchFinder tries a query on each text of a document alone.
type matchFinder struct {
	query  Expr
	writer termWriter
	found  []scoredMatch
}

type scoredMatch struct {
	Match
	points int
	whole  bool // The text satisfies the whole query, not only some of its words.
}

// findMatches returns the texts that satisfy the query alone or, if none does, those that have some of its words.
func findMatches(query Expr, d Document) []Match {
	f := matchFinder{query: query}
	f.writer.addName(d.Platform, d.Name)
	f.try(Match{Field: MatchName, Text: d.Name})
	for _, alias := range d.Aliases {
		f.writer.addAlias(alias)
		f.try(Match{Field: MatchAlias, Text: alias.Name})
	}
	for _, column := range d.Columns {
		f.writer.addColumn(column.Name)
		f.try(Match{Field: MatchColumn, Text: column.Name, Column: column.Name})
	}
	for _, meaning := range d.Meanings {
		f.writer.addColumn(meaning.Text)
		f.try(Match{Field: MatchTerm, Text: meaning.Text, Column: meaning.Column})
	}
	for _, tag := range d.Tags {
		f.writer.addTag(tag)
		f.try(Match{Field: MatchTag, Text: tag})
	}
	f.tryProse(Match{Field: MatchDescription, Text: d.Description})
	for _, column := range d.Columns {
		f.tryProse(Match{Field: MatchColumnDescription, Text: column.Description, Column: column.Name})
	}

	if whole := lo.Filter(f.found, func(m scoredMatch, _ int) bool { return m.whole }); len(whole) > 0 {
		f.found = whole
	}
	slices.SortStableFunc(f.found, func(a, b scoredMatch) int { return cmp.Compare(b.points, a.points) })
	return lo.Map(f.found[:min(len(f.found), MaxMatches)], func(m scoredMatch, _ int) Match { return m.Match })
}

// try notes the match if the terms that were just written have a word of the query.
func (f *matchFinder) try(match Match) bool {
	terms := f.takeTerms()
	points := f.query.score(terms, true)
	if points > 0 {
		f.found = append(f.found, scoredMatch{Match: match, points: points, whole: f.query.Score(terms) > 0})
	}
	return points > 0
}

func (f *matchFinder) tryProse(match Match) {
	f.writer.addProse(match.Text)
	if f.try(match) && len(match.Text) > excerptBytes {
		last := &f.found[len(f.found)-1]
		last.Text = f.excerpt(match.Text, last.points)
	}
}

// excerpt returns the best passage of a text that is worth so many points. Passages overlap by half.
func (f *matchFinder) excerpt(text string, points int) string {
	bestStart, bestEnd, bestPoints := 0, 0, -1
	for start, end := 0, 0; end < len(text) && bestPoints < points; start += cutPoint(text[start:], excerptBytes/2) {
		end = start + cutPoint(text[start:], excerptBytes)
		f.writer.addProse(text[start:end])
		if score := f.query.score(f.takeTerms(), true); score > bestPoints {
			bestStart, bestEnd, bestPoints = start, end, score
		}
	}
	return lo.Ternary(bestStart > 0, "…", "") + strings.TrimSpace(text[bestStart:bestEnd]) + lo.Ternary(bestEnd < len(text), "…", "")
}

// cutPoint returns where to cut text to at most limit bytes: at a space if one is near, else between two runes.
func cutPoint(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	if space := strings.LastIndexFunc(text[:limit], unicode.IsSpace); space > limit/2 {
		return space
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

func (f *matchFinder) takeTerms() []string {
	terms := f.writer.terms()
	f.writer.buf, f.writer.ends = f.writer.buf[:0], f.writer.ends[:0]
	return terms
}
