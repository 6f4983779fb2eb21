package lexer

import (
	"fmt"

	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// maxTokens bounds one statement, and with it the memory that its tokens take.
const maxTokens = 10_000_000

// Lexer reads one script.
type Lexer struct {
	// Source is the script, and Lower the same with its ASCII letters in lower case.
	Source, Lower string
	// Plain is whether it is all ASCII, and has no NUL.
	Plain bool

	features  Features
	maxTokens int
	pos       int
	statement Statement
	// open has the indexes of the brackets that are open.
	open []int32
	body routineBody
	// rowsNeverEnd is set once the rest of the script is known to have no end of copied rows.
	rowsNeverEnd bool
}

// Statement is a statement that has been cut out of its script, but not parsed.
type Statement struct {
	// Tokens end with an End, and last until the next statement is read.
	Tokens     []Token
	Start, End int
	// Failure is set when it is not fit to be parsed.
	Failure *tree.Diagnostic
	// Tag is the offset of its first {% template tag %}, which has no tokens, or -1.
	Tag int
}

// Reset starts on a script, and keeps the room that an earlier one needed.
func (l *Lexer) Reset(script string, features Features) {
	lower, plain := fold(script)
	*l = Lexer{
		Source: script, Lower: lower, Plain: plain, features: features, maxTokens: maxTokens,
		statement: Statement{Tokens: l.statement.Tokens[:0]}, open: l.open[:0],
	}
}

// Limit lowers the number of tokens that a statement may have, until the next Reset.
func (l *Lexer) Limit(tokens int) { l.maxTokens = min(tokens, maxTokens) }

// Offset returns how much of the script has been read.
func (l *Lexer) Offset() int { return l.pos }

// Resume has the next statement start at an offset.
func (l *Lexer) Resume(offset int) { l.pos = offset }

// Next returns the next statement, or nil after the last.
func (l *Lexer) Next() *Statement {
	s := &l.statement
	*s = Statement{Tokens: s.Tokens[:0], Tag: -1}
	l.open, l.body = l.open[:0], routineBody{}
	for l.skipSpace(); l.pos < len(l.Source); l.skipSpace() {
		start, first := l.pos, len(s.Tokens) == 0
		if char := l.Source[start]; char == ';' && !l.continuesPastSemicolon() {
			if l.pos++; first {
				continue
			}
			l.skipCopiedRows()
			break
		} else if char == '\\' && l.features.has(PsqlCommands) {
			l.psqlCommand()
			break
		}
		l.add(l.token(), start)
		if first && l.features.has(HiveCommands) && l.hiveCommand() {
			break
		}
		l.plainTokens()
	}
	return l.finish()
}

func (l *Lexer) finish() *Statement {
	s := &l.statement
	switch {
	case len(s.Tokens) > 0:
		s.Start = int(s.Tokens[0].Start)
	case s.Failure != nil:
		s.Start = s.Failure.Pos
	default:
		return nil
	}
	for _, i := range l.open {
		s.Tokens[i].Closer = int32(len(s.Tokens))
	}
	s.Tokens = append(s.Tokens, Token{Start: int32(s.End), End: int32(s.End)})
	return s
}

// add appends the token that has just been passed, and pairs brackets.
func (l *Lexer) add(kind Kind, start int) {
	s := &l.statement
	if s.End = l.pos; len(s.Tokens) == l.maxTokens {
		if s.Failure == nil {
			l.fail(tree.TooLarge(start, fmt.Sprintf("it has more than %d words and symbols", l.maxTokens)))
		}
		return
	}
	if kind == Symbol {
		switch l.Source[start] {
		case '(', '[', '{':
			if l.open = append(l.open, int32(len(s.Tokens))); len(l.open) == tree.MaxNesting+1 && s.Failure == nil {
				l.fail(tree.TooLarge(start, fmt.Sprintf("brackets in it nest more than %d deep", tree.MaxNesting)))
			}
		case ')', ']', '}':
			l.close(s.Tokens)
		}
	}
	s.Tokens = append(s.Tokens, Token{Start: int32(start), End: int32(l.pos), Kind: kind})
}

func (l *Lexer) fail(why *tree.Diagnostic) {
	if l.statement.Failure == nil {
		l.statement.Failure = why
	}
}

// word returns the folded text of the statement's token at an index, if that is a word or a symbol.
func (l *Lexer) word(i int) string {
	if tokens := l.statement.Tokens; i >= 0 && i < len(tokens) && tokens[i].Kind <= Symbol {
		return l.Lower[tokens[i].Start:tokens[i].End]
	}
	return ""
}

// at returns the byte at an offset, or 0 past the end.
func (l *Lexer) at(offset int) byte {
	if offset < len(l.Lower) {
		return l.Lower[offset]
	}
	return 0
}
