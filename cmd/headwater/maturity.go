package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newMaturityCommand() *cobra.Command {
	return commandGroup("maturity", "See how mature each team's governance is, attest controls, and assess teams",
		newMaturityTeamsCommand(), newMaturityShowCommand(), newShortfallCommand(), newMaturityHistoryCommand(),
		newAttestCommand(), newAttestationsCommand(), newReviewCommand(true), newReviewCommand(false), newMaturityWithdrawCommand(),
		newApplyForLevelCommand(), newAssessCommand(), newAssessmentsCommand(), newAssessmentCommand(),
		newFrameworksCommand(), newMeasuresCommand(), newExportFrameworkCommand(), newLoadFrameworkCommand(), newRemoveFrameworkCommand(),
	)
}

func addFrameworkFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("framework", "metadata", "metadata, security, or one that was loaded")
}

// runForTeam is runRemote for a command whose first argument names a team. Its id is empty if that is left out.
func runForTeam(cmd *cobra.Command, run func(ctx context.Context, r *remote, team string, args []string) error) {
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		if len(args) == 0 {
			return run(ctx, r, "", nil)
		}
		team, err := r.OwnerID(ctx, args[0])
		if err != nil {
			return err
		}
		return run(ctx, r, team, args[1:])
	})
}

func newMaturityTeamsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "teams [flags]", Short: "List where each team and group stands", Args: cobra.NoArgs}
	name, output := addFrameworkFlag(cmd), addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		standings, err := r.MaturityStandings(*name).Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, standings, func() string {
			rows := lo.Map(standings, func(s client.MaturityStanding, _ int) []string {
				now, assessed, applied := s.Current, "-", "-"
				if a := s.LastAssessment; a != nil {
					assessed = fmt.Sprintf("level %d on %s", *a.Level, a.ClosedAt.Format(time.DateOnly))
				}
				if a := s.Application; a != nil {
					applied = fmt.Sprintf("level %d", a.TargetLevel)
				}
				return []string{
					s.Team.Name, strconv.Itoa(now.Level), maturityScore(now.Score), maturityScore(now.MeasuredScore),
					fmt.Sprintf("%d of %d", now.MetCount, now.ControlCount), strconv.Itoa(now.DatasetCount), assessed, applied,
				}
			})
			return listing(len(rows), "team", []string{"TEAM", "LEVEL", "SCORE", "MEASURED", "MET", "DATASETS", "ASSESSED", "APPLIED FOR"}, rows)
		})
	})
	return cmd
}

func newMaturityShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [flags] TEAM",
		Short: "Show a team's level and domains, and what stands between it and the next level",
		Example: `  headwater maturity show analytics
  headwater maturity show analytics --framework security --level 3`,
		Args: cobra.ExactArgs(1),
	}
	name, output := addFrameworkFlag(cmd), addFormatFlag(cmd, "table", "json")
	level := cmd.Flags().Int("level", 0, "show the way to this level instead, and end with status 1 unless the team has it")
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, _ []string) error {
		result, err := r.Maturity(ctx, team, *name)
		if err != nil {
			return err
		}
		if levels := len(result.Framework.Levels); cmd.Flags().Changed("level") && (*level < 1 || *level > levels) {
			return usageErrorf("--level is %d, and must be from 1 to %d", *level, levels)
		}
		return problemsIf(result.Level < *level, r.result(output, &result, func() string {
			return describeMaturity(result, lo.CoalesceOrEmpty(*level, result.Level+1))
		}))
	})
	return cmd
}

// describeMaturity sums up a result, and lists the controls up to a level that are not met.
func describeMaturity(result client.MaturityResult, target int) string {
	var text, gaps strings.Builder
	levels := result.Framework.Levels
	title := func(level int) string {
		if level == 0 {
			return "level 0"
		}
		return fmt.Sprintf("level %d (%s)", level, render.Plain(levels[level-1].Title.En))
	}
	fmt.Fprintf(&text, "%s: %s, score %s. It meets %d of %s, with %s in scope.\n\n", render.Plain(result.Framework.Title.En), title(result.Level),
		maturityScore(result.Score), result.MetCount, render.Count(result.ControlCount, "control"), render.Count(result.DatasetCount, "dataset"))
	rows := [][]string{{"DOMAIN", "LEVEL", "SCORE"}}
	for _, d := range result.Domains {
		rows = append(rows, []string{d.Domain.Title.En, strconv.Itoa(d.Level), maturityScore(d.Score)})
		for _, c := range d.Controls {
			if c.State != client.ControlStateMet && c.Control.Level <= target {
				fmt.Fprintf(&gaps, "\n%s  %s\n  %s\n  %s\n", c.Control.Key, render.Plain(c.Control.Title.En), describeGap(c), render.Plain(c.Control.Guidance.En))
			}
		}
	}
	text.WriteString(render.Table(rows))
	if gaps.Len() > 0 {
		fmt.Fprintf(&text, "\nTo reach %s:\n%s", title(target), &gaps)
	}
	return text.String()
}

func describeGap(c client.MaturityControlResult) string {
	var found string
	switch m, reading := c.Control.Measure, c.Reading; {
	case m == nil:
	case reading == nil:
		found = fmt.Sprintf(" Its reviewer needs %s, and goes by the measure %s.", *m.Needs, m.Name)
	case reading.Total == 0:
		found = fmt.Sprintf(" The measure %s has nothing to test, so attest it if that is as it should be.", m.Name)
	default:
		found = fmt.Sprintf(" The measure %s finds that %d of %d pass, and %d must.", m.Name, reading.Passing, reading.Total, reading.Required)
	}
	return map[client.ControlState]string{
		client.ControlStateMet: "Met.", client.ControlStateShort: "Falls short.", client.ControlStateNoEvidence: "No evidence.",
		client.ControlStateInReview: "Waits for review.", client.ControlStateExpired: "Its attestation has expired.",
		client.ControlStateOutdated: "It has changed since it was attested.",
	}[c.State] + found
}

func maturityScore(score float64) string { return strconv.FormatFloat(score, 'f', 2, 64) }

func newShortfallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "shortfall [flags] TEAM MEASURE", Short: "List a team's datasets that fall short of a measure",
		Example: "  headwater maturity shortfall analytics described", Args: cobra.ExactArgs(2),
	}
	limit, output := cmd.Flags().Int("limit", 50, "the most to list"), addFormatFlag(cmd, "table", "json")
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, args []string) error {
		return printMaturityPage(ctx, r, output, r.MaturityShortfall(team, args[0]), *limit, "dataset", "NAME|SOURCE",
			func(d client.Dataset) []string { return []string{d.Name, d.Source.Name} })
	})
	return cmd
}

func printMaturityPage[T any](ctx context.Context, r *remote, output *format, list client.List[T], limit int, noun, heading string, row func(T) []string) error {
	if err := atLeastOne("limit", limit); err != nil {
		return err
	}
	page, err := list.Page(ctx, limit, "")
	if err != nil {
		return err
	}
	return r.result(output, page.Items, func() string {
		return listing(page.TotalCount, noun, strings.Split(heading, "|"), lo.Map(page.Items, func(item T, _ int) []string { return row(item) }))
	})
}

func newMaturityHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history [flags] TEAM", Short: "Show a team's level and score by day", Args: cobra.ExactArgs(1)}
	name, output := addFrameworkFlag(cmd), addFormatFlag(cmd, "table", "json")
	days := cmd.Flags().Int("days", 90, "how far back to go")
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, _ []string) error {
		history, err := r.MaturityHistory(ctx, team, *name, *days)
		if err != nil {
			return err
		}
		return r.result(output, history, func() string {
			rows := [][]string{{"DAY", "LEVEL", "SCORE", "MEASURED"}}
			for _, d := range history {
				rows = append(rows, []string{d.Day.Format(time.DateOnly), strconv.Itoa(d.Level), maturityScore(d.Score), maturityScore(d.MeasuredScore)})
			}
			return render.Table(rows)
		})
	})
	return cmd
}
