package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/querylog"
)

var logStatements = flag.Int("statements", 1_000_000, "how many statements the larger query log has")

const loggedTables = 200

// loggedShapes take a table's number, a day, and two literals. Each is used on every table.
var loggedShapes = []string{
	"SELECT id, total FROM t%[1]d WHERE day = '%[2]s' AND email = 'user%[3]d@example.com' LIMIT %[4]d",
	"SELECT t.day, sum(t.total)\n\tFROM t%[1]d t JOIN t0 u USING (id)\n\tWHERE t.day >= '%[2]s' AND u.id IN (%[3]d, %[4]d) GROUP BY 1",
	"UPDATE t%[1]d SET total = total + %[4]d WHERE id = %[3]d AND day = '%[2]s'",
	"INSERT INTO t%[1]d VALUES (%[3]d, %[4]d, NULL, '%[2]s')",
	"INSERT INTO t%[1]d SELECT * FROM t0 WHERE day = '%[2]s' AND id BETWEEN %[4]d AND %[3]d",
}

// measureHistory sends a PostgreSQL log through at two sizes, each to a new server.
func measureHistory(ctx context.Context, dir string) error {
	for _, size := range []int{*logStatements / 10, *logStatements} {
		fmt.Printf("\nA query log of %d statements, in up to %d shapes\n", size, loggedTables*len(loggedShapes))
		if err := measureLog(ctx, dir, size); err != nil {
			return err
		}
	}
	return nil
}

func measureLog(ctx context.Context, dir string, size int) error {
	path := filepath.Join(dir, "postgresql.log")
	if err := writeQueryLog(path, size); err != nil {
		return err
	}
	s, err := startServer(ctx, dir)
	if err != nil {
		return err
	}
	err = s.ingestLog(ctx, path, size)
	if s.stop(ctx); err == nil {
		printRow("peak memory of the server", "%d MB", peakMegabytes(s.process.ProcessState))
	}
	return err
}

func (s *server) ingestLog(ctx context.Context, path string, size int) error {
	var ddl strings.Builder
	for i := range loggedTables {
		fmt.Fprintf(&ddl, "CREATE TABLE t%d (id int, total int, email text, day date) PARTITION BY RANGE (day);\n", i)
	}
	api, err := client.New(s.url, client.Options{Token: s.token})
	if err != nil {
		return err
	}
	script := client.SubmitSQLInput{Source: "shop", Dialect: client.SQLDialectPostgres, Database: "shop.public", Task: "ddl", SQL: ddl.String()}
	if _, err := api.SubmitSQL(ctx, script); err != nil {
		return err
	}

	cmd := exec.CommandContext(ctx, *binary, "ingest", "logs", "postgres", "--source", "shop", "--format", "json", path)
	cmd.Env, cmd.Stderr = append(os.Environ(), "HEADWATER_URL="+s.url, "HEADWATER_TOKEN="+s.token), os.Stderr
	started := time.Now()
	output, err := cmd.Output()
	took := time.Since(started)
	if err != nil {
		return fmt.Errorf("headwater ingest logs: %w", err)
	}
	var summary querylog.Summary
	if err := json.Unmarshal(output, &summary); err != nil {
		return err
	}
	if summary.Executions != int64(size) {
		return fmt.Errorf("%d of %d statements were recorded", summary.Executions, size)
	}
	printRow("time", "%.1f s, %.0f statements a second", took.Seconds(), float64(size)/took.Seconds())
	printRow("statements resolved", "%d", summary.Resolved)
	printRow("peak memory of the command", "%d MB", peakMegabytes(cmd.ProcessState))
	return nil
}

// writeQueryLog spreads its statements over a week, 100 connections and 10 users.
func writeQueryLog(path string, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const week = 7 * 24 * time.Hour
	out, random, start := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2)), time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	for i := range size {
		at, connection := start.Add(week/time.Duration(size)*time.Duration(i)), random.IntN(100)
		fmt.Fprintf(out, "%s UTC [%d] user%d@shop LOG:  statement: ", at.Format("2006-01-02 15:04:05.000"), 1000+connection, connection%10)
		fmt.Fprintf(out, loggedShapes[random.IntN(len(loggedShapes))]+"\n",
			random.IntN(loggedTables), at.AddDate(0, 0, -random.IntN(90)).Format(time.DateOnly), i, random.IntN(1000))
	}
	if err := out.Flush(); err != nil {
		return err
	}
	// The end of a file that has only just changed is left for the next run.
	return os.Chtimes(path, start, start.Add(week))
}

func peakMegabytes(exited *os.ProcessState) int64 {
	peak := exited.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak >> 20
	}
	return peak >> 10
}
