package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search [flags] [WORD...]",
		Short: "Find datasets by name, column, description or tag",
		Long: `Find datasets by words in their names, columns, descriptions and tags, best first.

Without words it lists all that pass the filters. A filter may be repeated to allow
several values.`,
		Example: `  headwater search daily revenue
  headwater search --classification email
  headwater search --database mart --kind view --format json`,
	}
	var filter client.SearchFilter
	flags := cmd.Flags()
	flags.StringArrayVar(&filter.Sources, "source", nil, "only in this source")
	flags.StringArrayVar(&filter.Databases, "database", nil, "only in this database")
	flags.StringArrayVar(&filter.Owners, "owner", nil, "only with this owner")
	flags.StringArrayVar(&filter.Tags, "tag", nil, "only with this tag")
	flags.StringArrayVar(&filter.Classifications, "classification", nil, "only with this label on it or on a column")
	kinds := flags.StringSlice("kind", nil, "only of this kind, such as table or view")
	stages := flags.StringSlice("stage", nil, "only in this stage, such as deprecated")
	bands := flags.StringSlice("value", nil, "only in this band of value: high, medium, low or unused")
	presences := flags.StringSlice("presence", nil, "present, referenced or removed (default: all but removed)")
	limit := flags.Int("limit", 20, "the most datasets to show")
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		var errKinds, errStages, errBands, errPresences error
		filter.Kinds, errKinds = enumValues("kind", *kinds, client.AllDatasetKind)
		filter.Stages, errStages = enumValues("stage", *stages, client.AllLifecycleStage)
		filter.ValueBands, errBands = enumValues("value", *bands, client.AllValueBand)
		filter.Presences, errPresences = enumValues("presence", *presences, client.AllPresence)
		if err := cmp.Or(errKinds, errStages, errBands, errPresences, atLeastOne("limit", *limit)); err != nil {
			return err
		}
		results, err := r.Search(strings.Join(args, " "), filter).Page(ctx, *limit, "")
		if err != nil {
			return err
		}
		if err := r.result(output, map[string]any{"hits": results.Items, "totalCount": results.TotalCount}, func() string { return hitsTable(results.Items) }); err != nil {
			return err
		}
		if results.TotalCount == 0 {
			r.warn("no dataset matches")
		} else if len(results.Items) < results.TotalCount {
			r.warn("%d of %d shown; raise --limit for more", len(results.Items), results.TotalCount)
		}
		return nil
	})
	return cmd
}

func hitsTable(hits []client.SearchHit) string {
	if len(hits) == 0 {
		return ""
	}
	rows := [][]string{{"NAME", "SOURCE", "KIND", "MATCHED", "DESCRIPTION"}}
	for _, hit := range hits {
		var matched string
		if len(hit.Matches) > 0 {
			switch best := hit.Matches[0]; best.Field {
			case client.MatchFieldName, client.MatchFieldDescription:
				matched = word(best.Field)
			default:
				matched = fmt.Sprint(strings.ReplaceAll(word(best.Field), "_", " "), " ", cmp.Or(best.Column, best.Text))
			}
		}
		d := hit.Dataset
		rows = append(rows, []string{d.Name, d.Source.Name, word(d.Kind), matched, lo.Ellipsis(d.Description, 60)})
	}
	return render.Table(rows)
}
