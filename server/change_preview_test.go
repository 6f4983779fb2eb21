package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const previewMigration = `query ($sql: String!) { previewChange(input: {source: "s", dialect: MYSQL, files: [{path: "m", sql: $sql}]}) {
	changes { findingCount findings { path { name } } }
} }`

func (a api) submitScript(task, sql string) {
	a.must(`mutation ($task: String!, $sql: String!) { submitSql(input: {source: "s", dialect: MYSQL, task: $task, sql: $sql}) { changed } }`,
		object{"task": task, "sql": sql})
	a.settle()
}

func TestAChangeIsFollowedThroughALongChain(t *testing.T) {
	const length = 1000
	a := newAPI(t)
	a.submitScript("start", "CREATE TABLE t0 (a int, b int)")
	a.submitScript("chain", strings.Join(lo.Times(length, func(i int) string { return fmt.Sprintf("CREATE TABLE t%d AS SELECT * FROM t%d", i+1, i) }), ";"))
	a.submitScript("end", fmt.Sprintf("SELECT b FROM t%d", length))

	answer := string(a.must(previewMigration, object{"sql": "ALTER TABLE t0 DROP b"}).Data)
	assert.Contains(t, answer, `"findingCount":1,`)
	assert.Equal(t, length+1, strings.Count(answer, `"name"`))
}

func TestAPreviewRefusesTooMuch(t *testing.T) {
	a := newAPI(t)
	a.submitScript("wide", "CREATE TABLE wide ("+strings.Join(lo.Times(1000, func(i int) string { return fmt.Sprintf("c%d int", i) }), ",")+")")
	for cause, sql := range map[string]string{
		"10000 statements": strings.Repeat("SELECT 1;", 10_001), "columns and column edges": strings.Repeat("SELECT * FROM wide;", 1000),
	} {
		requireError(t, a.try(previewMigration, object{"sql": sql}), http.StatusOK, catalog.CodeLimitExceeded, cause)
	}
}
