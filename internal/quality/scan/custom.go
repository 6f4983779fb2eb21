package scan

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/usage/shape"
	"github.com/headwater-catalog/headwater/sqllineage"
)

const maxSQLBytes = 16 << 10

// harmlessNames are the built-in functions that only compute a value, and the keywords and types that a bracket may follow.
//
//go:embed harmless.txt
var harmlessNames string

var harmless = sync.OnceValue(func() map[string]struct{} { return lo.Keyify(strings.Fields(harmlessNames)) })

// calledAsField matches PostgreSQL's functions that act on something, since it can call one as if it were a field: x.pg_sleep.
var calledAsField = regexp.MustCompile(`^(pg_.*|dblink.*|lo_(import|unlink|creat|create|get)|nextval|setseed|current_setting|ts_stat)$`)

// opening tells a SELECT from the other statements that only return rows, such as COPY.
var opening = regexp.MustCompile(`^[( ]*(?i:select|with|from)\b`)

// endedByReturn matches a comment that some engines end at a carriage return. Taking it out would take what follows too.
var endedByReturn = regexp.MustCompile(`--[^\n]*\r[^\r\n]`)

// Query is custom SQL that only reads.
type Query struct {
	SQL    string            // Without comments, so that the source runs just the words that were checked.
	Tables []sqllineage.Name // Those that it names.
}

// ReadSQL accepts one SELECT that can do nothing but read, as far as its text tells. Its bare names lie beside home.
func ReadSQL(sql string, grammar sqllineage.Dialect, home connection.Table) (Query, error) {
	switch {
	case len(sql) > maxSQLBytes:
		return Query{}, catalog.LimitExceeded("the SQL has more than the limit of %d KB", maxSQLBytes>>10)
	case !isText(sql):
		return Query{}, catalog.Invalid("the SQL has a NUL, or is not UTF-8")
	case strings.Contains(sql, "/*!") || strings.Contains(sql, "/*M!"):
		return Query{}, notReading("a comment that MySQL would run")
	case endedByReturn.MatchString(sql):
		return Query{}, catalog.Invalid("a comment in the SQL ends with a carriage return alone: end its line with a line feed")
	case strings.Contains(sql, "${"):
		return Query{}, notReading("${, which Hive and Spark would replace with a setting of theirs")
	}
	tokens := lo.DropRightWhile(shape.Tokens(grammar, strings.TrimPrefix(sql, "\uFEFF")), func(t shape.Token) bool { return t.Source == ";" })
	if err := checkWords(tokens); err != nil {
		return Query{}, err
	}
	q := Query{SQL: strings.TrimSpace(strings.Join(lo.Map(tokens, func(t shape.Token, _ int) string { return lo.Ternary(t.Spaced, " ", "") + t.Source }), ""))}
	// In MySQL two dashes start a comment only before a space, which a comment that was taken out leaves behind.
	if !slices.EqualFunc(tokens, shape.Tokens(grammar, q.SQL), func(a, b shape.Token) bool { return a.Source == b.Source }) {
		return Query{}, notReading("a comment right after two dashes")
	}
	database := lo.Ternary(home.Schema == "", home.Database, catalog.JoinName(home.Database, home.Schema))
	statements, err := sqllineage.Analyze(q.SQL, sqllineage.Options{Dialect: grammar, Database: database}, nil)
	if err != nil || len(statements) != 1 {
		return Query{}, catalog.Invalid("the SQL must be one SELECT")
	}
	s := statements[0]
	for _, d := range s.Diagnostics {
		if d.Severity == sqllineage.Error || d.Code == "NOT_ANALYZED" || d.Code == "UNKNOWN_VARIABLE" {
			return Query{}, catalog.Invalid("the SQL cannot be read: %s", d.Message)
		}
	}
	q.Tables = lo.Map(s.References, func(r sqllineage.Reference, _ int) sqllineage.Name { return r.Table })
	// Spark takes parquet.`/some/path` for a table.
	namesFile := lo.SomeBy(q.Tables, func(name sqllineage.Name) bool { return strings.Contains(string(name), "/") })
	if s.Kind != sqllineage.KindSelect || !opening.MatchString(q.SQL) || len(s.Outputs)+len(s.Changes)+len(s.Paths) > 0 || namesFile {
		return Query{}, catalog.Invalid("the SQL must be one SELECT, which reads only tables and writes nothing")
	}
	return q, nil
}

func notReading(what string) error {
	return catalog.Invalid("the SQL must be one SELECT that only reads, and cannot have %s", what)
}

// checkWords finds what the parser lets pass, as it moves no data between tables.
func checkWords(tokens []shape.Token) error {
	word := func(i int) string { // Keywords are in lower case, and all that is quoted keeps its quotes.
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return strings.ToLower(tokens[i].Source)
	}
	depth := 0
	for i, t := range tokens {
		before, this, next := word(i-1), word(i), word(i+1)
		if depth += map[string]int{"(": 1, ")": -1}[this]; depth < 0 {
			return catalog.Invalid("the SQL closes a bracket that it has not opened")
		}
		switch {
		case this == ";":
			return notReading("a second statement")
		case this == "for" && lo.Contains([]string{"update", "share", "no", "key"}, next), this == "lock" && next == "in":
			return notReading("a clause that locks rows")
		case before != "." && lo.Contains([]string{"into", "update", "delete", "procedure"}, this):
			return notReading(strings.ToUpper(this) + "; quote a column of that name")
		case this == ":" && next == "=", this == "@" && next == "@", this == "{":
			return notReading("variables")
		case strings.HasPrefix(this, "$") && !t.IsText: // PostgreSQL takes more characters for the tag of a quote than the lexer does.
			return notReading("a parameter, or a word that starts with a dollar sign")
		case this == "using" && i+1 < len(tokens) && tokens[i+1].IsText:
			return notReading("a script to run")
		case this == "u" && next == "&" && strings.HasPrefix(word(i+2), `"`):
			return notReading("a name that is spelt with escapes")
		case this == "next" && next == "value" && word(i+2) == "for":
			return notReading("a sequence")
		case before == "." && calledAsField.MatchString(strings.ToLower(t.Name)):
			return notReading("." + t.Source + ", which may call a function")
		case t.Name != "" && next == "(" && !isHarmless(before, this):
			return catalog.Invalid("the SQL calls %.80s, which is not among the built-in functions that are known only to compute a value", t.Source)
		}
	}
	return nil
}

// isHarmless judges a name that a bracket follows. After AS and WITH, it is a type or an alias.
func isHarmless(before, name string) bool {
	_, known := harmless()[name]
	return known && before != "." || before == "as" || before == "with" || before == "recursive"
}
