package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The logs in testdata/history were written by the real programs, and then trimmed and moved to this day.
var loggedDay = time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC)

func TestHistoryOfEngines(t *testing.T) {
	t.Parallel()
	s := startHistoryServer(t)

	t.Run("spark", func(t *testing.T) {
		s.declare("spark", "SPARK", "dw", "CREATE TABLE orders (id bigint, total double, email string, dt string) USING parquet PARTITIONED BY (dt)")
		text := readFile(t, "testdata/history/spark.jsonl")
		assert.Equal(t, logSummary{Executions: 7, Failed: 1}, s.ingestGrowing("spark", "spark", text))
		assert.Equal(t, "etl 4/1, .id 4, .total 2, .email 1, .dt 4, unbounded 1", s.usedBy("spark", "dw.orders", loggedDay))
		assert.Equal(t, "etl 1/1, .dt 1, .total 1, unbounded 1, from dw.orders, from dw.refunds", s.usedBy("spark", "dw.daily", loggedDay))
		assert.Equal(t, "etl 1/1, unbounded 1, from dw.daily", s.usedBy("file", "/data/export", loggedDay))
		ages, covered := s.watched("spark", "dw.orders", loggedDay)
		assert.Equal(t, []int{428, 12, 3}, ages)
		assert.False(t, covered)

		encoder, err := zstd.NewWriter(nil)
		require.NoError(t, err)
		compressed := writeLog(t, filepath.Join(t.TempDir(), "events_1_app.zstd"), encoder.EncodeAll(text, nil), time.Minute)
		assert.Zero(t, s.ingestLogs("spark", "spark", compressed).Executions)
		assert.Equal(t, 7, s.ingestLogs("spark", "elsewhere", compressed).Executions)
	})

	t.Run("hiveserver2", func(t *testing.T) {
		s.declare("hive", "HIVE", "dw", "CREATE TABLE orders (id bigint, total double) PARTITIONED BY (dt string); CREATE TABLE daily (id bigint)")
		assert.Equal(t, 2, s.ingestGrowing("hiveserver2", "hive", readFile(t, "testdata/history/hiveserver2.txt"), "--timezone", "UTC").Failed)
		assert.Equal(t, "root 2/0, .id 1, .total 1, .dt 2, unbounded 0", s.usedBy("hive", "dw.orders", loggedDay))
		assert.Equal(t, "root 1/1, .id 1, unbounded 1, from dw.orders", s.usedBy("hive", "dw.daily", loggedDay))
		assert.Empty(t, s.usedBy("hive", "dw.missing", loggedDay))
		ages, covered := s.watched("hive", "dw.orders", loggedDay)
		assert.Equal(t, []int{31, 3}, ages)
		assert.True(t, covered)
	})

	t.Run("mapreduce", func(t *testing.T) {
		assert.Equal(t, logSummary{Files: 1, Executions: 1, Resolved: 1}, s.ingestLogs("mapreduce", "lake", "testdata/history/mapreduce"))
		moved := t.TempDir()
		require.NoError(t, os.CopyFS(moved, os.DirFS("testdata/history/mapreduce")))
		assert.Equal(t, logSummary{}, s.ingestLogs("mapreduce", "lake", moved))
		assert.Equal(t, "root 0/1, unbounded 0, from /warehouse/orders", s.usedBy("hdfs://localhost:8020", "/warehouse/daily", loggedDay))
		ages, _ := s.watched("hdfs://localhost:8020", "/warehouse/orders", loggedDay)
		assert.Equal(t, []int{3}, ages)
	})
	s.requireNoSecret()
}
