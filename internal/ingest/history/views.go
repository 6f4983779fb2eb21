package history

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// views has the inputs of each view that is read, directly or through another.
type views map[catalog.DatasetID][]ViewInput

// touch is what one execution does with one dataset. Its Columns are keys.
type touch struct {
	Use
	name    catalog.NameID
	dataset catalog.DatasetID
	// throughView says that a view's query reads the dataset, in partitions that are not known.
	throughView bool
}

// loadViews makes a query for each level of views.
func (r *recording) loadViews(ctx context.Context, groups []*group) (views, error) {
	uses := slices.Concat(
		lo.FlatMap(groups, func(g *group, _ int) []Use { return g.Reading.Uses }),
		lo.Map(r.accesses, func(a access, _ int) Use { return a.use }))
	level := lo.Uniq(lo.FilterMap(uses, func(use Use, _ int) (catalog.DatasetID, bool) {
		dataset, _ := r.Registry.Dataset(r.Registry.ID(use.Ref))
		return dataset, use.Read
	}))
	all := views{}
	for len(level) > 0 {
		inputs, err := r.Store.ViewInputs(ctx, level)
		if err != nil {
			return nil, err
		}
		for _, input := range inputs {
			all[input.View] = append(all[input.View], input)
		}
		level = lo.Uniq(lo.FilterMap(inputs, func(input ViewInput, _ int) (catalog.DatasetID, bool) {
			return input.From, all[input.From] == nil
		}))
	}
	return all, nil
}

// touches returns the datasets that some uses read or write, and then those behind the views among them.
// One that is reached in several ways is still read once.
func (r *recording) touches(uses []Use, views views) (all []*touch) {
	for _, use := range uses {
		if use.Read || use.Written {
			t := &touch{Use: use, name: r.Registry.ID(use.Ref)}
			t.dataset, _ = r.Registry.Dataset(t.name)
			t.Columns, all = r.columnKeys(use), append(all, t)
		}
	}
	if len(views) == 0 {
		return all
	}
	readers := lo.Filter(all, func(t *touch, _ int) bool { return t.Read })
	reading := lo.KeyBy(readers, func(t *touch) catalog.DatasetID { return t.dataset })
	// A view is followed again only when more of it is read, so this ends even if views feed each other.
	for ; len(readers) > 0; readers = readers[1:] {
		view := readers[0]
		for _, input := range views[view.dataset] {
			t := reading[input.From]
			isNew := t == nil
			if isNew {
				t = &touch{Use: Use{Read: true, Complete: true}, name: catalog.NameID(input.From), dataset: input.From}
				reading[input.From], all = t, append(all, t)
			}
			columns, complete := lo.Union(t.Columns, input.columnsBehind(view.Columns)), t.Complete && view.Complete && input.Complete
			if isNew || len(columns) > len(t.Columns) || complete != t.Complete {
				readers = append(readers, t)
			}
			t.Columns, t.Complete, t.throughView = columns, complete, true
		}
	}
	return all
}

// columnsBehind returns the input's columns that pick the view's rows, or shape one of these columns or a field of one.
func (v ViewInput) columnsBehind(read []string) []string {
	return lo.FilterMap(v.Columns, func(edge catalog.ColumnEdge, _ int) (string, bool) {
		return edge.From, edge.To == "" || slices.ContainsFunc(read, func(column string) bool {
			return strings.HasPrefix(edge.To+".", column+".") || strings.HasPrefix(column, edge.To+".")
		})
	})
}
