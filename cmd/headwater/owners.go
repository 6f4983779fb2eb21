package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/csvfile"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newOwnersCommand() *cobra.Command {
	return commandGroup("owners", "Import and assign owners, and find what lacks one",
		newImportOwnersCommand(), newOwnerTreeCommand(), newAssignCommand(), newRuleCommand(), newQueueCommand(), newOwnerHistoryCommand())
}

func newImportOwnersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE|-",
		Short: "Add and update groups, teams and people from CSV: all or none",
		Long:  "The file needs the columns name and kind, and may have parent, display name, email and left.",
		Args:  cobra.ExactArgs(1),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and store nothing")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		text, err := readTextFile(r.stdin, args[0], ownership.MaxFileBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		result, err := r.ImportOwners(ctx, text, *dryRun)
		if err != nil {
			return r.itemize(err)
		}
		for _, heading := range result.IgnoredColumns {
			r.warn("note: the column %q is not understood, and was ignored", heading)
		}
		return r.result(output, result, func() string { return describeImport(result, *dryRun) })
	})
	return cmd
}

// readTextFile reads a file, or for - the standard input, that may have a byte order mark.
func readTextFile(stdin io.Reader, path string, maxBytes int) (string, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		stdin = file
	}
	text, err := io.ReadAll(io.LimitReader(csvfile.Decode(stdin), int64(maxBytes)+1))
	if len(text) > maxBytes {
		return "", fmt.Errorf("it has more than the limit of %d MiB", maxBytes>>20)
	}
	return string(text), err
}

// itemize prints an error that lists its causes on several lines, which an error's one line would run together.
func (r *remote) itemize(err error) error {
	lines := strings.Split(err.Error(), "\n")
	if client.CodeOf(err) == "" || len(lines) == 1 {
		return err
	}
	r.warn("headwater: %s", lines[0])
	for _, line := range lines[1:] {
		r.warn("  %s", line)
	}
	return errProblems
}

func describeImport(result client.OwnerImport, dryRun bool) string {
	summary := fmt.Sprintf("%d added, %d changed, %d unchanged.%s\n", result.Added, result.Changed, result.Unchanged, dryRunNote(dryRun))
	if len(result.Owners) == 0 {
		return summary
	}
	rows := [][]string{{"LINE", "OWNER", "CHANGE", "FIELDS"}}
	for _, o := range result.Owners {
		fields := lo.Map(o.Differences, func(d client.OwnerDifference, _ int) string {
			return d.Field + ": " + lo.Ternary(o.Added, d.After, orNone(d.Before)+" → "+orNone(d.After))
		})
		rows = append(rows, []string{strconv.Itoa(o.Line), o.Name, lo.Ternary(o.Added, "added", "changed"), strings.Join(fields, ", ")})
	}
	return render.Table(rows) + summary
}

func dryRunNote(dryRun bool) string {
	return lo.Ternary(dryRun, " This was a dry run: nothing was stored.", "")
}

func orNone(text string) string { return lo.CoalesceOrEmpty(text, "(none)") }

func newOwnerTreeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "Show the tree of owners", Args: cobra.NoArgs}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		owners, err := r.Owners().Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, owners, func() string {
			children := lo.GroupBy(owners, func(o client.TreeOwner) string { return lo.FromPtr(o.Parent).Name })
			rows := [][]string{{"OWNER", "KIND", "DISPLAY NAME", "DATASETS", "LEFT"}}
			var add func(parent, indent string)
			add = func(parent, indent string) {
				for _, o := range children[parent] {
					rows = append(rows, []string{indent + o.Name, word(o.Kind), o.DisplayName, strconv.Itoa(o.Datasets.TotalCount), formatOptional(o.LeftAt, time.DateOnly)})
					add(o.Name, indent+"  ")
				}
			}
			add("", "")
			return render.Table(rows)
		})
	})
	return cmd
}

func formatOptional(at *time.Time, layout string) string {
	if at == nil {
		return ""
	}
	return at.Format(layout)
}

// addRoleFlag returns what reads a --role flag.
func addRoleFlag(cmd *cobra.Command) func() (client.OwnerRole, error) {
	name := cmd.Flags().String("role", "technical", "one of "+listNames(client.AllOwnerRole))
	return func() (client.OwnerRole, error) {
		roles, err := enumValues("role", []string{*name}, client.AllOwnerRole)
		return lo.FirstOrEmpty(roles), err
	}
}

func newAssignCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "assign OWNER DATASET...", Short: "Give an owner a role in datasets", Args: cobra.MinimumNArgs(2)}
	source, readRole := addSourceFlag(cmd), addRoleFlag(cmd)
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		role, err := readRole()
		if err != nil {
			return err
		}
		owner, err := r.OwnerID(ctx, args[0])
		if err != nil {
			return err
		}
		datasets, err := lo.MapErr(args[1:], func(name string, _ int) (string, error) {
			dataset, err := r.dataset(ctx, *source, name)
			return dataset.ID, err
		})
		if err != nil {
			return err
		}
		return r.AssignOwner(ctx, owner, role, datasets...)
	})
	return cmd
}

func newQueueCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "queue", Short: "List what has no owner, or whose owner has left, with suggestions", Args: cobra.NoArgs}
	names := cmd.Flags().StringSlice("gap", []string{"no_owner", "owner_left"}, "the `gaps` to list, of "+listNames(client.AllOwnershipGap))
	source := cmd.Flags().String("source", "", "only the datasets of this source")
	limit := cmd.Flags().Int("limit", 100, "the most to list")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		gaps, err := enumValues("gap", *names, client.AllOwnershipGap)
		if err := lo.CoalesceOrEmpty(err, atLeastOne("--limit", *limit)); err != nil {
			return err
		}
		queue, err := r.OwnershipQueue(gaps, *source).Page(ctx, *limit, "")
		if err != nil {
			return err
		}
		if queue.Next != "" {
			r.warn("note: there are more than these %d: raise --limit", *limit)
		}
		return r.result(output, queue.Items, func() string {
			return render.Table(append([][]string{{"ASSET", "IN", "GAP", "SUGGESTED", "BECAUSE"}}, lo.Map(queue.Items, queueRow)...))
		})
	})
	return cmd
}

func queueRow(item client.QueueItem, _ int) []string {
	dataset := lo.FromPtr(item.Dataset)
	best := lo.FirstOrEmpty(dataset.SuggestedOwners)
	reasons := lo.Map(best.Reasons, func(e client.OwnerEvidence, _ int) string {
		if e.Task != nil {
			return "the task " + e.Task.Name
		}
		return fmt.Sprintf("%s by %s", render.Count(int(e.Count), strings.TrimSuffix(word(e.Kind), "s")), e.Account)
	})
	return append(assetCells(&dataset.Dataset, item.Task), word(item.Gap), best.Owner.Name, strings.Join(reasons, ", "))
}

// assetCells returns the name of a dataset or task, and where it is.
func assetCells(dataset *client.Dataset, task *client.Task) []string {
	if task != nil {
		return []string{task.Name, "tasks of " + task.Namespace}
	}
	return []string{lo.FromPtr(dataset).Name, lo.FromPtr(dataset).Source.Name}
}

func newOwnerHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "history [DATASET] [--owner OWNER]",
		Short:   "Show who owned a dataset, or what an owner owned",
		Example: "  headwater owners history --owner payments --as-of 2026-03-01",
		Args:    cobra.MaximumNArgs(1),
	}
	name := cmd.Flags().String("owner", "", "only this owner")
	source, asOf, output := addSourceFlag(cmd), addAsOfFlag(cmd), addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) (err error) {
		if len(args) == 0 && *name == "" {
			return usageErrorf("name a dataset, an --owner, or both")
		}
		var dataset client.Dataset
		if len(args) > 0 {
			if dataset, err = r.dataset(ctx, *source, args[0]); err != nil {
				return err
			}
		}
		owner, err := r.optionalOwnerID(ctx, *name)
		if err != nil {
			return err
		}
		periods, err := r.OwnershipHistory(dataset.ID, owner, asOf.Time).Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, periods, func() string {
			rows := [][]string{{"ASSET", "IN", "OWNER", "ROLE", "ORIGIN", "FROM", "UNTIL"}}
			for _, p := range periods {
				rows = append(rows, append(assetCells(p.Dataset, p.Task),
					p.OwnerName, word(p.Role), word(p.Origin), p.From.Format(time.RFC3339), formatOptional(p.Until, time.RFC3339)))
			}
			return render.Table(rows)
		})
	})
	return cmd
}

func (r *remote) optionalOwnerID(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	return r.OwnerID(ctx, name)
}
