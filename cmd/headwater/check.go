package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/checkreport"
	"github.com/headwater-catalog/headwater/internal/sqlfiles"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check --source S --dialect D [flags] FILE|DIR|-...",
		Short: "Tell what migrations and edited scripts would break",
		Long: `Say of each change in the files whether it is safe, breaking, or cannot be told, and
name the statements that it breaks. Nothing is stored.

A file whose path ends in the name of a recorded task is a new version of that task.
Migrations run in the order given. A change is safe if the same files mend its readers.

It also names the violations of standards that the files would add.

The exit status is 1 if a change is breaking or cannot be told, a violation is an error,
or the check fails.`,
		Example: `  headwater check --source warehouse --dialect mysql migrations/0042_drop_note.sql
  headwater check --source shop --dialect postgres --database shop.public --format markdown migrations/0042.sql sql/daily.sql
  headwater check --source warehouse --dialect hive --deleted etl/legacy.hql
  echo 'ALTER TABLE shop.orders DROP COLUMN status' | headwater check --source warehouse --dialect mysql -`,
	}
	flags := addSQLFlags(cmd)
	var input client.PreviewChangeInput
	var files checkedFiles
	cmd.Flags().StringVar(&input.Source, "source", "", "the system that the files run on, by name or URL (required)")
	cobra.CheckErr(cmd.MarkFlagRequired("source"))
	cmd.Flags().StringVar(&input.Namespace, "namespace", "", "the namespace of the files' tasks (default: any)")
	cmd.Flags().StringVar(&files.root, "root", "", "the `folder` that the tasks were recorded from, to match files to them exactly")
	cmd.Flags().StringArrayVar(&files.deleted, "deleted", nil, "the `path` of a script that is deleted; may be repeated")
	cmd.Flags().IntVar(&input.UsageDays, "usage-days", 90, "count the logged queries of so many `days`")
	cmd.Flags().IntVar(&input.Limit, "limit", 100, "list at most this `number` of statements and of datasets for each change")
	failOn := &format{name: failOnDoubt, choices: []string{failNever, failOnBreak, failOnDoubt, failOnWarning}}
	cmd.Flags().Var(failOn, "fail-on", "the least that makes the exit status 1")
	output := addFormatFlag(cmd, "text", "json", "markdown", "sarif")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		opts, err := flags.options()
		switch {
		case err != nil:
			return err
		case len(args)+len(files.deleted) == 0:
			return usageErrorf("name at least one file, or one that is --deleted")
		case input.UsageDays < 1 || input.Limit < 1:
			return usageErrorf("--usage-days and --limit must be at least 1")
		}
		settings := scriptSettings(input.Source, input.Namespace, opts)
		input.Dialect, input.Database, input.Variables = settings.Dialect, settings.Database, settings.Variables
		if input.Files, err = files.read(r, args); err != nil {
			return err
		}
		preview, err := r.PreviewChange(ctx, input)
		if err != nil {
			return err
		}
		return problemsIf(fails(preview, failOn.name), printPreview(r, output, preview))
	})
	return cmd
}

// The values of --fail-on. Each but the first includes those before it.
const (
	failNever     = "never"
	failOnBreak   = "breaking"
	failOnDoubt   = "cannot-tell"
	failOnWarning = "warning"
)

func fails(preview client.ChangePreview, failOn string) bool {
	violates := slices.ContainsFunc(preview.Violations, func(v client.ProposedViolation) bool { return v.Severity == client.ViolationSeverityError })
	switch failOn {
	case failNever:
		return false
	case failOnBreak:
		return violates || preview.Verdict == client.ChangeVerdictBreaking
	default:
		return violates || preview.Verdict != client.ChangeVerdictSafe || failOn == failOnWarning && len(preview.Exposures)+len(preview.Violations) > 0
	}
}

func printPreview(r *remote, output *format, preview client.ChangePreview) error {
	switch output.name {
	case "sarif":
		return r.printJSON(checkreport.SARIF(preview, version))
	case "markdown":
		return r.result(output, preview, func() string { return checkreport.Markdown(preview) })
	default:
		return r.result(output, preview, func() string { return checkreport.Text(preview) })
	}
}

// checkedFiles are the flags that say which files are checked.
type checkedFiles struct {
	root    string
	deleted []string
}

// read returns the files that args name, each once, and then the deleted ones.
func (c checkedFiles) read(r *remote, args []string) (inputs []client.ProposedFileInput, err error) {
	seen, byNumber := map[string]bool{}, collate.New(language.Und, collate.Numeric)
	add := func(path string, sql *string) {
		if path = filepath.Clean(path); !seen[path] {
			seen[path], inputs = true, append(inputs, client.ProposedFileInput{Path: filepath.ToSlash(path), SQL: sql, Task: c.taskName(path)})
		}
	}
	for _, arg := range args {
		files, err := sqlfiles.Find(arg)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(files, func(a, b sqlfiles.File) int { return byNumber.CompareString(a.Name, b.Name) }) // V2 before V10.
		for _, file := range files {
			if err := file.Load(r.stdin); err != nil {
				return nil, err
			}
			add(lo.Ternary(file.Path == sqlfiles.Stdin, file.Name, file.Path), &file.Text)
		}
	}
	for _, path := range c.deleted {
		add(path, nil)
	}
	return inputs, nil
}

// taskName returns nil without a root, and "" for a file outside it.
func (c checkedFiles) taskName(path string) *string {
	if c.root == "" {
		return nil
	}
	root, rootErr := filepath.Abs(c.root)
	path, pathErr := filepath.Abs(path)
	name, err := filepath.Rel(root, path)
	if errors.Join(rootErr, pathErr, err) != nil || !filepath.IsLocal(name) {
		return new("")
	}
	return new(filepath.ToSlash(name))
}
