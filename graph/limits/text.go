// Package limits refuses operations that would take too much: by their text before they are parsed, by their depth
// and estimated cost before they run, and by the size of their answer while they run.
package limits

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Limits on the text of a query. Large inputs belong in variables, which these do not count.
const (
	MaxTokens    = 100_000
	MaxNames     = 3000 // Outside arguments: fields, aliases and fragments. Validation compares them in pairs.
	MaxNesting   = 100  // Of brackets of any kind.
	MaxNameBytes = 255  // Validation compares an unknown name with every known one.
)

// CheckText refuses a query that is too long or too nested to parse and validate. It leaves syntax to the parser.
func CheckText(query string) error {
	scanner := lexer.New(&ast.Source{Input: query})
	var tokens, names, nesting, inArguments int
	for {
		token, err := scanner.ReadToken()
		if err != nil || token.Kind == lexer.EOF {
			return nil //nolint:nilerr // The parser stops at the same place, and says why.
		}
		tokens++
		switch token.Kind {
		case lexer.BraceL, lexer.BracketL:
			nesting++
		case lexer.BraceR, lexer.BracketR:
			nesting--
		case lexer.ParenL:
			inArguments++
		case lexer.ParenR:
			inArguments--
		case lexer.Name:
			if inArguments == 0 {
				names++
			}
		}
		switch {
		case tokens > MaxTokens:
			return catalog.LimitExceeded("the query has more than the limit of %d tokens: pass large inputs as variables", MaxTokens)
		case names > MaxNames:
			return catalog.LimitExceeded("the query names more than the limit of %d fields, aliases and fragments", MaxNames)
		case token.Kind == lexer.Name && len(token.Value) > MaxNameBytes:
			return catalog.LimitExceeded("the query has a name of more than the limit of %d characters: %.40s…", MaxNameBytes, token.Value)
		case nesting > MaxNesting:
			return catalog.LimitExceeded("the query's brackets nest to more than the limit of %d in depth", MaxNesting)
		}
	}
}
