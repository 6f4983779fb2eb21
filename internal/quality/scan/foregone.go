package scan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/usage/shape"
	"github.com/headwater-catalog/headwater/sqllineage"
)

var (
	summaries = []string{"count", "sum", "min", "max", "avg"}
	// reshapers are the words with which a query that sums up may return some other number of rows than one.
	reshapers = strings.Fields("group having over qualify union except intersect minus limit offset fetch")
)

// ReadSQL reads a rule's custom SQL as [ReadSQL] does. It also refuses the usual mistakes that make a verdict the same
// whatever the data is.
func (s Spec) ReadSQL(grammar sqllineage.Dialect, home connection.Table) (Query, error) {
	query, err := ReadSQL(s.SQL, grammar, home)
	if err != nil {
		return query, err
	}
	words := outerWords(shape.Tokens(grammar, query.SQL))
	if selected := lo.Drop(words, slices.Index(words, "select")+1); len(selected) > 1 &&
		slices.Contains(summaries, selected[0]) && selected[1] == "(" && !lo.Some(words, reshapers) {
		return query, catalog.Invalid("the SQL always returns one row, whatever %s() comes to: select the rows that are wrong, or add HAVING", selected[0])
	}
	if limit, limited := limitOf(words); limited && limit <= s.ToleratedRows {
		return query, catalog.Invalid("the rule could never fail, as its SQL has LIMIT %d and toleratedRows is %d", limit, s.ToleratedRows)
	}
	return query, nil
}

// outerWords returns tokens in lower case, less all that is between brackets.
func outerWords(tokens []shape.Token) (words []string) {
	depth := 0
	for _, t := range tokens {
		if t.Source == ")" {
			depth--
		}
		if depth == 0 {
			words = append(words, strings.ToLower(t.Source))
		}
		if t.Source == "(" {
			depth++
		}
	}
	return words
}

// limitOf returns the number of a LIMIT that ends a query.
func limitOf(words []string) (int64, bool) {
	last := lo.Subset(words, -2, 2)
	if len(last) < 2 || last[0] != "limit" {
		return 0, false
	}
	limit, err := strconv.ParseInt(last[1], 10, 64)
	return limit, err == nil
}
