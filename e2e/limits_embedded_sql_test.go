//go:build limits

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// SQL in an event or a log has already run, so past a limit it is left unread, and the rest of its request is stored.
func TestSQLInEventsAndLogsHoldsItsLimitsOnBothSides(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	for _, name := range []string{"t", "copy"} {
		require.Empty(t, s.refusal(upsert(object{"platform": "hive", "name": name, "columns": jsonList(`{"name": "c#"}`, 1000)})))
	}
	const insert = "INSERT INTO copy (c0) SELECT "
	for _, l := range []struct {
		dialect string
		most    int
		sql     func(n int) string
		logged  bool // A log's statements are read one by one, so limits on all of them together are not its.
	}{
		{"HIVE", 1000, func(n int) string { return insert + strings.Repeat("(", n) + "c0" + strings.Repeat(")", n) + " FROM t" }, true},
		{"MYSQL", 1000, func(n int) string { return insert + strings.Repeat("(", n) + "c0" + strings.Repeat(")", n) + " FROM t" }, true},
		{"MYSQL", 1000, func(n int) string { return insert + "t.c0 FROM t JOIN " + joined("u u#", " JOIN ", n) }, true},
		{"HIVE", 250_000, func(n int) string {
			return insert + "c0" + strings.Repeat("+c0", n/2-5) + " FROM t" + strings.Repeat(" u", n%2)
		}, true},
		{"HIVE", 10_000, func(n int) string { return strings.Repeat("SELECT 1;", n-1) + insert + "c0 FROM t" }, false},
		{"HIVE", 250, func(n int) string { return strings.Repeat("INSERT INTO copy SELECT * FROM t;", n) }, false}, // Four for each column.
	} {
		for past := range 2 {
			sql := l.sql(l.most + past)
			what := fmt.Sprintf("%d in %s: %.50s", l.most+past, l.dialect, sql)
			assert.Equal(t, past == 1, strings.Contains(s.diagnoseEvent(what, l.dialect, sql), "LIMIT_EXCEEDED"), "an event with %s", what)
			if l.logged {
				assert.Equal(t, past, s.logSQL(what, l.dialect, sql).Unread, "a log with %s", what)
			}
			s.requireSmall(what)
		}
	}

	// What a connection's temporary tables rest on counts too.
	fill := "INSERT INTO tmp SELECT c#" + strings.Repeat("+c0", 50_000) + " FROM t"
	assert.Equal(t, 1, s.logSQL("temporary", "HIVE", append([]string{"CREATE TEMPORARY TABLE tmp (a int)"}, numbered(fill, 3)...)...).Unread)

	assert.Empty(t, s.logSQL("dump", "MYSQL", "INSERT INTO t VALUES "+strings.Repeat("(1,2),", 1_300_000)+"(1,2)").RejectedExecutions)
	assert.Contains(t, fmt.Sprint(s.logSQL("list", "HIVE", "SELECT "+strings.Repeat("a,", 4_000_000)+"a FROM t").RejectedExecutions), "2000000 words")
}

func TestABatchOfLoggedStatementsKeepsAMillionColumns(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.addTable(object{"platform": "hive", "columns": jsonList(`{"name": "c#"}`, 1000)})
	usage := func() []int {
		var data struct {
			Dataset struct {
				Usage struct{ Reads, UncertainReads int }
			}
		}
		s.query(`{ dataset(name: "shop.t") { usage(until: "2026-03-02T00:00:00Z") { reads uncertainReads } } }`, nil, &data)
		return []int{data.Dataset.Usage.Reads, data.Dataset.Usage.UncertainReads}
	}
	statements := numbered("SELECT * FROM shop.t t#", 1001)
	s.logSQL("first", "HIVE", statements...)
	assert.Equal(t, []int{1001, 1}, usage())
	s.logSQL("second", "HIVE", statements[1000])
	assert.Equal(t, []int{1002, 1}, usage(), "the last is read again, in full")
	s.requireSmall("a million columns")
}

func TestACheckReads20000LoggedStatements(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.addTable(object{"platform": "hive", "columns": []object{{"name": "a"}}})
	log := func(id string, n int) {
		executions := jsonList(fmt.Sprintf(`{"at": %q, "sql": "SELECT a AS %s# FROM shop.t"}`, time.Now().Format(time.RFC3339), id), n)
		require.Empty(t, s.refusal(mutation("recordUsage", "RecordUsageInput", object{"source": "dw", "feed": "f", "id": id, "dialect": "HIVE", "executions": executions})))
	}
	verdict := func() string {
		return s.text(`{ previewChange(input: {source: "dw", dialect: HIVE, files: {path: "a.sql", sql: "ALTER TABLE shop.t ADD COLUMNS (b int)"}}) { verdict } }`,
			"previewChange.verdict")
	}
	log("x", 10_000)
	log("y", 10_000)
	assert.Equal(t, "SAFE", verdict())
	log("z", 1)
	assert.Equal(t, "CANNOT_TELL", verdict())
	s.requireSmall("a check")
}

// diagnoseEvent reports a job that copies the table t, and returns its diagnostics.
func (s *server) diagnoseEvent(job, dialect, sql string) string {
	s.t.Helper()
	require.Empty(s.t, s.refusal(call{"/api/v1/lineage", fmt.Sprintf(`{
		"eventTime": "2026-03-01T09:00:00Z", "job": {"namespace": "n", "name": %q, "facets": {"sql": {"dialect": %q, "query": %q}}},
		"inputs": [{"namespace": "dw", "name": "t"}], "outputs": [{"namespace": "dw", "name": "copy"}]}`, job, dialect, sql)}))
	diagnostics := string(s.query(`query ($job: String!) { task(namespace: "n", name: $job) { statements { nodes { diagnostics { code } } } } }`, object{"job": job}, nil).Data)
	require.Contains(s.t, diagnostics, "diagnostics")
	return diagnostics
}

type logReceipt struct {
	Unread             int
	RejectedExecutions []struct{ Reason string }
}

// logSQL records statements as those of one connection.
func (s *server) logSQL(id, dialect string, statements ...string) logReceipt {
	s.t.Helper()
	executions := lo.Map(statements, func(sql string, _ int) object {
		return object{"at": "2026-03-01T09:00:00Z", "connection": id, "sql": sql}
	})
	var data struct{ RecordUsage logReceipt }
	s.query(`mutation ($input: RecordUsageInput!) { recordUsage(input: $input) { unread rejectedExecutions { reason } } }`,
		object{"input": object{"source": "dw", "feed": "f", "id": id, "dialect": dialect, "executions": executions}}, &data)
	return data.RecordUsage
}
