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

func newRuleCommand() *cobra.Command {
	return commandGroup("rule", "Give datasets owners by source, database and name", newSetRuleCommand(), newRemoveRuleCommand(), newListRulesCommand())
}

func newSetRuleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set NAME --owner OWNER",
		Short:   "Create or replace a rule",
		Example: "  headwater owners rule set payments --source warehouse --database shop --pattern 'pay*' --owner payments",
		Args:    cobra.ExactArgs(1),
	}
	var rule client.OwnershipRuleInput
	owner := cmd.Flags().String("owner", "", "who gets the role")
	cmd.Flags().StringVar(&rule.Source, "source", "", "only this source")
	cmd.Flags().StringVar(&rule.Database, "database", "", "only this database, schema or folder, with all within it")
	cmd.Flags().StringVar(&rule.Pattern, "pattern", "", "only names like this, where * is any text and ? one character")
	cmd.Flags().BoolVar(&rule.GivesRights, "gives-rights", false, "give an owner's rights too; needs --source and --database")
	cmd.Flags().IntVar(&rule.Position, "position", 0, "its place from 1, as the first rule that fits counts (default: where it is, or last)")
	cmd.Flags().BoolVar(&rule.DryRun, "dry-run", false, "count what would change, and store nothing")
	lo.Must0(cmd.MarkFlagRequired("owner"))
	readRole, output := addRoleFlag(cmd), addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) (err error) {
		rule.Name = args[0]
		if rule.Role, err = readRole(); err != nil {
			return err
		}
		if rule.Owner, err = r.OwnerID(ctx, *owner); err != nil {
			return err
		}
		changed, err := r.SetOwnershipRule(ctx, rule)
		if err != nil {
			return err
		}
		return r.changedDatasets(output, changed, lo.Ternary(rule.DryRun, "would change", "changed"))
	})
	return cmd
}

func (r *remote) changedDatasets(output *format, n int, verb string) error {
	return r.result(output, map[string]int{"changedDatasets": n}, func() string {
		return fmt.Sprintf("The owners of %s %s.\n", render.Count(n, "dataset"), verb)
	})
}

func newRemoveRuleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME", Short: "Remove a rule, and the ownerships that it gave", Args: cobra.ExactArgs(1)}
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		changed, err := r.RemoveOwnershipRule(ctx, args[0])
		if err != nil {
			return err
		}
		return r.changedDatasets(output, changed, "changed")
	})
	return cmd
}

func newListRulesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the rules in their order", Args: cobra.NoArgs}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		rules, err := r.OwnershipRules().Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, rules, func() string {
			rows := [][]string{{"#", "RULE", "SOURCE", "DATABASE", "PATTERN", "OWNER", "ROLE", "RIGHTS", "DATASETS"}}
			for _, rule := range rules {
				rows = append(rows, []string{
					strconv.Itoa(rule.Position), rule.Name, rule.Source, rule.Database, strings.Join(append(rule.Within, rule.Pattern), " and "),
					rule.Owner.Name, word(rule.Role), lo.Ternary(rule.GivesRights, "yes", "no"), strconv.Itoa(rule.DatasetCount),
				})
			}
			return render.Table(rows)
		})
	})
	return cmd
}
