//go:build engines

package e2e

import (
	"testing"

	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality/scan/hivescan"
	"github.com/headwater-catalog/headwater/internal/quality/scan/scantest"
	"github.com/headwater-catalog/headwater/internal/security/masking/hiverows"
)

// The suite is that of PostgreSQL and MySQL. No default of the server may change a verdict.
func TestEngineSparkPassesTheSuiteOfRules(t *testing.T) {
	for name, server := range map[string]struct{ settings, text string }{
		"as it comes": {"", "string"},
		"with other defaults": {
			"?spark.sql.ansi.enabled=false;spark.sql.parser.escapedStringLiterals=true;spark.sql.parser.quotedRegexColumnNames=true", "string COLLATE UNICODE_CI_AI",
		},
	} {
		t.Run(name, func(t *testing.T) {
			// Not a cross join, whose tasks Spark goes on running after it has cancelled them.
			lake := newLakeDatabase(t, "CREATE VIEW endless AS SELECT id FROM range(1000000000000000000)")
			scantest.Run(t, scantest.Engine{
				URL: lake.URL + server.settings, Dial: hivescan.Dial, DialRows: hiverows.Dial, Home: connection.Table{Database: lake.name},
				Exec: func(_ *testing.T, statement string) { lake.execute(statement) },
				Text: server.text, Instant: "timestamp", Clock: "timestamp_ntz", Double: "double", Float: "float", NaN: "double('NaN')",
				Partitioned: []string{
					"CREATE TABLE events (id INT, day DATE, shard INT) USING parquet PARTITIONED BY (day, shard)",
					"INSERT INTO events SELECT id, date(day), id % 2 FROM VALUES (1, '2026-01-09'), (2, '2026-01-09'), " +
						"(3, '2026-01-10'), (3, '2026-01-10'), (4, '2026-01-10') AS t (id, day)",
					"ALTER TABLE events ADD PARTITION (day = '2026-01-11', shard = 0)",
				},
				Newest: "day=2026-01-10",
				Slow:   "SELECT id FROM endless WHERE hash(id) = id",
			})
		})
	}
}
