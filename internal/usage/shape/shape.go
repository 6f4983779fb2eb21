// Package shape takes the literals and comments out of logged SQL without parsing it. What is left can be stored, is the
// same for every execution of a statement, and is still SQL: each literal becomes its own number, so an analysis of the
// shape says which literals bound the partitions, and each execution supplies their values.
package shape

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// Statement is one statement without its literals.
type Statement struct {
	// Script has 1 or '1' for the first literal, and so on. A list of literals counts as one.
	Script string
	// Values has the values behind each number. An empty one is unknown.
	Values Values
	// TooLong stands for a whole text with more than MaxWords, of which nothing else is said.
	TooLong bool
	Role
}

// Values are the literals of one execution.
type Values [][]string

// Of returns the values behind a literal of a script, or nil if it stands for none.
func (v Values) Of(literal string) []string {
	if n, err := strconv.Atoi(literal); err == nil && n >= 1 && n <= len(v) {
		return v[n-1]
	}
	return nil
}

// Splitter finds the statements in logged text. It is not safe for concurrent use.
type Splitter struct {
	rules  rules
	tokens tokens
}

// NewSplitter returns a splitter for a dialect.
func NewSplitter(dialect sqllineage.Dialect) *Splitter { return &Splitter{rules: dialects[dialect]} }

// Split yields the statements of sql that bear on a table or on their connection. Each is valid until the next call.
func (s *Splitter) Split(sql string, parameters []string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		if !s.lex(sql) {
			yield(Statement{TooLong: true})
			return
		}
		for rest := s.tokens; len(rest) > 0; {
			var ts tokens
			ts, rest = s.cut(rest)
			role := roleOf(ts)
			if role.Kind == Irrelevant {
				continue
			}
			w := writer{rules: s.rules, parameters: parameters, verbatim: role.namesSchemas(), mark: numbered}
			if !yield(Statement{Script: w.write(ts), Values: w.values, Role: role}) {
				return
			}
		}
	}
}

// MaxWords bounds the words and symbols of one logged text, each of which takes 40 bytes.
const MaxWords = 2_000_000

// foldFrom is the length past which rows of literals are dropped as they are read. No script shows them, and a dump has millions.
const foldFrom = 10_000

// lex reports whether sql is within MaxWords.
func (s *Splitter) lex(sql string) bool {
	s.tokens = s.tokens[:0]
	rowEnd := -1 // Of the last row that is kept, while nothing but literals have followed VALUES.
	constant := false
	for t := range s.rules.scan(sql) {
		if s.tokens = append(s.tokens, t); len(s.tokens) > MaxWords {
			return false
		}
		switch last := len(s.tokens) - 1; {
		case t.is("values", "value"):
			constant, rowEnd = true, -1
		case !constant, t.isLiteral(), t.is(",", "-", "null", "true", "false"):
		case t.is("("):
			constant = rowEnd < 0 && s.tokens[last-1].is("values", "value") || rowEnd == last-2 && s.tokens[last-1].is(",")
		case !t.is(")"):
			constant = false
		case rowEnd >= 0 && last > foldFrom && s.tokens.at(rowEnd+2).is("("):
			s.tokens = s.tokens[:rowEnd+1]
		default:
			rowEnd = last
		}
	}
	return true
}

// cut returns the first statement and the others. The body of a routine does not run when it is defined, and is left out.
func (s *Splitter) cut(ts tokens) (first, rest tokens) {
	end := slices.IndexFunc(ts, func(t token) bool { return t.is(";") })
	if end < 0 {
		end = len(ts)
	}
	first, rest = ts[:end], ts[min(end+1, len(ts)):]
	switch {
	case !definesRoutine(first):
		return first, rest
	case s.rules.mysql || first.has("atomic") || first.has("rule"):
		return nil, nil
	default:
		return nil, rest
	}
}

// Display returns a script as people see it, with ? for each literal.
func Display(dialect sqllineage.Dialect, script string) string {
	return rewrite(dialect, script, func(kind, int) string { return "?" })
}

// Blank returns a script whose literals stand for no value.
func Blank(dialect sqllineage.Dialect, script string) string {
	return rewrite(dialect, script, func(k kind, _ int) string { return numbered(k, 0) })
}

func rewrite(dialect sqllineage.Dialect, script string, mark func(kind, int) string) string {
	w := writer{rules: dialects[dialect], mark: mark}
	return w.write(w.rules.lex(script))
}

func numbered(k kind, n int) string {
	if k == number {
		return strconv.Itoa(n)
	}
	return "'" + strconv.Itoa(n) + "'"
}

// writer spells one statement.
type writer struct {
	rules      rules
	parameters []string
	verbatim   bool
	mark       func(kind, int) string

	out    []byte
	values Values
}

// clause is what is known of the text since the last open bracket.
type clause struct {
	ordinals bool // A number alone is a column's position, as after ORDER BY.
}

func (w *writer) write(ts tokens) string {
	w.out = make([]byte, 0, 6*len(ts))
	clauses := []clause{{}}
	for i := 0; i < len(ts); i++ {
		t, current := ts[i], &clauses[len(clauses)-1]
		if t.spaced && i > 0 {
			w.out = append(w.out, ' ')
		}
		switch {
		case w.verbatim || t.isLiteral() && w.isName(ts, i, *current):
		case t.isLiteral() && ts.at(i-1).is("escape"):
			t.source = "'!'" // It must be one character.
		case t.isLiteral():
			t.source = w.note(t)
		case t.is("(", "[") && ts.at(i-1).is("in", "array"):
			if list, end := ts.literalList(i); list != nil {
				t.source, i = t.source+w.note(list...)+ts[end].source, end
			} else {
				clauses = append(clauses, clause{})
			}
		case t.is("(") && ts.at(i-1).is("values", "value") && ts.constantRows(i) > i:
			t.source, i = w.firstRow(ts[i:]), ts.constantRows(i)
		case t.is("(", "["):
			clauses = append(clauses, clause{ordinals: ts.at(i-1).is("on") && ts.at(i-2).is("distinct") || current.ordinals && ts.at(i-1).is("rollup", "cube")})
		case t.is(")", "]") && len(clauses) > 1:
			clauses = clauses[:len(clauses)-1]
		case t.is("by"):
			current.ordinals = ts.at(i-1).is("group", "order", "sort", "cluster", "distribute")
		case t.is("limit", "offset", "having", "select", "on", "returning", "into"):
			current.ordinals = false
		}
		w.out = append(w.out, t.source...)
	}
	return strings.ToValidUTF8(strings.ReplaceAll(string(w.out), "\x00", "\uFFFD"), "\uFFFD")
}

// longestOrdinal is in digits.
const longestOrdinal = 3

// isName reports whether a literal names a column or a table, so that lineage needs it.
func (w *writer) isName(ts tokens, i int, within clause) bool {
	switch t, before, after := ts[i], ts.at(i-1), ts.at(i+1); {
	case t.kind == number && len(t.source) <= longestOrdinal:
		alone := before.is("by", ",", "(") && (after.kind != symbol || after.is(",", ")"))
		return within.ordinals && alone || before.is("(") && ts.at(i-2).is("stack")
	case t.kind == text && t.value != "":
		return before.is("(") && ts.at(i-2).is("identifier") && after.is(")") || w.rules.mysql && before.is("as") && !ts[0].is("alter") && !ts.at(1).is("user")
	default:
		return false
	}
}

// note keeps the values of some literals, and returns the one mark that stands for them.
func (w *writer) note(literals ...token) string {
	values := make([]string, len(literals))
	for i, t := range literals {
		values[i] = t.value
		if t.kind == parameter {
			if n, err := strconv.Atoi(t.source[1:]); err == nil && n >= 1 && n <= len(w.parameters) {
				values[i] = w.parameters[n-1]
			}
		}
	}
	w.values = append(w.values, values)
	// ? may be a LIMIT, and $1 may follow INTERVAL.
	if literals[0].source == "?" {
		return w.mark(number, len(w.values))
	}
	return w.mark(literals[0].kind, len(w.values))
}

// firstRow stands for any number of rows that hold only constants.
func (w *writer) firstRow(rows tokens) string {
	marks := []string{w.mark(number, 0)}
	for i, depth := 1, 1; depth > 0; i++ {
		switch t := rows[i]; {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.is(",") && depth == 1:
			marks = append(marks, marks[0])
		}
	}
	return "(" + strings.Join(marks, ", ") + ")"
}

// literalList returns the literals in the bracket that opens at i, and where it closes, if it holds nothing else.
func (ts tokens) literalList(i int) (list tokens, end int) {
	for end = i; end == i || ts.at(end).is(","); end += 2 {
		signed := ts.at(end + 1).is("-")
		if signed {
			end++
		}
		literal := ts.at(end + 1)
		if !literal.isLiteral() {
			return nil, 0
		}
		if signed {
			literal.value = "-" + literal.value
		}
		list = append(list, literal)
	}
	if !ts.at(end).is(")", "]") {
		return nil, 0
	}
	return list, end
}

// constantRows returns where the rows that start at i end, or 0 if one of them may name a column.
func (ts tokens) constantRows(i int) int {
	for depth := 0; i < len(ts); i++ {
		switch t := ts[i]; {
		case t.is("("):
			depth++
		case t.is(")"):
			if depth--; depth == 0 && (!ts.at(i+1).is(",") || !ts.at(i+2).is("(")) {
				return i
			}
		case t.isLiteral(), t.is(",", "-", "+", ".", ":", "null", "true", "false", "default", "current_timestamp", "current_date"):
		case t.is("now") && ts.at(i+1).is("("):
		case t.kind == word && !t.is("select") && (ts.at(i+1).kind == text || ts.at(i-1).is(":") && ts.at(i-2).is(":")): // A type.
		default:
			return 0
		}
	}
	return 0
}
