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

func newReorgCommand() *cobra.Command {
	apply := reorgStep("apply ID", "Do what a preview shows, unless things have changed since",
		func(ctx context.Context, r *remote, id string) (client.Reorganisation, error) {
			return r.ApplyReorganisation(ctx, id)
		})
	show := reorgStep("show ID", "Show a reorganisation",
		func(ctx context.Context, r *remote, id string) (client.Reorganisation, error) {
			return r.Reorganisation(ctx, id)
		})
	var partly bool
	undo := reorgStep("undo ID", "Take a reorganisation back",
		func(ctx context.Context, r *remote, id string) (client.Reorganisation, error) {
			return r.UndoReorganisation(ctx, id, partly)
		})
	undo.Flags().BoolVar(&partly, "partly", false, "leave what later changes conflict with, and undo the rest")

	discard := &cobra.Command{Use: "discard ID", Short: "Delete a preview that was not applied", Args: cobra.ExactArgs(1)}
	runRemote(discard, func(ctx context.Context, r *remote, args []string) error {
		return r.DiscardReorganisation(ctx, args[0])
	})

	return commandGroup("reorg", "Move, merge and split teams, or hand over a leaver's assets",
		newMoveCommand(), newMergeCommand(), newSplitCommand(), newHandOverCommand(), apply, undo, discard, show, newMovesCommand(), newListReorgsCommand())
}

// reorgStep returns a command that takes a reorganisation's id, and prints what has become of it.
func reorgStep(use, short string, step func(context.Context, *remote, string) (client.Reorganisation, error)) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		reorg, err := step(ctx, r, args[0])
		return r.showReorg(output, reorg, err)
	})
	return cmd
}

func (r *remote) showReorg(output *format, reorg client.Reorganisation, err error) error {
	if err != nil {
		return r.itemize(err)
	}
	if err := r.result(output, reorg, func() string { return describeReorg(reorg) }); err != nil {
		return err
	}
	if reorg.State == client.ReorganisationStatePlanned {
		r.warn("Nothing has changed yet. Apply it with: headwater reorg apply %s", reorg.ID)
	}
	return nil
}

func reorgTitle(r client.Reorganisation) string {
	return fmt.Sprintf("%s %s → %s", strings.ReplaceAll(word(r.Kind), "_", " "), strings.Join(r.Subjects, ", "), orTop(strings.Join(r.Targets, ", ")))
}

func orTop(parent string) string { return lo.CoalesceOrEmpty(parent, "(top)") }

func describeReorg(r client.Reorganisation) string {
	text := render.Plain(fmt.Sprintf("%s, %s: %s", r.ID, word(r.State), reorgTitle(r))) + "\n"
	text += section([]string{"FROM", "TO", "DATASETS", "TASKS"}, r.Transfers, func(t client.Transfer) []string {
		return []string{t.From, t.To, strconv.Itoa(t.Datasets), strconv.Itoa(t.Tasks)}
	})
	text += section([]string{"OWNER", "CHANGE"}, r.OwnerChanges, func(c client.OwnerChange) []string {
		return []string{c.Name, strings.Join(lo.Compact([]string{
			lo.Ternary(c.Leaves, "leaves", ""),
			lo.Ternary(c.Created, "created below "+orTop(c.ParentAfter), ""),
			lo.Ternary(!c.Created && c.ParentBefore != c.ParentAfter, orTop(c.ParentBefore)+" → "+orTop(c.ParentAfter), ""),
		}), ", ")}
	})
	text += section([]string{"RULE", "FITS", "CHANGE"}, r.RuleChanges, func(c client.RuleChange) []string {
		return []string{c.Name, strings.Join(c.Conditions, ", "), lo.Ternary(c.Created, "new, ", "") + c.From + " → " + c.To}
	})
	text += section([]string{"NOT UNDONE"}, r.Leftovers, func(leftover string) []string { return []string{leftover} })
	if r.CollectedCount > 0 {
		text += fmt.Sprintf("\nRoles that were only collected: %d. %s\n", r.CollectedCount, lo.Ternary(r.AssignsCollected,
			"The new owner is assigned them, with an owner's rights.", "They are not passed on without --assign-collected."))
	}
	if r.UserCount > 0 {
		text += fmt.Sprintf("\nUsers that act for %s: %d. Their rights follow the tree.\n", render.Plain(strings.Join(r.Subjects, " or ")), r.UserCount)
	}
	return text
}

// section returns a table after an empty line, or nothing if it has no items.
func section[T any](header []string, items []T, row func(T) []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n" + render.Table(append([][]string{header}, lo.Map(items, func(item T, _ int) []string { return row(item) })...))
}

func newMovesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "assets ID", Short: "List each ownership that a reorganisation passes on", Args: cobra.ExactArgs(1)}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		reorg, err := r.Reorganisation(ctx, args[0])
		if err != nil {
			return err
		}
		moves, err := r.Moves(reorg).Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, moves, func() string {
			rows := [][]string{{"ASSET", "IN", "ROLE", "ORIGIN", "FROM", "TO"}}
			for _, m := range moves {
				rows = append(rows, append(assetCells(m.Dataset, m.Task), word(m.Role), word(m.Origin), m.From, m.To+lo.Ternary(m.Kept, " (not undone)", "")))
			}
			return render.Table(rows)
		})
	})
	return cmd
}

func newListReorgsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the latest reorganisations", Args: cobra.NoArgs}
	limit := cmd.Flags().Int("limit", 20, "the most to list")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		if err := atLeastOne("--limit", *limit); err != nil {
			return err
		}
		latest, err := r.Reorganisations().Page(ctx, *limit, "")
		if err != nil {
			return err
		}
		return r.result(output, latest.Items, func() string {
			rows := [][]string{{"ID", "PLANNED", "BY", "STATE", "WHAT"}}
			for _, reorg := range latest.Items {
				rows = append(rows, []string{reorg.ID, reorg.Planned.At.Format(time.DateOnly), reorg.Planned.By, word(reorg.State), reorgTitle(reorg)})
			}
			return render.Table(rows)
		})
	})
	return cmd
}
