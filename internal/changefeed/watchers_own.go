package changefeed

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// findOwners makes a dataset's owners the watchers of its violations, which are theirs to mend and harm nobody downstream.
func findOwners(ctx context.Context, d Downstream, events []*Event) error {
	theirs := lo.Filter(events, func(e *Event, _ int) bool { return e.Kind == ViolationsChanged })
	if len(theirs) == 0 {
		return nil
	}
	owners, err := d.Owners(ctx, lo.UniqMap(theirs, func(e *Event, _ int) catalog.DatasetID { return e.Dataset.ID }), nil)
	for _, e := range theirs {
		e.Watchers = slices.Compact(slices.SortedFunc(slices.Values(owners[e.Dataset.ID]), catalog.OwnerID.Compare))
	}
	return err
}
