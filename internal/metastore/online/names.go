package online

import (
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
)

const (
	defaultCatalog  = "hive"
	defaultDatabase = "default"

	// The widths of Hive's own columns.
	maxDatabaseName = 128
	maxTableName    = 256

	maxPatternBytes = 64 << 10
)

var (
	isDatabaseName = regexp.MustCompile(`^\w+$`).MatchString
	isTableName    = regexp.MustCompile(`^[\w/]+$`).MatchString
)

// TableName is a table's full name, in its normal form.
type TableName struct{ Database, Table string }

// String returns the name as the catalog has it.
func (n TableName) String() string { return collectors.Name(n.Database, n.Table) }

// tableName reads the two names of a call.
func tableName(database, table string) TableName {
	return TableName{databaseName(database), normal(table)}
}

// databaseName reads a call's name of a database. One in another catalog keeps its prefix, so no database has that name.
func databaseName(name string) string { return normal(withoutCatalog(name)) }

// withoutCatalog takes off what clients put before a database's name since Hive 3. There, "!" stands for an empty name.
func withoutCatalog(name string) string {
	const prefix = "@" + defaultCatalog + "#"
	if len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
		return name
	}
	return lo.Ternary(name[len(prefix):] == "!", "", name[len(prefix):])
}

// inCatalog joins the catalog and the database of a request that gives them apart.
func inCatalog(catalog, database string) string {
	if catalog == "" || strings.HasPrefix(database, "@") {
		return database
	}
	return "@" + catalog + "#" + database
}

func normal(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// normalAll keeps the order.
func normalAll(names []string) []string {
	return lo.Uniq(lo.Map(names, func(name string, _ int) string { return normal(name) }))
}

// isDefaultCatalog takes no name for the default.
func isDefaultCatalog(name string) bool { return name == "" || normal(name) == defaultCatalog }

// matcher reads one of Hive's patterns for names, in which | parts alternatives, * is any text and a dot any character.
func matcher(pattern string) (func(name string) bool, error) {
	if len(pattern) > maxPatternBytes {
		return nil, meta("the pattern is longer than the limit of %d bytes", maxPatternBytes)
	}
	wild := strings.NewReplacer(`\*`, ".*", `\.`, ".", `\|`, "|").Replace(regexp.QuoteMeta(strings.TrimSpace(pattern)))
	compiled, err := regexp.Compile("(?is)^(?:" + wild + ")$")
	if err != nil {
		return nil, meta("the pattern is not text")
	}
	return compiled.MatchString, nil
}
