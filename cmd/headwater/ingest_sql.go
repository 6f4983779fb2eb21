package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
	"github.com/headwater-catalog/headwater/internal/sqlfiles"
	"github.com/headwater-catalog/headwater/sqllineage"
)

func newIngestSQLCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql --source S --dialect D [flags] FILE|DIR|-...",
		Short: "Record SQL scripts as tasks, with their tables and lineage",
		Long: `Record each script as a task, named by its path below the folder given. A folder stands
for the ` + sqlfiles.Extensions + ` files below it.

Its DDL updates the catalog, and its lineage replaces what the task had before. A script
may come before the DDL that it needs. One bad file or statement does not stop the
others, but makes the exit status 1.`,
		Example: `  headwater ingest sql --source warehouse --dialect mysql schema.sql etl/
  headwater ingest sql --source warehouse --dialect hive --database dw --var day=2026-03-01 daily.hql
  headwater ingest sql --source postgres://db --dialect postgres --database shop.public --namespace nightly --prune etl/`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := addSQLFlags(cmd)
	source := cmd.Flags().String("source", "", "the system that the scripts run on, by name or URL (required)")
	cobra.CheckErr(cmd.MarkFlagRequired("source"))
	namespace := cmd.Flags().String("namespace", "", "the tasks' namespace (default: the source's name)")
	prune := cmd.Flags().Bool("prune", false, "retire the other scripts recorded in --namespace")
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		opts, err := flags.options()
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(*source) == "":
			return usageErrorf("--source is empty")
		case *prune && *namespace == "":
			return usageErrorf("--prune needs --namespace, to say whose scripts it may retire")
		}
		run := sqlIngest{remote: r, opts: opts, settings: scriptSettings(*source, *namespace, opts), Scripts: []*ingestedScript{}, Retired: []string{}}
		allFound := run.find(args)
		if err := run.submitAll(ctx); err != nil {
			return err
		}
		run.printProblems()
		if *prune && !allFound {
			r.warn("nothing was retired, because the list of scripts may be incomplete")
		} else if *prune {
			if err := run.prune(ctx); err != nil {
				return err
			}
		}
		run.count()
		return problemsIf(run.Failed+run.Errors > 0, r.result(output, run, run.summary))
	})
	return cmd
}

func scriptSettings(source, namespace string, opts sqllineage.Options) client.SubmitSQLInput {
	settings := client.SubmitSQLInput{
		Source: source, Namespace: namespace, Database: opts.Database, Dialect: client.SQLDialect(strings.ToUpper(string(opts.Dialect))),
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Variables)) {
		settings.Variables = append(settings.Variables, client.VariableInput{Name: name, Value: opts.Variables[name]})
	}
	return settings
}

// sqlIngest is one run of the command, and its result.
type sqlIngest struct {
	remote   *remote
	opts     sqllineage.Options
	settings client.SubmitSQLInput

	Changed   int               `json:"changed"`
	Unchanged int               `json:"unchanged"`
	Failed    int               `json:"failed"` // Files that were not recorded.
	Errors    int               `json:"errors"` // Statements that could not be read.
	Warnings  int               `json:"warnings"`
	Retired   []string          `json:"retired"`
	Scripts   []*ingestedScript `json:"scripts"`
}

type ingestedScript struct {
	file sqlfiles.File

	File        string              `json:"file"`
	Task        string              `json:"task,omitempty"`
	Changed     bool                `json:"changed"`
	Error       string              `json:"error,omitempty"`
	Diagnostics []client.Diagnostic `json:"diagnostics"`
}

// find lists the scripts, and reports whether every argument could be listed.
func (s *sqlIngest) find(args []string) (all bool) {
	all = true
	paths := map[string]string{}
	for _, arg := range args {
		files, err := sqlfiles.Find(arg)
		if err != nil {
			all = false
			s.add(sqlfiles.File{Path: arg}).Error = err.Error()
		}
		for _, file := range files {
			if other, taken := paths[file.Name]; !taken {
				paths[file.Name] = file.Path
				s.add(file)
			} else if other != file.Path {
				s.add(file).Error = fmt.Sprintf("it would replace %s as task %s; give a folder that holds both", other, file.Name)
			}
		}
	}
	return all
}

func (s *sqlIngest) add(file sqlfiles.File) *ingestedScript {
	script := &ingestedScript{file: file, File: file.Path, Task: file.Name, Diagnostics: []client.Diagnostic{}}
	s.Scripts = append(s.Scripts, script)
	return script
}

// printProblems goes in the order of the scripts, whichever was submitted first.
func (s *sqlIngest) printProblems() {
	for _, script := range s.Scripts {
		if script.Error != "" {
			s.remote.warn("%s: error: %s", script.File, script.Error)
		}
		newDiagnosedFile(script.file).print(s.remote.stderr, lo.Map(script.Diagnostics, func(d client.Diagnostic, _ int) sqllineage.Diagnostic {
			return sqllineage.Diagnostic{
				Severity: sqllineage.Severity(d.Severity), Code: d.Code, Message: d.Message, Hint: d.Hint, Line: d.Line, Column: d.Column,
			}
		}))
	}
}

// prune keeps every script that was found, also one that could not be recorded.
func (s *sqlIngest) prune(ctx context.Context) error {
	found := map[string]bool{}
	for _, script := range s.Scripts {
		found[script.Task] = true
	}
	recorded, err := s.remote.Tasks(client.TaskFilter{Namespaces: []string{s.settings.Namespace}}).Collect(ctx)
	if err != nil {
		return err
	}
	for _, task := range recorded {
		if task.Kind != client.TaskKindScript || found[task.Name] {
			continue
		}
		if err := s.remote.RetireTask(ctx, task.ID); err != nil {
			return err
		}
		s.Retired = append(s.Retired, task.Name)
	}
	return nil
}

func (s *sqlIngest) count() {
	for _, script := range s.Scripts {
		switch {
		case script.Error != "":
			s.Failed++
		case script.Changed:
			s.Changed++
		default:
			s.Unchanged++
		}
		for _, d := range script.Diagnostics {
			if d.Severity == client.SeverityError {
				s.Errors++
			} else {
				s.Warnings++
			}
		}
	}
}

func (s *sqlIngest) summary() string {
	var text strings.Builder
	for _, name := range s.Retired {
		fmt.Fprintf(&text, "Retired %s\n", render.Plain(name))
	}
	fmt.Fprintf(&text, "%s: %d changed, %d unchanged, %d failed; %s, %s\n", render.Count(len(s.Scripts), "script"),
		s.Changed, s.Unchanged, s.Failed, render.Count(s.Errors, "error"), render.Count(s.Warnings, "warning"))
	return text.String()
}
