package shape

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// rules are the ways in which dialects differ over where a literal or a comment ends.
type rules struct {
	backslashes, doubleQuotedStrings, tripleQuotes, rawStrings, dollarQuotes bool
	nestedComments, hashComments, slashComments                              bool
	// mysql has strings as aliases, and needs a space after the two dashes of a comment.
	mysql                           bool
	digitsStartNames, questionMarks bool
}

var dialects = map[sqllineage.Dialect]rules{
	sqllineage.MySQL:     {backslashes: true, doubleQuotedStrings: true, hashComments: true, mysql: true, digitsStartNames: true, questionMarks: true},
	sqllineage.Hive:      {backslashes: true, doubleQuotedStrings: true, digitsStartNames: true, questionMarks: true},
	sqllineage.Spark:     {backslashes: true, doubleQuotedStrings: true, rawStrings: true, nestedComments: true, digitsStartNames: true, questionMarks: true},
	sqllineage.BigQuery:  {backslashes: true, doubleQuotedStrings: true, tripleQuotes: true, rawStrings: true, hashComments: true, digitsStartNames: true, questionMarks: true},
	sqllineage.Snowflake: {backslashes: true, dollarQuotes: true, slashComments: true, questionMarks: true},
	sqllineage.Postgres:  {dollarQuotes: true, nestedComments: true},
	sqllineage.Redshift:  {backslashes: true, dollarQuotes: true, nestedComments: true},
	sqllineage.DuckDB:    {dollarQuotes: true, nestedComments: true, questionMarks: true},
	sqllineage.Trino:     {questionMarks: true},
	sqllineage.Flink:     {questionMarks: true},
}

type kind uint8

const (
	word kind = iota + 1
	quotedName
	symbol
	text
	number
	parameter
)

type token struct {
	kind   kind
	spaced bool   // White space or a comment comes before it.
	source string // As written.
	value  string // Of a string or a quoted name: what is between its quotes.
}

func (t token) isLiteral() bool { return t.kind >= text }

// is reports whether the token is one of these words or symbols, in any letter case.
func (t token) is(options ...string) bool {
	if t.kind != word && t.kind != symbol {
		return false
	}
	for _, option := range options {
		if len(option) == len(t.source) && strings.EqualFold(option, t.source) {
			return true
		}
	}
	return false
}

type tokens []token

// at returns the zero token outside the list.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (r rules) lex(sql string) tokens { return slices.Collect(r.scan(sql)) }

// scan yields the tokens of sql. What is never closed is a string, so that a statement which was cut short leaks nothing.
func (r rules) scan(sql string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for rest, spaced := sql, false; rest != ""; {
			if n := r.space(rest); n > 0 {
				rest, spaced = rest[n:], true
				continue
			}
			t := r.token(rest)
			t.spaced, spaced = spaced, false
			if rest = rest[len(t.source):]; !yield(t) {
				return
			}
		}
	}
}

// space returns the length of the white space or the comment that sql starts with.
func (r rules) space(sql string) int {
	switch c := sql[0]; {
	case c <= ' ':
		return 1
	case c == '#' && r.hashComments, r.slashComments && strings.HasPrefix(sql, "//"),
		strings.HasPrefix(sql, "--") && (!r.mysql || len(sql) == 2 || sql[2] <= ' '):
		line, _, _ := strings.Cut(sql, "\n")
		return len(line)
	case !strings.HasPrefix(sql, "/*"):
		return 0
	}
	for i, depth := 2, 1; i+1 < len(sql); i++ {
		if pair := sql[i : i+2]; pair == "/*" && r.nestedComments {
			depth, i = depth+1, i+1
		} else if pair == "*/" {
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(sql)
}

func (r rules) token(sql string) token {
	switch c := sql[0]; {
	case r.opensString(sql):
		return r.quoted(sql, 0, text, r.backslashes)
	case c == '"' || c == '`':
		return r.quoted(sql, 0, quotedName, false)
	case isDigit(c):
		return r.number(sql)
	case c == '$':
		return r.dollar(sql)
	case c == '?' && r.questionMarks:
		return token{kind: parameter, source: sql[:1]}
	case !isWordByte(c):
		return token{kind: symbol, source: sql[:1]}
	}
	n := span(sql, isWordByte)
	if n == 1 && r.opensString(sql[1:]) {
		switch sql[0] | 0x20 {
		case 'e':
			return r.quoted(sql, 1, text, true)
		case 'r':
			return r.quoted(sql, 1, text, r.backslashes && !r.rawStrings)
		case 'n', 'x', 'b':
			return r.quoted(sql, 1, text, r.backslashes)
		}
	}
	return token{kind: word, source: sql[:n]}
}

func (r rules) opensString(sql string) bool {
	return sql != "" && (sql[0] == '\'' || sql[0] == '"' && r.doubleQuotedStrings)
}

// quoted reads a string or a name whose opening quote is at start.
func (r rules) quoted(sql string, start int, kind kind, backslashes bool) token {
	quote := sql[start : start+1]
	if triple := quote + quote + quote; r.tripleQuotes && strings.HasPrefix(sql[start:], triple) {
		quote = triple
	}
	start += len(quote)
	for i := start; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && backslashes:
			i++
		case sql[i] != quote[0] || !strings.HasPrefix(sql[i:], quote):
		case len(quote) == 1 && strings.HasPrefix(sql[i+1:], quote):
			i++
		default:
			return token{kind: kind, source: sql[:i+len(quote)], value: sql[start:i]}
		}
	}
	return token{kind: text, source: sql}
}

var (
	numeral   = regexp.MustCompile(`^(?i:0x[0-9a-f]+|0b[01]+|\d+(\.\d*)?(e[-+]?\d+)?(bd|[lsydf])?)`)
	dollarTag = regexp.MustCompile(`^\$([\pL_][\pL\d_]*)?\$`)
)

func (r rules) number(sql string) token {
	n := span(sql, isDigit)
	if n < len(sql) && (sql[n] == '.' || isWordByte(sql[n])) {
		whole := span(sql, isWordByte)
		if n = len(numeral.FindString(sql)); whole > n && r.digitsStartNames {
			return token{kind: word, source: sql[:whole]}
		}
		n = max(n, whole)
	}
	return token{kind: number, source: sql[:n], value: sql[:n]}
}

func (r rules) dollar(sql string) token {
	// Where ? is the parameter, $1 is a column.
	if digits := span(sql[1:], isDigit); digits > 0 && !r.questionMarks {
		return token{kind: parameter, source: sql[:1+digits]}
	}
	tag := dollarTag.FindString(sql)
	if tag == "" || !r.dollarQuotes {
		return token{kind: word, source: sql[:span(sql, isWordByte)]}
	}
	inside, _, closed := strings.Cut(sql[len(tag):], tag)
	if !closed {
		return token{kind: text, source: sql}
	}
	return token{kind: text, source: sql[:len(inside)+2*len(tag)], value: inside}
}

func span(s string, holds func(byte) bool) int {
	for i := range len(s) {
		if !holds(s[i]) {
			return i
		}
	}
	return len(s)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}
