package e2e

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// One column of phone numbers, from its detection to the report on who read its copy. The reads come from the
// database's own log.
func TestDataSecurity(t *testing.T) {
	t.Parallel()
	const (
		pipeline = `CREATE TABLE staged AS SELECT id, trim(c1) AS reach FROM customers;
			CREATE TABLE latest AS SELECT id, max(reach) AS reach FROM staged GROUP BY id;
			CREATE TABLE audience AS SELECT id, reach AS contact FROM latest ORDER BY id`
		read  = "SELECT contact FROM audience"
		value = "13800130"
	)
	source := startLoggingPostgres(t)
	etl := source.connect(source.urlOf("etl", "shop"))
	source.run(etl, `CREATE USER ann PASSWORD 'ann'`,
		`CREATE TABLE customers AS SELECT n AS id, '1380013' || to_char(n, 'FM0000') AS c1 FROM generate_series(1, 200) n`, pipeline)
	annInShop := source.connect(source.urlOf("ann", "shop"))
	annReads := func() error { return lo.T2(annInShop.Exec(t.Context(), read)).B }

	record := connectTo(t, source.address.String())
	s := startServer(t, sharing("HEADWATER_POSTGRES_URL="+record.url, "HEADWATER_AUDIT_KEYS="+strings.Repeat("k", 32),
		"SOURCE_SHOP="+source.urlOf("etl", "shop"), "HEADWATER_ALLOW_ENV=SOURCE_*"))
	ann, auditor := s.addUser("ann", "roles: VIEWER"), s.addUser("olga", "roles: AUDITOR")
	sam, sue := s.addUser("sam", "roles: STEWARD"), s.addUser("sue", "roles: STEWARD")

	// The column is detected by its values, and its copy three statements away inherits the label.
	require.Equal(t, "SUCCEEDED", s.runSchedule(s.setSchedule("shop", nil), nil).State)
	s.query(`mutation ($sql: String!) {
		submitSql(input: {source: "shop", dialect: POSTGRES, database: "shop.public", task: "pipeline", sql: $sql}) { changed }
		installStarterClassifications { __typename }
		read: setConnection(input: {source: "shop", use: READ, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename }
		grant: setConnection(input: {source: "shop", use: GRANT, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename }
	}`, object{"sql": pipeline}, nil)
	require.Equal(t, "SUCCEEDED", s.runSchedule(s.setSchedule("shop", object{"kind": "sample:postgres", "include": []string{"*.customers"}}), nil).State)
	s.settle()
	audience := s.text(`{ dataset(name: "shop.public.audience") { id } }`, "dataset.id")
	assert.JSONEq(t, `{"dataset": {"columnLabels": [{"column": {"name": "contact"}, "classification": {"name": "phone"}, "origin": "INHERITED",
		"inheritedFrom": {"name": "c1", "labels": [{"origin": "DETECTED"}]},
		"path": [{"to": {"name": "reach"}}, {"to": {"name": "reach"}}, {"to": {"name": "contact"}}]}]}}`,
		string(s.query(`{ dataset(name: "shop.public.audience") { columnLabels { column { name } classification { name } origin
			inheritedFrom { name labels { origin } } path { to { name } } } } }`, nil, nil).Data))

	// Ann is refused, asks, is approved by two others, reads, and is refused again.
	require.ErrorContains(t, annReads(), "permission denied")
	s.tieAccount("ann", "ann")
	request := ann.requestAccess(audience, 5, "contact")
	assert.Equal(t, []string{"FORBIDDEN"}, ann.graphql(fmt.Sprintf(`mutation { approveAccess(input: {request: %q}) { __typename } }`, request), nil).codes())
	sam.decideAccess("approveAccess", request)
	require.ErrorContains(t, annReads(), "permission denied")
	sue.decideAccess("approveAccess", request)
	s.awaitAccess(request, "GRANTED")
	require.NoError(t, annReads())

	// Meanwhile a steward gets a masked preview, and an account reads by a right that nobody approved.
	s.setMaskingPolicy("phone", "method: PARTIAL, keepFirst: 3, keepLast: 4")
	assert.Equal(t, []string{"1", "138****0001"}, sam.previewRows(audience)[0])
	source.run(source.connect(source.urlOf("bi", "shop")), read, read)

	s.awaitAccess(request, "EXPIRED")
	require.ErrorContains(t, annReads(), "permission denied")

	auditor.mustCLI("audit", "expect", "shop", "etl", "--reason", "Runs the pipeline, and is the server's own account")
	s.ingestLogs("postgres-json", "shop", "--timezone", "Asia/Tokyo", writeLog(t, filepath.Join(t.TempDir(), "log"), source.logs(s)["postgres-json"], time.Minute))
	s.query(`mutation { collectAccessGrants(input: {source: "shop"}) { __typename } }`, nil, nil)
	s.until("the grants are listed", func() bool {
		return string(s.query(`{ accessListings { pending } }`, nil, nil).Data) == `{"accessListings":[{"pending":false}]}`
	})
	s.settle()

	// The report shows all of it.
	page := auditor.mustCLI("audit", "report")
	rows, err := csv.NewReader(strings.NewReader(auditor.mustCLI("audit", "report", "--format", "csv"))).ReadAll()
	require.NoError(t, err)
	entries := lo.GroupByMap(rows, func(row []string) (string, string) { // Without the time and the source.
		return row[0], strings.Join(lo.Compact(append([]string{row[2]}, row[4:]...)), " | ")
	})
	for topic, want := range map[string][]string{
		"SENSITIVE_DATA": {"shop.public.customers | c1 | CONFIDENTIAL | phone | 1"},
		"COPIES": {
			"shop.public.staged | reach | CONFIDENTIAL | phone | shop.public.customers.c1 | 1",
			"shop.public.latest | reach | CONFIDENTIAL | phone | shop.public.customers.c1 | 1",
			"shop.public.audience | contact | CONFIDENTIAL | phone | shop.public.customers.c1 | 1",
		},
		"REQUESTS":  {"ann | shop.public.audience | contact | CONFIDENTIAL | EXPIRED | ann | 1"},
		"APPROVALS": {"sam | shop.public.audience | approve | ann | 1", "sue | shop.public.audience | approve | ann | 1"},
		"EXPIRIES":  {"ann | shop.public.audience | contact | CONFIDENTIAL | EXPIRED | ann | 1"},
		"PREVIEWS":  {"sam | shop.public.audience | preview | 1"},
		"DOWNLOADS": {"olga | securityReportFile | 1"},
		"ALERTS":    {"bi | shop.public.audience | contact | CONFIDENTIAL | UNAPPROVED_READ | 2"},
	} {
		assert.ElementsMatch(t, want, entries[topic], topic)
	}
	assert.Subset(t, entries["READS"], []string{"ann | shop.public.audience | DIRECT | 1", "bi | shop.public.audience | DIRECT | 2"})
	assert.Regexp(t, `^\[ann \| approveAccess \| .* \| 1]$`, entries["DENIALS"])
	assert.Regexp(t, `(?m)^(bi|pg_read_all_data) \| CONFIDENTIAL \| GRANT`, strings.Join(entries["UNAPPROVED_GRANTS"], "\n"))
	assert.Contains(t, page, "shop.public.customers.c1")
	log := auditor.mustCLI("audit", "log", "--limit", "1000", "--format", "json")
	for _, action := range []string{"scheduledPass", "endScheduledPass", "requestAccess", "grant", "expire", "raiseAlert"} {
		assert.Contains(t, log, `"action":"`+action+`"`)
	}
	assert.NotContains(t, page+log, value)

	// Somebody with the database's password makes the unapproved reads Ann's, and is found.
	assert.Contains(t, auditor.mustCLI("audit", "verify"), "The log is intact")
	var changed int
	require.NoError(t, record.conn.QueryRow(t.Context(), `SELECT sequence FROM audit_records WHERE actor = 'bi'`).Scan(&changed))
	const forgery = `UPDATE audit_records SET actor = 'ann' WHERE actor = 'bi'`
	require.ErrorContains(t, lo.T2(record.conn.Exec(t.Context(), forgery)).B, "append-only")
	record.tamper(forgery)
	found := auditor.cli("audit", "verify")
	assert.Equal(t, 1, found.status)
	assert.Contains(t, found.stdout, fmt.Sprintf("Record %d: changed, moved or forged\nThe log is not intact: 1 fault", changed))
}
