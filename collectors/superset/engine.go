package superset

import (
	"strings"

	"github.com/headwater-catalog/headwater/internal/bi/link"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// engine is a database that Superset connects to.
type engine struct {
	link.Link
	dialect sqllineage.Dialect
	// foreign is set if no dialect is its own. Plain columns are exact all the same, as their SQL is written here.
	foreign bool
}

func newEngine(url string) engine {
	e := engine{Link: link.Parse(url)}
	var err error
	if e.dialect, err = sqllineage.ParseDialect(string(e.Platform)); err != nil {
		e.dialect, e.foreign = sqllineage.Postgres, true
	}
	return e
}

func (e engine) quote(name string) string {
	switch e.dialect {
	case sqllineage.BigQuery, sqllineage.MySQL, sqllineage.Hive, sqllineage.Spark, sqllineage.Flink:
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	default:
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
}
