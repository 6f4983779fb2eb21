package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newQualityRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] [NAME...]",
		Short: "Run the rules of some datasets, or of all, and wait for their results",
		Long: `Run the rules of some datasets, or of all, and wait for their results.

The exit status is 0 only if some rule ran, every rule could run, and no critical one failed.`,
		Example: `  load_orders && headwater quality run shop.public.orders && publish_orders
  headwater quality run --source warehouse --strict --format json`,
	}
	scopeOf := addScopeFlags(cmd)
	strict := cmd.Flags().Bool("strict", false, "exit with 1 if a warning fails, too")
	timeout := cmd.Flags().Duration("timeout", time.Hour, "how long to wait")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		scope, err := scopeOf(ctx, r, args)
		if err != nil {
			return err
		}
		datasets, err := datasetsToRun(ctx, r, scope)
		if err != nil {
			return err
		}
		waiting, cancel := context.WithTimeout(ctx, *timeout)
		defer cancel()
		runs, err := r.RunQualityRules(waiting, datasets...)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the runs have not ended within %s; they go on, and 'headwater quality list' will have their results", *timeout)
		} else if err != nil {
			return err
		}
		passed := lo.EveryBy(runs, func(run client.QualityRun) bool {
			return run.Passed && !(*strict && lo.SomeBy(run.Results, func(r client.QualityRunResult) bool { return r.Result.Verdict != client.QualityVerdictPass }))
		})
		return problemsIf(!passed, r.result(output, runs, func() string { return describeRuns(runs) }))
	})
	return cmd
}

// datasetsToRun leaves it to the server to refuse a dataset that was named and has no rule.
func datasetsToRun(ctx context.Context, r *remote, scope client.QualityScope) ([]string, error) {
	if len(scope.Datasets) > 0 {
		return lo.Uniq(scope.Datasets), lo.Ternary(len(scope.Owners) == 0, nil, usageErrorf("give datasets or --owner, not both"))
	}
	rules, err := r.QualityRules(scope).Collect(ctx)
	datasets := lo.Uniq(lo.FilterMap(rules, func(rule client.QualityRule, _ int) (string, bool) {
		return rule.Dataset.ID, rule.Enabled && rule.Origin == client.QualityRuleOriginDefined
	}))
	if err == nil && len(datasets) == 0 {
		err = errors.New("there is no rule to run; add some with 'headwater quality apply'")
	}
	return datasets, err
}

func describeRuns(runs []client.QualityRun) string {
	rows, tally := [][]string{{"VERDICT", "DATASET", "RULE", "FOUND"}}, map[client.QualityVerdict]int{}
	for _, run := range runs {
		if run.Error != "" {
			rows, tally[client.QualityVerdictError] = append(rows, []string{"ERROR", run.Dataset.Name, "-", run.Error}), tally[client.QualityVerdictError]+1
		}
		for _, r := range run.Results {
			rows = append(rows, []string{verdictCell(r.Result.Verdict, r.Rule.Severity), run.Dataset.Name, r.Rule.Name, findingCell(r.Result)})
			tally[r.Result.Verdict]++
		}
	}
	return render.Table(rows) + fmt.Sprintf("\n%d passed, %d failed, %d could not run.\n",
		tally[client.QualityVerdictPass], tally[client.QualityVerdictFail], tally[client.QualityVerdictError])
}

func verdictCell(verdict client.QualityVerdict, severity client.QualitySeverity) string {
	return lo.Ternary(verdict == client.QualityVerdictFail && severity == client.QualitySeverityWarning, "WARN", string(verdict))
}

func findingCell(r client.QualityResult) string {
	return r.Message + lo.Ternary(r.Partition == "", "", ", in the partition "+r.Partition)
}

func newQualityListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [flags] [NAME...]",
		Short:   "List rules with their latest results",
		Example: "  headwater quality list --source warehouse --verdict fail,error",
	}
	scopeOf := addScopeFlags(cmd)
	names := cmd.Flags().StringSlice("verdict", nil, "only rules whose latest result is one of these: pass, fail, error")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		verdicts, err := enumValues("verdict", tidy(*names), client.AllQualityVerdict)
		if err != nil {
			return err
		}
		scope, err := scopeOf(ctx, r, args)
		if err != nil {
			return err
		}
		rules, err := r.QualityRules(scope, verdicts...).Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, append([]client.QualityRule{}, rules...), func() string { return qualityRuleTable(rules) })
	})
	return cmd
}

func qualityRuleTable(rules []client.QualityRule) string {
	if len(rules) == 0 {
		return "No rules.\n"
	}
	rows := [][]string{{"DATASET", "RULE", "EXPECTS", "LATEST", "AT"}}
	for _, rule := range rules {
		latest, at := "-", "-"
		if rule.Latest != nil {
			latest, at = verdictCell(rule.Latest.Verdict, rule.Severity), rule.Latest.At.Format(time.DateTime)
		}
		rows = append(rows, []string{rule.Dataset.Name, rule.Name, lo.Ellipsis(rule.Summary, 70), lo.Ternary(rule.Enabled, latest, "off"), at})
	}
	return render.Table(rows)
}

func newFailingRowsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rows [flags] NAME RULE",
		Short:   "Show some of the rows that break a rule now, masked for you",
		Example: "  headwater quality rows crm.public.contacts phone_not_null",
		Args:    cobra.ExactArgs(2),
	}
	source := addSourceFlag(cmd)
	rows := cmd.Flags().Int("rows", 20, "how many rows to show")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		rules, err := r.QualityRules(client.QualityScope{Datasets: []string{dataset.ID}}).Collect(ctx)
		if err != nil {
			return err
		}
		rule, found := lo.Find(rules, func(rule client.QualityRule) bool {
			return rule.Origin == client.QualityRuleOriginDefined && strings.EqualFold(rule.Name, args[1])
		})
		if !found {
			return fmt.Errorf("%q has no rule %q that Headwater runs", dataset.Name, args[1])
		}
		preview, err := r.FailingRows(ctx, rule, *rows)
		if err != nil {
			return err
		}
		return r.result(output, preview, func() string { return previewTable(preview) })
	})
	return cmd
}
