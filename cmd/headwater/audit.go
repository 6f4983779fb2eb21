package main

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newAuditCommand() *cobra.Command {
	return commandGroup("audit", "Search and verify the audit log, see its alerts, and report on it",
		newAuditLogCommand(), newAuditVerifyCommand(), newAlertsCommand(), newAcknowledgeCommand(), newExpectCommand(), newAuditReportCommand())
}

// period is the values of --from and --to.
type period struct{ from, to instant }

func addPeriodFlags(cmd *cobra.Command) *period {
	p := &period{}
	cmd.Flags().Var(&p.from, "from", "the period's start, as a date in UTC or an RFC 3339 time")
	cmd.Flags().Var(&p.to, "to", "its end, which is left out")
	return p
}

func (p *period) ends() (from, to *time.Time) {
	return lo.EmptyableToPtr(p.from.Time), lo.EmptyableToPtr(p.to.Time)
}

func newAuditLogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [flags] [TEXT]",
		Short: "Search the audit log, the latest first",
		Example: `  headwater audit log --kind denial --from 2026-03-01
  headwater audit log --dataset shop.customers --kind read,preview --format json`,
	}
	var filter client.AuditFilter
	flags := cmd.Flags()
	flags.StringVar(&filter.Actor, "actor", "", "only what the user or account with this `name` did")
	flags.StringVar(&filter.Action, "action", "", "only the action with this `name`, such as createToken")
	kinds := flags.StringSlice("kind", nil, "only these `kinds`, of "+listNames(client.AllAuditKind))
	outcomes := flags.StringSlice("outcome", nil, "only these `outcomes`, of "+listNames(client.AllAuditOutcome))
	dataset := flags.String("dataset", "", "only what concerns the dataset with this `name`")
	source := flags.String("source", "", "that dataset's `source`, if several have the name")
	limit := flags.Int("limit", 50, "the most `records` to show")
	during, output := addPeriodFlags(cmd), addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) (err error) {
		var badKind, badOutcome error
		filter.Kinds, badKind = enumValues("kind", *kinds, client.AllAuditKind)
		filter.Outcomes, badOutcome = enumValues("outcome", *outcomes, client.AllAuditOutcome)
		if err := errors.Join(badKind, badOutcome, atLeastOne("--limit", *limit)); err != nil {
			return err
		}
		filter.From, filter.To = during.ends()
		filter.Text = strings.Join(args, " ")
		if filter.Dataset, err = r.datasetID(ctx, *source, *dataset); err != nil {
			return err
		}
		page, err := r.AuditRecords(filter).Page(ctx, *limit, "")
		if err != nil {
			return err
		}
		records, more := page.Items, page.Next != ""
		if more {
			defer r.warn("There are more: raise --limit, or narrow the search.")
		}
		return r.result(output, map[string]any{"records": records, "more": more}, func() string { return recordTable(records) })
	})
	return cmd
}

// datasetID returns "" for no name.
func (r *remote) datasetID(ctx context.Context, source, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	dataset, err := r.dataset(ctx, source, name)
	return dataset.ID, err
}

func recordTable(records []client.AuditRecord) string {
	if len(records) == 0 {
		return "No record matches.\n"
	}
	rows := [][]string{{"NUMBER", "TIME (UTC)", "KIND", "ACTOR", "ACTION", "OUTCOME", "TIMES", "DATASETS", "DETAILS"}}
	for _, record := range records {
		datasets := lo.Map(lo.Slice(record.Datasets, 0, 2), func(d client.Dataset, _ int) string { return d.Name })
		if len(record.Datasets) > len(datasets) {
			datasets = append(datasets, "…")
		}
		rows = append(rows, []string{
			strconv.FormatInt(record.Sequence, 10), record.At.Format(time.DateTime), word(record.Kind),
			lo.CoalesceOrEmpty(record.Actor, record.Address, "("+word(record.Channel)+")"), record.Action, word(record.Outcome),
			strconv.FormatInt(record.Count, 10), strings.Join(datasets, ", "), lo.Ellipsis(summarize(record.Details), 100),
		})
	}
	return render.Table(rows)
}

// summarize puts details on one line, with names in place of ids. Datasets have a column of their own.
func summarize(details []client.AuditDetail) string {
	named := lo.Keyify(lo.Map(details, func(d client.AuditDetail, _ int) string { return d.Name }))
	return strings.Join(lo.FilterMap(details, func(d client.AuditDetail, _ int) (string, bool) {
		return strings.TrimSuffix(d.Name, audit.NameSuffix) + "=" + d.Value, d.Name != "dataset" && d.Name != "datasets" && !lo.HasKey(named, d.Name+audit.NameSuffix)
	}), " ")
}

func newAuditReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write the security report of a period",
		Long:  "Write the security report of a period, which by default is the last 30 days, today included.",
		Example: `  headwater audit report --output report.html
  headwater audit report --from 2026-01-01 --to 2026-04-01 --format csv > first-quarter.csv`,
		Args: cobra.NoArgs,
	}
	path := cmd.Flags().StringP("output", "o", "", "the `file` to write, whose ending can stand for --format (default: standard output)")
	during, output := addPeriodFlags(cmd), addFormatFlag(cmd, "html", "csv")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		if !cmd.Flags().Changed("format") && strings.HasSuffix(strings.ToLower(*path), ".csv") {
			output.name = "csv"
		}
		from, to := during.ends()
		file, err := r.SecurityReportFile(ctx, from, to, client.ReportFormat(strings.ToUpper(output.name)))
		if err != nil {
			return err
		}
		return r.save(*path, file.Content)
	})
	return cmd
}

// save writes a file whole or not at all. Without a path it prints the content.
func (r *remote) save(path, content string) error {
	write := func(w io.Writer) error { return lo.T2(io.WriteString(w, content)).B }
	if path == "" {
		return write(r.stdout)
	}
	return writeWhole(path, write)
}
