package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
)

func newGlossaryCommand() *cobra.Command {
	return commandGroup("glossary", "Import, list and link business terms",
		newImportGlossaryCommand(), newListTermsCommand(),
		newFileCommand("Print all terms as CSV", (*client.Client).GlossaryFile),
		newTermLinkCommand("link", "Link a column to a term", (*client.Client).LinkGlossaryTerm),
		newTermLinkCommand("unlink", "Take a column's link to a term away", (*client.Client).UnlinkGlossaryTerm))
}

func newImportGlossaryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE|-",
		Short: "Add and update terms from CSV: all or none",
		Long:  "The file needs the columns term and definition, and may have synonyms, parent and steward.",
		Args:  cobra.ExactArgs(1),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and store nothing")
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		text, err := readTextFile(r.stdin, args[0], glossary.MaxFileBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		result, err := r.ImportGlossary(ctx, text, *dryRun)
		if err != nil {
			return r.itemize(err)
		}
		for _, heading := range result.IgnoredColumns {
			r.warn("note: the column %q is not understood, and was ignored", heading)
		}
		return r.result(output, result, func() string {
			return listNamed("added", result.Added) + listNamed("changed", result.Changed) +
				fmt.Sprintf("%d added, %d changed, %d unchanged.%s\n", len(result.Added), len(result.Changed), result.Unchanged, dryRunNote(*dryRun))
		})
	})
	return cmd
}

// listNamed returns a line for each name, after what happened to it.
func listNamed(what string, names []string) string {
	return strings.Join(lo.Map(names, func(name string, _ int) string { return what + " " + render.Plain(name) + "\n" }), "")
}

func newListTermsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [TEXT]", Short: "List the terms, or those that hold a text", Args: cobra.MaximumNArgs(1)}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		terms, err := r.GlossaryTerms(lo.FirstOrEmpty(args)).Collect(ctx)
		if err != nil {
			return err
		}
		return r.result(output, terms, func() string {
			rows := [][]string{{"TERM", "PARENT", "STEWARD", "SYNONYMS", "DEFINITION"}}
			for _, t := range terms {
				rows = append(rows, []string{t.Name, lo.FromPtr(t.Parent).Name, lo.FromPtr(t.Steward).Name, strings.Join(t.Synonyms, ", "), t.Definition})
			}
			return render.Table(rows)
		})
	})
	return cmd
}

// newFileCommand returns a command that prints a file which the server makes.
func newFileCommand(short string, read func(*client.Client, context.Context) (string, error)) *cobra.Command {
	cmd := &cobra.Command{Use: "export", Short: short, Args: cobra.NoArgs}
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		text, err := read(r.Client, ctx)
		if err == nil {
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		}
		return err
	})
	return cmd
}

func newTermLinkCommand(verb, short string, edit func(c *client.Client, ctx context.Context, dataset, column, term string) error) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " TERM DATASET COLUMN", Short: short, Args: cobra.ExactArgs(3)}
	source := addSourceFlag(cmd)
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		term, err := r.GlossaryTerm(ctx, args[0])
		if err != nil {
			return err
		}
		dataset, err := r.dataset(ctx, *source, args[1])
		if err != nil {
			return err
		}
		return edit(r.Client, ctx, dataset.ID, args[2], term.ID)
	})
	return cmd
}
