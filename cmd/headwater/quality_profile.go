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

// profileReport is what `quality profile` prints. Its JSON form is stable.
type profileReport struct {
	Profile     client.DatasetProfile          `json:"profile"`
	Suggestions []client.QualityRuleSuggestion `json:"suggestions"`
}

func newProfileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "profile [flags] NAME",
		Short:   "Sum up a dataset's columns in its source, and suggest rules",
		Example: "  headwater quality profile crm.public.tickets",
		Args:    cobra.ExactArgs(1),
	}
	source := addSourceFlag(cmd)
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		var report profileReport
		if report.Profile, err = r.ProfileDataset(ctx, dataset); err != nil {
			return err
		}
		if report.Suggestions, err = r.QualityRuleSuggestions(ctx, dataset); err != nil {
			return err
		}
		return r.result(output, report, report.text)
	})
	return cmd
}

func (p profileReport) text() string {
	columns := [][]string{{"COLUMN", "TYPE", "NULLS", "DISTINCT", "VALUES"}}
	for _, c := range p.Profile.Columns {
		values := lo.If(c.Sensitive, "(masked)").ElseIf(len(c.Values) > 0, strings.Join(c.Values, ", ")).ElseIf(c.Min != "", c.Min+" to "+c.Max).Else("-")
		columns = append(columns, []string{c.Name, c.Type, strconv.FormatInt(c.Nulls, 10), orDash("%d", c.Distinct), lo.Ellipsis(values, 70)})
	}
	text := fmt.Sprintf("%s%s\n\n%s", lo.Ternary(p.Profile.Partial, "The first ", ""), render.Count(int(p.Profile.Rows), "row"), render.Table(columns))
	if len(p.Suggestions) == 0 {
		return text
	}
	suggestions := [][]string{{"SUGGESTED RULE", "EXPECTS", "WHY"}}
	for _, s := range p.Suggestions {
		suggestions = append(suggestions, []string{s.Name, lo.Ellipsis(s.Summary, 70), s.Reason})
	}
	return text + "\n" + render.Table(suggestions) + "\n'headwater quality adopt' makes rules of them.\n"
}

func newAdoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "adopt [flags] NAME [RULE...]",
		Short:   "Make rules of some of a dataset's suggestions, or of all",
		Example: "  headwater quality adopt crm.public.tickets subject_not_null",
		Args:    cobra.MinimumNArgs(1),
	}
	source := addSourceFlag(cmd)
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		rules, err := r.AdoptQualityRules(ctx, dataset, args[1:]...)
		if err != nil {
			return err
		}
		if len(rules) == 0 {
			r.warn("note: nothing is suggested; 'headwater quality profile' may find more")
		}
		return r.result(output, rules, func() string { return qualityRuleTable(rules) })
	})
	return cmd
}
