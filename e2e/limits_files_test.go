//go:build limits

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Past a limit, a statement of a log is left out, and the others count.
func TestALogHoldsItsLimitsOnBothSides(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	line := func(process int, level, text string) string {
		return fmt.Sprintf("2026-03-01 09:00:00.000 UTC [%d] bi@shop %s:  %s\n", process, level, strings.ReplaceAll(text, "\n", "\n\t"))
	}
	ingest := func(feed, log string) logSummary {
		path := writeLog(t, filepath.Join(t.TempDir(), "postgresql.log"), []byte(log+line(3, "LOG", "statement: SELECT 1")), time.Hour)
		return s.ingestLogs("postgres", "shop", "--feed", feed, path)
	}
	// literal returns a statement that takes n bytes in JSON, where each char takes width.
	literal := func(char string, width int) func(int) string {
		return func(n int) string {
			n -= len("SELECT ''")
			return "SELECT '" + strings.Repeat(char, n/width) + letters(n%width) + "'"
		}
	}
	for i, l := range []struct {
		most int
		sql  func(n int) string
	}{
		{8 * mebibyte, literal("<", 1)},
		{8 * mebibyte, literal(`"`, 2)},
		{8 * mebibyte, literal("\x01\u2028", 12)},
		{mebibyte, func(n int) string { return "SELECT " + letters(n-len("SELECT ")) }},
	} {
		for past := range 2 {
			summary := ingest(fmt.Sprint(i, past), line(1, "LOG", "statement: "+l.sql(l.most+past)))
			assert.Equal(t, []int{2 - past, past}, []int{summary.Executions, summary.Unreadable}, "%d bytes of %.12q", l.most+past, l.sql(l.most))
		}
	}
	for past := range 2 {
		others := strings.Repeat(line(2, "LOG", "checkpoint starting: time"), 10_000-1+past)
		summary := ingest(fmt.Sprint("late", past), line(1, "LOG", "statement: SELECT 1/0")+others+line(1, "ERROR", "division by zero")+line(1, "STATEMENT", "SELECT 1/0"))
		assert.Equal(t, 1-past, summary.Failed, "an error %d records later", 10_000+past)
	}
	s.requireSmall("logs")
}

func TestADatasetThatIsTooLargeToCollectFailsAlone(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	collect := func(columns string) outcome {
		text := `{"name": "a.wide", "platform": "hive", "columns": [` + columns + `]}` + "\n" + `{"name": "a.other", "platform": "hive"}`
		return s.cli("collect", "file", "--source", "dw", "--format", "json", "--url", writeLog(t, filepath.Join(t.TempDir(), "a.jsonl"), []byte(text), 0))
	}
	counts := func(result outcome) []int {
		var summary struct{ Added, Unchanged, Failed int }
		require.NoError(t, json.Unmarshal([]byte(result.stdout), &summary), result.stderr)
		return []int{summary.Added + summary.Unchanged, summary.Failed}
	}
	described := func(last int) string {
		return joined(`{"name": "c#", "description": "`+letters(1_000_000)+`"},`, "", 15) + `{"name": "last", "description": "` + letters(last) + `"}`
	}
	// The refusal tells how much the rest takes.
	refused := collect(described(1_000_000))
	found := regexp.MustCompile(`it takes (\d+) bytes`).FindStringSubmatch(refused.stdout)
	require.NotNil(t, found, refused.stderr)
	most := 1_000_000 - (lo.Must(strconv.Atoi(found[1])) - 15*mebibyte)
	require.InDelta(t, 15*mebibyte, len(described(most)), 1000)
	assert.Equal(t, []int{1, 1}, counts(collect(described(most+1))))
	assert.Equal(t, []int{1, 1}, counts(collect(joined(`{"name": "c#"}`, ",", 250_001))), "more objects than a request may have")
	assert.Equal(t, []int{2, 0}, counts(collect(described(most))))
	s.requireSmall("a dataset of 15 MB")
}
