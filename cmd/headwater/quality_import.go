package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/dbt"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newQualityImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dbt [PATH] --source S",
		Short: "Store the results of dbt's tests, and of its sources' freshness",
		Long: `Store the results in run_results.json and sources.json, which are read with the manifest
beside them. PATH is a project, its target folder or one of the two files; by default, this folder.

Run it straight after dbt build, dbt test or dbt source freshness, whether or not that failed:
later commands rewrite run_results.json. Running it again does no harm.

The exit status is 1 if a result could not be stored, and does not depend on what the tests found.`,
		Example: `  dbt build; headwater quality import dbt --source warehouse
  headwater quality import dbt --source warehouse artifacts/run_results.json`,
		Args: cobra.MaximumNArgs(1),
	}
	source := cmd.Flags().String("source", "", "the warehouse's `name` in the catalog")
	_ = cmd.MarkFlagRequired("source") // It fails only for a flag that does not exist.
	prune := cmd.Flags().Bool("prune", false, "also remove the dbt rules of the project's tables that its manifest no longer has")
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		found, err := dbt.ReadResults(lo.FirstOr(args, "."))
		if err != nil {
			return err
		}
		var suites []dbt.Suite
		if *prune {
			if suites, err = dbt.ReadSuites(lo.FirstOr(args, ".")); err != nil {
				return err
			}
		}
		summary, err := importDbt(ctx, r.Client, *source, found, suites)
		if err != nil {
			return err
		}
		for _, failure := range summary.NotStored {
			r.warn("%s: error: %s", failure.Name, failure.Reason)
		}
		for _, warning := range summary.Warnings {
			r.warn("warning: %s", warning)
		}
		if len(found.Results)+len(found.Failures)+summary.Removed == 0 {
			return errors.New("dbt's files hold no result of a test")
		}
		return problemsIf(len(summary.NotStored) > 0, r.result(output, summary, summary.text))
	})
	return commandGroup("import", "Store the results of another tool's tests", cmd)
}

// importSummary counts the stored results by their verdicts. Its JSON form is stable.
type importSummary struct {
	Passed    int                  `json:"passed"`
	Failed    int                  `json:"failed"`
	Errors    int                  `json:"errors"`
	Removed   int                  `json:"removed"` // Rules.
	NotStored []collectors.Failure `json:"notStored"`
	Warnings  []string             `json:"warnings"`
}

func (s importSummary) text() string {
	return fmt.Sprintf("%s stored: %d passed, %d failed, %d did not run%s\n", render.Count(s.Passed+s.Failed+s.Errors, "result"),
		s.Passed, s.Failed, s.Errors, lo.Ternary(s.Removed == 0, "", "; "+render.Count(s.Removed, "rule")+" removed"))
}

func importDbt(ctx context.Context, server *client.Client, source string, found dbt.Results, suites []dbt.Suite) (importSummary, error) {
	inputs := lo.Map(found.Results, func(r dbt.Result, _ int) client.QualityResultInput {
		return client.QualityResultInput{
			Dataset: r.Dataset, Rule: r.Test, At: r.At, Verdict: client.QualityVerdict(r.Verdict), Kind: client.QualityRuleKind(r.Kind),
			Dimension: client.QualityDimension(r.Dimension), Severity: client.QualitySeverity(r.Severity), Columns: r.Columns,
			Summary: r.Summary, FailingRows: r.FailingRows, Message: r.Message,
		}
	})
	done, err := server.ReportQualityResults(ctx, client.ReportQualityResultsInput{
		Source: source, Origin: client.QualityRuleOriginDbt, Results: inputs,
		Suites: lo.Map(suites, func(s dbt.Suite, _ int) client.QualitySuiteInput {
			return client.QualitySuiteInput{Dataset: s.Dataset, Rules: append([]string{}, s.Tests...), At: s.At}
		}),
	})
	summary := importSummary{
		Removed: done.RemovedRules, NotStored: append([]collectors.Failure{}, found.Failures...), Warnings: append([]string{}, found.Warnings...),
	}
	counts := lo.CountValuesBy(inputs, func(r client.QualityResultInput) client.QualityVerdict { return r.Verdict })
	for _, rejection := range done.Rejected {
		counts[inputs[rejection.Index].Verdict]--
		summary.NotStored = append(summary.NotStored, collectors.Failure{Name: inputs[rejection.Index].Rule, Reason: rejection.Reason})
	}
	summary.Passed, summary.Failed, summary.Errors = counts[client.QualityVerdictPass], counts[client.QualityVerdictFail], counts[client.QualityVerdictError]
	return summary, err
}
