// Package parser is the front end for Hive, Spark, PostgreSQL and the other
// warehouse dialects: one recursive-descent parser, which climbs precedence in
// expressions and builds the dialect-neutral tree directly.
//
// It reads what bears on lineage strictly, and passes over the rest, such as
// storage options. So it accepts some statements that an engine would refuse.
package parser

import (
	"iter"
	"strings"
	"sync"

	"github.com/headwater-catalog/headwater/sqllineage/internal/lexer"
	"github.com/headwater-catalog/headwater/sqllineage/internal/text"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// parser reads the statements of one script, in order.
type parser struct {
	lexer.Lexer
	cursor
	dialect *Dialect
	arena   arena
	scratch scratch
	// declared is what earlier statements have defined.
	declared declarations
	// statement is the one being read: current, or that of the parser whose string this one reads.
	statement *tree.Statement
	current   tree.Statement
	reading
	// rereadable is how many more bytes may be read a second time, after a stray quote.
	rereadable int
	// base is where the text starts in the script if it is that of a string, and strings is how many are around it.
	base, strings int
}

// reading is the state of one statement.
type reading struct {
	depth, links int
	// notQuery is the last opening bracket that is known to hold no query, as are those right before it.
	notQuery int
	// parameters are those of the lambdas around the expression.
	parameters []string
	// implied is the name that the last expression suggests, or empty. weak is whether a cast would replace it.
	implied string
	weak    bool
	// aggregates is set by a call of an aggregate function.
	aggregates bool
	// into is the table of a SELECT INTO.
	into *tree.Create
	// kept has the indexes of the literals that normalizing keeps.
	kept []int
}

// declarations are the types and functions that a script has created, and the settings that it has made.
type declarations struct {
	// fields has those of each composite type, and readsTables says of each function whether it may.
	fields      map[string][]tree.ColumnDef
	readsTables map[string]bool
	// psqlVariables are those that a query has set.
	psqlVariables map[string]bool
	// blocks counts the open statements that control others, and changed is whether the transaction has written anything.
	blocks  int
	changed bool
	// path is the search path of the connection, and pathIsLocal whether another holds until the transaction ends.
	path        *tree.Use
	pathIsLocal bool
}

// Statements yields every statement of a script. One that cannot be read has a
// [tree.Unread] action and a diagnostic. The memory of each is used again for
// the next, but for an action that [tree.Lasts].
func Statements(script string, dialect *Dialect) iter.Seq[*tree.Statement] {
	return func(yield func(*tree.Statement) bool) {
		p := newParser(script, dialect)
		for raw := p.Next(); raw != nil; raw = p.Next() {
			p.read(raw, &p.current)
			more := yield(&p.current)
			if tree.Lasts(p.current.Action) {
				p.arena = arena{}
			}
			if p.arena.reset(); !more {
				break
			}
		}
		p.release()
	}
}

// Sizes yields where each statement starts, and its number of words and symbols up to most. It parses none.
func Sizes(script string, dialect *Dialect, most int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var l lexer.Lexer
		l.Reset(script, dialect.tokens)
		l.Limit(most)
		for raw := l.Next(); raw != nil; raw = l.Next() {
			if !yield(raw.Start, len(raw.Tokens)-1) {
				return
			}
		}
	}
}

// IsSingle reports whether a glance at a script shows that it has no second statement that defines or drops anything.
func IsSingle(script string) bool {
	script = strings.TrimRight(script, "; \t\r\n")
	return strings.IndexByte(script, ';') < 0 && !strings.Contains(script, "\n\\")
}

// parsers keeps the buffers of parsers that are not in use.
var parsers = sync.Pool{New: func() any { return &parser{} }}

func newParser(script string, dialect *Dialect) *parser {
	p := parsers.Get().(*parser)
	p.Reset(script, dialect.tokens)
	p.dialect, p.rereadable = dialect, text.Rereadings*len(script)
	return p
}

// largestKept is the size of the largest script whose buffers are worth keeping.
const largestKept = 1 << 20

func (p *parser) release() {
	if len(p.Source) <= largestKept {
		p.Reset("", 0)
		p.scratch.clear()
		p.declared, p.reading, p.current, p.statement, p.base, p.strings = declarations{}, reading{}, tree.Statement{}, nil, 0, 0
		parsers.Put(p)
	}
}

func (p *parser) read(raw *lexer.Statement, statement *tree.Statement) {
	*statement = tree.Statement{Start: raw.Start, End: raw.End}
	p.statement, p.tokens, p.reading = statement, raw.Tokens, reading{notQuery: -1}
	p.scratch.reset()
	p.seek(0)

	failure := raw.Failure
	if bad := p.checkEncoding(); bad != nil && bad.Error {
		failure = bad
	} else if bad != nil {
		p.warn(*bad)
	}
	if failure == nil {
		statement.Action, failure = p.attempt(p.wholeAction)
	}
	if failure != nil {
		p.giveUp(failure)
	}
	if p.followControl(); raw.Tag >= 0 {
		p.warn(tree.Diagnostic{
			Code: tree.NotAnalyzed, Pos: raw.Tag, Hint: "give the script as the template renders it",
			Message: "template tags are not run, so the text in them is read once, whatever they say",
		})
	}
	statement.Normalized = p.normalize()
}

// attempt parses something. A failure unwinds as a panic, which ends here.
func (p *parser) attempt(read func() tree.Action) (action tree.Action, failure *tree.Diagnostic) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *tree.Diagnostic:
			failure = cause
		default:
			panic(cause)
		}
	}()
	return read(), nil
}

func (p *parser) wholeAction() tree.Action {
	action := p.action()
	if p.kind != lexer.End {
		panic(p.unexpected(""))
	}
	return action
}

// within reads the value of the string at pos as SQL of its own.
func (p *parser) within(pos int, sql string, read func(inner *parser)) {
	if p.base > 0 {
		panic(p.runsOthers("SQL in a string in a string"))
	}
	base := pos + len("'")
	inner := newParser(sql, p.dialect)
	inner.arena, p.arena = p.arena, inner.arena
	defer func() {
		inner.arena, p.arena = p.arena, inner.arena
		inner.release()
	}()
	raw := inner.Next()
	if raw == nil || raw.Failure != nil {
		panic(p.invalid(base, "this string does not hold the SQL that it should"))
	}
	inner.base, inner.statement, inner.tokens, inner.declared = base, p.statement, raw.Tokens, p.declared
	inner.depth, inner.notQuery = p.depth, -1
	inner.seek(0)
	if read(inner); inner.kind != lexer.End {
		panic(inner.unexpected(""))
	}
}

func (p *parser) warn(diagnostic tree.Diagnostic) {
	p.statement.Diagnostics = append(p.statement.Diagnostics, diagnostic)
}

func (p *parser) addPath(location string, written bool) {
	p.statement.Paths = append(p.statement.Paths, tree.Path{Location: location, Written: written})
}
