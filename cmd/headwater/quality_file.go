package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/quality/rules/rulefile"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newQualityApplyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply [flags] FILE|-",
		Short: "Set the rules of a YAML file: all or none",
		Example: `  headwater quality apply examples/quality.yaml --dry-run
  headwater quality apply quality.yaml --prune`,
		Args: cobra.ExactArgs(1),
	}
	var input client.ApplyQualityRulesInput
	cmd.Flags().BoolVar(&input.DryRun, "dry-run", false, "show what would change, and store nothing")
	cmd.Flags().BoolVar(&input.Prune, "prune", false, "remove the rules and schedules that the file does not have, from the datasets that it names")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) (err error) {
		if input.Yaml, err = readTextFile(r.stdin, args[0], rulefile.MaxBytes); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		changes, err := r.ApplyQualityRules(ctx, input)
		if err != nil {
			return r.itemize(err)
		}
		return r.result(output, changes, func() string { return describeRuleChanges(changes, input.DryRun) })
	})
	return cmd
}

func describeRuleChanges(all []client.QualityRuleChange, dryRun bool) string {
	unchanged, changes := lo.FilterReject(all, func(c client.QualityRuleChange, _ int) bool { return c.Kind == client.QualityRuleChangeKindUnchanged })
	total := fmt.Sprintf("%s %s; %s unchanged.\n", render.Count(len(changes), "change"), lo.Ternary(dryRun, "would be made", "made"), render.Count(len(unchanged), "rule"))
	if len(changes) == 0 {
		return total
	}
	rows := [][]string{{"CHANGE", "DATASET", "RULE", "SUMMARY"}}
	for _, c := range changes {
		rows = append(rows, []string{phrase(c.Kind), c.Dataset.Name, cmp.Or(c.Rule, "-"), lo.Ellipsis(c.Summary, 70)})
	}
	return render.Table(rows) + "\n" + total
}

func newQualityExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export [flags] [NAME...]",
		Short:   "Print rules as the YAML that apply takes",
		Example: "  headwater quality export --source warehouse > quality.yaml",
	}
	scopeOf := addScopeFlags(cmd)
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		scope, err := scopeOf(ctx, r, args)
		if err != nil {
			return err
		}
		text, err := r.QualityRulesFile(ctx, scope)
		if err == nil {
			_, err = io.WriteString(r.stdout, text)
		}
		return err
	})
	return cmd
}
