package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newApplyForLevelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "apply [flags] TEAM LEVEL", Short: "Ask for a team to be assessed", Args: cobra.ExactArgs(2)}
	name, output := addFrameworkFlag(cmd), addFormatFlag(cmd, "table", "json")
	note := cmd.Flags().String("note", "", "anything for the assessor")
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, args []string) error {
		level, err := strconv.Atoi(args[0])
		if err != nil {
			return usageErrorf("LEVEL is %q, and must be a whole number", args[0])
		}
		a, err := r.ApplyForAssessment(ctx, client.ApplyForAssessmentInput{Team: team, Framework: *name, TargetLevel: level, Note: *note})
		if err != nil {
			return err
		}
		return r.result(output, a, func() string { return describeAssessment(a) })
	})
	return cmd
}

func newAssessCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "assess [flags] ID", Short: "Assess somebody else's application; status 1 if the team fails", Args: cobra.ExactArgs(1)}
	findings, output := cmd.Flags().String("findings", "", "anything for the team"), addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		report, err := r.AssessApplication(ctx, args[0], *findings)
		if err != nil {
			return err
		}
		return problemsIf(report.State == client.AssessmentStateFailed, r.showAssessment(output, report))
	})
	return cmd
}

func newAssessmentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "assessment [flags] ID", Short: "Show what an assessment found", Args: cobra.ExactArgs(1)}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		report, err := r.Assessment(ctx, args[0])
		if err != nil {
			return err
		}
		return r.showAssessment(output, report)
	})
	return cmd
}

func newAssessmentsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "assessments [flags] [TEAM]", Short: "List applications and what became of them, the latest first", Args: cobra.MaximumNArgs(1)}
	state := cmd.Flags().String("state", "", "only those that are "+listNames(client.AllAssessmentState))
	limit, output := cmd.Flags().Int("limit", 50, "the most to list"), addFormatFlag(cmd, "table", "json")
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, _ []string) error {
		states, err := enumValues("state", tidy([]string{*state}), client.AllAssessmentState)
		if err != nil {
			return err
		}
		return printMaturityPage(ctx, r, output, r.Assessments(team, lo.FirstOrEmpty(states)), *limit, "assessment",
			"ID|TEAM|FRAMEWORK|APPLIED|FOR|STATE|REACHED", func(a client.Assessment) []string {
				return []string{
					a.ID, a.TeamName, a.Framework, a.AppliedAt.Format(time.DateOnly), fmt.Sprintf("level %d", a.TargetLevel), word(a.State), orDash("level %d", a.Level),
				}
			})
	})
	return cmd
}

func (r *remote) showAssessment(output *format, report client.AssessmentReport) error {
	return r.result(output, &report, func() string {
		text := describeAssessment(report.Assessment)
		if result := report.Result; result != nil {
			text += "\n" + describeMaturity(*result, max(report.TargetLevel, result.Level+1))
		}
		return text
	})
}

func describeAssessment(a client.Assessment) string {
	outcome := "It waits for a steward."
	if a.ClosedAt != nil {
		outcome = fmt.Sprintf("Closed as %s by %s on %s.", word(a.State), a.ClosedBy, a.ClosedAt.Format(time.DateOnly))
	}
	if a.Findings != "" {
		outcome += " " + a.Findings
	}
	return render.Plain(fmt.Sprintf("%s: %s applied for level %d of %s. %s", a.ID, a.TeamName, a.TargetLevel, a.Framework, outcome)) + "\n"
}
