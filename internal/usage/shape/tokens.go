package shape

import (
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// Token is a word, a quoted name, a literal or one character of an operator.
type Token struct {
	Source string // As written.
	Name   string // Of a word or a quoted name, without the quotes. It is empty for the others.
	IsText bool
	Spaced bool // White space or a comment comes before it.
}

// Tokens splits SQL, and leaves its comments out.
func Tokens(dialect sqllineage.Dialect, sql string) []Token {
	return lo.Map(dialects[dialect].lex(sql), func(t token, _ int) Token {
		name := map[kind]string{word: t.source, quotedName: t.value}[t.kind]
		return Token{Source: t.source, Name: name, IsText: t.kind == text, Spaced: t.spaced}
	})
}
