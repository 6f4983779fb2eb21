package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/internal/render"
)

func newReindexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reindex [flags] [COPY...]",
		Short: "Mend a copy from the record",
		Long: `Make copies (neo4j, opensearch, postgres-search) equal to the record in PostgreSQL.

By default it mends all that the server has. The server keeps answering meanwhile, and
it is safe to interrupt the command and to run it again.`,
		Example: `  headwater reindex opensearch
  headwater reindex`,
	}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		names, err := r.copiesOrAll(ctx, args)
		if err != nil {
			return err
		}
		type checked struct {
			Copy     string `json:"copy"`
			Entities int    `json:"entities"`
		}
		var results []checked
		rows := [][]string{{"COPY", "ENTITIES CHECKED"}}
		for _, name := range names {
			bar := newProgress(r.stderr, name, false)
			entities, err := r.Reindex(ctx, name, bar.set)
			bar.clear()
			if err != nil {
				return err
			}
			results, rows = append(results, checked{name, entities}), append(rows, []string{name, fmt.Sprint(entities)})
		}
		return r.result(output, map[string]any{"copies": results}, func() string { return render.Table(rows) })
	})
	return cmd
}
