package history

import (
	"regexp"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// ownStatement matches a sample, a scan for quality rules, and the statements of a clean-up that could pass for a use of a table.
var ownStatement = regexp.MustCompile(`(?s)^SELECT .* AS ` + catalog.SampleAlias + ` LIMIT \S+$|^(SET STATEMENT .* FOR )?SELECT .*\b` +
	catalog.ScanAlias + `\b|^(ALTER TABLE|RENAME TABLE|SELECT EXISTS) .*` +
	catalog.Quarantine + `|^CREATE TABLE .?` + catalog.Quarantine + `.* LIKE `)

// isOwn reports whether Headwater itself ran a statement. That is no usage, or every table that it samples would seem
// needed. Anybody can write such a statement, so its reads go to the audit log all the same.
func isOwn(sql string) bool {
	return strings.Contains(sql, "headwater_") && ownStatement.MatchString(sql)
}

// uncounted stands in for countsOf, with counts that are not stored.
func uncounted(catalog.NameID, time.Time, string) *Counts {
	return &Counts{Columns: map[string]int64{}, Ages: map[int]int64{}}
}
