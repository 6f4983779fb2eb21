package hivesource

import (
	"strings"

	"github.com/samber/lo"
)

// Quote joins the parts of a name, each as a quoted identifier.
func Quote(parts ...string) string {
	return strings.Join(lo.Map(parts, func(part string, _ int) string { return "`" + strings.ReplaceAll(part, "`", "``") + "`" }), ".")
}

// Two quotes in a row would be two strings to Hive and to older Sparks. The $ is written in octal: see [ErrVariable].
var escaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "${", `\044{`, "\x00", `\000`, "\n", `\n`, "\r", `\r`)

// Literal returns text as a string in SQL.
func Literal(text string) string { return "'" + escaper.Replace(text) + "'" }

// Text returns an expression as a string without a collation. Spark sends one that has a collation in quotes.
func Text(expression string) string {
	return "CAST(CAST(CAST(" + expression + " AS STRING) AS BINARY) AS STRING)"
}
