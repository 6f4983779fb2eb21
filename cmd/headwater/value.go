package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newValueCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "value [flags] [TEXT]",
		Short: "List datasets by their score, size or cost",
		Long: `List the datasets of the last valuation, or those with TEXT in their names.

A score is from 0 to 100. A dash stands for a figure that is not known.`,
		Example: `  headwater value
  headwater value --use unused --sort bytes
  headwater value orders --owner finance --refresh --format json`,
		Args: cobra.MaximumNArgs(1),
	}
	listing := addValueFlags(cmd)
	uses := cmd.Flags().StringSlice("use", nil, "only read, feeds, kept, unknown or unused")
	sort := cmd.Flags().String("sort", "score", "by score, bytes or cost, the highest first")
	cmd.Flags().BoolVar(&listing.ascending, "ascending", false, "put the lowest first")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		orders, errOrder := enumValues("sort", []string{*sort}, client.AllValueOrder)
		var errUses error
		listing.filter.Uses, errUses = enumValues("use", *uses, client.AllDatasetUse)
		if err := cmp.Or(errOrder, errUses); err != nil {
			return err
		}
		return listing.print(ctx, r, args, orders[0], valueTable)
	})
	return cmd
}

// valueListing is what the commands that list a valuation have in common.
type valueListing struct {
	filter             client.ValueFilter
	limit              int
	refresh, ascending bool
	output             *format
}

func addValueFlags(cmd *cobra.Command) *valueListing {
	l, flags := &valueListing{output: addFormatFlag(cmd, "table", "json")}, cmd.Flags()
	flags.StringArrayVar(&l.filter.Sources, "source", nil, "only in this source")
	flags.StringArrayVar(&l.filter.Owners, "owner", nil, "only of this owner, or one below it")
	flags.StringArrayVar(&l.filter.Domains, "domain", nil, "only in this domain")
	flags.IntVar(&l.limit, "limit", 20, "the most datasets to show")
	flags.BoolVar(&l.refresh, "refresh", false, "have all datasets valued first")
	return l
}

func (l *valueListing) print(ctx context.Context, r *remote, args []string, order client.ValueOrder, table func([]client.ValuedDataset) string) error {
	if err := atLeastOne("limit", l.limit); err != nil {
		return err
	}
	if l.refresh {
		if err := r.RefreshValues(ctx); err != nil {
			return err
		}
	}
	l.filter.Matching = lo.FirstOrEmpty(args)
	list, err := r.DatasetsByValue(l.filter, order, l.ascending).Page(ctx, l.limit, "")
	if err != nil {
		return err
	}
	if err := r.result(l.output, map[string]any{"datasets": list.Items, "totalCount": list.TotalCount}, func() string { return lo.Ternary(len(list.Items) == 0, "", table(list.Items)) }); err != nil {
		return err
	}
	if list.TotalCount == 0 {
		r.warn("no dataset of the last valuation matches%s", lo.Ternary(l.refresh, "", "; --refresh makes a new one"))
	} else if len(list.Items) < list.TotalCount {
		r.warn("%d of %d shown; raise --limit for more", len(list.Items), list.TotalCount)
	}
	return nil
}

func valueTable(datasets []client.ValuedDataset) string {
	rows := [][]string{{"NAME", "SOURCE", "SCORE", "USE", "READS", "SIZE", "COST", "SCORE FROM"}}
	for _, d := range datasets {
		v := lo.FromPtr(d.Value)
		use, from := word(v.Use), ""
		if v.Doubt != "" {
			use += ": " + phrase(v.Doubt)
		}
		if v.Inherited != nil && v.Inherited.Score == lo.FromPtr(v.Score) {
			from = v.Inherited.From.Name
		}
		size := "-"
		if v.Bytes != nil {
			size = byteSize(*v.Bytes)
		}
		rows = append(rows, []string{d.Name, d.Source.Name, orDash("%d", v.Score), use, fmt.Sprint(v.Reads), size, orDash("%.2f", v.MonthlyCost), from})
	}
	return render.Table(rows)
}

func orDash[T any](format string, figure *T) string {
	if figure == nil {
		return "-"
	}
	return fmt.Sprintf(format, *figure)
}

func byteSize(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

func phrase[E ~string](value E) string { return strings.ReplaceAll(word(value), "_", " ") }
