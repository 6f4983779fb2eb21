package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const warehouseStandards = `layers:
  - name: ods
    datasets: {database: ods}
  - name: dwd
    datasets: {database: dwd}
    reads: [ods]
  - name: ads
    datasets: {database: ads}
    table_names: ads_[a-z_]+
    column_names: '[a-z_]+'
    reads: [dwd]
    requires: [owner, description]
    warnings: [column_name]
fields:
  - name: customer_id
    type: bigint
    term: Customer
`

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestStandardsFromAFileToTheOwnerAndThePullRequest(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	s.importTree()
	s.submitSQL("tables", `CREATE TABLE ods.orders (customer_id BIGINT); CREATE TABLE dwd.orders AS SELECT customer_id FROM ods.orders`)
	assert.Contains(t, s.cli("standards", "check").stderr, "there are no standards")

	terms, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("术语\t定义\t负责人\r\nCustomer\t=has an account\tsales\r\n")
	require.NoError(t, err)
	assert.Contains(t, s.mustCLI("glossary", "import", writeFile(t, "terms.txt", terms)), "1 added")
	exported := s.mustCLI("glossary", "export")
	assert.Contains(t, exported, "Customer,'=has an account,,,sales\n")
	assert.Contains(t, s.mustCLI("glossary", "import", writeFile(t, "terms.csv", exported)), "0 added, 0 changed, 1 unchanged")
	s.mustCLI("glossary", "link", "customer", "ods.orders", "customer_id")
	assert.Contains(t, s.mustCLI("glossary", "list", "account"), "Customer")

	wrong := s.cli("standards", "apply", writeFile(t, "wrong.yaml", strings.Replace(warehouseStandards, "[dwd]", "[dws]", 1)))
	assert.Equal(t, 1, wrong.status)
	assert.Contains(t, wrong.stderr, `line 11: there is no layer named "dws"`)
	file := writeFile(t, "standards.yaml", warehouseStandards)
	assert.Contains(t, s.mustCLI("standards", "apply", file, "--dry-run"), "4 changes")
	assert.Contains(t, s.mustCLI("standards", "apply", file), "4 changes")
	assert.Equal(t, "0 changes.\n", s.mustCLI("standards", "apply", writeFile(t, "again.yaml", s.mustCLI("standards", "export"))))
	assert.Contains(t, s.mustCLI("standards", "check"), "0 errors and 0 warnings")

	const board = "-- For the wall.\nCREATE TABLE ads.ads_board COMMENT 'Buyers' AS\nSELECT customer_id, 1 AS Seen FROM ods.orders"
	s.checkBeforeItExists(writeFile(t, "board.sql", board))

	// Nobody asks for a check: the server finds them by itself.
	s.submitSQL("board", board)
	s.mustCLI("owners", "assign", "platform", "ads.ads_board")
	s.until("the server has checked", func() bool {
		return string(s.query(`{ standardsCheck { stale } violations { totalCount } }`, nil, nil).Data) == `{"standardsCheck":{"stale":false},"violations":{"totalCount":2}}`
	})
	ana := s.addUser("ana", fmt.Sprintf("roles: VIEWER, owners: %q", s.text(`{ owner(name: "ana") { id } }`, "owner.id")))
	mine := ana.cli("standards", "check", "--mine", "--ids")
	assert.Equal(t, 1, mine.status)
	assert.Regexp(t, `ads.ads_board +error +\S+ +platform +reads ods.orders of the layer ods, but the layer ads may read only dwd \(in board\)`, mine.stdout)
	assert.Equal(t, 1, s.cli("standards", "check", "--owner", "data").status)
	assert.Equal(t, 0, s.cli("standards", "check", "--owner", "sales").status)

	id := regexp.MustCompile(`(violation_\w+) +ads.ads_board +error`).FindStringSubmatch(mine.stdout)[1]
	waive := []string{"standards", "waive", id, "--reason", "Until dwd is loaded hourly", "--until", "2999-01-01"}
	assert.Equal(t, 1, ana.cli(waive...).status)
	s.mustCLI(waive...)
	assert.Contains(t, s.mustCLI("standards", "check"), "0 errors and 1 warning")
	assert.Equal(t, 1, s.cli("standards", "check", "--fail-on", "warning").status)
	assert.Contains(t, s.mustCLI("standards", "check", "--waived"), "until 2999-01-01: Until dwd is loaded hourly")
	s.mustCLI("standards", "reopen", id)
	assert.Equal(t, 1, s.cli("standards", "check", "ads.ads_board").status)

	s.submitSQL("board", "CREATE TABLE ads.ads_board COMMENT 'Buyers' AS SELECT customer_id, 1 AS seen FROM dwd.orders")
	assert.Contains(t, s.mustCLI("standards", "check", "--format", "json"), `"violations":[]`)
}

// checkBeforeItExists holds a script that breaks nothing to the standards, in each format.
func (s *server) checkBeforeItExists(path string) {
	t := s.t
	check := func(flags ...string) outcome {
		return s.cli(append([]string{"check", "--source", "dw", "--dialect", "mysql", path}, flags...)...)
	}
	const read = "ads.ads_board: reads ods.orders of the layer ods, but the layer ads may read only dwd"
	text := check()
	assert.Equal(t, 1, text.status)
	assert.Contains(t, text.stdout, path+":2: error: "+read)
	assert.Contains(t, text.stdout, "1 safe; standards: 1 error, 2 warnings.")
	assert.Equal(t, 0, check("--fail-on", "never").status)
	assert.Regexp(t, "(?s)^## Headwater: safe, and against the standards.*### Standards.*board.sql:2` \\*\\*error\\*\\*", check("--format", "markdown").stdout)
	assert.Contains(t, check("--format", "json").stdout, `"kind":"FORBIDDEN_READ"`)

	type result struct {
		RuleID, Level string
		Message       struct{ Text string }
	}
	var log struct{ Runs []struct{ Results []result } }
	require.NoError(t, json.Unmarshal([]byte(check("--format", "sarif").stdout), &log))
	assert.Contains(t, log.Runs[0].Results, result{"standard-violation", "error", struct{ Text string }{read}})

	swap := s.cli("check", "--source", "dw", "--dialect", "mysql", writeFile(t, "swap.sql",
		"CREATE TABLE ads.build COMMENT 'Buyers' AS SELECT customer_id FROM ods.orders;\nRENAME TABLE ads.build TO ads.ads_board"))
	assert.Contains(t, swap.stdout, "swap.sql:1: error: "+read, "a table that is built under another name and swapped in")
	assert.NotContains(t, swap.stdout, "has no description")

	s.query(fmt.Sprintf(`mutation { setOwnershipRule(input: {name: "boards", pattern: "ads_b*", owner: %q, role: BUSINESS}) { __typename } }`,
		s.text(`{ owner(name: "platform") { id } }`, "owner.id")), nil, nil)
	assert.NotContains(t, check().stdout, "has no owner", "the rule would give it one")
}
