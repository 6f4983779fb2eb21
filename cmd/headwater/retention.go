package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newRetentionCommand() *cobra.Command {
	return commandGroup("retention", "See advice on how long to keep partitions, and decide on it",
		newAdviceCommand(),
		newDecisionCommand(client.RetentionChoiceAccept, "NAME DAYS", "Keep the days that are advised; it fails if those are no longer DAYS"),
		newDecisionCommand(client.RetentionChoiceChange, "NAME DAYS", "Keep other days than are advised"),
		newDecisionCommand(client.RetentionChoiceReject, "NAME", "Leave a dataset's retention as it is"),
	)
}

func newAdviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [flags] [TEXT]",
		Short: "List the advice for partitioned datasets, by the bytes that it would free",
		Example: `  headwater retention list --undecided
  headwater retention list events --refresh --format json`,
		Args: cobra.MaximumNArgs(1),
	}
	listing := addValueFlags(cmd)
	cmd.Flags().BoolVar(&listing.filter.Undecided, "undecided", false, "only advice that waits for a decision")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		listing.filter.Verdicts = client.AllRetentionVerdict
		return listing.print(ctx, r, args, client.ValueOrderFreeableBytes, adviceTable)
	})
	return cmd
}

func newDecisionCommand(choice client.RetentionChoice, operands, short string) *cobra.Command {
	cmd := &cobra.Command{Use: word(choice) + " [flags] " + operands, Short: short, Args: cobra.ExactArgs(len(strings.Fields(operands)))}
	source := addSourceFlag(cmd)
	note := cmd.Flags().String("note", "", "why")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		var days *int
		if len(args) > 1 {
			number, err := strconv.Atoi(args[1])
			if err != nil {
				return usageErrorf("DAYS is %q, and must be a whole number", args[1])
			}
			days = &number
		}
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		decided, err := r.DecideRetention(ctx, dataset, choice, days, *note)
		if err != nil {
			return err
		}
		return r.result(output, decided, func() string { return adviceTable([]client.ValuedDataset{decided}) })
	})
	return cmd
}

func adviceTable(datasets []client.ValuedDataset) string {
	rows := [][]string{{"NAME", "SOURCE", "KEEPS", "ADVISED", "FREES", "WHY"}}
	for _, d := range datasets {
		a := lo.FromPtr(d.RetentionAdvice)
		frees, why := "-", "legal hold"
		switch a.Verdict {
		case client.RetentionVerdictAdvised:
			frees = fmt.Sprintf("%s in %s", byteSize(a.FreeableBytes), render.Count(a.ExpiredPartitions, "partition"))
			why = fmt.Sprintf("%s read %s back", lo.CoalesceOrEmpty(a.FurthestRead.Reader, "somebody"), render.Count(a.FurthestRead.Days, "day"))
			if a.CutsReads {
				why += ", which is more than a classification allows"
			}
		case client.RetentionVerdictCannotTell:
			why = "cannot tell: " + strings.Join(lo.Map(a.Doubts, func(doubt client.Doubt, _ int) string { return phrase(doubt) }), ", ")
		case "":
			why = "no partitions"
		}
		rows = append(rows, []string{d.Name, d.Source.Name, orDash("%d days", d.Lifecycle.RetentionDays), orDash("%d days", a.Days), frees, why})
	}
	return render.Table(rows)
}
