package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/internal/querylog"
	"github.com/headwater-catalog/headwater/internal/querylog/formats"
	"github.com/headwater-catalog/headwater/internal/querylog/pglog"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newIngestLogsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "logs KIND --source S [flags] FILE|DIR|URL...",
		Short: "Record usage and lineage from query logs",
		Long: `Record who reads and writes what, and the lineage of writes, from query history.

KIND is one of:
  postgres, postgres-csv, postgres-json   PostgreSQL's stderr log, csvlog and jsonlog
  pg_stat_statements                      its counters, from a postgres:// address
  mysql-general, mysql-slow               the logs of MySQL and MariaDB
  hiveserver2                             HiveServer2's log
  spark                                   Spark's event logs
  mapreduce                               the folders of Hadoop's job history server

Each run goes on where the last one stopped, so run it as often as you like. A file is known
by its content: rotating or gzipping it loses nothing and counts nothing twice. The server
stores no literals. What cannot be read is named and does not stop the rest, but makes the
exit status 1.`,
		Example: `  headwater ingest logs postgres --source shop /var/log/postgresql
  headwater ingest logs postgres --source shop --prefix '%m [%c] %u %d ' postgresql.log*
  headwater ingest logs pg_stat_statements --source shop postgres://monitor@db/postgres
  headwater ingest logs mysql-slow --source crm --complete /var/log/mysql/slow.log*
  headwater ingest logs spark --source lake webhdfs://spark@namenode:9870/spark-logs`,
		Args:      cobra.MinimumNArgs(2),
		ValidArgs: formats.Names(),
	}
	var settings formats.Settings
	flags := cmd.Flags()
	flags.StringVar(&settings.Source, "source", "", "the source that holds the tables")
	flags.StringVar(&settings.Feed, "feed", "", "tells apart the servers of one source, such as its replicas (default KIND)")
	flags.StringVar(&settings.Database, "database", "", "the database of connections for which the log names none")
	flags.StringSliceVar(&settings.SearchPath, "search-path", nil, "PostgreSQL's search_path, if it is not just public")
	flags.StringVar(&settings.Prefix, "prefix", pglog.DefaultPrefix, "PostgreSQL's log_line_prefix")
	flags.DurationVar(&settings.MaxGap, "max-gap", formats.DefaultMaxGap, "the longest silence between two files, or around a restart, that counts as covered")
	zone := flags.String("timezone", "Local", "the zone of the log's times, such as Europe/Berlin")
	complete := flags.Bool("complete", false, "whether the log holds every read, so that its periods count as covered (default: if it shows that)")
	output := addFormatFlag(cmd, "text", "json")

	runRemote(cmd, func(ctx context.Context, r *remote, args []string) (err error) {
		if strings.TrimSpace(settings.Source) == "" {
			return usageErrorf("say whose tables the log is about, with --source")
		}
		if settings.Zone, err = time.LoadLocation(*zone); err != nil {
			return usageErrorf("--timezone is %q; give a name such as UTC or Europe/Berlin", *zone)
		}
		if settings.MaxGap <= 0 {
			return usageErrorf("--max-gap must be above 0")
		}
		if flags.Changed("complete") {
			settings.Complete = complete
		}
		bar := newProgress(r.stderr, "Executions", false)
		settings.Format, settings.Locations = args[0], args[1:]
		settings.OnProgress = func(s querylog.Summary) { bar.set(int(s.Executions), 0) }
		settings.OnProblem = func(p querylog.Problem) {
			bar.clear()
			r.warn("%s: error: %s", p.Place, p.Reason)
		}
		job, err := formats.New(settings)
		if err != nil {
			return usageError{err}
		}
		summary, err := job.Run(ctx, remoteHistory{r.Client})
		if bar.clear(); err != nil {
			if summary.Executions > 0 {
				r.warn("stopped after %s; the next run goes on from there", render.Count(int(summary.Executions), "execution"))
			}
			return err
		}
		r.noteHistory(summary, settings.Complete != nil)
		return problemsIf(summary.Unreadable > 0, r.result(output, summary, func() string {
			return fmt.Sprintf("%s recorded, %s resolved; %d failed in the log, %d unreadable\n",
				render.Count(int(summary.Executions), "execution"), render.Count(summary.Resolved, "statement"), summary.Failed, summary.Unreadable)
		}))
	})
	return cmd
}

func (r *remote) noteHistory(summary querylog.Summary, completeGiven bool) {
	if summary.Unfinished > 0 {
		r.warn("note: the end of %s is still being written, and is left for the next run", render.Count(summary.Unfinished, "file"))
	}
	if summary.Executions > 0 && !summary.Covered && !completeGiven {
		r.warn("note: nothing shows that this history holds every read, so its period does not count as covered")
	}
}
