package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newFrameworksCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "frameworks", Short: "List the frameworks", Args: cobra.NoArgs}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		frameworks, err := r.MaturityFrameworks(ctx)
		if err != nil {
			return err
		}
		return r.result(output, frameworks, func() string {
			rows := [][]string{{"NAME", "TITLE", "LEVELS", "ORIGIN"}}
			for _, f := range frameworks {
				rows = append(rows, []string{f.Name, f.Title.En, strconv.Itoa(len(f.Levels)), lo.Ternary(f.BuiltIn, "Headwater's own; no standard", "loaded")})
			}
			return render.Table(rows)
		})
	})
	return cmd
}

func newMeasuresCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "measures", Short: "List what a control can be measured by", Args: cobra.NoArgs}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		measures, err := r.MaturityMeasures(ctx)
		if err != nil {
			return err
		}
		return r.result(output, measures, func() string {
			rows := [][]string{{"NAME", "NEEDS", "AMONG", "A DATASET PASSES IF"}}
			for _, m := range measures {
				rows = append(rows, []string{m.Name, string(lo.FromPtrOr(m.Needs, client.PermissionRead)), m.Among, m.Passes})
			}
			return render.Table(rows)
		})
	})
	return cmd
}

func newExportFrameworkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export NAME", Short: "Print a framework's YAML, as a start for your own",
		Example: "  headwater maturity export security > ours.yaml", Args: cobra.ExactArgs(1),
	}
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		file, err := r.MaturityFrameworkFile(ctx, args[0])
		if err == nil {
			_, err = io.WriteString(r.stdout, file)
		}
		return err
	})
	return cmd
}

func newLoadFrameworkCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "load [flags] FILE|-", Short: "Add a framework from YAML, or replace the one of its name", Args: cobra.ExactArgs(1)}
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and store nothing")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		file, err := readTextFile(r.stdin, args[0], framework.MaxFileBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		loading, err := r.LoadMaturityFramework(ctx, file, *dryRun)
		if err != nil {
			return r.itemize(err)
		}
		return r.result(output, loading, func() string {
			text := fmt.Sprintf("%s: %s added, %d changed, %d removed.\n",
				loading.Framework.Name, render.Count(len(loading.Added), "control"), len(loading.Changed), len(loading.Removed))
			if len(loading.Changed) > 0 {
				text += "Earlier attestations no longer count for " + strings.Join(loading.Changed, ", ") + ".\n"
			}
			return text + lo.Ternary(*dryRun, "This was a dry run: nothing was stored.\n", "")
		})
	})
	return cmd
}

func newRemoveFrameworkCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME", Short: "Remove a framework with its attestations and daily history; its assessments stay", Args: cobra.ExactArgs(1)}
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		return r.RemoveMaturityFramework(ctx, args[0])
	})
	return cmd
}
