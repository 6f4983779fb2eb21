//go:build engines

package e2e

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestEngineSparkJudgesAsPostgreSQLDoes(t *testing.T) {
	const columns = "id INT, buyer INT, code VARCHAR(10), status VARCHAR(10), email VARCHAR(40), total DECIMAL(8, 2), placed DATE"
	const good = `INSERT INTO orders VALUES (1, 1, 'a', 'paid', 'ann@example.com', 10, CURRENT_DATE),
		(2, 2, 'A', 'open', 'bob@example.com', 0, DATE '2020-01-01'), (3, NULL, 'a ', 'paid', 'cy@example.com', 5, DATE '2019-01-01')`
	const bad = `INSERT INTO orders VALUES (4, 9, 'A', 'PAID', 'not an address', -1, DATE '2020-01-01'),
		(5, 1, NULL, 'paid', 'eve@example.com', 7, DATE '2019-01-01')`
	const rules = everyKindOfRule + `      - {name: newest_total, kind: range, columns: total, min: 0, newestPartition: true}
      - {name: newest_code, kind: not_null, columns: code, newestPartition: true}
`
	lake := newLakeDatabase(t, "CREATE TABLE buyers USING parquet AS SELECT id FROM range(1, 3)",
		"CREATE TABLE orders ("+columns+") USING parquet PARTITIONED BY (placed)", good)
	shop := newShopDatabase(t, `CREATE TABLE buyers AS SELECT generate_series(1, 2) AS id;
		CREATE TABLE orders (`+columns+`) PARTITION BY RANGE (placed);
		CREATE TABLE oldest PARTITION OF orders FOR VALUES FROM ('2019-01-01') TO ('2020-01-01');
		CREATE TABLE older PARTITION OF orders FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
		CREATE TABLE latest PARTITION OF orders FOR VALUES FROM ('2021-01-01') TO ('3000-01-01');`+good)
	s := lake.serve(shop)
	inLake, inShop := lake.name+".", shop.name+".public."
	s.mustCLI("quality", "apply", rulesFile(t, rules, "lake", inLake))
	s.mustCLI("quality", "apply", rulesFile(t, rules, "shop", inShop))
	judge := func(wantStatus, passing int) []string {
		t.Helper()
		status, want := s.runRules(inShop + "orders")
		require.Equal(t, wantStatus, status, want)
		status, found := s.runRules(inLake + "orders")
		assert.Equal(t, wantStatus, status)
		assert.Equal(t, want, found)
		assert.Equal(t, passing, strings.Count(strings.Join(found, "\n"), "PASS "), found)
		return found
	}
	judge(0, 12)

	shop.execute("DELETE FROM latest; " + bad)
	lake.execute("ALTER TABLE orders DROP PARTITION (placed = '"+lo.Must(firstCell(t.Context(), lake.client, "SELECT max(placed) FROM orders"))+"')", bad)
	assert.Subset(t, judge(1, 1), []string{"FAIL newest_total: 1 of 2 rows has a value out of range", "PASS newest_code: 0 of 2 rows have a null"})
	assert.Equal(t, s.mustCLI("quality", "rows", inShop+"orders", "newest_total"), s.mustCLI("quality", "rows", inLake+"orders", "newest_total"))
	assert.Regexp(t, `status +varchar +0 +3 `, s.mustCLI("quality", "profile", inLake+"orders"))
}
