package superset

import (
	"regexp"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/sqllineage"
)

// piece matches a comment, a string with any Jinja in it, a quoted name, or Jinja outside those.
var piece = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|\{#.*?#\}|'(?:\{\{.*?\}\}|''|[^'])*'|\B\$\$.*?\$\$|"[^"]*"|\{[{%]`)

// datasetMacro matches {{ dataset(3) }} without further arguments.
var datasetMacro = regexp.MustCompile(`\{\{-?\s*dataset\(\s*(\d{1,9})\s*\)\s*-?\}\}`)

// templated reports whether SQL has Jinja that may stand for anything. Inside a string it can only be a value.
func templated(sql string) bool {
	hasJinja := func(text string) bool { return strings.Contains(text, "{{") || strings.Contains(text, "{%") }
	// Engines differ on whether a backslash keeps a string open.
	if strings.Contains(sql, `\'`) {
		return hasJinja(sql)
	}
	return slices.ContainsFunc(piece.FindAllString(sql, -1), func(p string) bool {
		return (p[0] == '"' || p[0] == '{' && p[1] != '#') && hasJinja(p)
	})
}

// withoutStrings hides the text of SQL's strings and comments.
func (e engine) withoutStrings(sql string) string {
	quotesStrings := slices.Contains([]sqllineage.Dialect{sqllineage.BigQuery, sqllineage.MySQL, sqllineage.Hive, sqllineage.Spark}, e.dialect)
	return piece.ReplaceAllStringFunc(sql, func(p string) string {
		switch {
		case p[0] == '\'' || p[0] == '$' || p[0] == '"' && quotesStrings:
			return someValue
		case p[0] == '-' || p[0] == '/':
			return " "
		default:
			return p
		}
	})
}
