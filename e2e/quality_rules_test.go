package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// ordersScript runs on PostgreSQL and on MySQL.
const ordersScript = `
	CREATE TABLE buyers (id INT PRIMARY KEY);
	CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, code VARCHAR(10), status VARCHAR(10), email VARCHAR(40), total DECIMAL(8, 2), placed DATE);
	INSERT INTO buyers VALUES (1), (2);
	INSERT INTO orders VALUES (1, 1, 'a', 'paid', 'ann@example.com', 10, CURRENT_DATE), (2, 2, 'A', 'open', 'bob@example.com', 0, '2020-01-01'),
		(3, NULL, 'a ', 'paid', 'cy@example.com', 5, '2020-01-01');`

const badOrders = `DELETE FROM orders WHERE id = 1;
	INSERT INTO orders VALUES (4, 9, 'A', 'PAID', 'not an address', -1, '2020-01-01'), (5, 1, NULL, 'paid', 'eve@example.com', 7, '2020-01-01');`

const everyKindOfRule = `datasets:
  - source: %s
    name: %sorders
    rules:
      - {kind: not_null, columns: code}
      - {kind: unique, columns: code}
      - {kind: accepted_values, columns: status, values: [paid, open]}
      - {kind: range, columns: total, min: 0}
      - {kind: pattern, columns: email, pattern: '\w+@[\w.]+'}
      - {kind: reference, columns: buyer, references: {dataset: %[2]sbuyers, columns: id}}
      - {kind: row_count, max: 3}
      - {kind: row_count_drift, maxChangePercent: 10}
      - {kind: freshness, columns: placed, maxAge: 3d}
      - {kind: custom_sql, sql: "SELECT id FROM orders WHERE total < 0"}
`

func rulesFile(t *testing.T, format string, args ...any) string {
	path := filepath.Join(t.TempDir(), "quality.yaml")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	return path
}

// runRules returns the exit status of `quality run`, and what it says of each rule.
func (s *server) runRules(args ...string) (int, []string) {
	s.t.Helper()
	ran := s.cli(append([]string{"quality", "run", "--format", "json"}, args...)...)
	var runs []client.QualityRun
	require.NoError(s.t, json.Unmarshal([]byte(ran.stdout), &runs), ran.stderr)
	require.Len(s.t, runs, 1)
	return ran.status, lo.Map(runs[0].Results, func(r client.QualityRunResult, _ int) string {
		return fmt.Sprintf("%s %s: %s", r.Result.Verdict, r.Rule.Name, r.Result.Message)
	})
}

func (s *server) connectForReading(source, variable string) {
	s.query(fmt.Sprintf(`mutation { setConnection(input: {source: %q, use: READ, address: {via: VARIABLE, value: %q}}) { __typename } }`, source, variable), nil, nil)
}

func TestEveryKindOfRuleJudgesAlikeOnPostgresAndMySQL(t *testing.T) {
	t.Parallel()
	shop, mysql := newShopDatabase(t, ordersScript), testenv.PrivateMySQL(t)
	mysql.Database(t, "shop", ordersScript)
	reader := mysql.Account(t, "reader") + "/shop"
	mysql.Run(t, "GRANT SELECT, SHOW VIEW ON shop.* TO reader")
	s := startServer(t, func(t *testing.T) []string {
		return append(embedded(t), "SOURCE_POSTGRES="+shop.url, "SOURCE_MYSQL="+reader)
	}, "--allow-env", "SOURCE_*")

	for _, e := range []struct {
		source, url, prefix string
		run                 func(sql string)
	}{
		{"postgres", shop.url, shop.name + ".public.", shop.execute},
		{"mysql", reader, "shop.", func(sql string) { mysql.Run(t, "USE shop; "+sql) }},
	} {
		s.mustCLI("collect", e.source, "--source", e.source, "--url", e.url)
		s.connectForReading(e.source, "SOURCE_"+strings.ToUpper(e.source))
		assert.Contains(t, s.mustCLI("quality", "apply", rulesFile(t, everyKindOfRule, e.source, e.prefix)), "10 changes made")

		status, found := s.runRules("--source", e.source)
		assert.Zero(t, status, found)
		assert.Equal(t, 10, lo.CountBy(found, func(line string) bool { return strings.HasPrefix(line, "PASS") }), found)

		e.run(badOrders)
		status, found = s.runRules(e.prefix + "orders")
		assert.Equal(t, 1, status)
		assert.ElementsMatch(t, []string{
			"FAIL buyer_reference: 1 of 4 rows has a key that leads nowhere",
			"FAIL code_not_null: 1 of 4 rows has a null",
			"FAIL code_unique: 1 of 4 rows has a repeated key",
			"FAIL custom_sql: the query returned 1 row",
			"FAIL email_pattern: 1 of 4 rows has a value that does not fit the pattern",
			"FAIL placed_freshness: the newest row is older than 3d",
			"FAIL row_count: 4 rows, more than 3",
			"FAIL row_count_drift: 4 rows, 33.3% more than the usual 3",
			"FAIL status_accepted_values: 1 of 4 rows has a value that is not accepted",
			"FAIL total_range: 1 of 4 rows has a value out of range",
		}, found, e.source)

		e.run("ALTER TABLE orders DROP COLUMN total")
		_, found = s.runRules(e.prefix + "orders")
		assert.Equal(t, []string{"ERROR custom_sql", "ERROR total_range"}, lo.FilterMap(found, func(line string, _ int) (string, bool) {
			return strings.Split(line, ":")[0], !strings.HasPrefix(line, "FAIL")
		}), e.source)
	}
}

func TestRulesAsTheirUsersMeetThem(t *testing.T) {
	t.Parallel()
	shop := newShopDatabase(t, ordersScript+badOrders+`
		CREATE TABLE users AS SELECT n AS id, 'user' || n || '@example.com' AS email, (ARRAY['free', 'paid'])[n % 2 + 1] AS plan FROM generate_series(1, 50) n`)
	s := startServer(t, func(t *testing.T) []string { return append(embedded(t), "SOURCE_SHOP="+shop.url) }, "--allow-env", "SOURCE_*")
	s.mustCLI("collect", "postgres", "--source", "shop", "--url", shop.url)
	s.query(`mutation { installStarterClassifications { __typename } }`, nil, nil)
	s.settle()
	orders, users := shop.name+".public.orders", shop.name+".public.users"
	id := s.text(fmt.Sprintf(`{ dataset(name: %q) { id } }`, orders), "dataset.id")
	apply := func(as *server, rest string, flags ...string) outcome {
		return as.cli(append([]string{"quality", "apply", rulesFile(t, "datasets:\n- name: %s\n%s", orders, rest)}, flags...)...)
	}
	latestRun := func(field string) string {
		var data struct {
			Node struct{ LatestQualityRun map[string]any }
		}
		s.query(`query ($id: ID!) { node(id: $id) { ... on Dataset { latestQualityRun { cause state } } } }`, object{"id": id}, &data)
		return fmt.Sprint(data.Node.LatestQualityRun[field])
	}

	// Nothing to run, and a rule that cannot run, stop a pipeline. A warning that fails does not.
	assert.Equal(t, outcome{status: 1, stderr: "headwater: there is no rule to run; add some with 'headwater quality apply'\n"}, s.cli("quality", "run"))
	assert.Contains(t, s.cli("quality", "run", orders).stderr, "has no rule to run")
	require.Zero(t, apply(s, "  rules: [{kind: pattern, columns: email, pattern: '.+@.+', severity: warning}]").status)
	pipeline := s.addUser("pipeline", "roles: INGESTER")
	status, found := pipeline.runRules()
	assert.Equal(t, 1, status)
	assert.Contains(t, found[0], `ERROR email_pattern: the source "shop" has no connection for READ`)
	s.connectForReading("shop", "SOURCE_SHOP")
	assert.Regexp(t, `WARN .* email_pattern +1 of 4 rows`, pipeline.mustCLI("quality", "run"))
	assert.Equal(t, 1, pipeline.cli("quality", "run", "--strict").status)

	// Failing rows are a preview.
	assert.Regexp(t, `email \(redact\).*\n4 +9 +A +PAID +\*{4} `, s.mustCLI("quality", "rows", orders, "email_pattern"))
	assert.Contains(t, s.addUser("viewer", "roles: VIEWER").cli("quality", "rows", orders, "email_pattern").stderr, "without approved access")
	assert.Contains(t, s.mustCLI("audit", "log", "--format", "json"), "failingRule")
	require.Zero(t, apply(s, "  rules: [{name: eve, kind: not_null, columns: code, where: {column: email, values: eve@example.com}}]").status)
	assert.Contains(t, s.cli("quality", "rows", orders, "eve").stderr, `needs approved access to the column "email"`)

	// An owner cannot ask about what is masked, but can manage a steward's rule.
	team := s.text(`mutation { upsertOwner(input: {name: "sales", kind: TEAM}) { owner { id } } }`, "upsertOwner.owner.id")
	owner := s.addUser("owner", fmt.Sprintf("roles: VIEWER, owners: %q", team))
	assert.Contains(t, apply(owner, "  rules: []").stderr, "line 2: setting the rules of "+orders+" needs the permission GOVERN")
	s.mustCLI("owners", "assign", "sales", orders)
	for rule, refusal := range map[string]string{
		"{kind: accepted_values, columns: EMAIL, values: eve@example.com}":                       "the masked column email needs the permission GOVERN",
		"{kind: row_count, min: 1, where: {column: email, values: eve@example.com}}":             "the masked column email needs the permission GOVERN",
		"{kind: reference, columns: code, references: {dataset: " + users + ", columns: email}}": "the masked column email needs the permission GOVERN",
		"{kind: custom_sql, sql: SELECT 1}":                                                      "custom SQL needs the permission GOVERN",
		"{kind: not_null, columns: email}":                                                       "",
		"{kind: pattern, columns: email, pattern: '.+@.+', enabled: false}":                      "",
	} {
		applied := apply(owner, "  rules: ["+rule+"]")
		assert.Equal(t, refusal == "", applied.status == 0, "%s: %s", rule, applied.stderr)
		assert.Contains(t, applied.stderr, refusal, rule)
	}

	// Rules run after a task has written their dataset, and by the clock.
	require.Zero(t, apply(s, "  afterWrites: true").status)
	event := fmt.Appendf(nil, `{"eventType": "COMPLETE", "eventTime": %q, "run": {"runId": "0195aaaa-0000-7000-8000-000000000001"},
		"job": {"namespace": "etl", "name": "load"}, "outputs": [{"namespace": "shop", "name": %q}]}`, time.Now().Format(time.RFC3339), orders)
	require.Less(t, s.send(http.MethodPost, "/api/v1/lineage", nil, event).status, http.StatusMultipleChoices)
	s.until("the write has set a run off", func() bool { return latestRun("cause") == "WRITE" && latestRun("state") == "ENDED" })
	require.Zero(t, apply(s, "  schedule: '@every 1s'").status)
	s.until("the clock has set a run off", func() bool { return latestRun("cause") == "SCHEDULE" })
	assert.Contains(t, apply(s, "", "--prune").stdout, "4 changes made")

	// A profile suggests rules that hold, and shows nothing of a masked column.
	profile := s.mustCLI("quality", "profile", users)
	assert.Regexp(t, `email +text +0 +50 +\(masked\)\nplan +text +0 +2 +free, paid\n`, profile)
	assert.Regexp(t, `plan_accepted_values +plan is one of free, paid +only 2 values in 50 rows`, profile)
	s.mustCLI("quality", "adopt", users)
	assert.Contains(t, s.mustCLI("quality", "run"), "8 passed, 0 failed")
	assert.NotContains(t, s.mustCLI("quality", "profile", users), "SUGGESTED")
	assert.Contains(t, s.mustCLI("quality", "apply", "--prune", rulesFile(t, "%s", s.mustCLI("quality", "export"))), "0 changes made; 8 rules unchanged")
}
