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

const failOnError = "error"

// violationReport is what `standards check` prints.
type violationReport struct {
	client.StandardsCheck

	Errors     int                `json:"errors"`
	Warnings   int                `json:"warnings"`
	Violations []client.Violation `json:"violations"`
}

func newCheckStandardsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DATASET] [flags]",
		Short: "List the violations of the standards",
		Long: `List the open violations, once the server has checked every change so far.

The exit status is 1 if one of them is an error, or if standards have never been set.`,
		Example: "  headwater standards check --owner analytics --kind forbidden_read",
		Args:    cobra.MaximumNArgs(1),
	}
	readFilter := addViolationFlags(cmd)
	limit := cmd.Flags().Int("limit", 100, "the most to list; the counts and the exit status are of all")
	ids := cmd.Flags().Bool("ids", false, "show the ids that waive and reopen take")
	failOn := &format{name: failOnError, choices: []string{failNever, failOnError, failOnWarning}}
	cmd.Flags().Var(failOn, "fail-on", "the least that makes the exit status 1")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		if err := atLeastOne("--limit", *limit); err != nil {
			return err
		}
		filter, err := readFilter(ctx, r, args)
		if err != nil {
			return err
		}
		report, err := readViolations(ctx, r, filter, *limit)
		if err != nil {
			return err
		}
		if report.Errors+report.Warnings > len(report.Violations) {
			r.warn("note: there are more than these %d: raise --limit", len(report.Violations))
		}
		fails := failOn.name == failOnError && report.Errors > 0 || failOn.name == failOnWarning && report.Errors+report.Warnings > 0
		return problemsIf(fails && !*filter.Waived, r.result(output, report, func() string { return report.text(*filter.Waived, *ids) }))
	})
	return cmd
}

// addViolationFlags returns what reads them. A name that stands for nothing is an error, or a slip would pass the check.
func addViolationFlags(cmd *cobra.Command) func(context.Context, *remote, []string) (client.ViolationFilter, error) {
	var filter client.ViolationFilter
	owner := cmd.Flags().String("owner", "", "only those of this owner, and of those below it")
	cmd.Flags().BoolVar(&filter.Mine, "mine", false, "only those of the owners that you act for")
	cmd.Flags().BoolVar(&filter.Unowned, "unowned", false, "only those that have no owner")
	cmd.MarkFlagsMutuallyExclusive("owner", "mine", "unowned")
	cmd.Flags().StringVar(&filter.Source, "source", "", "only those in this source")
	cmd.Flags().StringVar(&filter.Layer, "layer", "", "only those in this layer")
	kinds := cmd.Flags().StringSlice("kind", nil, "only these `kinds`, of "+listNames(client.AllViolationKind))
	filter.Waived = cmd.Flags().Bool("waived", false, "list those with a waiver instead")
	return func(ctx context.Context, r *remote, args []string) (_ client.ViolationFilter, err error) {
		if filter.Kinds, err = enumValues("kind", *kinds, client.AllViolationKind); err != nil {
			return filter, err
		}
		if filter.Owner, err = r.optionalOwnerID(ctx, *owner); err != nil || len(args) == 0 {
			return filter, err
		}
		dataset, err := r.dataset(ctx, filter.Source, args[0])
		filter.Dataset = dataset.ID
		return filter, err
	}
}

func readViolations(ctx context.Context, r *remote, filter client.ViolationFilter, limit int) (report violationReport, err error) {
	if report.StandardsCheck, err = r.StandardsCheck(ctx, true); err != nil {
		return report, err
	}
	if report.CheckedAt == nil {
		return report, errors.New("there are no standards to check: set some with `headwater standards apply`")
	}
	page, err := r.Violations(filter).Page(ctx, limit, "")
	if err != nil {
		return report, err
	}
	filter.Severity = client.ViolationSeverityError
	report.Errors, err = r.Violations(filter).Count(ctx)
	report.Violations, report.Warnings = page.Items, max(page.TotalCount-report.Errors, 0)
	return report, err
}

func (r violationReport) text(waived, withIDs bool) string {
	summary := fmt.Sprintf("%s and %s%s, as of %s. Of %s, %d are in a layer and %d have unknown columns.\n",
		render.Count(r.Errors, "error"), render.Count(r.Warnings, "warning"), lo.Ternary(waived, " with a waiver", ""),
		r.CheckedAt.Format(time.RFC3339), render.Count(r.Datasets, "dataset"), r.LayeredDatasets, r.UnknownSchemas)
	if len(r.Violations) == 0 {
		return summary
	}
	rows := [][]string{{"ID", "DATASET", "SEVERITY", "SINCE", "OWNERS", "VIOLATION"}}
	for _, v := range r.Violations {
		rows = append(rows, []string{v.ID, v.Dataset.Name, word(v.Severity), v.Since.Format(time.DateOnly), ownerNames(v.Dataset), describeViolation(v)})
	}
	return render.Table(lo.Map(rows, func(row []string, _ int) []string { return lo.Ternary(withIDs, row, row[1:]) })) + summary
}

func describeViolation(v client.Violation) string {
	text := v.Message
	if len(v.Tasks) > 0 {
		text += " (in " + strings.Join(lo.Map(v.Tasks, func(t client.Task, _ int) string { return t.Name }), ", ") + ")"
	}
	if w := v.Waiver; w != nil {
		text += fmt.Sprintf("; waived by %s until %s: %s", w.SetBy, w.Until.Format(time.DateOnly), w.Reason)
	}
	return text
}
