package lexer

import (
	"strings"
	"unicode/utf8"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// class is what a byte can be at a glance.
type class uint8

const (
	// special needs a closer look.
	special class = iota
	blank
	// lone is a symbol that starts nothing longer.
	lone
	opener
	closer
	// prefix is special, and can go on from a word: as part of a name, or as a string that the word is the prefix of.
	prefix
	digit
	letter
)

var classes = func() (classes [256]class) {
	for char := range 256 {
		switch char := byte(char); {
		case char == ' ' || char-'\t' <= '\r'-'\t':
			classes[char] = blank
		case char == ',':
			classes[char] = lone
		case char == '(':
			classes[char] = opener
		case char == ')':
			classes[char] = closer
		case isDigit(char):
			classes[char] = digit
		case isWordByte(char):
			classes[char] = letter
		case char >= utf8.RuneSelf || strings.IndexByte(`'"&${`, char) >= 0:
			classes[char] = prefix
		}
	}
	return classes
}()

// plainTokens adds the words, commas and round brackets that come next. They are most
// of any script, so this loop keeps all that it needs in registers.
func (l *Lexer) plainTokens() {
	source, pos, tokens := l.Source, l.pos, l.statement.Tokens
scan:
	for pos < len(source) && len(tokens) < min(cap(tokens), l.maxTokens) {
		start, kind := pos, Symbol
		switch pos++; classes[source[start]] {
		case blank:
			for pos < len(source) && source[pos] == ' ' {
				pos++
			}
			continue
		case letter:
			next := special
			for ; pos < len(source); pos++ {
				if next = classes[source[pos]]; next < digit {
					break
				}
			}
			if kind = Word; next == prefix {
				pos = start
				break scan
			}
		case lone:
		case opener:
			if len(l.open) >= min(cap(l.open), tree.MaxNesting) {
				pos = start
				break scan
			}
			l.open = append(l.open, int32(len(tokens)))
		case closer:
			l.close(tokens)
		default:
			if pos = start; source[start] != '.' || start+1 == len(source) || isDigit(source[start+1]) {
				break scan
			}
			pos++
		}
		tokens = tokens[:len(tokens)+1]
		tokens[len(tokens)-1] = Token{Start: int32(start), End: int32(pos), Kind: kind}
	}
	if len(tokens) > len(l.statement.Tokens) {
		l.statement.End = int(tokens[len(tokens)-1].End)
	}
	l.pos, l.statement.Tokens = pos, tokens
}

// close pairs the bracket that is open with the token that will follow the others.
func (l *Lexer) close(tokens []Token) {
	if last := len(l.open) - 1; last >= 0 {
		tokens[l.open[last]].Closer, l.open = int32(len(tokens)), l.open[:last]
	}
}
