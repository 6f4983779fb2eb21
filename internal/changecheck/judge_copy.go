package changecheck

import (
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/changecheck/sqltype"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// reached returns the columns of a table that bear on the statement, through temporary tables too.
func (s step) reached(table *table) []string {
	return lo.Uniq(lo.FilterMap(s.flows(), func(f flow, _ int) (string, bool) { return f.from.key, f.from.table == table }))
}

// copied returns those of a table's columns whose new types are all one to the statement, as it only hands their values
// on to columns that take them. named has the columns that it names, or has behind a *.
func (s step) copied(table *table, named []string) []string {
	merges := says(s.Statement, "union", "intersect", "except", "minus")
	if s.Kind == sqllineage.KindCreateTable && !merges && !says(s.Statement, "distinct", "group", "natural", "order") {
		// What comes only through a * takes its type along, and is judged where it is used.
		words := lo.Keyify(strings.FieldsFunc(strings.ToLower(s.SQL), endsWord))
		otherwise := lo.FilterMap(s.flows(), func(f flow, _ int) (string, bool) { return f.from.key, f.kind != sqllineage.Identity })
		return lo.Reject(lo.Without(named, otherwise...), func(key string, _ int) bool {
			return lo.HasKey(words, strings.ToLower(key)) || strings.ContainsFunc(key, endsWord)
		})
	}
	fits := map[string]bool{}
	for _, f := range s.flows() {
		fit := f.kind == sqllineage.Identity && f.to.table != nil && !s.creates(f.to.table) && f.fits(merges)
		for _, end := range []column{f.from, f.to} {
			if soFar, seen := fits[end.key]; end.table == table {
				fits[end.key] = fit && (soFar || !seen)
			}
		}
	}
	return lo.Keys(lo.PickByValues(fits, []bool{true}))
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// fits reports whether a copy's target would take its values. Values that are merged with others must keep their type.
func (f flow) fits(merged bool) bool {
	from, to := f.from.newType(), f.to.newType()
	if merged || from == "" {
		return from != "" && sqltype.Compare(f.to.table.platform, from, to) == sqltype.Same
	}
	return sqltype.Holds(f.to.table.platform, from, to)
}
