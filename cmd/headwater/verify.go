package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [flags] [COPY...]",
		Short: "Compare the copies with the record",
		Long: `Compare copies (neo4j, opensearch, postgres-search) with the record in PostgreSQL.

By default it compares all that the server has. Entities with changes on their way are
counted as pending, and not compared. The exit status is 1 if a copy differs or cannot
be reached.`,
		Example: `  headwater verify
  headwater verify neo4j --format json`,
	}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		names, err := r.copiesOrAll(ctx, args)
		if err != nil {
			return err
		}
		var results []verifiedCopy
		for _, name := range names {
			bar := newProgress(r.stderr, name, false)
			verification, err := r.Verify(ctx, name, bar.set)
			bar.clear()
			result := verifiedCopy{Verification: verification}
			if client.CodeOf(err) == client.CodeUnavailable {
				result.Error = err.Error()
			} else if err != nil {
				return err
			}
			results = append(results, result)
		}
		sound := !slices.ContainsFunc(results, func(v verifiedCopy) bool { return v.Error != "" || v.Differences() > 0 })
		return problemsIf(!sound, r.result(output, map[string]any{"ok": sound, "copies": results}, func() string { return verifyTable(results) }))
	})
	return cmd
}

func (r *remote) copiesOrAll(ctx context.Context, names []string) ([]string, error) {
	if len(names) > 0 {
		return names, nil
	}
	status, err := r.Status(ctx)
	return lo.Map(status.Copies, func(c client.Copy, _ int) string { return c.Name }), err
}

type verifiedCopy struct {
	client.Verification
	Error string `json:"error,omitempty"` // Why the comparison did not finish.
}

func verifyTable(results []verifiedCopy) string {
	rows := [][]string{{"COPY", "ENTITIES", "MISSING", "EXTRA", "STALE", "DIFFERENT", "PENDING"}}
	var remarks strings.Builder
	for _, v := range results {
		if v.Error != "" {
			fmt.Fprintf(&remarks, "%s was not compared: %s\n", v.Copy, render.Plain(v.Error))
			continue
		}
		counts := []int{v.Entities, v.Missing, v.Extra, v.Stale, v.Different, v.Pending}
		rows = append(rows, append([]string{v.Copy}, lo.Map(counts, func(n, _ int) string { return fmt.Sprint(n) })...))
		for _, example := range v.Examples {
			fmt.Fprintf(&remarks, "%s: %s is %s\n", v.Copy, example.ID, word(example.Fault))
		}
		if v.Differences() > 0 {
			fmt.Fprintf(&remarks, "Mend it with 'headwater reindex %s'.\n", v.Copy)
		}
	}
	return render.Table(rows) + remarks.String()
}
