package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newLineageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lineage [flags] NAME",
		Short: "Show where a dataset or a column comes from and where it goes",
		Long: `Show the lineage around a dataset, or around one of its columns, with the task behind each step.

In a Mermaid chart, a dotted arrow between datasets has incomplete column lineage, and
one between columns carries no values.`,
		Example: `  headwater lineage dw.sales
  headwater lineage mart.daily_revenue --column revenue --direction upstream --depth 5
  headwater lineage dw.sales --as-of 2026-03-01 --format mermaid`,
		Args: cobra.ExactArgs(1),
	}
	source := addSourceFlag(cmd)
	column := cmd.Flags().String("column", "", "follow this column alone")
	direction := &format{name: "both", choices: []string{"both", "upstream", "downstream"}}
	cmd.Flags().Var(direction, "direction", "which way to go")
	depth := cmd.Flags().Int("depth", 3, "how many statements away to go")
	limit := cmd.Flags().Int("limit", 500, "the most datasets, or column edges, to show")
	asOf := addAsOfFlag(cmd)
	output := addFormatFlag(cmd, "tree", "json", "mermaid")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		if err := cmp.Or(atLeastOne("depth", *depth), atLeastOne("limit", *limit)); err != nil {
			return err
		}
		dataset, err := r.dataset(ctx, *source, args[0])
		if err != nil {
			return err
		}
		walk := client.Walk{Direction: client.Direction(strings.ToUpper(direction.name)), Depth: *depth, Limit: *limit, AsOf: asOf.Time}
		show := func(value any, graph render.Graph, truncated bool) error {
			if truncated {
				defer r.warn("cut short at %d; raise --limit for more", *limit)
			}
			return r.result(output, value, func() string { return drawLineage(graph, output.name, walk.Direction) })
		}
		if *column == "" {
			lineage, err := r.Lineage(ctx, dataset, walk)
			if err != nil {
				return err
			}
			return show(lineage, datasetGraph(dataset, lineage), lineage.Truncated)
		}
		lineage, err := r.ColumnLineage(ctx, dataset, *column, walk)
		if err != nil {
			return err
		}
		return show(lineage, columnGraph(lineage), lineage.Truncated)
	})
	return cmd
}

func addSourceFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("source", "", "the dataset's source, where several have the name")
}

func drawLineage(graph render.Graph, format string, direction client.Direction) string {
	switch {
	case format == "mermaid":
		return graph.Mermaid()
	case direction == client.DirectionBoth:
		return "Upstream\n" + graph.Tree(true) + "\nDownstream\n" + graph.Tree(false)
	default:
		return graph.Tree(direction == client.DirectionUpstream)
	}
}

func datasetGraph(start client.Dataset, lineage client.Lineage) render.Graph {
	graph := render.Graph{Start: start.ID, Nodes: map[string]render.Node{}}
	for _, node := range lineage.Nodes {
		var notes []string
		if node.Dataset.Presence == client.PresenceRemoved {
			notes = append(notes, "(removed)")
		}
		if node.HasMore {
			notes = append(notes, "(more beyond)")
		}
		graph.Nodes[node.Dataset.ID] = render.Node{Label: node.Dataset.Name + sourceSuffix(node.Dataset, start), Note: strings.Join(notes, " ")}
	}
	for _, edge := range lineage.Edges {
		graph.Arrows = append(graph.Arrows, render.Arrow{From: edge.From.ID, To: edge.To.ID, Label: taskName(edge.Statement), Dotted: !edge.ColumnsComplete})
	}
	return graph
}

// columnGraph leads a column that decides rows to a node for those rows.
func columnGraph(lineage client.ColumnLineage) render.Graph {
	start := lineage.Column
	graph := render.Graph{Start: start.ID, Nodes: map[string]render.Node{}}
	add := func(column client.Column) string {
		graph.Nodes[column.ID] = render.Node{
			Label: column.Dataset.Name + "." + column.Name + sourceSuffix(column.Dataset, start.Dataset),
			Whole: column.Dataset.ID,
		}
		return column.ID
	}
	add(start)
	for _, edge := range lineage.Edges {
		arrow := render.Arrow{From: add(edge.From), Label: word(edge.Kind), Dotted: !edge.CarriesValues}
		if rows := edge.Edge.To; edge.To == nil {
			arrow.To = rows.ID
			graph.Nodes[rows.ID] = render.Node{Label: rows.Name + " (rows)" + sourceSuffix(rows, start.Dataset)}
		} else {
			arrow.To = add(*edge.To)
		}
		graph.Arrows = append(graph.Arrows, arrow)
	}
	return graph
}

// sourceSuffix names a dataset's source where it is not the start's.
func sourceSuffix(dataset, start client.Dataset) string {
	return lo.Ternary(dataset.Source == start.Source, "", " in "+dataset.Source.Name)
}

func taskName(statement *client.Statement) string {
	switch {
	case statement == nil:
		return "manual"
	case statement.Task == nil:
		return ""
	default:
		return statement.Task.Name
	}
}
