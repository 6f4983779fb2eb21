//go:build engines

package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

// hdfsCluster is Hadoop's mini cluster, as one test sees it.
type hdfsCluster struct {
	t     *testing.T
	shell *testenv.JavaShell
}

func (c hdfsCluster) run(words ...string) {
	c.t.Helper()
	c.shell.Run(c.t, strings.Join(words, "\t"))
}

// write adds to a file, and leaves it open.
func (c hdfsCluster) write(path string, text []byte) {
	c.t.Helper()
	c.run("write", path, base64.StdEncoding.EncodeToString(text))
}

// finish adds to a file, and closes it as of a minute ago.
func (c hdfsCluster) finish(path string, text []byte) {
	c.t.Helper()
	c.write(path, text)
	c.run("close", path)
	c.run("age", path, "60")
}

func (c hdfsCluster) url(path string) string {
	c.t.Helper()
	return "webhdfs://reader@" + c.shell.Ask(c.t, "address") + path
}

// selects returns lines of PostgreSQL's log, for a log that its user's name tells from others.
func selects(user string, from, before int) (text []byte) {
	for i := from; i < before; i++ {
		at := loggedDay.Add(time.Duration(i) * time.Second).Format("2006-01-02 15:04:05.000 MST")
		text = fmt.Appendf(text, "%s [42] %s@shop LOG:  statement: SELECT id FROM orders WHERE id = %d\n", at, user, i)
	}
	return text
}

func TestEngineWebHDFS(t *testing.T) {
	shell := testenv.StartHDFS(t)
	s := startServer(t, external, "--allow-host", shell.Ask(t, "address"))
	step := func(name string, test func(*testing.T, hdfsCluster, *server)) {
		t.Run(name, func(t *testing.T) {
			own := *s
			own.t = t
			test(t, hdfsCluster{t, shell}, &own)
		})
	}

	step("resumes, and knows a rotated file", func(t *testing.T, hdfs hdfsCluster, s *server) {
		ingest := func() int { return s.ingestLogs("postgres", "rotated", hdfs.url("/rotated")).Executions }
		hdfs.finish("/rotated/deep/server.log", selects("bi", 0, 100))
		hdfs.finish("/rotated/.hidden.log", selects("hidden", 0, 1))
		assert.Equal(t, 100, ingest())
		assert.Zero(t, ingest())
		hdfs.finish("/rotated/deep/server.log", selects("bi", 100, 150))
		assert.Equal(t, 50, ingest())

		hdfs.run("move", "/rotated/deep/server.log", "/rotated/deep/server.log.1")
		hdfs.finish("/rotated/old.gz", readFile(t, writeLog(t, filepath.Join(t.TempDir(), "old.gz"), selects("bi", 0, 170), 0)))
		assert.Equal(t, 20, ingest())
		assert.Equal(t, "bi 170/0, unbounded 170", s.usedBy("rotated", "shop.public.orders", loggedDay))
		assert.Equal(t, 150, s.ingestLogs("postgres", "single", hdfs.url("/rotated/deep/server.log.1")).Executions)
	})

	// The name node knows neither the length of its last block, nor when it last grew.
	step("reads a file that is being written", func(t *testing.T, hdfs hdfsCluster, s *server) {
		text, total := selects("etl", 0, 200), 0
		ingest := func() logSummary {
			summary := s.ingestLogs("postgres", "growing", hdfs.url("/growing"))
			require.Zero(t, summary.Unreadable)
			total += summary.Executions
			return summary
		}
		written := 0
		for _, size := range []int{1000, 2000, 5000, 6000, 13000} {
			hdfs.write("/growing/server.log", text[written:size])
			hdfs.run("age", "/growing/server.log", "7200")
			written = size
			assert.Equal(t, 1, ingest().Unfinished, size)
			assert.InDelta(t, strings.Count(string(text[:size]), "\n"), total, 2, size)
		}
		hdfs.finish("/growing/server.log", text[written:])
		ingest()
		assert.Equal(t, 200, total)
	})

	step("reads any name", func(t *testing.T, hdfs hdfsCluster, s *server) {
		names := []string{"a b", "a+b", "a%2Db", "100%", "a;b", "a&b=c", "a?b#c", "журнал"}
		for i, name := range names {
			hdfs.finish("/names/"+name+"/"+name, selects(fmt.Sprint("user", i), 0, 1))
		}
		assert.Equal(t, logSummary{Files: len(names), Executions: len(names), Resolved: 1}, s.ingestLogs("postgres", "names", hdfs.url("/names")))
	})

	step("names what it cannot read", func(t *testing.T, hdfs hdfsCluster, s *server) {
		for _, name := range []string{"open", "secret", "closed/inside"} {
			hdfs.finish("/rights/"+name, selects(filepath.Base(name), 0, 3))
		}
		hdfs.run("chmod", "/rights/secret", "600")
		hdfs.run("chmod", "/rights/closed", "700")
		for path, causes := range map[string][]string{
			"/missing":       {"/missing", "does not exist"},
			"/rights/closed": {"Permission denied: user=reader"},
			"/rights":        {"/rights/secret: ", "/rights/closed: ", "Permission denied: user=reader"},
		} {
			result := s.cli("ingest", "logs", "postgres", "--source", "rights", hdfs.url(path))
			assert.Equal(t, 1, result.status, path)
			for _, cause := range causes {
				assert.Contains(t, result.stdout+result.stderr, cause)
			}
		}
		elsewhere := s.cli("ingest", "logs", "postgres", "--source", "rights", strings.Replace(s.url, "http", "webhdfs", 1)+"/rights")
		assert.Contains(t, elsewhere.stderr, "not as WebHDFS does")
		assert.Equal(t, "open 3/0, unbounded 3", s.usedBy("rights", "shop.public.orders", loggedDay))

		hdfs.run("chmod", "/rights/secret", "644")
		hdfs.run("chmod", "/rights/closed", "755")
		assert.Equal(t, 6, s.ingestLogs("postgres", "rights", hdfs.url("/rights")).Executions)
	})

	step("reads job history", func(t *testing.T, hdfs hdfsCluster, s *server) {
		const recorded = "testdata/history/mapreduce"
		files, err := os.ReadDir(recorded)
		require.NoError(t, err)
		for _, file := range files {
			hdfs.finish("/history/intermediate/"+file.Name(), readFile(t, filepath.Join(recorded, file.Name())))
		}
		assert.Equal(t, logSummary{Files: 1, Executions: 1, Resolved: 1}, s.ingestLogs("mapreduce", "lake", hdfs.url("/history")))
		hdfs.run("move", "/history/intermediate", "/history/done")
		assert.Equal(t, logSummary{}, s.ingestLogs("mapreduce", "lake", hdfs.url("/history")))
		assert.Equal(t, "root 0/1, unbounded 0, from /warehouse/orders", s.usedBy("hdfs://localhost:8020", "/warehouse/daily", loggedDay))
	})

	step("runs on a schedule", func(t *testing.T, hdfs hdfsCluster, s *server) {
		id := s.setSchedule("spark", object{"kind": "logs:spark", "address": object{"via": "URL", "value": hdfs.url("/spark-logs")}})
		missing := s.runSchedule(id, nil)
		assert.Equal(t, "FAILED", missing.State)
		assert.Contains(t, missing.Error, "does not exist")

		hdfs.finish("/spark-logs/application_1", readFile(t, "testdata/history/spark.jsonl"))
		run := s.runSchedule(id, nil)
		assert.Equal(t, "SUCCEEDED", run.State, run.Error)
		assert.Equal(t, 7, run.Summary.Statements)
		assert.Zero(t, s.runSchedule(id, nil).Summary.Statements)
		assert.Zero(t, s.ingestLogs("spark", "spark", hdfs.url("/spark-logs")).Executions)
	})
}
