package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newMaskCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mask", Short: "Make and check masked views and copies, and decrypt values"}
	cmd.AddCommand(newMaskViewCommand(), newMaskCopyCommand(), newMaskListCommand(), newDecryptCommand())
	return cmd
}

func newMaskViewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "view [flags] NAME VIEW",
		Short:   "Make a masked view in a dataset's source, or bring it up to date",
		Long:    "Make a masked view in a dataset's source, or bring it up to date. For Hive, print its statement.",
		Example: "  headwater mask view crm.public.contacts contacts_masked",
	}
	return withOutput(cmd, func(ctx context.Context, r *remote, of client.Dataset, name string) (client.MaskedOutput, error) {
		return r.CreateMaskedView(ctx, of, name)
	})
}

func newMaskCopyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy [flags] NAME TABLE",
		Short: "Copy a dataset's masked rows into a table, or copy them again",
		Example: `  headwater mask copy crm.public.contacts contacts_for_tests
  headwater mask copy crm.public.contacts sandbox.contacts --to-source staging`,
	}
	var options client.CopyOptions
	cmd.Flags().StringVar(&options.Source, "to-source", "", "the `source` to write to (default: the dataset's)")
	addHashKeyFlag(cmd, &options.HashKeyVersion)
	return withOutput(cmd, func(ctx context.Context, r *remote, of client.Dataset, name string) (client.MaskedOutput, error) {
		return r.CreateMaskedCopy(ctx, of, name, options)
	})
}

// withOutput makes cmd a command that takes a dataset and a name, and prints what create makes of them.
func withOutput(cmd *cobra.Command, create func(context.Context, *remote, client.Dataset, string) (client.MaskedOutput, error)) *cobra.Command {
	cmd.Args = cobra.ExactArgs(2)
	source, output := addSourceFlag(cmd), addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		made, err := create(ctx, r, dataset, args[1])
		switch {
		case err != nil:
			return err
		case made.State == client.MaskedOutputStateFailed:
			return &client.Error{Code: client.CodeConflict, Message: made.Error}
		}
		return r.result(output, made, func() string { return describeOutput(made) })
	})
	return cmd
}

func describeOutput(made client.MaskedOutput) string {
	if made.State == client.MaskedOutputStateManual {
		return made.SQL + ";\n"
	}
	table := [][]string{{"COLUMN", "MASK", "WHY"}}
	for _, c := range made.Columns {
		table = append(table, []string{c.Name, word(c.Mask.Method), word(c.Reason)})
	}
	size := lo.Ternary(made.Kind == client.MaskedOutputKindCopy, ", with "+render.Count(int(made.Rows), "row"), "")
	return render.Table(table) + render.Plain("Made "+made.Name+size+".") + "\n"
}

func newMaskListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the masked views and copies, and fail if one is out of date or has failed",
		Args:  cobra.NoArgs,
	}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		all, err := r.MaskedOutputs().Collect(ctx)
		if err != nil {
			return err
		}
		table, problems := [][]string{{"NAME", "KIND", "OF", "STATE", "PROBLEM"}}, false
		for _, o := range all {
			problem := o.Error
			if problem == "" && len(o.OutdatedColumns) > 0 {
				problem = "out of date: " + strings.Join(o.OutdatedColumns, ", ")
			}
			table, problems = append(table, []string{o.Name, word(o.Kind), o.Input.Name, word(o.State), problem}), problems || problem != ""
		}
		return problemsIf(problems, r.result(output, all, func() string { return render.Table(table) }))
	})
	return cmd
}

func newDecryptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "decrypt [flags] NAME --column COLUMN --reason TEXT",
		Short:   "Decrypt values of one column, which are read from standard input",
		Long:    "Decrypt values of one column. They are read from standard input, one a line, and printed in the same order.",
		Example: `  echo enc.1.… | headwater mask decrypt crm.public.contacts --column full_name --reason "Complaint 4711"`,
		Args:    cobra.ExactArgs(1),
	}
	source := addSourceFlag(cmd)
	column := cmd.Flags().String("column", "", "the column that they were encrypted from")
	reason := cmd.Flags().String("reason", "", "why, for the audit log")
	lo.Must0(cmd.MarkFlagRequired("column"))
	lo.Must0(cmd.MarkFlagRequired("reason"))
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		text, err := io.ReadAll(r.stdin)
		if err != nil {
			return err
		}
		// A spreadsheet may have added a byte order mark and quotes.
		encrypted := strings.Fields(strings.NewReplacer("\ufeff", "", `"`, "").Replace(string(text)))
		values := []string{}
		for batch := range slices.Chunk(encrypted, catalog.MaxPageSize) {
			plain, err := r.Decrypt(ctx, dataset, *column, *reason, batch)
			if err != nil {
				return lo.Ternary(len(values) == 0, err, fmt.Errorf("after the first %d values: %w", len(values), err))
			}
			values = append(values, plain...)
		}
		return r.result(output, values, func() string {
			return strings.Join(lo.Map(values, func(value string, _ int) string { return render.Plain(value) + "\n" }), "")
		})
	})
	return cmd
}
