package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
	"github.com/headwater-catalog/headwater/internal/standards"
)

func newStandardsCommand() *cobra.Command {
	return commandGroup("standards", "Set layers and standard fields, and list what violates them",
		newApplyStandardsCommand(), newFileCommand("Print the layers and standard fields as YAML", (*client.Client).StandardsFile),
		newCheckStandardsCommand(), newWaiveCommand(), newReopenCommand())
}

func newApplyStandardsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply FILE|-",
		Short: "Replace all layers and standard fields with those of a YAML file",
		Long:  "What the file lacks is removed. A file with a mistake names its line, and changes nothing.",
		Args:  cobra.ExactArgs(1),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and store nothing")
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		text, err := readTextFile(r.stdin, args[0], standards.MaxFileBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		applied, err := r.ApplyStandards(ctx, text, *dryRun)
		if err != nil {
			return r.itemize(err)
		}
		return r.result(output, applied, func() string {
			changes := listDifference("layer", applied.Layers) + listDifference("field", applied.Fields)
			return changes + render.Count(strings.Count(changes, "\n"), "change") + "." + dryRunNote(*dryRun) + "\n"
		})
	})
	return cmd
}

func listDifference(noun string, d client.StandardsDifference) string {
	return listNamed("added "+noun, d.Added) + listNamed("changed "+noun, d.Changed) + listNamed("removed "+noun, d.Removed)
}

func newWaiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "waive --reason TEXT --until TIME ID...",
		Short: "Accept violations for a time",
		Long:  "`headwater standards check --ids` shows their ids.",
		Args:  cobra.MinimumNArgs(1),
	}
	var until instant
	reason := cmd.Flags().String("reason", "", "why they are accepted (required)")
	cmd.Flags().Var(&until, "until", "the date or time at which they are open again (required)")
	cobra.CheckErr(cmd.MarkFlagRequired("reason"))
	cobra.CheckErr(cmd.MarkFlagRequired("until"))
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		return r.WaiveViolations(ctx, *reason, until.Time, args...)
	})
	return cmd
}

func newReopenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reopen ID...", Short: "End the waivers of violations", Args: cobra.MinimumNArgs(1)}
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error { return r.ReopenViolations(ctx, args...) })
	return cmd
}
