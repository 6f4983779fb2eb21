package mysql

import (
	"fmt"
	"iter"
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage/internal/text"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// maxTokens bounds a statement, and with it the depth to which the TiDB parser
// recurses. Rows of constants after the first do not count.
const maxTokens = 1_000_000

// maxJoins bounds one FROM clause, which the TiDB parser reads in quadratic time. MySQL allows 61 tables.
const maxJoins = 1000

// rawStatement is a statement that has been cut out of its script, but not parsed.
type rawStatement struct {
	tokens     tokens
	start, end int
	// failure is set when it is not fit to be parsed.
	failure *tree.Diagnostic
}

// splitter cuts a script into statements as the mysql client does.
type splitter struct {
	lexer
	raw rawStatement
	// joins counts those of the current query, in the statement and in each open bracket.
	joins []int
	rows  rowDropper
	list  listDropper
	body  routineBody
	// rereadable is how many more bytes may be read a second time, after a stray quote.
	rereadable int
}

func newSplitter(script string) *splitter {
	return &splitter{lexer: lexer{src: script, delimiter: ";"}, rereadable: text.Rereadings * len(script)}
}

// Sizes yields where each statement starts, and the number of its words and symbols that would be parsed.
func Sizes(script string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		s := newSplitter(script)
		for raw, ok := s.next(); ok; raw, ok = s.next() {
			if !yield(raw.start, len(raw.tokens)) {
				return
			}
		}
	}
}

// next returns the next statement, whose tokens last until the next call.
func (s *splitter) next() (rawStatement, bool) {
	s.raw = rawStatement{tokens: s.raw.tokens[:0]}
	s.joins, s.rows, s.body, s.previous = append(s.joins[:0], 0), rowDropper{}, routineBody{}, token{}
	s.list = listDropper{}
	for {
		spaced := s.skipSpace()
		if s.pos == len(s.src) {
			break
		}
		end := s.end
		if s.passTerminator() {
			if len(s.raw.tokens) == 0 {
				continue
			}
			s.raw.end = end
			return s.raw, true
		}
		t := s.token(spaced)
		if len(s.raw.tokens) == 0 && s.start(t) {
			continue
		}
		s.add(t)
		if s.endsWithLine() {
			break
		}
	}
	s.raw.end = s.end
	if s.unclosed != nil {
		if len(s.raw.tokens) == 0 {
			s.raw.start = s.unclosed.Pos
		}
		s.raw.failure, s.unclosed = s.unclosed, nil
	}
	return s.raw, len(s.raw.tokens) > 0 || s.raw.failure != nil
}

// endAtStrayQuote cuts a statement that cannot be read where a quote runs over
// the end of one, so that the statements which it swallowed are read after all.
func (s *splitter) endAtStrayQuote(raw rawStatement, failure *tree.Diagnostic) (rawStatement, bool) {
	for i, t := range raw.tokens {
		length := text.StatementEnd(t.text)
		if end := t.pos + length; length >= 0 && s.pos-end <= s.rereadable {
			s.rereadable, s.pos = s.rereadable-(s.pos-end), end+1
			// What follows the quote may name tables.
			rest := &splitter{lexer: lexer{src: s.src[:end], pos: min(t.pos+1, end), delimiter: ";"}}
			after, _ := rest.next()
			return rawStatement{tokens: append(raw.tokens[:i], after.tokens...), start: raw.start, end: end, failure: tree.StrayQuote(t.pos, failure)}, true
		}
	}
	return raw, false
}

// start notes where a statement starts. It reports true for DELIMITER, which is none.
func (s *splitter) start(first token) bool {
	s.raw.start = first.pos
	if s.inCode && strings.TrimLeft(s.src[s.codeStart:first.pos], "/*M! \t\r\n"+digits) == "" {
		s.raw.start = s.codeStart
	}
	if !first.is("DELIMITER") {
		return false
	}
	if words := strings.Fields(s.line()); len(words) > 0 {
		s.delimiter = words[0]
	}
	s.previous = token{}
	return true
}

// passTerminator passes what ends a statement, if that is next. A semicolon
// does so under any delimiter, except within a stored program.
func (s *splitter) passTerminator() bool {
	switch rest := s.rest(); {
	case s.delimiter != ";" && s.atDelimiter():
		s.pos += len(s.delimiter)
	case rest[0] == ';' && !s.body.continues(s.raw.tokens, s.delimiter):
		s.pos++
	case strings.HasPrefix(rest, `\G`), strings.HasPrefix(rest, `\g`):
		s.pos += len(`\G`)
	default:
		return false
	}
	return true
}

// endsWithLine reports whether the statement is a whole command of the client, which needs no delimiter.
func (s *splitter) endsWithLine() bool {
	switch ts := s.raw.tokens; {
	case len(ts) == 1 && ts[0].is("SOURCE"):
		s.end += len(strings.TrimRight(s.line(), "; \t"))
		return true
	case len(ts) == 2 && ts[0].is("USE"):
		rest := strings.TrimLeft(s.rest(), " \t")
		return strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r")
	default:
		return false
	}
}

func (s *splitter) add(t token) {
	if s.raw.failure != nil {
		return
	}
	switch last := len(s.joins) - 1; {
	case t.is("("):
		s.joins = append(s.joins, 0)
	case t.is(")") && last > 0:
		s.joins = s.joins[:last]
	case t.is("JOIN", "STRAIGHT_JOIN"):
		s.joins[last]++
	case t.is("SELECT"):
		s.joins[last] = 0
	}
	switch depth := len(s.joins) - 1; {
	case s.joins[depth] > maxJoins:
		s.raw.failure = tree.TooLarge(t.pos, fmt.Sprintf("a query in it has more than %d joins", maxJoins))
	case depth > tree.MaxNesting:
		s.raw.failure = tree.TooLarge(t.pos, fmt.Sprintf("brackets in it nest more than %d deep", tree.MaxNesting))
	case t.text == "``":
		s.raw.failure = syntax(t.pos, "a name cannot be empty")
	case len(s.raw.tokens) == maxTokens:
		s.raw.failure = tree.TooLarge(t.pos, fmt.Sprintf("it has more than %d words and symbols", maxTokens))
	default:
		s.raw.tokens = s.list.drop(append(s.raw.tokens, t))
		if depth == 0 {
			s.raw.tokens = s.rows.drop(s.raw.tokens)
		}
	}
}

// routineBody follows the blocks of a stored program, for scripts that are sent
// by a driver and so have no DELIMITER.
type routineBody struct {
	isRoutine      bool
	counted, depth int
}

// continues reports whether a semicolon after the tokens is inside the program.
func (r *routineBody) continues(ts tokens, delimiter string) bool {
	if r.isRoutine = r.isRoutine || ts.isRoutine(); !r.isRoutine {
		return false
	}
	for ; r.counted < len(ts); r.counted++ {
		switch i := r.counted; {
		case ts[i].is("BEGIN", "CASE") && !ts.at(i-1).is("END"):
			r.depth++
		case ts[i].is("END") && !ts.at(i+1).is("IF", "LOOP", "WHILE", "REPEAT"):
			r.depth--
		}
	}
	return delimiter != ";" || r.depth > 0
}
