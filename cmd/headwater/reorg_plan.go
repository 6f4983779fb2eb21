package main

import (
	"context"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
)

// planner fills in a request from a command line.
type planner func(ctx context.Context, r *remote, args []string, input *client.PlanReorganisationInput) error

// runPlanner makes cmd a command that stores a preview and prints it.
func runPlanner(cmd *cobra.Command, plan planner) *cobra.Command {
	note := cmd.Flags().String("note", "", "why")
	assign := cmd.Flags().Bool("assign-collected", false, "also assign the roles that were only collected (default: only in a hand-over)")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		input := client.PlanReorganisationInput{Note: *note}
		if cmd.Flags().Changed("assign-collected") {
			input.AssignCollected = assign
		}
		if err := plan(ctx, r, args, &input); err != nil {
			return err
		}
		planned, err := r.PlanReorganisation(ctx, input)
		return r.showReorg(output, planned, err)
	})
	return cmd
}

func (r *remote) ownerIDs(ctx context.Context, names ...string) ([]string, error) {
	return lo.MapErr(names, func(name string, _ int) (string, error) { return r.OwnerID(ctx, name) })
}

func newMoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "move OWNER... --to PARENT|--top", Short: "Preview hanging owners below another parent", Args: cobra.MinimumNArgs(1)}
	parent := cmd.Flags().String("to", "", "the new `parent`")
	cmd.Flags().Bool("top", false, "move them to the top of the tree")
	cmd.MarkFlagsOneRequired("to", "top")
	cmd.MarkFlagsMutuallyExclusive("to", "top")
	return runPlanner(cmd, func(ctx context.Context, r *remote, args []string, input *client.PlanReorganisationInput) (err error) {
		input.Move = &client.MoveInput{}
		if input.Move.Owners, err = r.ownerIDs(ctx, args...); err == nil {
			input.Move.Parent, err = r.optionalOwnerID(ctx, *parent)
		}
		return err
	})
}

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "merge TEAM... --into TEAM", Short: "Preview dissolving teams into another", Args: cobra.MinimumNArgs(1)}
	into := cmd.Flags().String("into", "", "the `team` that gets their members, assets and rules")
	lo.Must0(cmd.MarkFlagRequired("into"))
	return runPlanner(cmd, func(ctx context.Context, r *remote, args []string, input *client.PlanReorganisationInput) error {
		ids, err := r.ownerIDs(ctx, append([]string{*into}, args...)...)
		if err == nil {
			input.Merge = &client.MergeInput{Into: ids[0], Teams: ids[1:]}
		}
		return err
	})
}

func newHandOverCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hand-over OWNER --to OWNER", Short: "Preview giving a leaver's assets to a successor", Args: cobra.ExactArgs(1)}
	successor := cmd.Flags().String("to", "", "the person or team that takes over")
	stays := cmd.Flags().Bool("stays", false, "do not mark the owner as having left")
	lo.Must0(cmd.MarkFlagRequired("to"))
	return runPlanner(cmd, func(ctx context.Context, r *remote, args []string, input *client.PlanReorganisationInput) error {
		ids, err := r.ownerIDs(ctx, args[0], *successor)
		if err == nil {
			input.HandOver = &client.HandOverInput{From: ids[0], To: ids[1], Stays: *stays}
		}
		return err
	})
}

func newSplitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "split TEAM --part TEAM,KEY=VALUE,...",
		Short:   "Preview dividing a team",
		Example: "  headwater reorg split storefront --part 'payments,database=shop,pattern=pay*,tasks=billing/*,member=ana'",
		Args:    cobra.ExactArgs(1),
	}
	parts := cmd.Flags().StringArray("part", nil, "a team, which is created if need be, and what it gets by source, database, pattern, tasks and member")
	rest := cmd.Flags().String("rest", "", "a `team` for all the rest, which dissolves the split team (default: it keeps the rest)")
	lo.Must0(cmd.MarkFlagRequired("part"))
	return runPlanner(cmd, func(ctx context.Context, r *remote, args []string, input *client.PlanReorganisationInput) (err error) {
		input.Split = &client.SplitInput{Rest: *rest}
		input.Split.Parts, err = lo.MapErr(*parts, func(text string, _ int) (client.SplitPartInput, error) {
			part, err := parsePart(text)
			if err == nil {
				part.Members, err = r.ownerIDs(ctx, part.Members...)
			}
			return part, err
		})
		if err == nil {
			input.Split.Team, err = r.OwnerID(ctx, args[0])
		}
		return err
	})
}

// parsePart reads a --part, and leaves its members as names.
func parsePart(text string) (client.SplitPartInput, error) {
	items := strings.Split(text, ",")
	part := client.SplitPartInput{Team: items[0]}
	if strings.Contains(part.Team, "=") {
		return part, usageErrorf("--part %q must start with its team's name", text)
	}
	fields := map[string]*string{"source": &part.Source, "database": &part.Database, "pattern": &part.Pattern, "tasks": &part.TaskPattern}
	for _, item := range items[1:] {
		key, value, _ := strings.Cut(item, "=")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); {
		case value == "", key != "member" && fields[key] == nil:
			return part, usageErrorf("--part has %q: give source=, database=, pattern=, tasks= or member=, with a value", item)
		case key == "member":
			part.Members = append(part.Members, value)
		case *fields[key] != "":
			return part, usageErrorf("--part has %s twice: give the same team another --part", key)
		default:
			*fields[key] = value
		}
	}
	return part, nil
}
