package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/examples"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// tamper runs SQL in the record as its superuser can, past the triggers that guard the audit log.
func (d shopDatabase) tamper(sql string) {
	d.t.Helper()
	d.execute("SET LOCAL session_replication_role = replica;" + sql)
}

func TestAnAuditorsCommands(t *testing.T) {
	t.Parallel()
	record := connectTo(t, testenv.PostgresURL(t))
	s := startServer(t, sharing("HEADWATER_POSTGRES_URL="+record.url, "HEADWATER_AUDIT_KEYS="+strings.Repeat("k", 32)))
	c, err := client.New(s.url, client.Options{Token: s.token})
	require.NoError(t, err)
	require.NoError(t, examples.Load(t.Context(), c, time.Now()))
	s.settle()
	auditor, folder := s.addUser("auditor", "roles: AUDITOR"), t.TempDir()

	alerts := auditor.cli("audit", "alerts")
	assert.Equal(t, 1, alerts.status)
	assert.Regexp(t, `unapproved_read +support_desk +shop.customers +email +confidential`, alerts.stdout)
	assert.Regexp(t, `unusual_volume +support_desk +shop.customers +email +confidential +700 \(usually \d\d\)`, alerts.stdout)
	assert.NotContains(t, alerts.stdout, "etl")
	open, err := c.Alerts(false).Collect(t.Context())
	require.NoError(t, err)
	for _, alert := range open {
		auditor.mustCLI("audit", "acknowledge", alert.ID, "--note", "Asked them")
	}
	assert.Equal(t, "No alert is open.\n", auditor.mustCLI("audit", "alerts"))
	assert.Contains(t, auditor.mustCLI("audit", "alerts", "--all"), "seen by auditor")

	expect := []string{"audit", "expect", "warehouse", "support_desk", "--dataset", "shop.customers"}
	auditor.mustCLI(append(expect, "--reason", "Answers customers")...)
	auditor.mustCLI(append(expect, "--remove")...)
	assert.Contains(t, auditor.cli(append(expect, "--remove")...).stderr, `"support_desk" was not expected there`)

	assert.Regexp(t, `^NUMBER.*\n\d+ .* denial +admin +updateUser +denied .*\n$`, auditor.mustCLI("audit", "log", "--kind", "Denial"))
	reads := auditor.cli("audit", "log", "--actor", "support_desk", "--dataset", "shop.customers", "--limit", "2", "email")
	assert.Equal(t, 2, strings.Count(reads.stdout, "support_desk"))
	assert.Contains(t, reads.stderr, "There are more")
	assert.Equal(t, "No record matches.\n", auditor.mustCLI("audit", "log", "--to", "2001-01-01"))
	assert.Equal(t, 2, auditor.cli("audit", "log", "--kind", "nope").status)

	table := filepath.Join(folder, "report.CSV")
	auditor.mustCLI("audit", "report", "-o", table)
	saved, err := os.ReadFile(table)
	require.NoError(t, err)
	assert.Contains(t, string(saved), "\nCOPIES,,,warehouse,dim.customer,email,CONFIDENTIAL,email,shop.customers.email,1\n")
	assert.Contains(t, auditor.mustCLI("audit", "report"), "Need to know")

	// Somebody puts back the log as it was, ends and all. Only the head that was kept since gives that away.
	heads := filepath.Join(folder, "heads")
	assert.Regexp(t, `^The log is intact: \d+ records, from number 1.\nHead: \d+:\w{64}\n$`, auditor.mustCLI("audit", "verify", "--head-file", heads))
	record.execute(`CREATE TABLE earlier AS SELECT * FROM audit_chains`)
	s.addUser("mallory", "roles: ADMIN")
	auditor.mustCLI("audit", "verify", "--head-file", heads)
	record.tamper(`DELETE FROM audit_records WHERE sequence > (SELECT head_sequence FROM earlier);
		DELETE FROM audit_chains; INSERT INTO audit_chains SELECT * FROM earlier`)
	assert.Contains(t, auditor.mustCLI("audit", "verify"), "intact")
	found := auditor.cli("audit", "verify", "--head-file", heads)
	assert.Equal(t, 1, found.status)
	assert.Regexp(t, `^Records \d+ to \d+: missing\nThe log is not intact: 1 fault among`, found.stdout)

	// The server chains what nobody asks for, and keeps the count of repeated denials when it stops.
	for range 3 {
		s.as("wrong").cli("whoami")
	}
	count := func(sql string) (n int) {
		require.NoError(t, record.conn.QueryRow(t.Context(), sql).Scan(&n))
		return n
	}
	s.until("the inbox is empty", func() bool { return count(`SELECT count(*) FROM audit_inbox`) == 0 })
	s.stop()
	assert.Equal(t, 3, count(`SELECT coalesce((SELECT sum(count) FROM audit_records WHERE actor = '' AND kind = 'DENIAL'), 0)
		+ coalesce((SELECT sum((event ->> 'count')::int) FROM audit_inbox), 0)`))
}
