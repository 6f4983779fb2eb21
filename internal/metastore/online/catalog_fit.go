package online

import (
	"context"
	"slices"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// What Hive would take is not refused for the catalog's sake: the catalog then knows less of it.

// mirrorWhatFits offers less and less of each dataset that the catalog refuses.
func (c *change) mirrorWhatFits(ctx context.Context, datasets []collectors.Dataset, removed []string) error {
	for _, lessen := range []func(*collectors.Dataset){withoutDefinition, withoutDetails, nil} {
		failures, err := c.mirror(ctx, datasets, removed)
		if err != nil || len(failures) == 0 {
			return err
		}
		if lessen == nil {
			return catalog.Invalid("the catalog cannot hold %s: %s", failures[0].Name, failures[0].Reason)
		}
		c.config.Logger.WarnContext(ctx, "the catalog cannot hold all of a table", "table", failures[0].Name, "reason", failures[0].Reason)
		datasets = slices.DeleteFunc(datasets, func(d collectors.Dataset) bool {
			return !slices.ContainsFunc(failures, func(f collectors.Failure) bool { return f.Name == d.Name })
		})
		for i := range datasets {
			lessen(&datasets[i])
		}
	}
	return nil
}

func withoutDefinition(d *collectors.Dataset) { d.Definition = nil }

func withoutDetails(d *collectors.Dataset) {
	*d = collectors.Dataset{Scope: d.Scope, Name: d.Name, Platform: d.Platform, Kind: d.Kind}
}

// withoutUnfitComments comes before any offer, so that one comment does not cost a table its columns.
func withoutUnfitComments(d *collectors.Dataset) {
	fit := func(comment *string) {
		if catalog.CheckText("a comment", *comment) != nil {
			*comment = ""
		}
	}
	fit(&d.Description)
	for i := range d.Columns {
		fit(&d.Columns[i].Description)
	}
}
